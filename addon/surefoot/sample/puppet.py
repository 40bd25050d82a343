"""Turns a score's controls into the mannequin's poses."""

import numpy as np

from ..engine.ik.two_bone import solve_two_bone
from ..engine.maths import rotations
from ..engine.maths.arrays import UP, Array, cross, ease
from ..engine.maths.rotations import about, inverse, multiply, rotate
from ..engine.pose.kinematics import forward, head, orientation
from ..engine.pose.poses import Poses
from ..engine.pose.skeleton import Skeleton
from . import bones, figure
from .score import Controls, Score

LEFT = np.array([1.0, 0.0, 0.0])
FORWARD = np.array([0.0, -1.0, 0.0])
SHARES = {"spine": {"spine": 0.35, "chest": 0.4, "upper_chest": 0.25}, "head": {"neck": 0.45, "head": 0.55}}
SHRUG = np.radians(16.0)
"""How far a clavicle rises under an arm held straight up."""
TOES_STRAIGHT_AT = 0.12
"""Toes lie flat on the floor, and line up with the foot as it lifts this high."""


def perform(skeleton: Skeleton, score: Score, times: Array) -> Poses:
    controls = score.controls(times)
    puppet = _Puppet(skeleton, len(times))
    puppet.pose_trunk(controls)
    for side, word in (("L", "left"), ("R", "right")):
        puppet.pose_arm(side, np.radians(controls[f"{word}_arm"]))
        puppet.pose_leg(side, controls[f"{word}_foot"])
    puppet.turn("hips", about(LEFT, np.radians(controls["tumble"][:, 0])))
    puppet.move("root", controls["travel"] * FORWARD)
    if score.rests_on_floor:
        puppet.move("hips", -puppet.lowest_point()[:, None] * UP)
    return puppet.poses


class _Puppet:
    """Moves and turns are in the armature's axes, as if the bone's parent were at rest."""

    def __init__(self, skeleton: Skeleton, frames: int) -> None:
        self.skeleton = skeleton
        self.poses = Poses.at_rest(len(skeleton)).repeated(frames)
        self.rest = rotations.from_matrix(np.array([bone.rest for bone in skeleton.bones]))

    def move(self, name: str, offset: Array) -> None:
        bone = self.skeleton.index[name]
        self.poses.location[:, bone] += rotate(inverse(self.rest[bone]), offset)

    def turn(self, name: str, turn: Array) -> None:
        bone = self.skeleton.index[name]
        own = _seen_from(inverse(self.rest[bone]), turn)
        self.poses.rotation[:, bone] = multiply(own, self.poses.rotation[:, bone])

    def pose_trunk(self, controls: Controls) -> None:
        self.move("hips", controls["hips"] @ np.array([LEFT, FORWARD, UP]))
        self.turn("hips", rotations.from_euler(np.radians(controls["pelvis"]), "XYZ"))
        for control, shares in SHARES.items():
            for name, share in shares.items():
                self.turn(name, rotations.from_euler(share * np.radians(controls[control]), "XYZ"))

    def pose_arm(self, side: str, angles: Array) -> None:
        from_hanging = rotations.from_euler(angles[:, :3] * (-1.0, -1.0, 1.0), "ZYX")
        shrug = about(FORWARD, SHRUG * ease(0.6 - 0.6 * rotate(from_hanging, UP)[:, 2]))
        turns = {
            "clavicle": shrug,
            "upper_arm": multiply(inverse(shrug), multiply(from_hanging, inverse(bones.ARM_SPREAD))),
            "forearm": _seen_from(bones.ARM_SPREAD, about(LEFT, -angles[:, 3])),
            "hand": _seen_from(bones.ARM_SPREAD, about(LEFT, -0.1 * angles[:, 3])),
        }
        sign = bones.SIDES[side]
        for name, turn in turns.items():
            self.turn(f"{name}.{side}", turn * (1.0, 1.0, sign, sign))

    def pose_leg(self, side: str, foot: Array) -> None:
        mirror = np.array([bones.SIDES[side], 1.0, 1.0])
        lift, tip = foot[:, 2], np.radians(foot[:, 3])
        heading = about(UP, bones.SIDES[side] * np.radians(foot[:, 4]))
        tilt = multiply(heading, about(LEFT, tip))
        pivot = np.where(tip[:, None] > 0.0, bones.BALL, bones.HEEL)
        ball = (bones.BALL + foot[:, :3] @ np.array([LEFT, FORWARD, UP])) * mirror
        ankle = ball + rotate(heading, pivot - bones.BALL) + rotate(tilt, bones.ANKLE - pivot)

        hips = self.skeleton.index["hips"]
        leg = [self.skeleton.index[f"{name}.{side}"] for name in ("thigh", "shin", "foot")]
        joints = forward(self.skeleton, self.poses, leg)
        hip, knee, end = (head(joints, bone) for bone in leg)
        pole = cross(ankle - hip, rotate(heading, LEFT))
        upper, lower = solve_two_bone(hip, knee, end, ankle, pole)
        pelvis = multiply(orientation(joints, hips), inverse(self.rest[hips]))
        thigh, shin = multiply(upper, pelvis), multiply(lower, pelvis)
        for name, parent, own in (("thigh", pelvis, thigh), ("shin", thigh, shin), ("foot", shin, tilt)):
            self.turn(f"{name}.{side}", multiply(inverse(parent), own))
        self.turn(f"toe.{side}", about(LEFT, -np.maximum(tip, 0.0) * (1.0 - ease(lift / TOES_STRAIGHT_AT))))

    def lowest_point(self) -> Array:
        """The height of the skinned surface's lowest point on each frame."""
        joints = forward(self.skeleton, self.poses, range(len(self.skeleton)))

        def heights(name: str, points: Array) -> Array:
            bone = self.skeleton.index[name]
            upward = joints[bone][:, 2] @ np.linalg.inv(self.skeleton.bones[bone].rest)
            return np.einsum("fi,pi->fp", upward[:, :3], points) + upward[:, 3:]

        skinned = [
            np.sum([heights(name, piece.shape.points) * share for name, share in piece.weights.items()], 0)
            for piece in figure.pieces()
        ]
        return np.hstack(skinned).min(axis=1)


def _seen_from(frame: Array, turn: Array) -> Array:
    """A turn that is given in `frame`, in the axes outside it."""
    return multiply(frame, multiply(turn, inverse(frame)))
