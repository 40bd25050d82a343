"""Decides which chains are legs and which are arms."""

import numpy as np

from ...maths.arrays import TINY, UP, Array, length, rejection, unit
from ..bone_names import Region
from .chains import LimbChain, has_digits
from .stick_figure import StickFigure

_NO_LIMB = (Region.ACCESSORY, Region.HELPER, Region.HEAD)
NO_LEG = (*_NO_LIMB, Region.WING)
_NEAR_AXIS = np.cos(np.radians(25.0))

# Shares of the figure's size.
_SHORTEST_PAIR = 0.15
_USUAL_LEG = 0.4

# Shares of a limb's own span.
_LEAST_DROP = 0.2
_NEAR_BOTTOM = 0.35
_LONE_LEG_DROP = 0.8
_SPINE_RISE = 0.1

# Shares of the span of the surest leg or arm.
_PEER = 0.5
_SHORTEST_LEG = 0.45
_NEAR_GROUND = 0.3
_OWN_HIP = 0.4
_OWN_SHOULDER = 0.55
_SHORTEST_ARM = 0.3
_USUAL_ARM = 0.7

HANGING = 0.7
"""The least downward part of the direction of a leg that does not sprawl."""
_LIMB_LIKE = 0.5
"""The most misfit of a chain that only its build speaks for."""


def find_up(figure: StickFigure, chains: list[LimbChain]) -> Array:
    """The body's own up at rest, in the world: against the way its limbs hang, or else the world's."""
    paired = [chain for chain in chains if chain.twins and chain.region not in NO_LEG]
    if not paired:
        return UP
    best = max(paired, key=lambda chain: _leg_score(figure, chain, paired))
    limbs = [chain for chain in paired if chain.span > _PEER * best.span]
    rise = sum((chain.points[0] - chain.points[3] for chain in limbs), np.zeros(3))
    if length(rise) < _LEAST_DROP * best.span:
        return UP
    nearest = figure.nearest_axis(rise)
    return nearest if nearest @ unit(rise) > _NEAR_AXIS else unit(rise)


def find_legs(figure: StickFigure, chains: list[LimbChain], up: Array) -> list[LimbChain]:
    """The chains that carry the body, the surest first."""
    possible = [chain for chain in chains if chain.region not in NO_LEG]
    standing = [chain for chain in possible if chain.region == Region.LEG or _could_stand(figure, chain, up)]
    pairs = [chain for chain in possible if chain.twins and chain.span > _SHORTEST_PAIR * figure.size]
    if len(pairs) == 2:
        standing = [c for c in standing if c.region == Region.LEG or not _is_atop_spine(figure, c, up)]
    if not standing:
        return []
    best = max(standing, key=lambda chain: _leg_score(figure, chain, possible))
    others = [chain for chain in possible if chain is not best]
    pair = [best, *_partner(best, others)]
    return pair + [chain for chain in others if chain not in pair and _stands_beside(chain, pair, up)]


def legs_among(figure: StickFigure, supports: list[LimbChain], up: Array) -> list[LimbChain]:
    """Of the chains whose skin reaches the floor, all but those that are draped round the surest pair."""
    best = max(supports, key=lambda chain: _leg_score(figure, chain, supports))
    others = [chain for chain in supports if chain is not best]
    pair = [best, *_partner(best, others)]
    return pair + [chain for chain in others if chain not in pair and _has_own_hip(chain, pair, up)]


def find_arms(
    figure: StickFigure, chains: list[LimbChain], legs: list[LimbChain], sure_of_legs: bool
) -> list[LimbChain]:
    """Those named as arms; else the likeliest pair, which on a bird is its wings.

    If it is `sure_of_legs`, a further pair that is named as legs may be arms, as on a raptor.
    """
    spare = [chain for chain in chains if chain not in legs and chain.region not in _NO_LIMB]
    spare = [chain for chain in spare if sure_of_legs or chain.region != Region.LEG]
    if named := [chain for chain in spare if chain.region == Region.ARM]:
        longest = max(chain.span for chain in named)
        return [chain for chain in named if chain.span > _PEER * longest]
    leg = legs[0].span if legs else _USUAL_LEG * figure.size
    possible = [chain for chain in spare if chain.twins and _could_be_arm(figure, chain, legs, leg)]
    if not possible:
        return []
    best = max(possible, key=lambda chain: _arm_score(figure, chain, leg))
    return [best, *_partner(best, possible)]


def _partner(chain: LimbChain, others: list[LimbChain]) -> list[LimbChain]:
    """The other of a pair, by build or else by name; none for a lone limb."""
    twins = [other for start in chain.twins for other in others if other.bones[0] == start]
    namesakes = [other for other in others if other.region == chain.region == Region.LEG]
    namesakes.sort(key=lambda other: float(length(other.points[0] - chain.points[0])))
    return (twins or namesakes)[:1]


def _could_stand(figure: StickFigure, chain: LimbChain, up: Array) -> bool:
    """Whether an unnamed chain comes down to the bottom of the figure. A lone one needs a foot too."""
    heights = chain.points @ up
    body = figure.tree.branch(figure.parent(chain.bones[0]))
    lowest = min(figure.heads[bone] @ up for bone in body if figure.children(bone))
    if (
        heights[2:].min() > lowest + _NEAR_BOTTOM * chain.span
        or heights[:2].max() - heights[3] < _LEAST_DROP * chain.span
    ):
        return False
    if chain.twins:
        return chain.region != Region.ARM
    upright = heights[0] - heights[2] > _LONE_LEG_DROP * chain.span
    return bool(chain.region is None and upright and chain.end and chain.misfit < _LIMB_LIKE)


def _is_atop_spine(figure: StickFigure, chain: LimbChain, up: Array) -> bool:
    """Whether two bones or more rise to the chain, which makes a lone pair of limbs arms."""
    heights = figure.heads[figure.tree.lineage(chain.bones[0])[1:-1]] @ up
    return bool(np.count_nonzero(-np.diff(heights) > _SPINE_RISE * chain.span) >= 2)


def _leg_score(figure: StickFigure, chain: LimbChain, chains: list[LimbChain]) -> float:
    """Legs are long, start near the top of the hierarchy, and point down at rest or in the pose."""
    first, last = chain.upper, chain.bones[-1]
    drop = sum(
        float(unit(pose[first, :3, 3] - pose[last, :3, 3]) @ UP) for pose in (figure.rest, figure.posed)
    )
    depth = len(figure.tree.lineage(chain.bones[0]))
    shallower = np.mean([len(figure.tree.lineage(other.bones[0])) < depth for other in chains])
    extent = length(chain.points[3] - chain.points[0]) / max(other.span for other in chains)
    named = {Region.LEG: 3.0, Region.ARM: -3.0}.get(chain.region, 0.0) if chain.region else 0.0
    return float(named + 0.5 * drop - shallower + extent - chain.misfit + bool(chain.twins) + _foot(chain))


def _foot(chain: LimbChain) -> float:
    """From 0 to 1: how sharply the chain turns at its ankle, as cloth and hair do not."""
    shin, foot = unit(np.diff(chain.points[1:], axis=0))
    return float(length(rejection(foot, shin)))


def _stands_beside(chain: LimbChain, pair: list[LimbChain], up: Array) -> bool:
    """Whether a further chain reaches the ground as the first legs do, and is not draped around them."""
    span, toe = pair[0].span, np.mean([leg.points[3] for leg in pair], axis=0)
    heights = (chain.points - toe) @ up
    if not (chain.twins or chain.region == Region.LEG) or chain.span < _SHORTEST_LEG * span:
        return False
    if heights[2:].min() > _NEAR_GROUND * span or heights[:2].max() - heights[3] < _LEAST_DROP * span:
        return False
    return _has_own_hip(chain, pair, up)


def _has_own_hip(chain: LimbChain, pair: list[LimbChain], up: Array) -> bool:
    span, first, hip = pair[0].span, pair[0].points, np.mean([leg.points[0] for leg in pair], axis=0)
    sprawls = (first[0] - first[3]) @ up < HANGING * length(first[0] - first[3])
    apart = length(rejection(chain.points[0] - hip, up))
    steep = (chain.points[0] - hip) @ up > apart
    if steep and chain.region != Region.LEG:
        return False
    return bool(sprawls or apart > _OWN_HIP * span or chain.bones[0] in pair[0].twins)


def _could_be_arm(figure: StickFigure, chain: LimbChain, legs: list[LimbChain], leg: float) -> bool:
    """Long enough, and further up the trunk than any leg; on a beast, with a neck still to come."""
    carrier = figure.parent(chain.bones[0])
    on_hips = any(
        carrier in figure.tree.lineage(other.upper)
        and length(chain.points[0] - other.points[0]) < _OWN_SHOULDER * leg
        for other in legs
    )
    if chain.span < _SHORTEST_ARM * leg or on_hips:
        return False
    neck = [child for child in figure.children(carrier) if child not in (chain.bones[0], *chain.twins)]
    return len(legs) <= 2 or (chain.region is None and chain.misfit < _LIMB_LIKE and bool(neck and chain.end))


def _arm_score(figure: StickFigure, chain: LimbChain, leg: float) -> float:
    fingers = bool(chain.end) and has_digits(figure, chain.end)
    proportion = abs(np.log(chain.span / max(_USUAL_ARM * leg, TINY)))
    return float(0.5 * fingers - proportion - chain.misfit - 2.0 * (chain.region == Region.WING))
