"""Holds feet during live play, one frame at a time, without knowing where they will go next.

It is a preview: the bake plants them with the whole take known. On single values mathutils is many times
quicker than numpy, so all but the solver itself uses that.
"""

import math
from dataclasses import dataclass, field

import numpy as np
from mathutils import Matrix, Quaternion, Vector

from ....anatomy.rig import LimbBones, Rig
from ....collision.world import World
from ....ik.limbs import knee_direction
from ....ik.two_bone import solve_two_bone
from ....maths.arrays import Array
from ....pose.poses import Poses
from ....pose.skeleton import OBJECT
from .footprints import HIGHEST_STEP, REACH
from .plants import STRAIN
from .reaching import DEEPEST_DROP, SOFTNESS

RELEASE_SECONDS = 0.08


@dataclass
class _Foot:
    leg: LimbBones
    knee: Vector
    """The way that the knee bends, in the thigh's space."""
    spot: Vector | None = None
    """The ball's place in the world, while it is planted."""
    level: float = 0.0
    offset: Vector = field(default_factory=Vector)


class LiveFeet:
    def __init__(self, rig: Rig, world: World, step_height: float) -> None:
        skeleton = rig.skeleton
        self._rig, self._world, self._drop = rig, world, 0.0
        self._highest = HIGHEST_STEP * step_height
        self._bones = skeleton.with_ancestors(bone for leg in rig.legs for bone in leg.bones)
        self._offsets = {bone: Matrix(skeleton.offsets[bone].tolist()) for bone in self._bones}
        # Only Blender can tell where a control rig's joints are, which is too slow to ask on every frame.
        plain = not any(
            skeleton.bones[bone].constrained or not skeleton.bones[bone].inherits_rotation
            for bone in self._bones
        )
        self._feet = [
            _Foot(
                leg,
                Vector(
                    np.linalg.solve(
                        rig.standing[leg.upper][0, :3, :3], knee_direction(rig, leg, rig.standing)[0]
                    ).tolist()
                ),
            )
            for leg in rig.legs
            if plain and all(other.goal is None for other in rig.legs)
        ]

    def hold(self, pose: Poses, contacts: Array, floor: float, time: float, dt: float) -> None:
        """Changes the one world-space `pose`, whose soles are at the height `floor`."""
        if not self._feet:
            return
        joints, keep = self._joints(pose), math.exp(-dt / RELEASE_SECONDS)
        rows, needed = [], 0.0
        for foot, down in zip(self._feet, contacts.tolist(), strict=True):
            hip, knee, ankle, ball = (joints[bone].translation for bone in foot.leg.bones[:4])
            self._follow(foot, ball, down, floor, time, keep)
            target = ankle + foot.offset
            reach = max(
                (1.0 - SOFTNESS) * ((knee - hip).length + (ankle - knee).length), (ankle - hip).length
            )
            needed = max(needed, ((target - hip).length - reach) * down)
            bend = (
                knee
                - 0.5 * (hip + ankle)
                + 0.1 * reach * (joints[foot.leg.upper].to_3x3() @ foot.knee).normalized()
            )
            rows.append((hip[:], knee[:], ankle[:], target[:], bend[:]))
        self._drop = min(max(needed, self._drop * keep), DEEPEST_DROP * self._rig.leg)
        if self._drop + sum(foot.offset.length for foot in self._feet) > 1e-3 * self._rig.leg:
            self._reach(pose, joints, np.array(rows))

    def _joints(self, pose: Poses) -> dict[int, Matrix]:
        joints: dict[int, Matrix] = {-1: Matrix()}
        bones = self._rig.skeleton.bones
        channels = (array[0, self._bones].tolist() for array in pose.arrays[:3])
        for bone, location, rotation, scale in zip(self._bones, *channels, strict=True):
            basis = Matrix.LocRotScale(
                None if bones[bone].connected else location, Quaternion(rotation), scale
            )
            joints[bone] = joints[bones[bone].parent] @ self._offsets[bone] @ basis
        return joints

    def _follow(self, foot: _Foot, ball: Vector, down: bool, floor: float, time: float, keep: float) -> None:
        leg = self._rig.leg
        if down and foot.spot is None:
            foot.spot = ball + foot.offset
            above = (foot.spot.x, foot.spot.y, floor + self._highest)
            hit = self._world.raycast(above, (0.0, 0.0, -1.0), self._highest + REACH * leg, time)
            foot.level = hit.point[2] if hit else floor
        if not down or foot.spot is None:
            foot.spot, foot.offset = None, foot.offset * keep
            return
        away = (foot.spot - ball).xy
        if away.length > STRAIN * leg:
            foot.spot.xy = ball.xy + away * (STRAIN * leg / away.length)
        height = foot.level - floor
        foot.offset = Vector(
            (foot.spot.x - ball.x, foot.spot.y - ball.y, height + (foot.offset.z - height) * keep**3)
        )

    def _reach(self, pose: Poses, joints: dict[int, Matrix], rows: Array) -> None:
        mover, skeleton = self._rig.hips_mover, self._rig.skeleton
        if mover != OBJECT:
            axes = (joints[skeleton.bones[mover].parent] @ self._offsets[mover]).to_3x3()
            pose.location[0, mover] += (axes.inverted_safe() @ Vector((0.0, 0.0, -self._drop)))[:]
            rows[:, :3, 2] -= self._drop
        hips, knees, ankles, targets, bends = rows.transpose(1, 0, 2)
        uppers, lowers = solve_two_bone(hips, knees, ankles, targets, bends, SOFTNESS)
        for foot, upper, lower in zip(
            self._feet, map(Quaternion, uppers.tolist()), map(Quaternion, lowers.tolist()), strict=True
        ):
            for bone, turn in zip(
                foot.leg.controls, (upper, upper.inverted() @ lower, lower.inverted()), strict=True
            ):
                own = joints[bone].to_quaternion()
                pose.rotation[0, bone] = (
                    Quaternion(pose.rotation[0, bone].tolist()) @ own.inverted() @ turn @ own
                )[:]
