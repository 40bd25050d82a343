"""What a line meets on its way: how steep the ground is, and where there is no room."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..collision.world import World
from ..maths.arrays import Array, blurred
from ..maths.geometry import DOWN
from ..motor.settings import MotorSettings
from .line import Line

MOST_PROBES = 4000
EVENING = 3
"""Probes either way over which stairs count as a slope."""


class Stretch(NamedTuple):
    """A part of a line that is walked, not flown."""

    start: float
    end: float
    height: float
    """Of the ground where it starts."""


def slopes_along(line: Line, stretches: Sequence[Stretch], world: World, motor: MotorSettings) -> Array:
    """[sample]: how steeply the ground rises or falls, from 0 to 1."""
    slopes = np.zeros(len(line.distances))
    for stretch in stretches:
        distances, ground = _probed(line, stretch, world, motor)
        known = np.isfinite(ground[:, 2])
        if known.sum() > 1:
            heights = blurred(np.interp(distances, distances[known], ground[known, 2]), EVENING)
            steepness = np.minimum(np.abs(np.gradient(heights, distances)), 1.0)
            inside = (line.distances >= stretch.start) & (line.distances <= stretch.end)
            slopes[inside] = np.interp(line.distances[inside], distances, steepness)
    return slopes


def obstructions(line: Line, stretches: Sequence[Stretch], world: World, motor: MotorSettings) -> Array:
    """The distances at which a capsule on the line would touch a wall, or have no ground under it."""
    found = []
    waist = min(motor.step_height + motor.radius, max(motor.height - motor.radius, motor.step_height))
    for stretch in stretches:
        distances, ground = _probed(line, stretch, world, motor)
        has_ground = np.isfinite(ground[:, 2]).any()
        for distance, (x, y, z) in zip(distances.tolist(), ground.tolist(), strict=True):
            if math.isnan(z):
                found += [distance] * bool(has_ground)
            elif world.nearest((x, y, z + waist), motor.radius + motor.skin_width, 0.0)[1]:
                found.append(distance)
    return np.array(found)


def _probed(line: Line, stretch: Stretch, world: World, motor: MotorSettings) -> tuple[Array, Array]:
    """Distances, and the ground [probe, 3] that a walker would be on there. Its height is NaN at a drop."""
    count = min(math.ceil((stretch.end - stretch.start) / (0.7 * motor.radius)), MOST_PROBES)
    distances = np.linspace(stretch.start, stretch.end, count + 1)
    rise = motor.step_height + (stretch.end - stretch.start) / max(count, 1)
    height, ground = stretch.height, []
    for x, y in line.at(distances).tolist():
        hit = world.raycast((x, y, height + rise), DOWN, 2.0 * rise)
        height = hit.point[2] if hit else height
        ground.append((x, y, height if hit else math.nan))
    return distances, np.array(ground)
