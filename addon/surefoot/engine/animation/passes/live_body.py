"""One pose's joints and legs, for live play. On single values mathutils is many times quicker than numpy."""

from collections.abc import Iterable

import numpy as np
from mathutils import Matrix, Quaternion, Vector

from ...anatomy.rig import LimbBones, Rig
from ...ik.limbs import knee_direction
from ...ik.two_bone import solve_one_limb
from ...pose.poses import Poses

KNEE_HINT = 0.1
"""Legs by which a knee is taken to stick out the way that it was made to bend."""


class LiveBody:
    """`read` a world-space pose, and then change it. All places are those that were read."""

    def __init__(self, rig: Rig, others: Iterable[int] = ()) -> None:
        """It finds the joints of the legs, and of `others`."""
        skeleton = rig.skeleton
        numbers = skeleton.with_ancestors([*(bone for leg in rig.legs for bone in leg.bones), *others])
        bones = [skeleton.bones[number] for number in numbers]
        self._numbers, self._leg = np.array(numbers, dtype=int), rig.leg
        self._links = {
            number: (bone.parent, Matrix(skeleton.offsets[number].tolist()), bone.connected)
            for number, bone in zip(numbers, bones, strict=True)
        }
        self._knees = {leg.upper: _knee_in_thigh(rig, leg) for leg in rig.legs}
        self.joints: dict[int, Matrix] = {-1: Matrix()}
        self.is_plain = all(leg.goal is None for leg in rig.legs) and not any(
            bone.constrained or not bone.inherits_rotation for bone in bones
        )
        """If not, only Blender can tell where the joints are, which is too slow to ask on every frame."""

    def read(self, pose: Poses) -> None:
        self._pose, joints = pose, self.joints
        channels = (array[0].take(self._numbers, axis=0).tolist() for array in pose.arrays[:3])
        for (bone, (parent, offset, connected)), location, rotation, scale in zip(
            self._links.items(), *channels, strict=True
        ):
            basis = Matrix.LocRotScale(None if connected else location, Quaternion(rotation), scale)
            joints[bone] = joints[parent] @ offset @ basis

    def move(self, bone: int, shift: Vector) -> None:
        parent, offset, _ = self._links[bone]
        self._pose.location[0, bone] += ((self.joints[parent] @ offset).to_3x3().inverted_safe() @ shift)[:]

    def turn(self, bone: int, turn: Quaternion) -> None:
        own, channel = self.joints[bone].to_quaternion(), self._pose.rotation[0, bone]
        channel[:] = (Quaternion(channel.tolist()) @ own.inverted() @ turn @ own)[:]

    def heel_lift(
        self, leg: LimbBones, target: Vector, straightest: float, most: float
    ) -> tuple[Vector, Quaternion]:
        """Rolls a foot onto its ball, where `target` is too far. Returns the ankle's move, and the turn."""
        hip, knee, ankle, ball = (self.joints[bone].translation for bone in leg.bones[:4])
        instep, line = ankle - ball, hip - target
        short = line.length - straightest * ((knee - hip).length + (ankle - knee).length)
        if short <= 0.0:
            return Vector(), Quaternion()
        hinge = Vector((instep.y, -instep.x, 0.0)).normalized()
        gain = line.normalized().dot(Quaternion(hinge[:], 0.5 * np.pi) @ instep)
        roll = Quaternion(hinge[:], min(short / gain, most) if gain > 0.0 else 0.0)
        return roll @ instep - instep, roll

    def reach(self, leg: LimbBones, target: Vector, foot_turn: Quaternion, softness: float) -> None:
        """Brings the ankle to `target`, and turns the foot by `foot_turn`."""
        hip, knee, ankle = (self.joints[bone].translation for bone in leg.bones[:3])
        hint = (self.joints[leg.upper].to_3x3() @ self._knees[leg.upper]).normalized()
        bend = knee - 0.5 * (hip + ankle) + KNEE_HINT * self._leg * hint
        upper, lower = solve_one_limb(knee - hip, ankle - knee, target - hip, bend, softness)
        turns = upper, upper.inverted() @ lower, lower.inverted() @ foot_turn
        for bone, turn in zip(leg.controls, turns, strict=True):
            self.turn(bone, turn)


def _knee_in_thigh(rig: Rig, leg: LimbBones) -> Vector:
    thigh = rig.standing[leg.upper][0, :3, :3]
    return Vector(np.linalg.solve(thigh, knee_direction(rig, leg, rig.standing)[0]).tolist())
