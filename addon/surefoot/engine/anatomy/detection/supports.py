"""Finds the limbs that a figure stands on, by where its skin meets the floor."""

from typing import NamedTuple

import numpy as np

from ...maths.arrays import UP, Array, length, rejection
from .chains import LimbChain
from .flesh import Flesh
from .limbs import NO_LEG

# Shares of the skin's height.
_TOUCHING = 0.1
_HANGING_LOWER = 0.2
"""A tail or a sword may hang this far below the soles."""
_OVERHANG = 0.35
"""How far the middle of the body may be outside its feet."""
_LEAST_DROP = 0.25
"""Of a limb's span."""


class Supports(NamedTuple):
    up: Array
    chains: list[LimbChain]
    """Those that reach the floor, or whose twin does."""


def find_supports(flesh: Flesh, chains: list[LimbChain], guessed_up: Array) -> Supports | None:
    """None if the skin is unknown, or stands on no pair of limbs either as it is placed or as guessed."""
    twins = {chain.bones[0]: chain.twins for chain in chains if chain.region not in NO_LEG}
    paired = [c for c in chains if any(c.bones[0] in twins.get(t, ()) for t in twins.get(c.bones[0], ()))]
    skins = {chain: flesh.below(chain.upper, chain.loose) for chain in paired}
    skins = {chain: points for chain, points in skins.items() if len(points)}
    for up in (flesh.figure.nearest_axis(UP), guessed_up) if skins else ():
        if standing := _standing(flesh, skins, up):
            return Supports(up, standing)
    return None


def _standing(flesh: Flesh, skins: dict[LimbChain, Array], up: Array) -> list[LimbChain]:
    levels = flesh.points @ up
    lowest = {chain: float((points @ up).min()) for chain, points in skins.items()}
    hanging = [
        c for c in skins if (c.points[:2] @ up).max() - (c.points[2:] @ up).min() > _LEAST_DROP * c.span
    ]
    floor, height = min((lowest[chain] for chain in hanging), default=np.inf), np.ptp(levels)
    down = [chain for chain in hanging if lowest[chain] < floor + _TOUCHING * height]
    found = down + [c for c in hanging if c not in down and any(c.bones[0] in d.twins[:1] for d in down)]
    if len(found) < 2 or floor - levels.min() > _HANGING_LOWER * height:
        return []
    feet = np.array([skins[chain][(skins[chain] @ up).argmin()] for chain in found])
    middle = np.median(flesh.points, axis=0)
    outside = rejection(middle - np.clip(middle, feet.min(axis=0), feet.max(axis=0)), up)
    return found if length(outside) < _OVERHANG * max(height, 0.5 * flesh.size) else []
