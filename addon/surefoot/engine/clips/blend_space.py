"""The weights of a blend space's samples at a point."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from mathutils.geometry import delaunay_2d_cdt

from ..model.motions import Motion, Point, Space, Weights


class BlendSpace:
    """The geometry of one motion's samples."""

    def __init__(self, motion: Motion) -> None:
        self.motion = motion
        self.samples = [sample for sample in motion.samples if sample.clip or sample.motion]
        flat = motion.space is Space.LINE
        self.points = [(sample.x, 0.0 if flat else sample.y) for sample in self.samples]
        self._order = sorted(range(len(self.points)), key=self.points.__getitem__)
        self.triangles = [] if flat else _triangles(self.points)
        sides = [
            tuple(sorted(pair)) for corners in self.triangles for pair in pairwise((*corners, corners[0]))
        ]
        self._rim = [side for side in sides if sides.count(side) == 1] or list(pairwise(self._order))

    def weights(self, point: Point) -> list[tuple[int, float]]:
        """(sample, weight), adding up to one. Outside the samples, the nearest edge or end is used."""
        if len(self.points) < 2:
            return [(0, 1.0)] * len(self.points)
        if self.motion.space is Space.LINE:
            after = bisect_right(self._order, point[0], key=lambda number: self.points[number][0])
            after = min(max(after, 1), len(self._order) - 1)
            return self._along(self._order[after - 1], self._order[after], (point[0], 0.0))[1]
        for corners in self.triangles:
            shares = _barycentric(point, [self.points[corner] for corner in corners])
            if min(shares) > -1e-9:
                return list(zip(corners, shares, strict=True))
        return min(self._along(first, second, point) for first, second in self._rim)[1]

    def _along(self, first: int, second: int, point: Point) -> tuple[float, list[tuple[int, float]]]:
        """How far the point is from an edge, squared, and the weights of the nearest spot on it."""
        (ax, ay), (bx, by) = self.points[first], self.points[second]
        x, y, dx, dy = point[0] - ax, point[1] - ay, bx - ax, by - ay
        share = min(max((x * dx + y * dy) / (dx * dx + dy * dy), 0.0), 1.0) if dx or dy else 0.0
        return (x - share * dx) ** 2 + (y - share * dy) ** 2, [(first, 1.0 - share), (second, share)]


def clip_weights(spaces: Mapping[str, BlendSpace], name: str, point_of: Callable[[str], Point]) -> Weights:
    """The clips of a motion, through all the motions that it nests. An empty motion gives the clip ""."""
    totals: dict[str, float] = {}

    def gather(name: str, weight: float) -> None:
        space = spaces[name]
        if not space.samples:
            totals[""] = totals.get("", 0.0) + weight
        for number, share in space.weights(point_of(name)):
            sample = space.samples[number]
            if share > 1e-6 and sample.motion:
                gather(sample.motion, weight * share)
            elif share > 1e-6:
                totals[sample.clip] = totals.get(sample.clip, 0.0) + weight * share

    gather(name, 1.0)
    whole = sum(totals.values())
    return tuple((clip, weight / whole) for clip, weight in totals.items())


def _triangles(points: Sequence[Point]) -> list[tuple[int, ...]]:
    if len(points) < 3:
        return []
    size = max(abs(part) for point in points for part in point) or 1.0
    _, _, faces, origins, _, _ = delaunay_2d_cdt([(x / size, y / size) for x, y in points], [], [], 0, 1e-6)
    triangles = [tuple(origins[corner][0] for corner in face) for face in faces]
    return [
        corners
        for corners in triangles
        if abs(_area(*(points[corner] for corner in corners))) > 1e-9 * size**2
    ]


def _area(a: Point, b: Point, c: Point) -> float:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def _barycentric(point: Point, corners: Sequence[Point]) -> tuple[float, float, float]:
    a, b, c = corners
    whole = _area(a, b, c)
    return _area(point, b, c) / whole, _area(a, point, c) / whole, _area(a, b, point) / whole
