"""Decides where each foot is put down, and when it has to step again."""

import heapq
from typing import NamedTuple

import numpy as np

from ....maths.arrays import Array, length, stretches

LOOK_AHEAD = 0.3
"""Seconds; a foot lands where the clip has it this much later, or halfway through its contact."""
COMING_TO_REST = 2.5
"""Seconds; a foot that will stand at rest this soon lands where it is going to stand."""
STRAIN = 0.45
SETTLE = 0.14
"""Legs between a planted foot and where the pose wants it, beyond which it steps: in motion, and at rest."""
OUT_OF_REACH = 0.6
TWIST = np.radians(55.0)
FLICKER = 0.11
LEAST_STEP = (0.3, 0.07)
"""Legs that a foot must move within `FLICKER` seconds to have stepped: in blends, and in a capture."""
STEP_SECONDS = 0.25
SCAN = 256


class Plant(NamedTuple):
    first: int
    last: int
    """One past its last frame."""
    anchor: int
    """The frame whose pose says where the foot is."""
    stepped: bool = False
    """It ends with a step that no clip has."""


def planted_frames(plants: list[Plant]) -> tuple[Array, Array]:
    """Every frame of one foot's plants, and the anchor of each."""
    first, last, anchor = np.array([plant[:3] for plant in plants], dtype=int).reshape(-1, 3).T
    counts = last - first
    return np.arange(counts.sum()) + np.repeat(last - counts.cumsum(), counts), np.repeat(anchor, counts)


def find_plants(
    contacts: Array, balls: Array, yaws: Array, resting: Array, step: float, leg: float, captured: bool
) -> list[list[Plant]]:
    """For each foot, its plants in order. `balls` is [frame, foot, 2], on ground that stands still."""
    down = contacts.copy()
    for flags, ball in zip(down.T, np.moveaxis(balls, 1, 0), strict=True):
        for first, last in stretches(~flags):
            # Blending two gaits can break a contact for a moment, which is no time for a step.
            if first > 0 and last < len(flags) and (last - first + 1) * step < FLICKER:
                flags[first:last] = length(ball[last] - ball[first - 1]) < LEAST_STEP[captured] * leg
    step_frames = max(round(STEP_SECONDS / step), 2)

    def entry(foot: int, first: int, last: int) -> tuple[int, int, Plant]:
        plant = Plant(first, last, _anchor(balls[:, foot], resting, first, last, step, leg))
        return _strained_at(plant, balls[:, foot], yaws, resting, step_frames, leg), foot, plant

    # In order of time, so that a foot knows whether its neighbour is in the middle of a step.
    queue = [entry(foot, *span) for foot, flags in enumerate(down.T) for span in stretches(flags)]
    heapq.heapify(queue)
    plants: list[list[Plant]] = [[] for _ in contacts.T]
    while queue:
        frame, foot, plant = heapq.heappop(queue)
        if frame < plant.last and foot ^ 1 < down.shape[1]:
            frame = _when_supported(down[:, foot ^ 1], frame, step_frames)
        if frame >= plant.last - step_frames:
            plants[foot].append(_cut_short(plant, balls[:, foot], leg))
            continue
        plants[foot].append(plant._replace(last=frame, stepped=True))
        down[frame : frame + step_frames, foot] = False
        heapq.heappush(queue, entry(foot, frame + step_frames, plant.last))
    return [sorted(found) for found in plants]


def _cut_short(plant: Plant, balls: Array, leg: float) -> Plant:
    """With no time left for a step of its own, a foot that is left far behind starts its swing early."""
    gone = np.flatnonzero(length(balls[plant.anchor : plant.last] - balls[plant.anchor]) > OUT_OF_REACH * leg)
    return plant._replace(last=plant.anchor + int(gone[0])) if len(gone) else plant


def _when_supported(other: Array, frame: int, step_frames: int) -> int:
    """A step waits a little for the other foot of its pair to be down throughout."""
    starts = range(frame, frame + 2 * step_frames + 2)
    return next((start for start in starts if other[start - 1 : start + step_frames + 1].all()), frame)


def _anchor(balls: Array, resting: Array, first: int, last: int, step: float, leg: float) -> int:
    if first == 0:
        return 0
    at_rest = np.flatnonzero(resting[first : min(last, first + round(COMING_TO_REST / step))])
    if len(at_rest) and length(balls[first + at_rest[0]] - balls[first]) < 0.8 * STRAIN * leg:
        return first + int(at_rest[0])
    return min((first + last - 1) // 2, first + round(LOOK_AHEAD / step))


def _strained_at(
    plant: Plant, balls: Array, yaws: Array, resting: Array, step_frames: int, leg: float
) -> int:
    """The first frame at which the foot should step; the plant's end if there is none."""
    for start in range(plant.anchor + 1, plant.last, SCAN):
        span = slice(start, min(start + SCAN, plant.last))
        gap = length(balls[span] - balls[plant.anchor]) / leg
        twist = np.abs(yaws[span] - yaws[plant.anchor]) / TWIST
        strained = (gap > STRAIN) | (twist > 1.0) | (resting[span] & ((gap > SETTLE) | (twist > 0.4)))
        if strained.any():
            frame = start + int(strained.argmax())
            # A step that is forced starts a little early, so that it is over before the strain gets worse.
            return frame if resting[frame] else max(frame - step_frames // 2, plant.first + 1)
    return plant.last
