"""Fits chains to the skin: limbs of one bone, limbs with no foot, and feet that hang from elsewhere."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...maths.arrays import Array, length, unit
from ...pose.skeleton import OBJECT
from ..body import Side
from ..bone_names import Region
from .chains import LimbChain, chain_to
from .flesh import Flesh

_NEAR_TIP = 0.2
"""Of a limb's length; a loose foot starts this near to where the limb ends."""
_FLOATING_FOOT = 0.4
"""The same for a limb that surely has no foot of its own: some stylised feet float below their legs."""
_LONGEST_FOOT = 0.7
_LONG_PART = 0.25
"""Of a limb's length; a last bone that is longer is no foot or hand."""
_MERE_FOOT = 0.3
"""Of the upper bone; a limb whose skin goes on for less than this past its second joint has no shin."""
_ALIKE = 0.15
_SHORTEST = 0.08
"""Of the skin's size."""


def fitted_chains(flesh: Flesh, chains: list[LimbChain]) -> list[LimbChain]:
    """`chains` as the skin shows them, less the loose feet among them, and with pairs of single bones."""
    chains = [_fitted(flesh, chain) for chain in [*chains, *_single_bones(flesh, chains)]]
    feet = {bone for chain in chains if chain.loose for bone in flesh.figure.tree.branch(chain.loose)}
    return [chain for chain in chains if chain.upper not in feet]


def _single_bones(flesh: Flesh, chains: list[LimbChain]) -> Iterator[LimbChain]:
    figure = flesh.figure
    limbs = (chain for chain in chains if chain.twins or chain.region in (Region.LEG, Region.ARM))
    taken = {bone for chain in limbs for bone in figure.tree.branch(chain.bones[0])}
    leaves = [bone for bone in sorted(figure.members - taken) if not figure.children(bone)]
    tips = {bone: flesh.far_end(bone) for bone in leaves if flesh.is_known and not flesh.is_bare(bone)}

    def build(bone: int) -> Array:
        top, start = figure.heads[figure.parent(bone)], figure.heads[bone]
        return length(np.array([tips[bone] - start, start - top, tips[bone] - top]))

    def are_named_alike(*pair: int) -> bool:
        one, other = map(figure.hint, pair)
        return one.region == other.region in (Region.LEG, Region.ARM) and {one.side, other.side} == {
            Side.LEFT,
            Side.RIGHT,
        }

    for bone, tip in tips.items():
        span = build(bone)[0]
        others = (other for other in figure.children(figure.parent(bone)) if other != bone and other in tips)
        twins = tuple(
            other
            for other in others
            if np.abs(build(other) - build(bone)).max() < _ALIKE * span or are_named_alike(bone, other)
        )
        if twins and span > _SHORTEST * flesh.size and (chain := chain_to(figure, [bone], twins, tip)):
            yield chain


def _fitted(flesh: Flesh, chain: LimbChain) -> LimbChain:
    figure = flesh.figure
    bones = [bone for bone in chain.bones if not flesh.is_bare(bone)]
    if chain.upper not in bones:
        return chain
    tip, markers = flesh.far_end(bones[-1]), figure.heads[list(chain.bones[len(bones) :][:1])]
    if _may_end_loose(flesh, chain, bones, tip) and (
        loose := _loose_end(flesh, chain, np.array([tip, *markers]))
    ):
        return replace(chain_to(figure, bones, chain.twins, figure.heads[loose]) or chain, loose=loose)
    if not flesh.is_known:
        return chain
    if chain.lower and np.isin(bones, flesh.owners).sum() <= 2 and _has_no_shin(flesh, chain):
        return _of_one_bone(flesh, chain)
    misplaced = chain.end not in bones and length(chain.points[2] - tip) > _NEAR_TIP * chain.span
    return (chain_to(figure, bones, chain.twins, tip) or chain) if misplaced or not chain.end else chain


def _may_end_loose(flesh: Flesh, chain: LimbChain, bones: list[int], tip: Array) -> bool:
    """Whether the last of the `bones` that have skin is no foot or hand."""
    if chain.end not in bones:
        return True
    is_long = length(tip - chain.points[2]) > _LONG_PART * chain.span
    has_marker = flesh.is_known and len(bones) < len(chain.bones)
    return bool(chain.end == bones[-1] and (is_long or has_marker))


def _has_no_shin(flesh: Flesh, chain: LimbChain) -> bool:
    hip, knee = chain.points[:2]
    beyond = (flesh.below(chain.lower) - knee) / length(knee - hip)
    # A knee that is sharply bent has little straight on from it too, but its shin is as long as its thigh.
    return bool(
        (beyond @ unit(knee - hip)).max(initial=0.0) < _MERE_FOOT
        and length(beyond).max(initial=0.0) < _LONGEST_FOOT
    )


def _of_one_bone(flesh: Flesh, chain: LimbChain) -> LimbChain:
    """Its second bone is the foot. A bare one that is not where the skin ends is an importer's guess."""
    (hip, second), end = chain.points[:2], flesh.far_end(chain.upper)
    is_foot = not flesh.is_bare(chain.lower) or length(end - second) < _MERE_FOOT * length(end - hip)
    single = chain_to(flesh.figure, [chain.upper], chain.twins, second if is_foot else end)
    return replace(single, bones=chain.bones, end=chain.lower if is_foot else OBJECT) if single else chain


def _loose_end(flesh: Flesh, chain: LimbChain, tips: Array) -> int:
    """A small branch that goes on from one of `tips`, and hangs from the trunk or from helpers."""
    figure = flesh.figure
    trunk = figure.tree.lineage(chain.bones[0])[1:]
    joints = figure.heads[[bone for bone in chain.bones if not flesh.is_bare(bone)]]
    span = float(length(np.diff([*joints, tips[0]], axis=0)).sum())
    gaps = length(figure.heads[:, None] - tips).min(axis=1) / span
    near = [bone for bone in np.flatnonzero(gaps < _LONGEST_FOOT).tolist() if bone in figure.members]

    def is_loose(bone: int) -> bool:
        above = [other for other in figure.tree.lineage(bone) if other not in trunk]
        if not above or above[-1] in (chain.bones[0], *chain.twins) or flesh.is_bare(bone):
            return False
        if figure.reach[bone] > _LONGEST_FOOT * span or figure.hint(bone).region == Region.ACCESSORY:
            return False
        if not flesh.is_known:
            return bool(gaps[bone] < _NEAR_TIP and figure.parent(bone) in trunk[1:])
        touches = (
            gaps[bone] < (_NEAR_TIP if chain.end else _FLOATING_FOOT)
            or length(flesh.below(bone) - tips[0]).min() < _NEAR_TIP * span
        )
        return bool(touches and bone in flesh.owners and not np.isin(above[1:], flesh.owners).any())

    return min(filter(is_loose, near), key=lambda bone: gaps[bone], default=OBJECT)
