"""Which clips a skill plays, at what times and weights."""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from ..clips.library import Library
from ..maths.arrays import Array, fade_in
from ..model.jump import AirLoop
from ..model.skills import Repeat, SkillKind
from ..pose.clip import Clip
from ..runtime.clock import TICK
from ..runtime.trace import JumpRecord, SkillRecord, Trace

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
    library: Library, trace: Trace, instance: SkillRecord | None, times: Array
) -> list[ClipSample]:
    """At `times` of the take. The weights add up to one. With no skill, the character just stands."""
    if instance is None:
        return [ClipSample(library.clip("", cyclic=True), times, np.ones(len(times)), resting=True)]
    if instance.flight:
        return _jump_samples(library, instance, instance.flight, times, trace.foreseen)
    cyclic, ping_pong = instance.skill.repeat is Repeat.LOOP, instance.skill.repeat is Repeat.PING_PONG
    blend = [
        (library.clip(name, cyclic), weights) for name, weights in _clip_weights(instance, times).items()
    ]
    stepping = sum((weights for clip, weights in blend if cyclic and clip.step), np.zeros(len(times)))
    # Feet that stand in one clip and step in another have to step.
    steps = stepping > STEPPING_WEIGHT
    found = []
    for clip, weights in blend:
        if cyclic and clip.step:
            fractions = (
                _strides(trace, times) * clip.step.period / clip.duration + clip.step.mid_stance
            ) % 1.0
            found.append(
                ClipSample(clip, fractions * clip.duration, weights, say=1.0 / np.where(steps, stepping, 1.0))
            )
            continue
        own_period = cyclic and instance.skill.motion and not instance.skill.duration and clip.duration
        period = clip.duration / instance.skill.speed if own_period else instance.period
        fractions = _repeated((times - instance.start) / period, cyclic, ping_pong)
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


def _strides(trace: Trace, times: Array) -> Array:
    first, last = max(int(times[0] / TICK), 0), int(times[-1] / TICK) + 2
    strides = trace.strides[min(first, len(trace.strides) - 1) : last]
    return np.interp(times / TICK - first, np.arange(len(strides)), strides)


def _repeated(passes: Array, loops: bool, ping_pong: bool) -> Array:
    if ping_pong:
        return 1.0 - np.abs(passes % 2.0 - 1.0)
    return passes % 1.0 if loops else np.clip(passes, 0.0, 1.0)


def _jump_samples(
    library: Library, instance: SkillRecord, flight: JumpRecord, times: Array, foreseen: bool
) -> list[ClipSample]:
    jump, clips, timing, fade = (
        instance.skill.jump,
        library.jump(instance.skill.jump),
        flight.timing,
        instance.skill.fade,
    )
    launch = instance.start + timing.launch if flight.launch is None else flight.launch
    falls = instance.skill.kind is SkillKind.FALL

    take_off_end = max(instance.start + timing.take_off_end, launch + 1e-9)
    knots = [min(instance.start, launch - 1e-9), launch, take_off_end]
    take_off_times = np.interp(times, knots, [timing.entry, clips.lift, clips.take_off.duration])

    air_start = launch if falls else max(launch, take_off_end - fade)
    in_air = np.ones(len(times)) if falls else fade_in(times, air_start, fade)
    if clips.air_fits_flight and (falls or not jump.air_time):
        span = max(flight.contact - launch, TICK) if flight.contact and foreseen else flight.expected
        fractions = np.clip((times - launch) / span, 0.0, 1.0)
        # A fall has no rise, so it shows only the way down.
        fractions = 0.7 + 0.3 * fractions if falls else fractions
    else:
        passes = np.maximum(times - air_start, 0.0) / max(timing.air_pass, TICK)
        fractions = _repeated(passes, jump.air_loop is AirLoop.LOOP, jump.air_loop is AirLoop.PING_PONG)

    landed, landing_times = np.zeros(len(times)), np.zeros(len(times))
    if flight.contact is not None:
        # With the contact known, the legs reach for the ground before it.
        reaching = max(launch, flight.contact - max(fade, clips.touch / timing.landing_rate))
        landed = fade_in(times, reaching, min(fade, flight.contact - reaching))
        landed = landed if foreseen else fade_in(times, flight.contact, 0.5 * fade)
        landing_times = clips.touch + (times - flight.contact) * timing.landing_rate
    return [
        ClipSample(clips.take_off, take_off_times, (1.0 - in_air) * (1.0 - landed)),
        ClipSample(clips.air, fractions * clips.air.duration, in_air * (1.0 - landed)),
        ClipSample(clips.landing, landing_times, landed),
    ]
