"""Lines in the viewport, and flat shapes and text over it."""

from collections.abc import Sequence
from typing import Any

import blf
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ...engine.maths.arrays import Array
from ...engine.model.motions import Point

Colour = tuple[float, float, float, float]
Places = Sequence[Point] | Array

FONT = 0
_ANGLES = np.pi / 2 * (np.arange(4)[:, None] + np.linspace(0.0, 1.0, 6))
QUARTERS = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=-1)
"""A unit circle, as [quarter, point, axis]."""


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


class Canvas:
    """Draws flat in a region. Places and sizes are in its own units, from its top left and with Y down."""

    def __init__(self, left: float, top: float, unit: float) -> None:
        """In pixels of the region."""
        self._origin, self._axes, self._unit = np.array([left, top]), np.array([unit, -unit]), unit

    def place_of(self, pixel: Point) -> Point:
        x, y = (pixel - self._origin) / self._axes
        return x, y

    def pixels(self, places: Places) -> Array:
        return self._origin + np.asarray(places) * self._axes

    def fill(self, outline: Places, colour: Colour) -> None:
        """Of a convex shape."""
        shader: Any = gpu.shader.from_builtin("UNIFORM_COLOR")
        fan = [(0, corner, corner + 1) for corner in range(1, len(outline) - 1)]
        gpu.state.blend_set("ALPHA")
        shader.uniform_float("color", colour)
        batch_for_shader(shader, "TRIS", {"pos": self.pixels(outline).tolist()}, indices=fan).draw(shader)
        gpu.state.blend_set("NONE")

    def line(self, places: Places, colour: Colour, width: float) -> None:
        ends = segments(self.pixels(places))
        draw_lines(np.column_stack([ends, np.zeros(len(ends))]), colour, max(width * self._unit, 1.0))

    def shape(self, outline: Places, colour: Colour, edge: Colour | None = None, width: float = 0.1) -> None:
        """Filled and outlined. The outline also smooths the fill's edge."""
        self.fill(outline, colour)
        self.line(np.concatenate([outline, outline[:1]]), edge or colour, width)

    def text(
        self, text: str, place: Point, colour: Colour, size: float, room: float, align: float = 0.5
    ) -> None:
        """Cut short to fit `room`. `place` is at half height; `align` is 0 at its left, 1 at its right."""
        blf.size(FONT, size * self._unit)
        while len(text) > 1 and blf.dimensions(FONT, text)[0] > room * self._unit:
            text = f"{text[:-2]}…"
        x, y = self.pixels([place])[0]
        blf.position(
            FONT, round(x - align * blf.dimensions(FONT, text)[0]), round(y - 0.36 * size * self._unit), 0
        )
        blf.color(FONT, *colour)
        blf.draw(FONT, text)


def rounded(left: float, top: float, right: float, bottom: float, radius: float) -> Array:
    """The outline of a rectangle with round corners."""
    near_x, far_x, near_y, far_y = left + radius, right - radius, top + radius, bottom - radius
    centres = np.array([(far_x, far_y), (near_x, far_y), (near_x, near_y), (far_x, near_y)])
    return (centres[:, None] + radius * QUARTERS).reshape(-1, 2)


def disc(centre: Point, radius: float) -> Array:
    return centre + radius * QUARTERS[:, :-1].reshape(-1, 2)
