"""Corrects the front, the floor and the limbs of a body from bones that the user points out."""

import math
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..errors import SurefootError
from ..maths.arrays import Array, length, transform, triple
from ..maths.placement import FORWARD, LEFT, yaw_of
from ..pose.kinematics import head
from ..pose.skeleton import OBJECT
from .body import Body, Limb, Side, pair_by_pair, turned_round
from .rig import Rig
from .stance import Stance

SQUARE = math.radians(25.0)
"""A front within this of a quarter turn from the old one is meant to be just that."""
ASIDE = 0.03
"""Legs; what is nearer than this to the body's middle is on no side of it."""
LOOSE_END = 0.35
"""Of a limb's length; a lone bone that starts this near to its end is its foot or hand."""
FAR_PART = 0.8
"""Of the distance to the furthest point of a bone's skin."""


def turned(body: Body, stance: Stance, angle: float) -> tuple[Body, Stance]:
    """With the front turned to the left. Half a turn makes the legs change sides, where there are any."""
    turn = math.remainder(stance.turn + angle, math.tau)
    if math.isclose(abs(turn), math.pi, abs_tol=1e-4) and {leg.side for leg in body.legs} >= {
        Side.LEFT,
        Side.RIGHT,
    }:
        return turned_round(body), replace(stance, turn=0.0)
    return body, replace(stance, turn=turn)


def angle_to(rig: Rig, bones: Collection[int]) -> float:
    """How far to the left of the front these bones lie."""
    way = _points(rig, bones).mean(axis=0) - rig.centre(rig.standing)[0]
    if length(way[:2]) < ASIDE * rig.leg:
        raise SurefootError(
            "Those bones are right above or below the hips: select some that stick out in front"
        )
    angle = float(yaw_of(way))
    off_square = math.remainder(angle, 0.5 * math.pi)
    return angle - off_square if abs(off_square) < SQUARE else angle


def height_of(rig: Rig, bones: Collection[int]) -> float:
    """Of the lowest point of these bones, above the floor."""
    return float(_points(rig, bones)[:, 2].min())


def limbs_of(rig: Rig, bones: Collection[int]) -> tuple[Limb, ...]:
    """One for each line of these bones, pair by pair from the back."""
    lineage = rig.skeleton.lineage
    tops = [bone for bone in bones if not set(lineage(bone)[1:]) & set(bones)]
    lines = [
        [
            bone
            for bone in max((lineage(low) for low in bones if top in lineage(low)), key=len)[::-1]
            if bone in bones
        ]
        for top in tops
    ]
    loose = {tuple(line): foot for line in lines if (foot := _loose_end(rig, line, lines))}
    made = [
        _limb(rig, line, loose.get(tuple(line), OBJECT)) for line in lines if line[0] not in loose.values()
    ]
    made.sort(key=lambda limb: float(head(rig.standing, rig.number(limb.upper))[0] @ FORWARD))
    return tuple(pair_by_pair(made, lambda limb: limb.side))


def with_legs(rig: Rig, legs: tuple[Limb, ...]) -> Body:
    """The hips become a bone that carries them, unless they are one already."""
    lines = [rig.skeleton.lineage(rig.number(leg.upper))[1:] for leg in legs[:2]]
    shared = [bone for bone in lines[0] if bone in lines[-1]]
    hips = rig.hips if rig.hips in shared or rig.body.hips_control else shared[0] or rig.hips
    return replace(rig.body, hips=rig.skeleton.bones[hips].name, legs=legs, arms=_others(rig.body.arms, legs))


def with_arms(rig: Rig, arms: tuple[Limb, ...]) -> Body:
    return replace(rig.body, legs=_others(rig.body.legs, arms), arms=arms)


def _others(limbs: tuple[Limb, ...], taken: tuple[Limb, ...]) -> tuple[Limb, ...]:
    bones = {bone for limb in taken for bone in (limb.upper, limb.lower) if bone}
    return tuple(limb for limb in limbs if not bones & {limb.upper, limb.lower})


def _points(rig: Rig, bones: Collection[int]) -> Array:
    """Their own skin, or else their heads and tails, in the reference pose."""
    if (own := np.isin(rig.skin.owners, list(bones))).any():
        return rig.standing_skin[own]
    ends = ((bone, y) for bone in bones for y in (0.0, rig.skeleton.bones[bone].length))
    return np.array([transform(rig.standing[bone][0], np.array([0.0, y, 0.0])) for bone, y in ends])


def _far_end(rig: Rig, bone: int) -> Array:
    points = _points(rig, [bone])
    distances = length(points - head(rig.standing, bone))
    return np.asarray(points[distances >= FAR_PART * distances.max()].mean(axis=0))


def _loose_end(rig: Rig, line: list[int], lines: list[list[int]]) -> int:
    end = _far_end(rig, line[-1])
    reach = LOOSE_END * length(end - head(rig.standing, line[0]))[0]
    gaps = {other[0]: length(head(rig.standing, other[0]) - end)[0] for other in lines if other != line}
    near = [bone for bone, gap in gaps.items() if gap < reach]
    return min(near, key=gaps.__getitem__) if near and len(line) <= 2 else OBJECT


def _limb(rig: Rig, line: list[int], loose: int) -> Limb:
    """A limb that was found already, and may have controls, stays as it is if the line goes through it."""
    bones = rig.skeleton.bones
    names = [bones[bone].name for bone in line]
    for known in (*rig.body.legs, *rig.body.arms):
        if known.upper_control and {known.upper, known.upper_control} & set(names):
            return known
    aside = float((_far_end(rig, line[0]) - rig.centre(rig.standing)[0]) @ LEFT) / rig.leg
    side = Side.CENTRE if abs(aside) < ASIDE else Side.LEFT if aside > 0.0 else Side.RIGHT
    upper, lower, end, tip = (*names, "", "", "")[:4]
    limb = Limb(side, upper, lower, end, tip)
    if loose:
        return replace(limb, end=bones[loose].name, goal=bones[loose].name)
    if limb.end:
        return limb
    to_rest = bones[line[-1]].rest @ np.linalg.inv(rig.standing[line[-1]][0])
    return replace(limb, far_end=triple(transform(to_rest, _far_end(rig, line[-1]))))
