"""When the pins of a take's skills hold."""

from collections.abc import Callable

import numpy as np

from ....errors import SurefootError
from ....maths.arrays import Array
from ....model.pins import SkillPin
from ....runtime.skill_instance import SkillInstance
from ....runtime.state import TICK, Trace
from ...clip_samples import fade_in
from .holds import Hold, weights_of


def skill_holds(trace: Trace, times: Array, track: Callable[[str, Array], Array]) -> list[Hold]:
    """`track` gives an object's places at times of the take. It is asked only for those that count."""
    weights: dict[SkillPin, Array] = {}
    for run in trace.runs:
        for pin in run.skill.pins:
            if not pin.target:
                raise SurefootError(f'A pin of the skill "{run.skill.name}" has no target: choose one')
            weights[pin] = weights.get(pin, 0.0) + _run_weights(run, pin, times, trace.duration)

    def places(name: str, held: Array) -> Array:
        found = np.zeros((len(times), 3))
        found[held] = track(name, times[held])
        return found

    return [
        Hold(
            pin,
            np.minimum(weight, 1.0),
            places(pin.target, held),
            places(pin.pole, held) if pin.pole else None,
        )
        for pin, weight in weights.items()
        if (held := weight > 0.0).any()
    ]


def _run_weights(run: SkillInstance, pin: SkillPin, times: Array, duration: float) -> Array:
    """A pin fades in and out with its skill. One over the whole of a loop never lets go in between."""
    end = duration if run.end is None else run.end
    passes = (times - run.start) / max(end - run.start if run.flight else run.period, TICK)
    shown = fade_in(times, run.start, run.fade)
    if run.end is not None:
        shown = shown * (1.0 - fade_in(times, run.end, run.skill.fade))
    if run.skill.loops and (pin.start, pin.end) == (0.0, 1.0):
        return shown * pin.influence
    return shown * weights_of(pin, passes % 1.0 if run.skill.loops else np.clip(passes, 0.0, 1.0))
