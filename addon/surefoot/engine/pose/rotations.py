"""Quaternions (w first) and their conversions, over any leading axes."""

import numpy as np

from .arrays import TINY, Array, cross, dot, length, unit

IDENTITY = np.array([1.0, 0.0, 0.0, 0.0])
GIMBAL_LOCK = 1e-6
"""Radians from the lock, within which single-precision keys say nothing about the last angle."""


def multiply(a: Array, b: Array) -> Array:
    """The rotation `b`, then `a`."""
    aw, ax, ay, az = a[..., 0], a[..., 1], a[..., 2], a[..., 3]
    bw, bx, by, bz = b[..., 0], b[..., 1], b[..., 2], b[..., 3]
    return np.stack(
        [
            aw * bw - ax * bx - ay * by - az * bz,
            aw * bx + ax * bw + ay * bz - az * by,
            aw * by - ax * bz + ay * bw + az * bx,
            aw * bz + ax * by - ay * bx + az * bw,
        ],
        axis=-1,
    )


def inverse(rotations: Array) -> Array:
    return rotations * np.array([1.0, -1.0, -1.0, -1.0])


def normalized(rotations: Array) -> Array:
    """Unit quaternions; a zero one becomes no rotation."""
    size = length(rotations)[..., None]
    return np.where(size > TINY, rotations / np.maximum(size, TINY), IDENTITY)


def normalize(rotations: Array) -> None:
    """In place."""
    size = length(rotations)
    rotations[size <= TINY] = IDENTITY
    rotations /= np.where(size > TINY, size, 1.0)[..., None]


def rotate(rotations: Array, vectors: Array) -> Array:
    twice = 2.0 * cross(rotations[..., 1:], vectors)
    return vectors + rotations[..., :1] * twice + cross(rotations[..., 1:], twice)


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
    half = 0.5 * length(vectors)[..., None]
    return np.concatenate([np.cos(half), 0.5 * np.sinc(half / np.pi) * vectors], axis=-1)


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
    start, end = np.broadcast_arrays(unit(start), unit(end))
    real = 1.0 + dot(start, end)[..., None]
    axis = cross(start, end)
    opposite = real < 1e-12
    if opposite.any():
        axis = np.where(opposite, cross(start, np.eye(3)[np.abs(start).argmin(axis=-1)]), axis)
    return unit(np.concatenate([real, axis], axis=-1))


def to_matrix(rotations: Array) -> Array:
    w, x, y, z = rotations[..., 0], rotations[..., 1], rotations[..., 2], rotations[..., 3]
    rows = [
        [0.5 - y * y - z * z, x * y - w * z, x * z + w * y],
        [x * y + w * z, 0.5 - x * x - z * z, y * z - w * x],
        [x * z - w * y, y * z + w * x, 0.5 - x * x - y * y],
    ]
    flat = np.stack([entry for row in rows for entry in row], axis=-1)
    return 2.0 * flat.reshape(*rotations.shape[:-1], 3, 3)


def from_matrix(matrices: Array) -> Array:
    """The rotation of 3×3 or 4×4 matrices, less their scale. A mirror counts as a scale of −1."""
    axes = unit(np.swapaxes(matrices[..., :3, :3], -1, -2))
    axes = axes * handedness(matrices)[..., None, None]
    (xx, yx, zx), (xy, yy, zy), (xz, yz, zz) = np.moveaxis(axes, (-2, -1), (0, 1))
    # Each row is the quaternion times one of its components; the largest one divides safely.
    candidates = np.stack(
        [
            np.stack([1 + xx + yy + zz, zy - yz, xz - zx, yx - xy], axis=-1),
            np.stack([zy - yz, 1 + xx - yy - zz, xy + yx, xz + zx], axis=-1),
            np.stack([xz - zx, xy + yx, 1 - xx + yy - zz, yz + zy], axis=-1),
            np.stack([yx - xy, xz + zx, yz + zy, 1 - xx - yy + zz], axis=-1),
        ],
        axis=-2,
    )
    best = np.einsum("...ii->...i", candidates).argmax(axis=-1)
    return unit(np.take_along_axis(candidates, best[..., None, None], axis=-2)[..., 0, :])


def handedness(matrices: Array) -> Array:
    """−1 where a matrix mirrors, else 1."""
    volume = dot(cross(matrices[..., :3, 0], matrices[..., :3, 1]), matrices[..., :3, 2])
    return np.where(volume < 0.0, -1.0, 1.0)


def from_euler(angles: Array, order: str) -> Array:
    """From X, Y and Z angles that apply in `order`, such as "XYZ"."""
    first, second, third = (about(np.eye(3)[axis], angles[..., axis]) for axis in _axes(order))
    return multiply(third, multiply(second, first))


def to_euler(rotations: Array, order: str, near: Array) -> Array:
    """Angles [frame, 3] that start close to `near` and never flip or wrap."""
    i, j, k = _axes(order)
    sign = 1.0 if (j - i) % 3 == 1 else -1.0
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


def _axes(order: str) -> list[int]:
    return ["XYZ".index(letter) for letter in order]
