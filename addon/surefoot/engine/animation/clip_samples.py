"""Which clips a skill plays, at what times and weights."""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from ..clock import TICK
from ..maths.arrays import Array
from ..model.skills import Repeat
from ..pose.clip import Clip
from ..runtime.character import Character
from ..runtime.trace import SkillRecord, Trace
from .clocks import repeated, stride_phases
from .jump_samples import JumpMix

STEPPING_WEIGHT = 0.25


class ClipSample(NamedTuple):
    clip: Clip
    times: Array
    weights: Array
    resting: bool = False
    """It shows a stance that the feet should end up in."""
    say: Array | float = 1.0
    """Multiplies its weight in deciding which feet are down."""

    def cut(self, part: slice) -> "ClipSample":
        say = self.say[part] if isinstance(self.say, np.ndarray) else self.say
        return ClipSample(self.clip, self.times[part], self.weights[part], self.resting, say)


def clip_samples(
    character: Character, trace: Trace, instance: SkillRecord | None, times: Array
) -> list[ClipSample]:
    """At `times` of the take. The weights add up to one. With no skill, the character just stands."""
    if instance is None:
        return [ClipSample(character.clip("", cyclic=True), times, np.ones(len(times)), resting=True)]
    if instance.flight:
        return [
            ClipSample(*one) for one in JumpMix(character, trace, instance, instance.flight, times).played()
        ]
    cyclic, ping_pong = instance.skill.repeat is Repeat.LOOP, instance.skill.repeat is Repeat.PING_PONG
    blend = [
        (character.clip(name, cyclic), weights) for name, weights in _clip_weights(instance, times).items()
    ]
    stepping = sum((weights for clip, weights in blend if cyclic and clip.step), np.zeros(len(times)))
    # Feet that stand in one clip and step in another have to step.
    steps = stepping > STEPPING_WEIGHT
    found = []
    for clip, weights in blend:
        if cyclic and clip.step:
            clip_times = clip.stride_times(stride_phases(trace, times))
            found.append(ClipSample(clip, clip_times, weights, say=1.0 / np.where(steps, stepping, 1.0)))
            continue
        own_period = cyclic and instance.skill.motion and not instance.skill.duration and clip.duration
        period = clip.duration / instance.skill.speed if own_period else instance.period
        phase = trace.phase if cyclic and not instance.skill.events else 0.0
        fractions = repeated((times - instance.start) / period + phase, cyclic, ping_pong)
        clip_times = instance.trim[0] + fractions * max(clip.duration - sum(instance.trim), 0.0)
        found.append(ClipSample(clip, clip_times, weights, instance.skill.loops, 1.0 - steps))
    return found


def _clip_weights(instance: SkillRecord, times: Array) -> dict[str, Array]:
    """Each change of the mix comes in over the tick before it."""
    first = max(bisect_right(instance.mixes, times[0], key=lambda change: change[0]) - 1, 0)
    mixes = instance.mixes[
        first : bisect_right(instance.mixes, times[-1] + TICK, key=lambda change: change[0]) + 1
    ]
    if len(mixes) == 1:
        return {name: np.full(len(times), weight) for name, weight in mixes[0][1]}
    tables: dict[str, Array] = {}
    for number, (_, weights) in enumerate(mixes):
        for name, weight in weights:
            if name not in tables:
                tables[name] = np.zeros(len(mixes))
            tables[name][number] = weight
    knots = (np.array([time for time, _ in mixes])[:, None] - (TICK - 1e-9, 0.0)).ravel()[1:]
    return {name: np.interp(times, knots, np.repeat(table, 2)[:-1]) for name, table in tables.items()}
