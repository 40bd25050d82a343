"""Optimal reciprocal collision avoidance (van den Berg and others, 2011), for many agents at once.

Points and velocities are complex numbers, x + iy. A half-plane permits each v with `dot(v, normal) >= bound`.
"""

import numpy as np

from ...maths.arrays import TINY, Array

NO_BOUND = -1e18
"""Of a half-plane that permits everything."""
PARALLEL = 1e-7
SLACK = 1e-7
"""Of the top speed."""


def dot(one: Array, other: Array) -> Array:
    return one.real * other.real + one.imag * other.imag


def time_to_contact(offset: Array, closing: Array, reach: Array) -> Array:
    """When a point that moves at `closing` is within `reach` of `offset`: infinite if it never is."""
    along, speeds = dot(offset, closing), dot(closing, closing)
    room = along**2 - speeds * (dot(offset, offset) - reach**2)
    times = (along - np.sqrt(np.abs(room))) / (speeds + TINY)
    return np.where((along > 0.0) & (room > 0.0), np.maximum(times, 0.0), np.inf)


def escape(
    offset: Array, closing: Array, reach: Array, horizon: Array, recovery: float
) -> tuple[Array, Array]:
    """The way out of each pair's velocity obstacle, and how far that is; negative for a pair that is clear.

    `offset` leads to the other, and `closing` is the own velocity less the other's. A pair that is within
    `reach` already is to be apart in `recovery` seconds.
    """
    squared = dot(offset, offset)
    touching = squared <= reach**2
    seconds = np.where(touching, recovery, horizon)
    beyond = closing - offset / seconds
    along, size = dot(beyond, offset), np.abs(beyond)
    at_tip = touching | ((along < 0.0) & (along**2 > (reach * size) ** 2))
    side = np.where((offset.conj() * beyond).imag > 0.0, 1.0, -1.0)
    flank = 1j * offset * (side * np.sqrt(np.abs(squared - reach**2)) + 1j * reach) / (squared + TINY)
    normal = np.where(at_tip, beyond / (size + TINY), flank)
    return normal, np.where(at_tip, reach / seconds - size, -dot(closing, normal))


def best_velocities(
    wishes: Array, top_speeds: Array, normals: Array, bounds: Array, walls: int = 0, rounds: int = 8
) -> Array:
    """For each agent, the permitted velocity nearest to its wish. The half-planes are [agent, plane].

    Where none is permitted, all but the first `walls` planes give way by the same least amount, which is
    found by halving `rounds` times. Those must permit standing still.
    """
    turned = normals.conj()[:, :, None] * normals[:, None, :]
    best, found = _nearest(wishes, top_speeds, normals, bounds, turned)
    if found.all():
        return best
    rows = np.flatnonzero(~found)
    wishes, top_speeds, normals, bounds, turned = (
        part[rows] for part in (wishes, top_speeds, normals, bounds, turned)
    )
    gives = np.arange(bounds.shape[1]) >= walls
    low, high, eased = np.zeros(len(rows)), bounds.max(axis=1), np.zeros(len(rows), complex)
    for _ in range(rounds):
        middle = 0.5 * (low + high)
        tried, found = _nearest(wishes, top_speeds, normals, bounds - middle[:, None] * gives, turned)
        low, high, eased = (
            np.where(found, low, middle),
            np.where(found, middle, high),
            np.where(found, tried, eased),
        )
    best[rows] = eased
    return best


def _nearest(
    wishes: Array, top_speeds: Array, normals: Array, bounds: Array, turned: Array
) -> tuple[Array, Array]:
    """The answer is the wish itself, or the best point of some plane's edge; all edges are tried at once."""
    wishes = wishes[:, None]
    slack = SLACK * top_speeds[:, None]
    needed = bounds[:, None, :] - bounds[:, :, None] * turned.real - slack[:, None]
    slopes = turned.imag
    rising, falling = slopes > PARALLEL, slopes < -PARALLEL
    crossing = rising | falling
    limits = needed / np.where(crossing, slopes, 1.0)
    chord = top_speeds[:, None] ** 2 - bounds**2
    half = np.sqrt(np.abs(chord))
    low = np.maximum(np.where(rising, limits, -np.inf).max(axis=2), -half)
    high = np.minimum(np.where(falling, limits, np.inf).min(axis=2), half)
    open_edges = (chord >= 0.0) & (low <= high) & (crossing | (needed <= 0.0)).all(axis=2)
    points = normals * (bounds + 1j * np.minimum(np.maximum(dot(wishes, 1j * normals), low), high))
    chosen = np.where(open_edges, np.abs(points - wishes), np.inf).argmin(axis=1)
    capped = wishes * np.minimum(top_speeds[:, None] / (np.abs(wishes) + TINY), 1.0)
    free = (dot(capped, normals) >= bounds - slack).all(axis=1)
    return np.where(free, capped[:, 0], points[np.arange(len(points)), chosen]), free | open_edges.any(axis=1)
