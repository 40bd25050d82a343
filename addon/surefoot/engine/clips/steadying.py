"""Calms a walk or run that bounces, sways or stands apart from its idle more than a body with weight does.

The hips get a steadier path and the feet keep theirs, so all else in the cycle stays as it was made.
"""

from dataclasses import replace

import numpy as np

from ..anatomy.rig import LimbBones, Rig
from ..ik.limbs import hip_drop, longest_reach, move_foot
from ..maths.arrays import LEVEL, TINY, UP, Array, dot, length, unit
from ..pose.clip import Clip
from ..pose.editing import move_bone
from ..pose.kinematics import Joints, head
from .derived import once_per_clip
from .in_place import take_away

DIP = 0.085
"""Legs from the hips' lowest to their highest, over the idle and the walk together. People dip no more."""
LEAST_BOUNCE = 0.04
"""Legs: a walk keeps this much of its own bounce."""
SWAY = 0.03
"""Legs by which the hips stray from their mean place."""
APART = 0.1
"""Legs between that place and the idle's. The body has to cross the gap at every start and stop."""
CROUCH = 0.25
"""Legs above or below the idle: a walk at such a height is meant to be."""
SINKING = 0.04
"""Legs by which the walk of an upright body may be lowered. More would bend its knees for all to see."""
UNSEEN = 0.015
"""Legs: a cycle that needs less is left as it is."""
STRIDE_SHARES = np.linspace(1.0, 0.7, 7)
"""A higher walk reaches less far, so it takes shorter and quicker steps. These are tried in turn."""
GLIMPSES = 40
"""The poses of a cycle that show whether it needs steadying."""


def steadied(rig: Rig, gait: Clip, idle: Clip) -> Clip:
    """The `gait` itself, if it is steady enough or is not carried along by its feet."""
    is_afoot = gait.velocity.any() and gait.contacts.any() and gait is not idle
    return (_steadier(rig, gait, idle) or gait) if is_afoot else gait


@once_per_clip
def _steadier(rig: Rig, gait: Clip, idle: Clip) -> Clip | None:
    stance, glimpsed = (_hips(rig, _glimpse(rig, clip)) for clip in (idle, gait))
    walks, leg = bool(gait.contacts.any(axis=1).all()), _hind_leg(rig)
    gap = (glimpsed.mean(axis=0) - stance.mean(axis=0)) * LEVEL
    excess = unit(gap) * max(length(gap) - APART, 0.0)
    if max(length(hip_shifts(glimpsed, stance, walks, rig.is_upright)).max(), length(excess)) < UNSEEN:
        return None
    poses = gait.poses.copy()
    take_away(rig, poses, np.tile(excess * leg, (len(poses), 1)))
    before = rig.lower_joints(poses)
    shift = hip_shifts(_hips(rig, before), stance, walks, rig.is_upright) * leg
    share = _stride_within_reach(rig, gait, before, shift) if walks else 1.0
    move_bone(rig.skeleton, poses, before, rig.hips_mover, shift)
    after = rig.lower_joints(poses)
    for limb in rig.legs:
        ankle = _shortened(head(before, limb.end), head(after, limb.upper), gait, share)
        move_foot(rig, poses, limb, before, after, ankle)
    return replace(gait, poses=poses, duration=gait.duration * share)


def _hind_leg(rig: Rig) -> float:
    return float(rig.legs[0].length(rig.standing)[0])


def _glimpse(rig: Rig, clip: Clip) -> Joints:
    return rig.lower_joints(clip.posed(np.linspace(0.0, clip.duration, GLIMPSES, endpoint=False)))


def _hips(rig: Rig, joints: Joints) -> Array:
    """[sample, 3], in legs: over the middle of the body, and as high as the tops of the hind legs."""
    hind = np.mean([head(joints, leg.upper) for leg in rig.legs[:2]], axis=0)
    return np.asarray((rig.centre(joints) * LEVEL + hind * UP) / _hind_leg(rig))


def hip_shifts(hips: Array, stance: Array, walks: bool, upright: bool) -> Array:
    """[sample, 3]: for a gait's `hips`, given the idle's, in legs. A run keeps the bounce of its flights."""
    sway = (hips - hips.mean(axis=0)) * LEVEL
    shift = sway * (min(SWAY / max(length(sway).max(), TINY), 1.0) - 1.0)
    heights, standing = hips[:, 2], stance[:, 2]
    if walks and abs(heights.mean() - standing.mean()) < CROUCH:
        low, high = heights.min(), heights.max()
        floor, ceiling = standing.max() - DIP, max(standing.min(), standing.max() - DIP) + DIP
        if upright:
            ceiling = max(ceiling, high - SINKING)
        bounce = min(high - low, LEAST_BOUNCE)
        bottom = np.clip(low, floor, ceiling - bounce)
        top = np.clip(high, bottom + bounce, min(ceiling, bottom + DIP))
        shift[:, 2] = np.interp(heights, (low, high), (bottom, top)) - heights
    return np.asarray(shift)


def _stride_within_reach(rig: Rig, gait: Clip, joints: Joints, shift: Array) -> float:
    """The share of the stride at which planted feet still reach the ground from the shifted hips."""

    def reaches(leg: LimbBones, down: Array, share: float) -> bool:
        hip, longest = head(joints, leg.upper) + shift, longest_reach(leg, joints, may_part=True)
        ankle = head(joints, leg.end)
        drop, least = (hip_drop(hip, _shortened(ankle, hip, gait, one), longest) for one in (share, 0.0))
        return bool((drop - least)[down].max(initial=0.0) < UNSEEN * rig.leg)

    feet = list(zip(rig.legs, gait.contacts.T, strict=True))
    fitting = (share for share in STRIDE_SHARES if all(reaches(*foot, share) for foot in feet))
    return float(next(fitting, STRIDE_SHARES[-1]))


def _shortened(ankle: Array, hip: Array, gait: Clip, share: float) -> Array:
    """The ankle's path, with that share of its travel to and fro under the hip."""
    way = unit(gait.velocity)
    return ankle - np.outer((1.0 - share) * dot(ankle - hip.mean(axis=0), way), way)
