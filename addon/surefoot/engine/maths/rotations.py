"""Quaternions (w first) and their conversions, over any leading axes."""

import numpy as np

from .arrays import (
    FEW,
    TINY,
    Array,
    any_normal,
    bilinear,
    cross,
    dot,
    from_parts,
    length,
    parts,
    through,
    unit,
)

IDENTITY = np.array([1.0, 0.0, 0.0, 0.0])

_W, _X, _Y, _Z = np.eye(4)
_PRODUCTS = np.array([[_W, _X, _Y, _Z], [_X, -_W, _Z, -_Y], [_Y, -_Z, -_W, _X], [_Z, _Y, -_X, -_W]])
"""[i, j]: the product of the i-th and j-th of 1, i, j and k."""
_COLUMNS = np.einsum("ajm,mbi,b->jiab", _PRODUCTS[:, 1:], _PRODUCTS[..., 1:], [1, -1, -1, -1])
"""From the products of a quaternion's parts to the columns of its matrix: q v q* for each axis v."""
_TO_MATRIX = _COLUMNS.reshape(9, 16)
_TO_PADDED = np.pad(_COLUMNS.reshape(3, 3, 16), ((0, 1), (0, 1), (0, 0))).reshape(16, 16)
_FROM_MATRIX = 0.5 * (_COLUMNS + _COLUMNS.swapaxes(2, 3)).reshape(9, 16).T
_DIAGONAL = np.eye(4).reshape(16, 1)
GIMBAL_LOCK = 1e-6
"""Radians from the lock, within which single-precision keys say nothing about the last angle."""


def multiply(a: Array, b: Array) -> Array:
    """The rotation `b`, then `a`."""
    if a.size + b.size < FEW:
        return bilinear(_PRODUCTS, a, b)
    # With one of them the same throughout, it is a single matrix product.
    if a.size == 4 and b.ndim >= a.ndim:
        return through((a.ravel() @ _PRODUCTS.reshape(4, 16)).reshape(4, 4), b)
    if b.size == 4 and a.ndim >= b.ndim:
        return through(b.ravel() @ _PRODUCTS, a)
    (aw, ax, ay, az), (bw, bx, by, bz) = parts(np.asfortranarray(a)), parts(np.asfortranarray(b))
    return from_parts(
        aw * bw - ax * bx - ay * by - az * bz,
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
    )


def inverse(rotations: Array) -> Array:
    return rotations * np.array([1.0, -1.0, -1.0, -1.0])


def normalized(rotations: Array) -> Array:
    """Unit quaternions; a zero one becomes no rotation."""
    size = length(rotations)[..., None]
    if size.min(initial=1.0) > TINY:
        return rotations / size
    return np.where(size > TINY, rotations / np.maximum(size, TINY), IDENTITY)


def normalize(rotations: Array) -> None:
    """In place."""
    size = length(rotations)
    if (zero := size <= TINY).any():
        rotations[zero], size[zero] = IDENTITY, 1.0
    rotations /= size[..., None]


def rotate(rotations: Array, vectors: Array) -> Array:
    if rotations.size == 4 and vectors.ndim >= rotations.ndim:
        return through(to_matrix(rotations.ravel()).T, vectors)
    twice = 2.0 * cross(rotations[..., 1:], vectors)
    return cross(rotations[..., 1:], twice) + rotations[..., :1] * twice + vectors


def aligned(rotations: Array, others: Array) -> Array:
    """The same rotations, with the sign that is nearest to `others`."""
    return rotations * np.where(dot(rotations, others) < 0.0, -1.0, 1.0)[..., None]


def continuous(rotations: Array) -> Array:
    """The same rotations, with no sign flip along the first axis."""
    signs = np.ones(rotations.shape[:-1])
    signs[1:] = np.where(dot(rotations[1:], rotations[:-1]) < 0.0, -1.0, 1.0)
    return rotations * np.cumprod(signs, axis=0)[..., None]


def mix(a: Array, b: Array, weight: Array) -> Array:
    """From `a` to `b` along the shortest path."""
    return unit(a + (aligned(b, a) - a) * weight[..., None])


def from_vector(vectors: Array) -> Array:
    """From axis × angle."""
    angle = np.maximum(length(vectors), TINY)
    share = np.sin(0.5 * angle) / angle
    return from_parts(np.cos(0.5 * angle), *(share * part for part in parts(vectors)))


def to_vector(rotations: Array) -> Array:
    """Axis × angle, the short way round."""
    rotations = aligned(rotations, IDENTITY)
    angle = 2.0 * np.arctan2(length(rotations[..., 1:]), rotations[..., 0])
    return unit(rotations[..., 1:]) * angle[..., None]


def about(axis: Array, angle: Array | float) -> Array:
    """A turn by `angle` round the unit `axis`."""
    return from_vector(axis * np.asarray(angle)[..., None])


def between(start: Array, end: Array) -> Array:
    """The shortest turn from one direction to another.

    Opposite directions turn round some axis at right angles; a zero vector gives no rotation.
    """
    size = np.maximum(np.sqrt(dot(start, start) * dot(end, end)), TINY**2)
    real, axis = 1.0 + dot(start, end) / size, cross(start, end) / size[..., None]
    if (opposite := real < 1e-12).any():
        axis = np.where(opposite[..., None], any_normal(unit(start)), axis)
    return unit(from_parts(real, *parts(axis)))


def to_matrix(rotations: Array, size: int = 3) -> Array:
    """3×3, or 4×4 with zeros round it."""
    rows = np.ascontiguousarray(rotations.T).reshape(4, -1)
    pairs = (rows[:, None] * rows).reshape(16, -1)
    columns = (_TO_MATRIX if size == 3 else _TO_PADDED) @ pairs
    return np.asarray(columns).reshape(size, size, *rotations.shape[-2::-1]).T


def from_matrix(matrices: Array) -> Array:
    """The rotation of 3×3 or 4×4 matrices, less their scale. A mirror counts as a scale of −1."""
    axes = np.ascontiguousarray(matrices[..., :3, :3].T).reshape(3, 3, -1)
    (a, b, c), (d, e, f), (g, h, i) = axes
    volume = a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)
    sizes = np.maximum(np.sqrt(np.einsum("aif,aif->af", axes, axes)), TINY)
    axes = axes * (np.copysign(1.0, volume) / sizes)[:, None]
    # Each row is the quaternion times one of its own parts; the largest of them divides safely.
    rows = (_FROM_MATRIX @ axes.reshape(9, -1) + _DIAGONAL).reshape(4, 4, -1)
    best, largest = rows[0], rows[0, 0]
    for part in (1, 2, 3):
        larger = rows[part, part] > largest
        if larger.any():
            best, largest = np.where(larger, rows[part], best), np.maximum(rows[part, part], largest)
    return unit(best.reshape(4, *matrices.shape[-3::-1]).T)


def from_euler(angles: Array, order: str) -> Array:
    """From X, Y and Z angles that apply in `order`, such as "XYZ"."""
    i, j, k, sign = _axes(order)
    cosines, sines = parts(np.cos(0.5 * angles)), parts(np.sin(0.5 * angles))
    cc, cs, sc, ss = (first[i] * last[k] for first in (cosines, sines) for last in (cosines, sines))
    cosine, sine = cosines[j], sign * sines[j]
    axis = {i: cosine * sc - sine * cs, j: sign * (cosine * ss + sine * cc), k: cosine * cs - sine * sc}
    return from_parts(cosine * cc + sine * ss, axis[0], axis[1], axis[2])


def to_euler(rotations: Array, order: str, near: Array) -> Array:
    """Angles [frame, 3] that start close to `near` and never flip or wrap."""
    i, j, k, sign = _axes(order)
    matrix = to_matrix(rotations)
    angles = np.empty((len(rotations), 3))
    cosine = np.hypot(matrix[:, i, i], matrix[:, j, i])
    angles[:, j] = np.arctan2(-sign * matrix[:, k, i], cosine)
    # At gimbal lock the last angle is free, so it keeps its value. The first takes up whatever it leaves.
    last = np.append(near[k], np.arctan2(sign * matrix[:, j, i], matrix[:, i, i]))
    angles[:, k] = _held(last, np.append(True, cosine > GIMBAL_LOCK))[1:]
    rest = to_matrix(multiply(about(np.eye(3)[k], -angles[:, k]), rotations))
    angles[:, i] = np.arctan2(-sign * rest[:, j, k], rest[:, j, j])
    twins = angles + np.pi
    twins[:, j] = np.pi - angles[:, j]

    before = np.vstack([near, angles[:-1]])
    swaps = np.abs(wrapped(twins - before)).sum(axis=1) < np.abs(wrapped(angles - before)).sum(axis=1)
    chosen = np.where((np.cumsum(swaps) % 2 == 1)[:, None], twins, angles)
    return np.unwrap(np.vstack([near, chosen]), axis=0)[1:]


def from_axis_angle(values: Array) -> Array:
    """From Blender's (angle, x, y, z)."""
    return about(unit(values[..., 1:]), values[..., 0])


def to_axis_angle(rotations: Array, near: Array) -> Array:
    """Blender's (angle, x, y, z) per frame, starting close to `near`, with an axis that never flips."""
    rotations = continuous(np.vstack([from_axis_angle(near), rotations]))
    axes = unit(rotations[:, 1:])
    axes[0] = unit(near[1:]) if near[1:].any() else (0.0, 1.0, 0.0)
    # Where nothing turns, the axis is free: keep the last one.
    turning = length(rotations[:, 1:]) > 1e-9
    axes = continuous(_held(axes, turning))
    halves = np.arctan2(dot(rotations[:, 1:], axes), rotations[:, 0])
    halves[0] = 0.5 * near[0]
    return np.column_stack([2.0 * np.unwrap(halves), axes])[1:]


def wrapped(angles: Array) -> Array:
    """The same angles within ±π."""
    return (angles + np.pi) % (2.0 * np.pi) - np.pi


def _held(values: Array, known: Array) -> Array:
    """Each value that is not `known` repeats the one before it."""
    return values[np.maximum.accumulate(np.where(known, np.arange(len(values)), 0))]


def _axes(order: str) -> tuple[int, int, int, float]:
    """The first, second and third axis, and −1 if they go round backwards."""
    i, j, k = ("XYZ".index(letter) for letter in order)
    return i, j, k, 1.0 if (j - i) % 3 == 1 else -1.0
