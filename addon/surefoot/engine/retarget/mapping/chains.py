"""Lays a chain of bones along another that may have more or fewer."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...anatomy.detection.stick_figure import StickFigure
from ...maths.arrays import TINY, Array, length
from ...model.retargeting import Follow
from ...pose.skeleton import OBJECT

_SNAP = 0.02
"""A share this near to a bone is that bone."""


class Match(NamedTuple):
    """A pair, in bone numbers."""

    target: int
    source: int
    follow: Follow = Follow.ROTATION
    toward: int = OBJECT
    share: float = 0.0
    doubtful: bool = False


def middles(figure: StickFigure, chain: list[int], end: int = OBJECT) -> Array:
    """How far along the chain the middle of each bone is, from 0 to 1. It stops at `end`'s head, if given."""
    if not chain:
        return np.zeros(0)
    onward = [end] if end else figure.path(chain[-1])[1:2]
    last = figure.heads[onward[0]] if onward else figure.far_end(chain[-1])
    lengths = length(np.diff([*figure.heads[chain], last], axis=0)) + TINY
    return np.asarray((np.cumsum(lengths) - 0.5 * lengths) / lengths.sum())


def spread(
    targets: list[int], places: Array, sources: list[int], marks: Array, follow: Follow = Follow.ROTATION
) -> Iterator[Match]:
    """Each target follows the sources on either side of its place; past the ends, the nearest."""
    if not sources:
        return
    for target, position in zip(targets, np.interp(places, marks, range(len(sources))).tolist(), strict=True):
        before = int(position + _SNAP)
        share = round(position - before, 3)
        if share < _SNAP:
            yield Match(target, sources[before], follow)
        else:
            yield Match(target, sources[before], follow, sources[before + 1], share)


def match_chain(
    target: StickFigure, ours: list[int], source: StickFigure, theirs: list[int], follow: Follow
) -> Iterator[Match]:
    """Bone for bone if the chains have as many; else by length, with the last following the last."""
    if len(ours) == len(theirs):
        yield from (Match(*bones, follow) for bones in zip(ours, theirs, strict=True))
    elif ours and theirs:
        yield from spread(ours[:-1], middles(target, ours)[:-1], theirs, middles(source, theirs), follow)
        yield Match(ours[-1], theirs[-1], follow)
