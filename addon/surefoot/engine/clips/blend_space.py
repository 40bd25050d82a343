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
        self._abscissas = [self.points[number][0] for number in self._order]
        self._solvers = [_barycentric([self.points[corner] for corner in one]) for one in self.triangles]
        sides = [
            tuple(sorted(pair)) for corners in self.triangles for pair in pairwise((*corners, corners[0]))
        ]
        self._rim = [side for side in sides if sides.count(side) == 1] or list(pairwise(self._order))

    def weights(self, point: Point) -> list[tuple[int, float]]:
        """(sample, weight), adding up to one. Outside the samples, the nearest edge or end is used."""
        if len(self.points) < 2:
            return [(0, 1.0)] * len(self.points)
        if self.motion.space is Space.LINE:
            after = bisect_right(self._abscissas, point[0], 1, len(self._order) - 1)
            return self._along(self._order[after - 1], self._order[after], (point[0], 0.0))[1]
        x, y = point
        for corners, (ax, ay, a, bx, by, b) in zip(self.triangles, self._solvers, strict=True):
            first, second = ax * x + ay * y + a, bx * x + by * y + b
            if first > -1e-9 and second > -1e-9 and first + second < 1.0 + 1e-9:
                return list(zip(corners, (first, second, 1.0 - first - second), strict=True))
        return min(self._along(first, second, point) for first, second in self._rim)[1]

    def _along(self, first: int, second: int, point: Point) -> tuple[float, list[tuple[int, float]]]:
        """How far the point is from an edge, squared, and the weights of the nearest spot on it."""
        (ax, ay), (bx, by) = self.points[first], self.points[second]
        x, y, dx, dy = point[0] - ax, point[1] - ay, bx - ax, by - ay
        share = min(max((x * dx + y * dy) / (dx * dx + dy * dy), 0.0), 1.0) if dx or dy else 0.0
        return (x - share * dx) ** 2 + (y - share * dy) ** 2, [(first, 1.0 - share), (second, share)]


def clip_weights(spaces: Mapping[str, BlendSpace], name: str, point_of: Callable[[str], Point]) -> Weights:
    """The clips of a motion, through all the motions that it nests. An empty motion gives the clip ""."""
    space, whole = spaces[name], 0.0
    totals: dict[str, float] = {}
    for number, share in space.weights(point_of(name)):
        if share > 1e-6:
            sample, whole = space.samples[number], whole + share
            clips = clip_weights(spaces, sample.motion, point_of) if sample.motion else ((sample.clip, 1.0),)
            for clip, weight in clips:
                totals[clip] = totals.get(clip, 0.0) + weight * share
    return tuple([(clip, weight / whole) for clip, weight in totals.items()]) or (("", 1.0),)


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


def _barycentric(corners: Sequence[Point]) -> list[float]:
    """For each of the first two corners, its weight at a point as the factors of x, y and 1."""
    a, b, c = corners
    whole = _area(a, b, c)
    rows = ((p[1] - q[1], q[0] - p[0], p[0] * q[1] - p[1] * q[0]) for p, q in ((b, c), (c, a)))
    return [factor / whole for row in rows for factor in row]
