"""Lines in the viewport."""

from typing import Any

import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ..engine.pose.arrays import Array

Colour = tuple[float, float, float, float]


def segments(points: Array) -> Array:
    """A line through the points, as pairs of ends."""
    return np.repeat(points, 2, axis=0)[1:-1]


def ring(centre: Array, radius: float) -> Array:
    angles = np.linspace(0.0, 2.0 * np.pi, 33)
    return segments(centre + radius * np.column_stack([np.cos(angles), np.sin(angles), np.zeros(33)]))


def capsule(bottom: Array, radius: float, height: float) -> Array:
    low, high = radius, max(height - radius, radius)
    angles = np.linspace(0.0, np.pi, 17)
    across = radius * np.concatenate([np.cos(angles), -np.cos(angles), [1.0]])
    up = np.concatenate([high + radius * np.sin(angles), low - radius * np.sin(angles), [high]])
    outlines = [segments(bottom + np.column_stack([across * x, across * y, up])) for x, y in ((1, 0), (0, 1))]
    return np.concatenate([*outlines, *(ring(bottom + np.array([0.0, 0.0, z]), radius) for z in (low, high))])


def draw_lines(ends: Array, colour: Colour, width: float) -> None:
    shader: Any = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    gpu.state.blend_set("ALPHA")
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", width)
    shader.uniform_float("color", colour)
    batch_for_shader(shader, "LINES", {"pos": ends.tolist()}).draw(shader)
    gpu.state.blend_set("NONE")
