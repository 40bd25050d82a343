"""The pose pass that turns the head where the Look order sends it."""

import math

import numpy as np

from ...ik.rigging import neck_bones, spine_bones
from ...maths import rotations
from ...maths.arrays import UP, Array, blurred, ease
from ...maths.placement import LEFT
from ...pose.editing import turn_bone
from ...pose.skeleton import OBJECT
from .contract import Frames, PosePass

WIDEST, STEEPEST, BEHIND = math.radians(75.0), math.radians(35.0), math.radians(130.0)
"""From `BEHIND` on round, the head comes back to the front, so that it never changes sides at once."""
TURN_SECONDS = 0.3
CHEST_SHARE = 0.2


class GazePass(PosePass):
    _angles = np.zeros((1, 2))

    def apply(self, frames: Frames) -> None:
        if gazes := self.agent.trace.gazes:
            times, *angles = np.array([(gazes[0][0] - 1e-3, 0.0, 0.0), *gazes]).T
            wanted = _reachable(np.column_stack(angles))
            wanted = np.column_stack(
                [np.interp(frames.times - 0.5 * TURN_SECONDS, times, part) for part in wanted.T]
            )
            self._turn(frames, blurred(wanted, round(TURN_SECONDS * self.agent.query.fps)))

    def step(self, frame: Frames, seconds: float) -> None:
        if gazes := self.agent.trace.gazes:
            wanted = _reachable(np.array([gazes[-1][1:]]))
            self._angles = wanted + (self._angles - wanted) * math.exp(-2.0 * seconds / TURN_SECONDS)
            self._turn(frame, self._angles)

    def _turn(self, frames: Frames, angles: Array) -> None:
        rig = self.agent.character.rig
        if rig.number(rig.body.head) == OBJECT:
            return
        chest, neck = spine_bones(rig)[-1:], neck_bones(rig)
        shares = [
            *(CHEST_SHARE for _ in chest),
            *((1.0 - CHEST_SHARE * len(chest)) / len(neck) for _ in neck),
        ]
        joints = rig.kinematics(frames.poses, [*chest, *neck])
        side = rotations.rotate(rotations.about(UP, frames.path.yaw), np.broadcast_to(LEFT, (len(angles), 3)))
        for bone, share in zip((*chest, *neck), shares, strict=True):
            turn = rotations.multiply(
                rotations.about(UP, share * angles[:, 0]), rotations.about(side, -share * angles[:, 1])
            )
            turn_bone(frames.poses, joints, bone, turn)


def _reachable(angles: Array) -> Array:
    """[time, (yaw, pitch)] as far as a neck goes."""
    ahead = 1.0 - ease((np.abs(angles[:, :1]) - BEHIND) / (math.pi - BEHIND))
    return np.clip(angles, (-WIDEST, -STEEPEST), (WIDEST, STEEPEST)) * ahead
