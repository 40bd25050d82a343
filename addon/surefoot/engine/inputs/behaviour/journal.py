"""What a behaviour decided and why, in a form that can be stored and looked up while scrubbing."""

import json
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...clock import TICK
from ...maths.arrays import Array
from ...motor.state import MotorState

SOON = 1e-4
PLACE_SECONDS = 0.2


class Decision(NamedTuple):
    """How things stood from `time` until the next one."""

    time: float
    running: Sequence[Sequence[str]]
    """(tree, node) of the running branch, from the root down."""
    sees: bool
    hears: bool
    known: Sequence[float] | None
    """Where it remembers the target."""
    board: dict[str, str]
    plan: Sequence[str]
    reason: str
    """Why the last plan or order came to nothing."""
    cover: Sequence[float] | None
    using: str


class Journal(NamedTuple):
    decisions: list[Decision]
    places: list[list[float]]
    """The soles' x, y and z and the yaw, at every `PLACE_SECONDS`."""


def journal_to_text(decisions: list[Decision], path: Sequence[MotorState]) -> str:
    places = [
        [round(part, 2) for part in (*one.soles, one.yaw)] for one in path[:: round(PLACE_SECONDS / TICK)]
    ]
    return json.dumps(Journal(decisions, places), separators=(",", ":"))


@lru_cache(maxsize=4)
def journal_from_text(text: str) -> Journal:
    decisions, places = json.loads(text) if text else ([], [])
    return Journal([Decision(*row) for row in decisions], places)


def place_at(journal: Journal, time: float) -> Array:
    times = np.arange(len(journal.places)) * PLACE_SECONDS
    return np.array([np.interp(time, times, part) for part in np.transpose(journal.places)])


def decision_at(decisions: Sequence[Decision], time: float) -> Decision | None:
    number = bisect_right(decisions, time + SOON, key=lambda decision: decision.time)
    return decisions[number - 1] if number else None


def turning_points(decisions: Sequence[Decision]) -> list[float]:
    """The times at which another branch began to run."""
    return [
        now.time
        for before, now in zip([None, *decisions], decisions, strict=False)
        if not before or before.running != now.running
    ]
