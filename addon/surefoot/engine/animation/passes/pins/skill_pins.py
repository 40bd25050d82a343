"""When the pins of a take's skills hold."""

from collections.abc import Callable

import numpy as np

from ....clock import TICK
from ....maths.arrays import Array, fade_in
from ....model.pins import PinTarget, SkillPin
from ....runtime.trace import SkillRecord, Trace
from .holds import Hold, weights_of


def skill_holds(trace: Trace, times: Array, track: Callable[[PinTarget, Array], Array]) -> list[Hold]:
    """`track` gives an object's places at times of the take. It is asked only for those that count."""
    weights: dict[SkillPin, Array] = {}
    for instance in trace.skills:
        for pin in instance.skill.pins:
            if pin.target:
                weights[pin] = weights.get(pin, 0.0) + _skill_weights(instance, pin, times, trace)

    def places(target: PinTarget, held: Array) -> Array:
        found = np.zeros((len(times), 3))
        found[held] = track(target, times[held])
        return found

    return [
        Hold(
            pin,
            np.minimum(weight, 1.0),
            places(pin.aim, held),
            places(PinTarget(pin.pole), held) if pin.pole else None,
        )
        for pin, weight in weights.items()
        if (held := weight > 0.0).any()
    ]


def _skill_weights(instance: SkillRecord, pin: SkillPin, times: Array, trace: Trace) -> Array:
    """A pin fades in and out with its skill. One over the whole of a loop never lets go in between."""
    end = trace.duration if instance.end is None else instance.end
    if instance.flight and instance.end is None and not trace.foreseen:
        end = (
            instance.start
            + instance.flight.timing.launch
            + instance.flight.expected
            + instance.flight.timing.recovery
        )
    passes = (times - instance.start) / max(
        end - instance.start if instance.flight else instance.period, TICK
    )
    shown = fade_in(times, instance.start, instance.fade)
    if instance.end is not None:
        shown = shown * (1.0 - fade_in(times, instance.end, instance.skill.fade))
    if instance.skill.loops and (pin.start, pin.end) == (0.0, 1.0):
        return shown * pin.influence
    return shown * weights_of(pin, passes % 1.0 if instance.skill.loops else np.clip(passes, 0.0, 1.0))
