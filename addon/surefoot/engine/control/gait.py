"""The clocks of playing clips. Walks and runs share one, which keeps pace with the ground."""

import math

from .character import Character
from .progress import TICK, Progress
from .runs import Run
from .skills import Repeat

RATE_SHARE = 0.65
"""How much of a change of speed is met by stepping faster; longer steps do the rest."""
LONGEST_STRIDE = 1.15
SLOWEST_RATE = 0.5
FORGOTTEN = 0.4
"""Seconds after which a new walk starts afresh rather than in step with the last."""


class Gait:
    def __init__(self, character: Character) -> None:
        self._library = character.library

    def begin(self, run: Run, now: Progress) -> float:
        """Returns the length of one pass at its own rate."""
        skill = run.skill
        clip = self._library.clip(skill.clip, skill.repeat is Repeat.LOOP)
        run.mixes.append((now.time, ((skill.clip, 1.0),)))
        run.strides = skill.repeat is Repeat.LOOP and bool(clip.velocity.any())
        if run.strides and now.time - now.last_strode > FORGOTTEN:
            now.stride = now.trace.strides[-1] = math.ceil(now.stride)
        return max(clip.duration - sum(run.trim), 0.0)

    def step(self, now: Progress) -> None:
        """Moves the shared phase on by a tick. It runs on by itself while a walk fades out."""
        run = next((run for run in reversed(now.roster.running) if run.strides), None)
        if run:
            clip = self._library.clip(run.skill.clip, cyclic=True)
            ratio = math.hypot(*now.motor.velocity[:2]) / math.hypot(*clip.velocity[:2])
            if now.motor.grounded:
                now.stride_rate = max(ratio**RATE_SHARE, ratio / LONGEST_STRIDE, SLOWEST_RATE) / run.period
            now.last_strode = now.time
        now.stride += now.stride_rate * TICK
        now.trace.strides.append(now.stride)

    def passes(self, run: Run, now: Progress) -> float:
        return run.passes + now.stride_rate * TICK if run.strides else (now.time - run.start) / run.period
