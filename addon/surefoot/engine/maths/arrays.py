"""Small vector helpers over the last axis of an array.

Results are laid out with the frames of each part together (order "F"): numpy is quick along a thousand
frames, and slow along three coordinates.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

UP = np.array([0.0, 0.0, 1.0])
LEVEL = np.array([1.0, 1.0, 0.0])
"""Times a vector, its horizontal part."""
TINY = 1e-12
GOLDEN = 0.5 * (5.0**0.5 - 1.0)
"""Steps of this share of a whole spread evenly, and never fall into a pattern."""
FEW = 200
"""Up to this many numbers, what takes time is calling numpy, not the arithmetic."""
_CROSS_PRODUCTS = np.cross(np.eye(3)[:, None], np.eye(3))


def triple(vector: Array) -> tuple[float, float, float]:
    return float(vector[0]), float(vector[1]), float(vector[2])


def stacked(triples: Sequence[tuple[float, float, float]]) -> Array:
    """Like `np.array`, without its search for the shape and the type."""
    return np.fromiter(chain.from_iterable(triples), float, 3 * len(triples)).reshape(-1, 3)


def parts(vectors: Array) -> list[Array]:
    return [vectors[..., part] for part in range(vectors.shape[-1])]


def from_parts(*columns: Array) -> Array:
    """Like `np.stack` along a new last axis."""
    return np.array([column.T for column in columns]).T


def through(matrix: Array, vectors: Array) -> Array:
    """`vectors @ matrix`, for one matrix."""
    rows = np.ascontiguousarray(vectors.T).reshape(len(matrix), -1)
    return np.asarray(matrix.T @ rows).reshape(-1, *vectors.shape[-2::-1]).T


def bilinear(table: Array, a: Array, b: Array) -> Array:
    """The sum of `table[i, j] * a[..., i] * b[..., j]`, in few calls."""
    pairs = a[..., :, None] * b[..., None, :]
    return np.asarray(pairs.reshape(*pairs.shape[:-2], len(table) ** 2) @ table.reshape(-1, len(table)))


def dot(a: Array, b: Array) -> Array:
    return np.einsum("...i,...i->...", a, b)


def length(vectors: Array) -> Array:
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Array) -> Array:
    """Scaled to length one; a zero vector stays zero."""
    return vectors / np.maximum(length(vectors), TINY)[..., None]


def cross(a: Array, b: Array) -> Array:
    """Like `np.cross`, without its overhead on short arrays."""
    if a.size + b.size < FEW:
        return bilinear(_CROSS_PRODUCTS, a, b)
    (ax, ay, az), (bx, by, bz) = parts(a), parts(b)
    return from_parts(ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx)


def any_normal(vectors: Array) -> Array:
    """Some vector at right angles to each."""
    return cross(vectors, np.eye(3)[np.abs(vectors).argmin(axis=-1)])


def rejection(vectors: Array, axis: Array) -> Array:
    """The part of `vectors` at right angles to the unit `axis`."""
    return vectors - axis * dot(vectors, axis)[..., None]


def transform(matrices: Array, points: Array) -> Array:
    """Points through 4×4 matrices."""
    return np.einsum("...ij,...j->...i", matrices[..., :3, :3], points) + matrices[..., :3, 3]


def lowest_points(points: Array) -> Array:
    """[frame, 3], of `points` [frame, point, 3]."""
    return points[np.arange(len(points)), points[..., 2].argmin(axis=1)]


def ease(fraction: Array | float) -> Array:
    """From 0 to 1 with no speed at either end; clamped outside that range."""
    fraction = np.minimum(np.maximum(fraction, 0.0), 1.0)
    return np.asarray(fraction * fraction * (3.0 - 2.0 * fraction))


def stretches(flags: Array) -> list[tuple[int, int]]:
    """(first, one past last) of each run of true values."""
    edges = np.flatnonzero(np.diff(np.concatenate([[0], flags.astype(np.int8), [0]])))
    return list(zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True))


def blurred(values: Array, radius: int) -> Array:
    """Smoothed along the first axis over ±`radius` samples. The ends and straight lines stay put."""
    radius = min(radius, len(values) - 1)
    if radius < 1:
        return values
    padded = np.pad(values, [(radius, radius)] + [(0, 0)] * (values.ndim - 1), "reflect", reflect_type="odd")
    return np.asarray(
        np.lib.stride_tricks.sliding_window_view(padded, 2 * radius + 1, axis=0) @ _bell(radius)
    )


def envelope(values: Array, radius: int) -> Array:
    """A smooth curve along the first axis that is nowhere below `values`, and leaves them 2×`radius` away."""
    padded = np.pad(values, [(2 * radius, 2 * radius)] + [(0, 0)] * (values.ndim - 1), "edge")
    windows = np.lib.stride_tricks.sliding_window_view
    peaks = windows(padded, 2 * radius + 1, axis=0).max(axis=-1)
    return np.asarray(windows(peaks, 2 * radius + 1, axis=0) @ _bell(radius))


def _bell(radius: int) -> Array:
    weights = np.hanning(2 * radius + 3)[1:-1]
    return weights / weights.sum()


def fade_in(times: Array, start: float, fade: float, linear: bool = False) -> Array:
    if fade <= 0.0:
        return (times >= start - 1e-9).astype(float)
    return np.clip((times - start) / fade, 0.0, 1.0) if linear else ease((times - start) / fade)
