"""Turns a stretch of walking or running into one stride that loops."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..anatomy.rig import Rig
from ..animation.passes.planting.footwork import Footwork
from ..animation.passes.planting.whole_take import plant_feet
from ..clips.contacts import BEARING, loop_contacts, loop_runs, stride_velocity
from ..errors import SurefootError
from ..maths import rotations
from ..maths.arrays import LEVEL, TINY, UP, Array, length
from ..maths.placement import Placement, yaw_of
from ..pose.clip import Clip
from ..pose.editing import move_bone, orient_bone
from ..pose.kinematics import head, orientation
from ..pose.poses import Poses
from ..pose.skeleton import OBJECT
from .strides import SHORTEST, Stride, find_strides, headings

STRIDE_SECONDS = 1.0
"""Contacts and plants are worked out as if a stride took this long, since its true rate may be unknown."""
LEAST_TRAVEL = 0.3
"""Legs in a stride."""
SEAM = 0.15
"""The share of the stride, on each side of the seam, over which the velocities are brought together."""
LOOPS = 5
TRIES = 20
SOLE = 0.1
"""Legs; the thickest sole."""
WAYS = ("", "Left", "Back", "Right")
"""By quarter turns from the front."""


class Cycle(NamedTuple):
    poses: Poses
    """In character space. The last repeats the first, one stride on if it travels."""
    gait: str
    """Such as "Walk" or "Run Left"."""
    stride: Stride


def make_cycle(rig: Rig, poses: Poses, root_motion: bool, stretch: float = 1.0) -> Cycle:
    """From evenly spaced poses in character space. `stretch` is the cycle's frames for each of theirs."""
    if not rig.legs:
        raise SurefootError("No legs were found, so there is no stride: set the character up and add them")
    for stride in find_strides(rig, poses)[:TRIES]:
        loop = poses[stride.first : stride.last + 1].copy()
        travel = _straighten(rig, loop)
        if length(travel) > LEAST_TRAVEL * rig.leg:
            count = max(round((stride.last - stride.first) * stretch), SHORTEST)
            return Cycle(*_finished(rig, loop, travel, count, root_motion), stride)
    raise SurefootError(
        "No stride was found: choose frames in which the character walks or runs for more than two steps"
    )


def _finished(rig: Rig, loop: Poses, travel: Array, count: int, root_motion: bool) -> tuple[Poses, str]:
    """A straightened stride as a loop of `count` frames, and its gait."""
    way = round(float(yaw_of(travel)) / (0.5 * np.pi))
    turn = rotations.about(UP, way * 0.5 * np.pi - yaw_of(travel))
    travel = rotations.rotate(turn, travel)
    loop.carry(np.zeros(3), turn)
    floor = _stand_on_floor(rig, loop)
    _hand_to_hips(rig, loop, np.zeros((len(loop), 3)))
    loop = _closed(rig, loop)
    runs = loop_runs(rig.feet(rig.lower_joints(loop)), travel)
    gait = f"{'Run' if runs else 'Walk'} {WAYS[way % 4]}".strip()
    loop = Clip(loop, 1.0, np.empty(0)).posed(np.linspace(0.0, 1.0, count + 1))
    loop = _from_calmest(rig, _planted(rig, loop, travel, floor), travel)
    if root_motion:
        _hand_to_hips(rig, loop, np.linspace(0.0, travel, len(loop)))
    return loop, gait


def _straighten(rig: Rig, loop: Poses) -> Array:
    """Unbends the path, faces forward and stays over the origin. Returns the ground that is covered."""
    joints = rig.lower_joints(loop)
    yaws, centre = headings(rig, joints), rig.centre(joints)
    drift = np.linspace(0.0, yaws[-1] - yaws[0], len(loop))
    turn = rotations.about(UP, -drift - (yaws - drift).mean())
    steps = rotations.rotate(rotations.mix(turn[:-1], turn[1:], np.array(0.5)), np.diff(centre, axis=0))
    path = np.vstack([np.zeros(3), np.cumsum(steps, axis=0)])
    sway = path - np.linspace(0.0, path[-1], len(loop))
    sway += centre[:, 2].mean() * UP - sway.mean(axis=0)
    loop.carry(sway - rotations.rotate(turn, centre), turn)
    if length(path[-1] * LEVEL) > LEAST_TRAVEL * rig.leg:
        return path[-1] * LEVEL
    joints = rig.lower_joints(loop)
    feet, clearance = rig.feet(joints), rig.clearance(joints)
    return stride_velocity(feet, clearance, rig.centre(joints)[:, 2], _step(loop), rig.leg) * STRIDE_SECONDS


def _stand_on_floor(rig: Rig, loop: Poses) -> float:
    """Returns its height: where the rig stands at rest, or its origin if it rests with the hips there."""
    now = float(np.percentile(rig.clearance(rig.lower_joints(loop)).min(axis=1), 25))
    origin, sole = float(rig.reference.location[0, OBJECT, 2]), SOLE * rig.leg
    on_origin = abs(origin) > 2.0 * sole and abs(now - origin) < abs(now)
    floor = float(np.clip(now, origin, origin + sole)) if on_origin else 0.0
    loop.carry(rig.centre(rig.standing)[0] * LEVEL + (floor - now) * UP, rotations.IDENTITY)
    return floor


def _hand_to_hips(rig: Rig, loop: Poses, travel: Array) -> None:
    """Adds `travel` on the top bone. Whatever else moved above the hips, they now do by themselves."""
    skeleton, hips = rig.skeleton, rig.hips_mover
    root = rig.number(rig.body.root)
    carriers = {*skeleton.lineage(hips), *skeleton.lineage(root)} - {*skeleton.branch(hips)}
    loose = _moving_outside_hips(rig, loop, carriers)
    loop.carry(travel, rotations.IDENTITY)
    if hips == OBJECT:
        return
    wanted = rig.kinematics(loop, [hips, *loose])
    for mine, standing in zip(loop.arrays[:2], rig.reference.arrays[:2], strict=True):
        mine[:, list(carriers)] = standing[:, list(carriers)]
    if root in carriers - {OBJECT}:
        move_bone(skeleton, loop, rig.kinematics(loop, [root]), root, travel)
    # The hips go first, since constraints may make the others follow them.
    for bones in ([hips], loose):
        joints = rig.kinematics(loop, bones)
        for bone in bones:
            move_bone(skeleton, loop, joints, bone, head(wanted, bone) - head(joints, bone))
            orient_bone(loop, joints, bone, orientation(wanted, bone))


def _moving_outside_hips(rig: Rig, loop: Poses, carriers: set[int]) -> list[int]:
    """The topmost moving bones that do not hang from the hips, such as IK goals."""
    skeleton = rig.skeleton
    change = np.ptp(np.concatenate(loop.arrays[:2], axis=-1), axis=0).max(axis=-1)
    moving = {bone for bone in np.flatnonzero(change > 1e-5).tolist() if not skeleton.bones[bone].constrained}
    moving = (moving - carriers) | {rig.hips_mover}
    tops = [bone for bone in sorted(moving) if moving.isdisjoint(skeleton.lineage(bone)[1:])]
    return [bone for bone in tops if bone != rig.hips_mover]


def _closed(rig: Rig, loop: Poses) -> Poses:
    """The gap in pose is spread over the whole stride, and the gap in velocity around the seam."""
    values = replace(loop, rotation=rotations.continuous(loop.rotation)).packed()
    values -= np.linspace(0.0, values[-1] - values[0], len(values))
    kink = values[1] - 2.0 * values[0] + values[-2]
    beside = 0.5 * (np.diff(values[:3], 2, axis=0) + np.diff(values[-3:], 2, axis=0))[0]
    frames = np.arange(len(values))
    away = np.minimum(frames, frames[::-1])
    bump = away * np.maximum(1.0 - away / max(SEAM * len(values), 3.0), 0.0) ** 2
    values -= np.outer(bump / (2.0 * bump[1]), kink - beside)
    closed = Poses.unpacked(values, len(rig.skeleton))
    rotations.normalize(closed.rotation)
    stepped = [number for number, extra in enumerate(rig.skeleton.extras) if extra.stepped]
    closed.extras[:, stepped] = loop.extras[:, stepped]
    return closed


def _planted(rig: Rig, loop: Poses, travel: Array, floor: float) -> Poses:
    """Locks the feet over several loops and keeps one from the middle."""
    count, step = len(loop) - 1, _step(loop)
    joints = rig.lower_joints(loop)
    contacts = loop_contacts(rig.feet(joints), rig.clearance(joints), travel, rig.leg)
    frames = np.arange(LOOPS * count)
    path = Placement(np.outer(frames / count, travel), 0.0)
    walked = path.poses(loop[frames % count])
    zeros = np.zeros(len(frames))
    work = Footwork(frames * step, contacts[frames % count], zeros + floor, zeros, zeros == 0.0, zeros > 0.0)
    plant_feet(rig, walked, work)

    return path.inverse().poses(walked)[(LOOPS // 2) * count + np.arange(count + 1) % count]


def _from_calmest(rig: Rig, loop: Poses, travel: Array) -> Poses:
    """Starts with a foot on the floor and no joint at its fastest, where a cut or a blend shows least."""
    count = len(loop) - 1
    limbs = [bone for limb in rig.limbs for bone in limb.bones[:4]]
    joints = rig.kinematics(loop[:count], limbs)
    points = np.stack([head(joints, bone) for bone in limbs], axis=1)
    steps = np.roll(points, -1, axis=0) - points
    changes = length(np.hstack([steps, steps + travel / count, steps - np.roll(steps, 1, axis=0)]))
    shares = (changes / np.maximum(changes.max(axis=0), TINY)).max(axis=1)
    lowest = rig.clearance(joints).min(axis=1)
    aloft = ~BEARING.is_near_lowest(lowest, rig.leg)
    first = int((np.maximum(shares, np.roll(shares, 1)) + aloft).argmin())
    return loop[(first + np.arange(count + 1)) % count]


def _step(loop: Poses) -> float:
    return STRIDE_SECONDS / (len(loop) - 1)
