"""A character as a ragdoll: its parts in their level, and how their turns become a pose."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..anatomy.rig import LimbBones, Rig
from ..collision.world import World
from ..ik.limbs import turn_limb, wrist_of
from ..ik.swivels import LimbAim, Swivel, aim_limbs
from ..maths import rotations
from ..maths.arrays import UP, Array
from ..pose.editing import move_bone, orient_bone, turn_bone
from ..pose.kinematics import Joints, head, orientation
from ..pose.poses import Poses
from ..pose.skeleton import OBJECT
from .parts import SolidPart


@dataclass(frozen=True, eq=False)
class RagdollBody:
    """A character as physics sees it, in its level."""

    rig: Rig
    parts: list[SolidPart]
    world: World
    gravity: float
    fps: float
    swivels: Mapping[int, Swivel]
    """By each limb's upper bone."""

    def joints(self, poses: Poses) -> Joints:
        limbs = self.rig.limb_bones
        return self.rig.kinematics(poses, [self.rig.hips_mover, *(part.bone for part in self.parts), *limbs])

    def turns(self, joints: Joints) -> list[Array]:
        """How each part is turned from the standing pose."""
        return [turn_of(self.rig, joints, part.bone) for part in self.parts]

    def ground(self, points: Array, times: Array) -> Array:
        """The height of the ground under points of the body; nan where there is none near."""
        above = points + 0.5 * self.rig.leg * UP
        return self.world.ground_below(above, 4.0 * self.rig.leg, times)[0]


def turn_of(rig: Rig, joints: Joints, bone: int) -> Array:
    """How the part of that bone is turned from the standing pose.

    Control rigs keep the twist out of a limb's top bone, so there the knee or elbow has to show it.
    """
    bones, standing = rig.skeleton.bones, rig.standing
    limb = next((one for one in rig.limbs if one.upper == bone), None)
    if limb is None or not bones[bone].constrained or bones[limb.lower].stands_in:
        return rig.turn_from_standing(joints, bone)
    lower = turn_of(rig, joints, limb.lower)
    stood, now = (head(one, limb.lower) - head(one, bone) for one in (standing, joints))
    return rotations.multiply(rotations.between(rotations.rotate(lower, stood), now), lower)


def pose_parts(body: RagdollBody, poses: Poses, wanted: list[Array], root: Array, free: list[bool]) -> None:
    """Turns each free part as the solver has it, through whichever controls the rig has."""
    rig, numbers = body.rig, {part.bone: number for number, part in enumerate(body.parts)}
    before = body.joints(poses)

    def missing(joints: Joints, bone: int) -> Array:
        return rotations.multiply(wanted[numbers[bone]], rotations.inverse(turn_of(rig, joints, bone)))

    if free[0]:
        turn_bone(poses, before, rig.hips_mover, missing(before, rig.hips))
        joints, pelvis = rig.kinematics(poses, [rig.hips, rig.hips_mover]), body.parts[0]
        move_bone(
            rig.skeleton,
            poses,
            joints,
            rig.hips_mover,
            root - pelvis.carried(rig, joints, pelvis.middle[None])[:, 0],
        )
    limbs = [limb for limb in rig.limbs if limb.upper in numbers]
    in_limbs = {bone for limb in limbs for bone in (limb.upper, limb.lower, limb.end)}
    for bone in (
        part.bone for part in body.parts[1:] if part.bone not in in_limbs and free[numbers[part.bone]]
    ):
        is_head = bone == rig.number(rig.body.head) and rig.number(rig.body.head_control) != OBJECT
        control = rig.number(rig.body.head_control) if is_head else bone
        joints = rig.kinematics(poses, [bone, control])
        turn_bone(poses, joints, control, missing(joints, bone))
    joints = body.joints(poses)
    limbs = [limb for limb in limbs if free[numbers[limb.upper]]]
    if reaching := [limb for limb in limbs if limb.goal and limb.lower in numbers]:
        for limb in reaching:
            _carry_goal(
                rig, poses, limb, before, joints, missing(before, limb.upper), missing(before, limb.lower)
            )
        joints = body.joints(poses)
    for limb in limbs:
        upper = missing(joints, limb.upper)
        lower = missing(joints, limb.lower) if limb.lower in numbers else upper
        top, knee, wrist = head(joints, limb.upper), head(joints, limb.lower), wrist_of(limb, before, joints)
        target = top + rotations.rotate(upper, knee - top) + rotations.rotate(lower, wrist - knee)
        end = (
            rotations.multiply(missing(joints, limb.end), orientation(joints, limb.end))
            if limb.end in numbers
            else None
        )
        turn_limb(rig, poses, limb, joints, wrist, target, (upper, lower), end)
    turns = dict(zip(numbers, wanted, strict=True))
    aims = [
        LimbAim(limb, body.swivels[limb.upper], turns[limb.upper], turns.get(limb.lower, turns[limb.upper]))
        for limb in limbs
        if limb.upper in body.swivels
    ]
    if aims:
        aim_limbs(rig, poses, aims)


def _carry_goal(
    rig: Rig, poses: Poses, limb: LimbBones, before: Joints, joints: Joints, upper: Array, lower: Array
) -> None:
    """Takes an IK goal along with its limb's turns from `before`. Left behind, it would stretch the limb."""
    assert limb.goal
    top, knee, goal = (head(before, bone) for bone in (limb.upper, limb.lower, limb.goal))
    place = (
        head(joints, limb.upper) + rotations.rotate(upper, knee - top) + rotations.rotate(lower, goal - knee)
    )
    move_bone(rig.skeleton, poses, joints, limb.goal, place - head(joints, limb.goal))
    orient_bone(poses, joints, limb.goal, rotations.multiply(lower, orientation(before, limb.goal)))
