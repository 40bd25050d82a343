"""Lays a blend space out as dots and lines, in cells from the top left."""

import math
from functools import lru_cache
from itertools import pairwise

from ..clips.blend_space import BlendSpace
from ..model.motions import Motion, Point, Space
from .machine import Pick

WIDTH, PLANE_HEIGHT, LINE_HEIGHT = 36, 26, 9
SIDE_MARGIN, TOP_MARGIN = 5.0, 3.5
OVERSHOOT = 2.0
"""How far beyond the samples the current point is still followed."""
REACH = 1.0
LABEL_WIDTH, LABEL_HEIGHT, LABEL_OFFSET, LETTER = 9.5, 1.3, 1.6, 0.65


class Chart:
    """Each axis is stretched to fill the chart, as the two may have different units. Y points up."""

    def __init__(self, motion: Motion) -> None:
        self.space = BlendSpace(motion)
        self.size = (WIDTH, LINE_HEIGHT if motion.space is Space.LINE else PLANE_HEIGHT)
        self._spans = [
            (min(axis), max(axis)) for axis in zip(*self.space.points or [(0.0, 0.0)], strict=True)
        ]
        self.numbers = [
            number for number, sample in enumerate(motion.samples) if sample.clip or sample.motion
        ]
        """Of each dot, among the motion's samples."""
        self.dots = [self.spot(point) for point in self.space.points]
        self.triangles = [[self.dots[corner] for corner in corners] for corners in self.space.triangles]
        sides = {(min(ends), max(ends)) for a, b, c in self.triangles for ends in pairwise((a, b, c, a))}
        self.lines = sorted(sides) or list(pairwise(sorted(self.dots)))
        self.labels = self._labels()

    def spot(self, point: Point) -> Point:
        """Where a point of the blend space is drawn; never off the chart."""
        width, height = self.size
        x = _stretched(point[0], *self._spans[0], width, SIDE_MARGIN)
        return x, height - _stretched(point[1], *self._spans[1], height, TOP_MARGIN)

    def pick(self, point: Point) -> Pick | None:
        gaps = [math.dist(point, dot) for dot in self.dots]
        return Pick("samples", self.numbers[gaps.index(min(gaps))]) if gaps and min(gaps) <= REACH else None

    def _labels(self) -> dict[int, tuple[str, Point]]:
        """By dot. The outer ones choose first; one with no room above or below it goes without."""
        middle = (self.size[0] / 2, self.size[1] / 2)
        taken, labels = [(x, y, 0.5) for x, y in self.dots], {}
        for dot, (x, y) in sorted(enumerate(self.dots), key=lambda pair: -math.dist(pair[1], middle)):
            text = self.space.samples[dot].motion or self.space.samples[dot].clip
            half, outward = (
                min(LETTER * len(text), LABEL_WIDTH) / 2,
                math.copysign(LABEL_OFFSET, y - middle[1]),
            )
            for level in (y + outward, y - outward):
                if all(abs(x - u) > half + other or abs(level - v) > LABEL_HEIGHT for u, v, other in taken):
                    labels[dot] = text, (x, level)
                    taken.append((x, level, half))
                    break
        return labels


@lru_cache(maxsize=8)
def chart_of(motion: Motion) -> Chart:
    return Chart(motion)


def _stretched(value: float, low: float, high: float, length: float, margin: float) -> float:
    share = (value - low) / (high - low) if high > low else 0.5
    return min(max(margin + share * (length - 2 * margin), margin - OVERSHOOT), length - margin + OVERSHOOT)
