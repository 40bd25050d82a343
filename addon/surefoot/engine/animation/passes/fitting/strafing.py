"""The pose pass that makes a strafe from any gait, by turning the hips and warping the stride."""

import numpy as np

from ....anatomy.rig import Rig
from ....ik.limbs import knee_direction, place_limb, wrist_of
from ....ik.rigging import spine_bones
from ....maths import rotations
from ....maths.arrays import LEVEL, UP, Array, blurred, ease, length
from ....maths.placement import Placement, yaw_of
from ....pose.editing import move_bone, turn_bone
from ....pose.kinematics import head, orientation
from ..contract import Frames, PosePass

NEAR_ENOUGH, ASTRAY = np.radians(12.0), np.radians(25.0)
"""Between these differences of direction the warp comes in; planting takes up what is less."""
HIPS_SHARE, FURTHEST_HIPS = 0.75, np.radians(65.0)
"""How much of the way to the line of travel the hips turn, and at most."""
BACKING = np.radians(100.0), np.radians(130.0)
"""Between these angles from the stride, the hips change from leading the way to backing along it."""
CREEPING = 0.15
"""Legs a second, below which neither the body nor a clip has a direction."""
SMOOTHING = 0.12
"""Seconds either way."""


class StrafePass(PosePass):
    def apply(self, frames: Frames) -> None:
        if self._is_on and len(frames.times) > 1:
            trace = self.agent.trace
            velocities = np.array([trace.path[tick].velocity for tick in trace.ticks_at(frames.times)])
            self._warp(frames, velocities, round(SMOOTHING / float(frames.times[1] - frames.times[0])))

    def step(self, frame: Frames, seconds: float) -> None:
        if self._is_on:
            self._warp(frame, np.array([self.agent.state.motor.velocity]), 0)

    @property
    def _is_on(self) -> bool:
        character = self.agent.character
        controller = character.controller
        return bool(controller.motor.strafe and controller.stance.makes_strafes and character.rig.legs)

    def _warp(self, frames: Frames, velocities: Array, radius: int) -> None:
        rig = self.agent.character.rig
        going = rotations.rotate(rotations.about(UP, -np.asarray(frames.path.yaw)), velocities * LEVEL)
        strides = frames.strides()
        sure = ease(np.minimum(length(going), length(strides)) / (CREEPING * rig.leg) - 1.0)
        astray = rotations.wrapped(yaw_of(going) - yaw_of(strides))
        shares = sure * ease((np.abs(astray) - NEAR_ENOUGH) / (ASTRAY - NEAR_ENOUGH))
        if not shares.any():
            return
        backing = ease((np.abs(astray) - BACKING[0]) / (BACKING[1] - BACKING[0]))
        lead = np.clip(
            HIPS_SHARE * (astray - backing * np.sign(astray) * np.pi), -FURTHEST_HIPS, FURTHEST_HIPS
        )
        # As complex numbers, warps from forward to backward shorten the stride on the way.
        warps, hips = 1.0 + (np.exp(1j * astray) - 1.0) * shares, lead * shares * rig.is_upright
        if radius:
            warps, hips = (
                blurred(warps.real, radius) + 1j * blurred(warps.imag, radius),
                blurred(hips, radius),
            )
        _restride(rig, frames, warps, hips)


def _restride(rig: Rig, frames: Frames, warps: Array, hips: Array) -> None:
    """Turns the hips by `hips`, and each foot's way from its place under them by the complex `warps`."""
    poses, path, spine = frames.poses, frames.path, spine_bones(rig)
    limbs = [bone for leg in rig.legs for bone in leg.bones]
    before = rig.kinematics(poses, [rig.hips_mover, *spine, *limbs])
    turn, arm = rotations.about(UP, hips), head(before, rig.hips_mover) - rig.centre(before)
    move_bone(rig.skeleton, poses, before, rig.hips_mover, rotations.rotate(turn, arm) - arm)
    turn_bone(poses, before, rig.hips_mover, turn)
    for bone in spine:
        turn_bone(poses, before, bone, rotations.about(UP, -hips / len(spine)))
    after, turned = rig.lower_joints(poses), Placement(path.position, path.yaw + hips)
    for leg in rig.legs:
        home, ankle = head(rig.standing, leg.end), head(before, leg.end)
        if rig.is_upright:
            home = home * (1.0, 0.0, 1.0) + rig.centre(rig.standing) * (0.0, 1.0, 0.0)
        way = ankle - path.points(home)
        warped = (way[:, 0] + 1j * way[:, 1]) * warps
        target = turned.points(home) + np.column_stack([warped.real, warped.imag, way[:, 2]])
        pole = rotations.rotate(turn, knee_direction(rig, leg, before))
        foot = rotations.multiply(turn, orientation(before, leg.end))
        place_limb(rig, poses, leg, after, wrist_of(leg, before, after), target, pole, foot)
