"""A line to walk, with the speed that each of its bends allows, and how far along it a character is."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise

from ..motor.handling import Handling
from ..schema import Triple

RESERVE = 0.75
"""The share of its acceleration that a character plans with. The rest is for putting itself right."""
CUT = 0.2
"""Radii by which a sharp corner is cut."""
CRAWL = 0.3
"""Of the walk speed: any corner can be taken at this."""


class Course:
    """Distances are seen from above, unless it is `spatial`."""

    def __init__(
        self,
        points: Sequence[Triple],
        handling: Handling,
        radius: float,
        leave: float = 0.0,
        spatial: bool = False,
    ) -> None:
        """`leave` is the speed at its end."""
        self._handling, self._rise = handling, float(spatial)
        self.points = [points[0]]
        for point in points[1:]:
            if self._gap(point, self.points[-1]) > 1e-4 * radius:
                self.points.append(point)
        lengths = [self._gap(a, b) for a, b in pairwise(self.points)]
        self.distances = [0.0, *accumulate(lengths)]
        self.length, self.gone = self.distances[-1], 0.0
        self._limits = [math.inf] * len(lengths) + [leave]
        for number in range(len(lengths) - 1, 0, -1):
            bend = self._bend_speed(number, lengths[number - 1], lengths[number], radius)
            self._limits[number] = min(bend, self._before(self._limits[number + 1], lengths[number]))

    @property
    def left(self) -> float:
        return self.length - self.gone

    @property
    def ahead(self) -> list[Triple]:
        """The rest of it."""
        return [self.at(self.gone), *self.points[self._side(self.gone) + 1 :]]

    def at(self, distance: float) -> Triple:
        if distance >= self.length or len(self.points) == 1:
            return self.points[-1]
        number = self._side(distance)
        (ax, ay, az), (bx, by, bz) = self.points[number : number + 2]
        start, end = self.distances[number : number + 2]
        share = max(distance - start, 0.0) / (end - start)
        return ax + (bx - ax) * share, ay + (by - ay) * share, az + (bz - az) * share

    def advance(self, point: Triple, window: float) -> float:
        """Moves on to where the next `window` of it comes nearest to the point. Returns how near that is."""
        x, y, z = point
        best, gone = self._gap(point, self.at(self.gone)), self.gone
        for number in range(self._side(gone), len(self.points) - 1):
            start, end = self.distances[number : number + 2]
            if start > gone + window:
                break
            (ax, ay, az), (bx, by, bz) = self.points[number : number + 2]
            ahead = (x - ax) * (bx - ax) + (y - ay) * (by - ay) + (z - az) * (bz - az) * self._rise
            distance = min(max(start + ahead / (end - start), start, gone), end, gone + window)
            if (gap := self._gap(point, self.at(distance))) <= best:
                best, self.gone = gap, distance
        return best

    def speed_at(self, distance: float) -> float:
        """The most from which every bend ahead can be taken."""
        if distance >= self.length:
            return self._limits[-1]
        number = self._side(distance)
        start, end = self.distances[number : number + 2]
        ahead = self._before(self._limits[number + 1], end - distance)
        return min(ahead, self._before(self._limits[number], distance - start))

    def seconds(self, speed: float, cruise: float, slowing: float = 0.0) -> float:
        """To its end, from `speed` now. `slowing` is how much longer a slope of one in one takes."""
        seconds, distance, piece = 0.0, self.gone, self._handling.braking_distance(self._handling.walk_speed)
        height = self.at(distance)[2]
        while distance < self.length:
            step = min(
                max(0.5 * piece, 0.15 * min(distance - self.gone, self.length - distance)),
                self.length - distance,
            )
            distance += step
            before, height = height, self.at(distance)[2]
            level = cruise / (1.0 + slowing * min(abs(height - before) / step, 1.0))
            after = min(level, self.speed_at(distance), self._before(speed, step / RESERVE))
            seconds, speed = seconds + 2.0 * step / max(speed + after, 0.1 * cruise), after
        return seconds

    def _gap(self, a: Triple, b: Triple) -> float:
        return math.hypot(a[0] - b[0], a[1] - b[1], (a[2] - b[2]) * self._rise)

    def _side(self, distance: float) -> int:
        return max(min(bisect_right(self.distances, distance), len(self.distances) - 1) - 1, 0)

    def _before(self, speed: float, distance: float) -> float:
        """The speed that can be brought down to `speed` within that distance."""
        if speed == math.inf:
            return speed
        return self._handling.stopping_speed(self._handling.braking_distance(speed) + RESERVE * distance)

    def _bend_speed(self, number: int, before: float, after: float, radius: float) -> float:
        handling = self._handling
        chord = self._gap(self.points[number - 1], self.points[number + 1])
        cosine = (chord * chord - before * before - after * after) / (2.0 * before * after)
        turn = math.acos(min(max(cosine, -1.0), 1.0))
        if turn < 1e-3:
            return math.inf
        circle = min(0.5 * (before + after) / turn, CUT * radius / (1.0 / math.cos(0.499 * turn) - 1.0))
        speed = math.sqrt(RESERVE * handling.gentle * circle)
        for _ in range(3):
            speed = math.sqrt(RESERVE * handling.acceleration(speed) * circle)
        return max(min(speed, RESERVE * handling.turn_speed * circle), CRAWL * handling.walk_speed)
