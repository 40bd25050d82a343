"""Finds which of many points are near each other."""

import numpy as np

from .arrays import Array

FEW_POINTS = 128
"""Up to this many, trying every pair is quicker than a grid."""


def close_pairs(points: Array, reach: float) -> tuple[Array, Array]:
    """The numbers of all pairs of complex points within `reach`, each both ways round, by the first."""
    if len(points) <= FEW_POINTS:
        offsets = points[:, None] - points
        first, second = np.nonzero(offsets.real**2 + offsets.imag**2 < reach**2)
        return first[first != second], second[first != second]
    columns, rows = (
        ((part - part.min()) / reach).astype(np.int64) + 1 for part in (points.real, points.imag)
    )
    stride = rows.max() + 2
    cells = columns * stride + rows
    order = np.argsort(cells, kind="stable")
    middles = (cells[:, None] + stride * np.arange(-1, 2)).ravel()
    starts = np.searchsorted(cells[order], middles - 1)
    counts = np.searchsorted(cells[order], middles + 1, side="right") - starts
    first = np.repeat(np.arange(len(middles)) // 3, counts)
    second = order[np.arange(len(first)) + np.repeat(starts - np.cumsum(counts) + counts, counts)]
    near = (np.abs(points[first] - points[second]) < reach) & (first != second)
    return first[near], second[near]


def ranks_within(groups: Array, scores: Array) -> Array:
    """Each item's place, from 0, among those of its group, by rising score. `groups` must be sorted."""
    ranks = np.empty(len(groups), np.intp)
    ranks[np.lexsort((scores, groups))] = np.arange(len(groups)) - np.searchsorted(groups, groups)
    return ranks
