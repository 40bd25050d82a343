"""Compares the exported meshes with what Blender shows, in a few poses."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...engine.maths.arrays import Array, length
from ...engine.pose.skeleton import OBJECT
from .animations import GameAnimation
from .character_copy import CharacterCopy, world_points
from .parts import Part

MOST_POSES = 4
NOTICEABLE = 0.05
"""Legs. Less comes of any modifier that now acts before the bones rather than after them."""


class Sighting(NamedTuple):
    """The parts as Blender shows them on one frame of an animation, in character space."""

    animation: int
    row: int
    points: dict[Part, Array]


def sightings(
    parts: Sequence[Part],
    animations: Sequence[GameAnimation],
    copies: dict[bool, CharacterCopy],
    standing: Array,
) -> list[Sighting]:
    """Where the body is furthest from `standing` [bone, 3], in the takes and a few of the clips."""
    strays = [
        length(np.stack([a.joints[bone][:, :3, 3] for bone in range(len(standing))], axis=1) - standing).mean(
            axis=1
        )
        for a in animations
    ]
    chosen = sorted(range(len(animations)), key=lambda n: (animations[n].frames is None, -strays[n].max()))
    found = []
    for number in chosen[:MOST_POSES]:
        animation, row = animations[number], int(strays[number].argmax())
        frames = None if animation.frames is None else animation.frames[row : row + 1]
        copy = copies[frames is not None]
        next(copy.each(animation.poses[row : row + 1], frames))
        into = animation.joints[OBJECT][row] @ np.linalg.pinv(copy.bone_space(""))
        shown = {part: copy.shown(part.original) for part in parts}
        points = {part: world_points(one, into @ np.array(one.matrix_world)) for part, one in shown.items()}
        found.append(Sighting(number, row, points))
    return found


def gap(shown: Array, exported: Array) -> float:
    """The furthest that a vertex is off, or the bounds if the two have other vertices."""
    if not len(shown) or not len(exported):
        return 0.0 if len(shown) == len(exported) else np.inf
    if len(shown) != len(exported):
        shown, exported = (np.array([points.min(axis=0), points.max(axis=0)]) for points in (shown, exported))
    return float(length(shown - exported).max())
