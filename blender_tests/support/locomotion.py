"""The ruler for starts, stops and turns. It reads any armature at 30 fps, be it a bake or a capture."""

from typing import NamedTuple

import bpy
import numpy as np

from blender_tests.support import readback
from surefoot.engine.maths import rotations
from surefoot.engine.maths.placement import yaw_of
from surefoot.scene.data.store import read_controller

FPS = 30
SPAN = 4
"""Frames either way over which speeds are taken."""
HUMAN_LEG = 0.85
ON_FLOOR = 0.01
"""Legs above a ball's usual lowest."""


class Motion(NamedTuple):
    """Joints [frame, ...] in legs."""

    tops: np.ndarray
    """[frame, leg, 3]"""
    ankles: np.ndarray
    balls: np.ndarray
    foot_turns: np.ndarray
    """[frame, leg, 3, 3]"""
    shoulders: np.ndarray
    head_turns: np.ndarray

    def __getitem__(self, frames):
        return Motion(*(part[frames] for part in self))

    @property
    def hips(self):
        return self.tops[:, :2].mean(axis=1)

    @property
    def yaw(self):
        """Of the hip line, whose first end is the left one."""
        return np.unwrap(yaw_of(np.cross(self.tops[:, 0] - self.tops[:, 1], (0, 0, 1))))

    @property
    def pushes(self):
        """[frame, 2], in m/s² at a human's size."""
        return _rate(_rate(self.tops.mean(axis=1)[:, :2])) * HUMAN_LEG

    @property
    def acceleration(self):
        return np.linalg.norm(self.pushes, axis=1).max()

    @property
    def turn_rate(self):
        return np.degrees(np.abs(_rate(self.yaw)).max())

    @property
    def hip_range(self):
        return np.ptp(self.hips[:, 2])

    @property
    def down(self):
        """[frame, leg]: whether the ball is low and still."""
        slow = np.linalg.norm(np.gradient(self.balls, axis=0), axis=-1) * FPS < 0.45
        return slow & (self.balls[..., 2] < self.balls[..., 2].min(axis=0) + 0.05)

    @property
    def foot_twist(self):
        """Between the pelvis's front and a foot that is down.

        One that has no toe bone, or stands on end, starts straight.
        """
        ways = self.balls - self.ankles
        if np.linalg.norm(ways[0, 0, :2]) < max(0.05, 0.5 * np.linalg.norm(ways[0, 0])):
            front = np.array([np.sin(self.yaw[0]), -np.cos(self.yaw[0]), 0.0])
            ways = self.foot_turns @ np.linalg.inv(self.foot_turns[0]) @ front
        level = np.linalg.norm(ways[..., :2], axis=-1) > 0.5 * np.linalg.norm(ways, axis=-1)
        twists = np.abs(rotations.wrapped(yaw_of(ways) - self.yaw[:, None]))
        return np.degrees(twists[:, :2][(self.down & level)[:, :2]].max(initial=0.0))

    @property
    def skate(self):
        return self._slips.sum() / self._travel

    @property
    def running_skate(self):
        """A run has flights, so only the frames count through which a foot stays on the floor."""
        low = self.balls[..., 2] < np.percentile(self.balls[..., 2], 10, axis=0) + ON_FLOOR
        return self._slips[(low[1:] & low[:-1]).any(axis=1)].sum() / self._travel

    @property
    def _slips(self):
        steps = np.diff(np.concatenate([self.ankles, self.balls], axis=1)[..., :2], axis=0)
        return np.linalg.norm(steps, axis=-1).min(axis=1)

    @property
    def _travel(self):
        return np.linalg.norm(np.diff(self.hips[:, :2], axis=0), axis=-1).sum()

    @property
    def lean(self):
        """Ankles to shoulders, into the turn, where the sideways acceleration peaks."""
        velocity = _rate(self.hips[:, :2])[SPAN:-SPAN]
        left = velocity[:, ::-1] * (-1, 1) / np.maximum(np.linalg.norm(velocity, axis=1), 0.5)[:, None]
        sideways = (self.pushes * left).sum(axis=1)
        peak = np.abs(sideways).argmax()
        body = (self.shoulders - self.ankles.mean(axis=1))[peak + 2 * SPAN]
        return np.degrees(np.arctan2(body[:2] @ left[peak] * np.sign(sideways[peak]), body[2]))

    @property
    def head_lead(self):
        """[frame]: how far the head has turned to the left of the hips since the first frame, in degrees."""
        front = np.array([np.sin(self.yaw[0]), -np.cos(self.yaw[0]), 0.0])
        faces = self.head_turns @ np.linalg.inv(self.head_turns[0]) @ front
        return np.degrees(rotations.wrapped(yaw_of(faces) - self.yaw))


def _rate(values):
    return (values[2 * SPAN :] - values[: -2 * SPAN]) * FPS / (2 * SPAN)


def read_motion(rig, first, last, rate=None):
    """Of a set-up character between two frames, which pass at `rate` a second, or else at the scene's."""
    body = read_controller(rig).body
    legs = sorted(body.legs[:2], key=lambda leg: leg.side.name) + list(body.legs[2:])
    tops = [limb.upper for limb in body.arms] or [body.chest or body.head or body.hips]
    feet = [leg.end or leg.lower or leg.upper for leg in legs]
    frames = np.arange(first, last + 1e-6, (rate or bpy.context.scene.render.fps) / FPS)
    joints = readback.limb_joints(rig, legs, frames)
    matrices = readback.matrices(rig, [*feet, *tops, body.head or body.hips], frames)
    leg = np.linalg.norm(np.diff(joints[0, 0, :3], axis=0), axis=1).sum()
    joints /= leg
    return Motion(
        joints[:, :, 0],
        joints[:, :, 2],
        joints[:, :, 3],
        matrices[:, : len(feet), :3, :3],
        matrices[:, len(feet) : -1, :3, 3].mean(axis=1) / leg,
        matrices[:, -1, :3, :3],
    )
