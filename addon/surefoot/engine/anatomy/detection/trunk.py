"""Finds hips, spine, chest and head, once the limbs are known."""

from typing import NamedTuple

import numpy as np

from ...maths.arrays import Array, length, unit
from ...pose.skeleton import OBJECT
from ..bone_names import JointName, Region
from .chains import LimbChain, ball_of
from .sides import Axes
from .stick_figure import StickFigure

_NOT_NECK = (Region.ACCESSORY, Region.HELPER, Region.WING, Region.ARM, Region.LEG)
_MUCH_NEARER = 0.25
"""A bone whose distance from the thighs is this share of their carrier's is the true hips."""
_LEAST_LEAD = 0.3
"""The score that a bone needs to carry a neck on."""


class Trunk(NamedTuple):
    """Bone numbers. A part that the body lacks is the object; there are always hips."""

    hips: int
    spine: int
    chest: int
    head: int


def find_trunk(figure: StickFigure, legs: list[LimbChain], arms: list[LimbChain], axes: Axes) -> Trunk:
    """`legs` has the hind legs first."""
    pelvis = _carrier(figure, legs[:2]) or _named(figure, Region.HIPS) or _largest_root(figure)
    chest = _carrier(figure, arms or legs[2:][-2:])
    head = _named(figure, Region.HEAD) or _head(figure, pelvis, chest, legs, arms, axes)
    above = [bone for bone in (chest, head) if bone and bone not in figure.tree.lineage(pelvis)]
    if not above:
        return Trunk(figure.fork([pelvis, chest or pelvis]) or pelvis, OBJECT, chest, head)
    fork = figure.fork([pelvis, above[0]])
    lineage = figure.tree.lineage(above[0])
    hips = figure.fork([fork, chest or fork]) or pelvis
    return Trunk(_true_hips(figure, hips, legs[:2]), lineage[lineage.index(fork) - 1], chest, head)


def _true_hips(figure: StickFigure, carrier: int, legs: list[LimbChain]) -> int:
    """A Biped's thighs hang from its first spine bone, but it is the bone above that lies between them."""
    parent = figure.parent(carrier)
    if parent == OBJECT or len(legs) < 2 or figure.hint(carrier).region == Region.HIPS:
        return carrier
    own, above = length(figure.heads[[carrier, parent]] - np.mean([leg.points[0] for leg in legs], axis=0))
    return parent if figure.hint(parent).region == Region.HIPS or above < _MUCH_NEARER * own else carrier


def _carrier(figure: StickFigure, limbs: list[LimbChain]) -> int:
    return figure.fork(figure.parent(limb.bones[0]) for limb in limbs) if limbs else OBJECT


def _named(figure: StickFigure, region: Region) -> int:
    """The bone of that name that carries the most."""
    named = [bone for bone in figure.tree.branch(OBJECT) if bone in figure.members]
    named = [bone for bone in named if figure.hint(bone).region == region and not figure.hint(bone).joint]
    return max(named, key=lambda bone: len(figure.tree.branch(bone)), default=OBJECT)


def _largest_root(figure: StickFigure) -> int:
    return max(figure.children(OBJECT), key=lambda bone: len(figure.tree.branch(bone)))


def _head(
    figure: StickFigure, pelvis: int, chest: int, legs: list[LimbChain], arms: list[LimbChain], axes: Axes
) -> int:
    """The bone up the neck that bears the face; failing that, the neck's last real bone."""
    if not legs and not arms:
        neck = figure.path(pelvis)[1:]
    else:
        taken = {bone for limb in legs + arms for bone in figure.tree.lineage(limb.bones[0])}
        onward = unit(figure.heads[chest] - figure.heads[pelvis]) if chest else 0.0 * axes.up
        onward = unit(onward + (axes.up if len(legs) <= 2 and chest else 0.5 * (axes.up + axes.forward)))
        starts = figure.tree.lineage(chest or pelvis)[:-1][:2]
        neck = next((found for start in starts if (found := _climb(figure, start, onward, taken))), [])
    if not neck:
        return OBJECT
    face = max(neck, key=lambda bone: len(figure.children(bone)))
    if len(figure.children(face)) > 1:
        return face
    # A rig whose toes end in markers has one on its head too.
    balls = [ball_of(figure, leg.end) for leg in legs[:1] if leg.end]
    marked = figure.hint(neck[-1]).joint == JointName.MARKER or any(
        ball and figure.children(ball) for ball in balls
    )
    return neck[-2] if marked and len(neck) > 1 and not figure.children(neck[-1]) else neck[-1]


def _climb(figure: StickFigure, bone: int, onward: Array, taken: set[int]) -> list[int]:
    """The bones that lead on from `bone`, for as long as they keep going roughly `onward`."""
    found: list[int] = []
    while True:
        free = [child for child in figure.children(bone) if child not in taken]
        scores = {c: _lead(figure, c, onward) for c in free if figure.hint(c).region not in _NOT_NECK}
        if not scores or max(scores.values()) < _LEAST_LEAD:
            return found
        bone = max(scores, key=scores.__getitem__)
        found.append(bone)


def _lead(figure: StickFigure, bone: int, onward: Array) -> float:
    """The cosine between `onward` and the way from the parent to this bone, or on to the next."""
    ahead = figure.path(bone)[:3]
    ways = figure.heads[ahead] - figure.heads[figure.parent(bone)]
    return float((unit(ways) @ onward).max())
