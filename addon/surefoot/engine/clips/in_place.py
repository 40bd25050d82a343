"""Turns a sampled action into a clip that stays at the origin."""

import numpy as np

from ..anatomy.rig import Rig
from ..anatomy.stance import OVER_ORIGIN, heading
from ..maths import rotations
from ..maths.arrays import LEVEL, UP, Array, blurred, dot, length
from ..pose.clip import Clip
from ..pose.editing import move_bone, park_object
from ..pose.kinematics import head, location_axes
from ..pose.poses import Poses
from ..pose.skeleton import OBJECT
from .contacts import gait_contacts, still_contacts, stride_velocity
from .turning import find_turn, take_turn_away

FOREIGN = 1.5
"""A clip that starts more legs than this from the reference pose was recorded somewhere else."""
SWAY_SECONDS = 0.15
"""Quicker moves of the hips belong to the pose, slower ones to the travel."""
CYCLE_TRAVEL = 0.4
"""A cycle travels if it moves this share of what another clip has to."""
FROZEN, PADDING = 1e-3, 0.15
"""Feet that move less than that many legs, for this share of a cycle, are only waiting for its end."""


def make_clip(rig: Rig, poses: Poses, duration: float, cyclic: bool, cuts_padding: bool = False) -> Clip:
    """From character-space `poses`, which it changes. Their travel and turn are kept apart."""
    step = duration / (len(poses) - 1) if len(poses) > 1 else 1.0
    joints = rig.lower_joints(poses)
    if length((rig.centre(joints)[0] - rig.centre(rig.standing)[0]) * LEVEL) > FOREIGN * rig.leg:
        _bring_home(rig, poses)
        joints = rig.lower_joints(poses)
    feet, clearance, centre = rig.feet(joints), rig.clearance(joints), rig.centre(joints)
    hips, path = centre[:, 2], centre * LEVEL
    path -= path[0]

    moved = length(np.concatenate([(feet[-1] - feet[0])[:, 1] * LEVEL, path[-1:]])).min()
    # Without a root bone to say so, a short move may be only a lunge.
    root = rig.number(rig.body.root)
    rooted = root in joints and root != rig.hips_mover
    carried = (
        min(length(np.diff(head(joints, root)[[0, -1]], axis=0) * LEVEL)[0], length(path[-1]))
        if rooted
        else 0.0
    )
    travels = max(moved / (CYCLE_TRAVEL if cyclic else 1.0), 2.0 * carried) > OVER_ORIGIN * rig.leg
    travel, turn = None, None if cyclic else find_turn(rig, joints, round(SWAY_SECONDS / step))
    if travels or turn is not None:
        steady = np.linspace(0.0, path[-1], len(path))
        travel = steady if cyclic else blurred(path, round(SWAY_SECONDS / step))
        take_away(rig, poses, travel)
    if turn is not None:
        take_turn_away(rig, poses, turn)

    velocity = np.zeros(3)
    if cyclic and travel is not None:
        velocity, feet = travel[-1] / duration, feet - travel[:, None, None]
    elif cyclic and rig.legs:
        velocity = stride_velocity(feet, clearance, hips, step, rig.leg)
    if velocity.any() and rig.legs:
        contacts = gait_contacts(feet, clearance, hips, velocity, step, rig.leg)
    else:
        contacts = still_contacts(feet, clearance, step, rig.leg)
    clip = Clip(poses, duration, contacts, None if cyclic else travel, velocity, turn)
    may_be_padded = cuts_padding and cyclic and rig.legs and not velocity.any()
    return _without_padding(rig, clip, feet) if may_be_padded else clip


def _without_padding(rig: Rig, cycle: Clip, feet: Array) -> Clip:
    """Some exporters hold a stride's last pose until a longer clip has ended. This cuts that off."""
    (moving,) = (length(feet - feet[-1]).max(axis=(1, 2)) > FROZEN * rig.leg).nonzero()
    if not len(moving) or moving[-1] > (1.0 - PADDING) * len(feet):
        return cycle
    part = cycle.part(0, int(moving[-1]) + 1)
    stride = make_clip(rig, part.poses.copy(), part.duration, cyclic=True)
    return stride if stride.velocity.any() else cycle


def take_away(rig: Rig, poses: Poses, offset: Array) -> None:
    """Moves the whole body back by `offset` [frame, 3], on the bones that the clip moved it with."""
    skeleton = rig.skeleton
    furthest = int(length(offset).argmax())
    whole = offset[furthest]
    if length(whole) < 1e-6 * rig.leg:
        return
    shifts = poses.location[furthest] - rig.reference.location[0]
    shifted = [int(bone) for bone in np.flatnonzero(shifts.any(axis=1)) if not skeleton.bones[bone].connected]
    joints = rig.kinematics(poses, [rig.hips_mover, *shifted])

    carriers: list[int] = []
    for bone in shifted:
        parent = skeleton.bones[bone].parent
        axes = np.eye(3) if bone == OBJECT else location_axes(skeleton, bone, joints[parent])[furthest]
        carries = dot(axes @ shifts[bone], whole) > 0.5 * dot(whole, whole)
        if carries and not set(carriers) & set(skeleton.lineage(bone)):
            carriers.append(bone)
    if not set(carriers) & {*skeleton.lineage(rig.hips_mover), rig.number(rig.body.root)}:
        carriers.append(rig.hips_mover)
    for bone in carriers:
        move_bone(skeleton, poses, joints, bone, -offset)


def _bring_home(rig: Rig, poses: Poses) -> None:
    """Starts the clip at the origin, on the floor and facing forward."""
    joints = rig.lower_joints(poses)
    facing = heading(rig, joints)
    mean = 0.0 if facing is None else float(np.angle(np.exp(1j * facing).mean()))
    floor = np.percentile(rig.clearance(joints).min(axis=1), 25) if rig.legs else 0.0
    turn = rotations.about(UP, -mean)
    start = rotations.rotate(turn, rig.centre(joints)[0])
    keys_object = np.ptp(poses.location[:, OBJECT], axis=0).any()
    poses.carry((rig.centre(rig.standing)[0] - start) * LEVEL - floor * UP, turn)
    if not keys_object:
        park_object(rig.skeleton, poses, rig.reference)
