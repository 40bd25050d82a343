"""Places the boxes of a machine where the user has put them, and frames the groups round them."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from typing import TypeVar

from .grid import Cell, Rect

T = TypeVar("T")

GAP = 3
"""The least room between two boxes, which an arrow needs."""
FRAME_PADDING = 3


def nearest_free(wanted: Rect, taken: Iterable[Rect], least: int) -> Rect:
    """The nearest place for a box that is clear of the others, and no further up or left than `least`."""
    others = [rect.grown(GAP - 1) for rect in taken]
    wanted = wanted.moved(max(least - wanted.left, 0), max(least - wanted.top, 0))
    tries = (wanted.moved(*step) for step in _spiral())
    return next(
        rect for rect in tries if min(rect.left, rect.top) >= least and not any(map(rect.touches, others))
    )


def frames_round(groups: Mapping[str, set[T]], boxes: Mapping[T, Rect]) -> dict[str, Rect]:
    """`groups` nest, the largest first. One whose frame would take in a stranger gets none."""
    frames: dict[str, Rect] = {}
    for name, members in reversed(list(groups.items())):
        inner = [rect for other, rect in frames.items() if groups[other] <= members]
        frame = bounds([*inner, *(boxes[member] for member in members)]).grown(FRAME_PADDING)
        frame = frame._replace(bottom=frame.bottom - 1)
        strangers = [rect for node, rect in boxes.items() if node not in members]
        strangers += [rect for rect in frames.values() if rect not in inner]
        if not any(frame.touches(rect.grown(1)) for rect in strangers):
            frames[name] = frame
    return frames


def bounds(rects: Iterable[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*rects, strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))


def _spiral() -> Iterator[Cell]:
    for reach in count():
        ring = Rect(-reach, -reach, reach, reach).edge()
        yield from sorted(ring, key=lambda step: (abs(step[0]) + abs(step[1]), step))
