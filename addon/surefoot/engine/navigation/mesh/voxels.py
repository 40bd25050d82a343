"""Cuts triangles into the columns of a square grid. Lengths are in cells."""

from typing import NamedTuple

import numpy as np

from ...maths.arrays import Array

TINY = 1e-9


class Fragments(NamedTuple):
    """The part of each triangle in each column that it touches. A column's number is x * size + y."""

    column: Array
    low: Array
    high: Array
    strip: Array
    """Fragments come in strips, which run across a wall."""
    triangles: Array
    """[strip]"""
    middles: Array
    """[2, strip]: x and y, which lie on the triangle even if it is upright."""


def spread(counts: Array) -> tuple[Array, Array]:
    """For runs of these lengths laid end to end: each item's run, and its place in that run."""
    run = np.repeat(np.arange(len(counts)), counts)
    return run, np.arange(len(run)) - (np.cumsum(counts) - counts)[run]


def rasterise(corners: Array, normals: Array, size: int) -> Fragments:
    """`corners` is [triangle, 3, 3]. Nothing that touches a column is missed, however thin."""
    # Strips are taken along the triangle's level direction, u, so that the top of a wall is followed.
    swapped = np.abs(normals[:, 0]) > np.abs(normals[:, 1])
    corners = np.where(swapped[:, None, None], corners[:, :, (1, 0, 2)], corners)
    normals = np.where(swapped[:, None], normals[:, (1, 0, 2)], normals)
    order = np.argsort(corners[:, :, 0], axis=1)
    a, b, c = corners[np.arange(len(corners))[:, None], order].transpose(1, 2, 0)

    first, counts = _cells_between(a[0], c[0], size)
    triangle, u = spread(counts)
    u += first[triangle]
    start, end = np.maximum(u, a[0][triangle]), np.minimum(u + 1, c[0][triangle])
    (v_low, z_low), (v_high, z_high) = _strip_bounds(a, b, c, triangle, start, end)
    first, counts = _cells_between(v_low, v_high, size)

    upright = np.abs(normals[:, 2]) < 1e-4
    rise_u, rise_v = np.where(upright, 0.0, -normals[:, :2].T / np.where(upright, 1.0, normals[:, 2]))
    slack = np.where(upright, np.inf, 0.5 * (np.abs(rise_u) + np.abs(rise_v)))[triangle]
    origin = (a[2] + rise_u * (0.5 - a[0]) + rise_v * (0.5 - a[1]))[triangle]
    rise_v, swapped = rise_v[triangle], swapped[triangle]
    height = origin + rise_u[triangle] * u + rise_v * first

    strip, v = spread(counts)
    climbed = rise_v[strip] * v
    z_low, z_high = z_low[strip], z_high[strip]
    low = np.minimum(np.maximum((height - slack)[strip] + climbed, z_low), z_high)
    high = np.maximum(np.minimum((height + slack)[strip] + climbed, z_high), z_low)
    column = np.where(swapped, first * size + u, u * size + first)[strip]
    column += np.where(swapped, size, 1)[strip] * v
    middles = 0.5 * np.array([start + end, v_low + v_high])
    return Fragments(column, low, high, strip, triangle, np.where(swapped, middles[::-1], middles))


def _cells_between(low: Array, high: Array, size: int) -> tuple[Array, Array]:
    """The first cell of the grid that each range touches, and how many."""
    first = np.maximum(np.floor(low), 0).astype(np.int64)
    return first, np.maximum(np.minimum(np.floor(high), size - 1).astype(np.int64) - first + 1, 0)


def _strip_bounds(
    a: Array, b: Array, c: Array, triangle: Array, start: Array, end: Array
) -> tuple[Array, Array]:
    """The least and the greatest v and z of triangles from `start` to `end`. Corners are in order of u."""

    def slope(one: Array, other: Array) -> Array:
        return ((other[1:] - one[1:]) / np.maximum(other[0] - one[0], TINY)).take(triangle, axis=1)

    long, before, after = slope(a, c), slope(a, b), slope(b, c)
    a, b = a.take(triangle, axis=1), b.take(triangle, axis=1)
    points = [a[1:] + long * (u - a[0]) for u in (start, end)]
    for u in (start - b[0], end - b[0], np.minimum(np.maximum(b[0], start), end) - b[0]):
        points.append(b[1:] + np.where(u < 0.0, before, after) * u)
    return np.minimum.reduce(points), np.maximum.reduce(points)
