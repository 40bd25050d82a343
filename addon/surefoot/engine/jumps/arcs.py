"""Finds the flights in any motion, and the arc and the steady spin that physics would give them.

`points` are a body's masses, [frame, mass, 3], `shares` their shares of the whole, and `leg` a leg's length.
"""

import numpy as np

from ..clips.contacts import CLEAR, lasting, slowest_steps
from ..maths import rotations
from ..maths.arrays import UP, Array, cross, dot, length, stretches

OFF_ARC = 0.02
"""Legs; captured people stay nearer to the arc than this."""
STILL = 0.15
"""Legs a second."""
ON_FLOOR = 0.02
"""Legs above the lowest that the body has been, or will be."""
STANDING, HANGING = 0.15, 0.7
"""Seconds of stillness that show support; at the top of a rise, where keys often hang, it takes more."""
NEARBY = 0.4
"""Seconds within which nothing is higher than such a top."""
SHORTEST_FLIGHT, LOOSE_EDGE = 0.15, 0.1
"""Seconds; and how near to the first or last frame a flight is taken to reach it, if no foot rests."""
SHOOTING_PASSES, NUDGE, CLOSE_ENOUGH = 12, 1e-5, 1e-5
THINNEST = 0.01
"""The least inertia about any axis, as a share of the sum: point masses may lie on a line."""


def find_flights(points: Array, feet: Array, fps: float, leg: float) -> list[tuple[int, int]]:
    """The last frame on the ground and the first back on it, for each flight. `feet` is [frame, foot, 3]."""
    if len(points) < 3:
        return []
    lowest, last = points[..., 2].min(axis=1) / leg, len(points) - 1
    planted = (slowest_steps(feet, leg) * fps < STILL).any(axis=1)
    still = planted | (slowest_steps(lowest[:, None], 1.0) * fps < STILL)
    floor = np.maximum(np.minimum.accumulate(lowest), np.minimum.accumulate(lowest[::-1])[::-1])
    padded = np.pad(lowest, round(NEARBY * fps) + 1, "edge")
    highest = np.lib.stride_tricks.sliding_window_view(padded, len(padded) - last).max(axis=1)
    bounces = np.pad((lowest[1:-1] <= lowest[:-2]) & (lowest[1:-1] <= lowest[2:]), 1)
    bounces &= feet[..., 2].min(axis=1) / leg < lowest + ON_FLOOR  # In a flip the head may pass as low.
    stands, hangs = (lasting(still[:, None], seconds * fps)[:, 0] for seconds in (STANDING, HANGING))
    on_floor, below_top = lowest < floor + ON_FLOOR, highest > lowest + CLEAR.height
    down = on_floor & (still | bounces) | stands & below_top | hangs

    found = []
    for first, end in stretches(~down):
        first, end = max(first - 1, 0), min(end, last)
        first = 0 if first <= LOOSE_EDGE * fps and not planted[:first].any() else first
        end = last if last - end <= LOOSE_EDGE * fps and not planted[end + 1 :].any() else end
        if end - first >= max(SHORTEST_FLIGHT * fps, 2) and np.ptp(lowest[first : end + 1]) > CLEAR.height:
            found.append((first, end))
    return found


def true_arc(centres: Array, fps: float, gravity: float) -> Array:
    """The path of free flight from the first of `centres` to the last, in the same time."""
    seconds = np.arange(len(centres)) / fps
    line = np.linspace(centres[0], centres[-1], len(centres))
    return np.asarray(line + np.outer(0.5 * gravity * seconds * (seconds[-1] - seconds), UP))


def steady_turns(points: Array, shares: Array) -> Array | None:
    """For each frame, the turn about the centre of mass that keeps angular momentum the same throughout.

    The first and last frames are not turned. None if no such spin is found near the one that is keyed.
    """
    arms = points - (shares @ points)[:, None]
    arms = arms / np.sqrt(shares @ dot(arms, arms).mean(axis=0))
    if (rough := _steadying(arms, shares)) is None:
        return None
    # Keys may turn far in one frame, which the first estimate of their momentum gets wrong.
    fine = _steadying(rotations.rotate(rough[:, None], arms), shares)
    return rough if fine is None else rotations.multiply(fine, rough)


def _steadying(arms: Array, shares: Array) -> Array | None:
    middles = 0.5 * (arms[1:] + arms[:-1])
    own = shares @ cross(arms[:-1], arms[1:])
    spread = np.einsum("m,fmi,fmj->fij", shares, middles, middles)
    sizes = np.trace(spread, axis1=1, axis2=2)[:, None, None]
    yielding = np.linalg.inv((1.0 + THINNEST) * sizes * np.eye(3) - spread)

    # Shoots from the first frame, and corrects the momentum until the last is met.
    momentum = np.linalg.solve(yielding.sum(axis=0), np.einsum("fij,fj->i", yielding, own))
    for _ in range(SHOOTING_PASSES):
        turns = _spun(momentum + NUDGE * np.eye(4, 3, -1), own, yielding)
        misses = rotations.to_vector(turns[-1])
        if length(misses[0]) < CLOSE_ENOUGH:
            return turns[:, 0]
        momentum = momentum - np.linalg.lstsq((misses[1:] - misses[0]).T / NUDGE, misses[0], rcond=None)[0]
    return None


def _spun(momenta: Array, own: Array, yielding: Array) -> Array:
    """[frame, try, 4]. Each step makes up the difference between the momentum and the poses' `own`."""
    turns = [np.tile(rotations.IDENTITY, (len(momenta), 1))]
    for given, inverse_inertia in zip(own, yielding, strict=True):
        step = np.zeros_like(momenta)
        for _ in range(2):  # The second time, as the body is halfway through the step.
            halfway = rotations.multiply(turns[-1], rotations.from_vector(0.5 * step))
            step = (rotations.rotate(rotations.inverse(halfway), momenta) - given) @ inverse_inertia
        turns.append(rotations.multiply(turns[-1], rotations.from_vector(step)))
    return np.array(turns)
