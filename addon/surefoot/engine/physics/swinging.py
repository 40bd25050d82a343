"""Runs springs over an animation: between its frames, and round its loop."""

import numpy as np

from ..maths import rotations
from ..maths.arrays import Array, length
from .springs import STEP, Springs, SpringTracks

MOST_PASSES = 40
SEAMLESS = np.radians(0.05)
CATMULL_ROM = np.array([(-1, 2, -1, 0), (3, -5, 0, 2), (-3, 4, 1, 0), (1, -1, 0, 0)])
"""For four points in a row, twice the factors of t³, t², t and 1 in their weights."""


def step_times(seconds: float) -> Array:
    """The times of the springs' steps, which cover that long."""
    return np.arange(int(np.ceil(seconds / STEP - 1e-6)) + 1) * STEP


def between_frames(tracks: SpringTracks, times: Array, steps: Array) -> SpringTracks:
    """Tracks at even `times`, on a Catmull-Rom curve at `steps`, as corners would shake the chains."""
    points = tracks.points
    if len(points) < 2:
        return tracks.changed(np.repeat(points, len(steps), axis=0))
    places = np.minimum((steps - times[0]) / (times[1] - times[0]), len(points) - 1)
    first = np.minimum(places.astype(int), len(points) - 2)
    t, rows = places - first, points.reshape(len(points), -1, order="F").T
    # The curve's ends go on straight, as if there were one more point beyond each.
    rows = np.column_stack([2.0 * rows[:, 0] - rows[:, 1], rows, 2.0 * rows[:, -1] - rows[:, -2]])
    weights = 0.5 * CATMULL_ROM @ np.vander(t, 4).T
    moved = np.zeros((len(rows), len(steps)))
    for row, values in zip(moved, rows, strict=True):
        for offset, weight in enumerate(weights):
            row += values[offset:].take(first) * weight
    return tracks.changed(moved.T.reshape(len(steps), -1, 3, order="F"))


def turns_at(turns: Array, steps: Array, times: Array) -> Array:
    """[time, bone, 4], from the turns at `steps`."""
    places = np.interp(times, steps, np.arange(len(steps)))
    first = places.astype(int)
    return rotations.mix(
        turns[first], turns[np.minimum(first + 1, len(steps) - 1)], (places - first)[:, None]
    )


def loop_in(springs: Springs, tracks: SpringTracks, step: float, back: Array) -> None:
    """Swings through a loop until one pass ends as the last did, and leaves the springs at its start.

    `tracks` leave out the loop's last time, and `back` is the matrix that takes that to its first.
    """
    springs.settle(tracks)
    last = None
    for _ in range(MOST_PASSES):
        ending = springs.swing(tracks, step)[-1]
        springs.carry(back)
        if (
            last is not None
            and length(rotations.to_vector(rotations.multiply(ending, rotations.inverse(last)))).max()
            < SEAMLESS
        ):
            return
        last = ending
