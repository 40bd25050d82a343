"""Where the target's hips go: travel is scaled by leg length, and then fitted to the planted feet."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..anatomy.rig import Rig
from ..clips.contacts import BEARING
from ..clips.in_place import take_away
from ..clips.turning import take_turn_away
from ..maths import rotations
from ..maths.arrays import LEVEL, UP, Array, blurred, cross, ease, envelope, from_parts, length, unit
from ..model.retargeting import RootMotion
from ..pose.editing import park_object
from ..pose.kinematics import Joints, head
from ..pose.poses import Poses
from ..pose.skeleton import OBJECT
from .transfer import limb_joints

FIT_SECONDS = 0.1
JITTER_SECONDS = 0.1
FIT_ROUNDS = 6
TRAVEL_SECONDS = 0.5
SWAY = np.radians(25.0)
DRIFT_SECONDS = 1.5
STEEPEST_FOOT, STEEPEST_HIPS = np.radians(90.0), np.radians(20.0)


class Feet(NamedTuple):
    """What the source's feet do, as [frame, leg of the target], at the target's size."""

    planted: Array
    levels: Array
    clearance: Array
    """Above the floor; infinite for a leg that follows none."""
    heels: Array
    """How far the heel has lifted off the ball, for a leg whose own foot has no ball to show it."""


def steadied(turn: Array, strength: float, rate: float) -> Array:
    """Long feet and wide hips would magnify the jitter of a capture, and pass it on to the knees."""
    return rotations.normalized(blurred(rotations.continuous(turn), int(JITTER_SECONDS * strength * rate)))


def gentler_roll(rig: Rig, number: int, turn: Array, instep: float, rate: float) -> Array:
    """A foot larger than its source's `instep` tips less, so that the ankle travels as the source's does."""
    leg = rig.legs[number]
    own = float(length(head(rig.standing, leg.ball) - head(rig.standing, leg.end))[0])
    if own <= instep or not instep:
        return turn
    turn = steadied(turn, 1.0 - instep / own, rate)
    tipped = rotations.to_vector(rotations.between(UP, rotations.rotate(turn, UP)))
    return _tipped_less(turn, tipped, instep / own, STEEPEST_FOOT)


def gentler_sway(source: Rig, rig: Rig, turn: Array) -> Array:
    """Hips wider than their source's tilt less, so that the tops of the legs rise and fall as its do."""
    theirs, ours = (
        (head(one.standing, one.legs[0].upper) - head(one.standing, one.legs[1].upper))[0] * LEVEL / one.leg
        for one in (source, rig)
    )
    if length(ours) <= length(theirs):
        return turn
    across = rotations.rotate(turn, unit(ours))
    tipped = unit(cross(across, UP)) * np.arcsin(np.clip(across[:, 2:], -1.0, 1.0))
    return _tipped_less(turn, tipped, float(length(theirs) / length(ours)), STEEPEST_HIPS)


def _tipped_less(turn: Array, tipped: Array, share: float, steepest: float) -> Array:
    """Keeps only a `share` of the rotation vector `tipped`. Past `steepest` it is no step, but a tumble."""
    stepping = 1.0 - ease(length(tipped) / steepest - 1.0)
    return rotations.multiply(rotations.from_vector(tipped * ((share - 1.0) * stepping)[:, None]), turn)


def fitted_centre(
    rig: Rig,
    centre: Array,
    turns: Mapping[int, Array],
    feet: Feet,
    lying: Array,
    rate: float,
    lock: bool,
) -> Array:
    """The offset of the hips from `centre` with which the legs have least to make up for.

    Height is solved from the feet, as hips differ too much to go by. Horizontally the body only surges.
    """
    home = rig.centre(rig.standing)
    tops = [
        centre + rotations.rotate(turns[rig.hips], head(rig.standing, leg.upper) - home) for leg in rig.legs
    ]
    joints = np.array(
        [limb_joints(rig, leg, top, turns)[2:] for leg, top in zip(rig.legs, tops, strict=True)]
    )
    clearance = rig.clearance_of(np.moveaxis(joints, 2, 0))
    bearing = np.asfortranarray(feet.planted | BEARING.is_low(feet.clearance, rig.leg))
    wanted = np.where(feet.planted & lock, feet.levels, np.where(bearing, feet.clearance, feet.levels))
    wanted = wanted + feet.heels
    radius = max(round(FIT_SECONDS * rate), 1)

    offset, balls = np.zeros_like(centre), joints[:, 1]
    for _ in range(FIT_ROUNDS):
        # The lower foot bears the body; the other may be rolling off the ground.
        gaps = wanted - clearance - offset[:, 2:]
        rise = np.where(bearing | (gaps > 0.0), gaps, -rig.leg).max(axis=1)
        x, y = (_slips(balls[..., axis] + offset[:, axis], feet.planted.T & lock) for axis in (0, 1))
        count = np.maximum(bearing.sum(axis=1), 1)
        offset += blurred(_bridged([x.sum(axis=0) / count, y.sum(axis=0) / count, rise], bearing), radius)
    offset[:, :2] -= blurred(offset[:, :2], round(DRIFT_SECONDS * rate))
    if lying.any():
        # Off its feet, the body rises only as far as keeps them out of the floor.
        sunk = envelope(np.maximum(-clearance.min(axis=1), 0.0), radius)
        offset[:, 2] += (sunk - offset[:, 2]) * blurred(lying, radius)
    return offset


def move_travel(rig: Rig, poses: Poses, where: RootMotion, rate: float, skip: int) -> None:
    """Takes the body's slow drift off the hips, and gives it to the root bone, the object or nothing."""
    if where is RootMotion.HIPS:
        return
    joints = rig.lower_joints(poses)
    path = (rig.centre(joints) - rig.centre(rig.standing)) * LEVEL
    path[skip:] = blurred(path[skip:], round(TRAVEL_SECONDS * rate))
    take_away(rig, poses, path)
    yaw = _turning(rig, joints, rate, skip) if where is RootMotion.ROOT_BONE else None
    if yaw is not None:
        take_turn_away(rig, poses, yaw)
    if where is not RootMotion.REMOVE:
        poses.carry(path, rotations.IDENTITY if yaw is None else rotations.about(UP, yaw))
    if where is RootMotion.ROOT_BONE:
        park_object(rig.skeleton, poses, rig.reference)


def _turning(rig: Rig, joints: Joints, rate: float, skip: int) -> Array | None:
    """The slow turn of the hips since the start; None if they only sway, or there is no root to take it."""
    facing = rig.facing(joints)
    if facing is None or rig.number(rig.body.root) in (OBJECT, rig.hips_mover):
        return None
    yaw = np.zeros(len(facing))
    yaw[skip:] = blurred(np.unwrap(facing[skip:]), round(TRAVEL_SECONDS * rate))
    yaw[skip:] -= yaw[skip]
    return yaw if np.ptp(yaw) > SWAY else None


def _slips(places: Array, planted: Array) -> Array:
    """[foot, frame]: the way to the mean place of each plant; 0 between plants."""
    plants = np.cumsum(np.diff(planted, prepend=False) & planted).reshape(planted.shape) * planted
    means = np.bincount(plants.ravel(), places.ravel()) / np.maximum(np.bincount(plants.ravel()), 1)
    return np.asarray((means[plants] - places) * planted)


def _bridged(columns: list[Array], bearing: Array) -> Array:
    """[frame, column]; frames on which no foot is bearing lie on a line between their neighbours."""
    frames = np.flatnonzero(bearing.any(axis=1))
    if not len(frames):
        return np.zeros((len(bearing), len(columns)))
    return from_parts(*(np.interp(np.arange(len(bearing)), frames, column[frames]) for column in columns))
