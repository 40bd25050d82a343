"""When a pin holds, how strongly, and where its target is."""

from typing import NamedTuple

import numpy as np

from ....maths.arrays import Array, ease
from ....model.pins import FramePin, Pin, SkillPin


class Hold(NamedTuple):
    """A pin over some frames."""

    pin: Pin
    weights: Array
    target: Array
    """[frame, 3], in the world."""
    pole: Array | None = None

    def cut(self, frames: slice) -> "Hold":
        pole = None if self.pole is None else self.pole[frames]
        return Hold(self.pin, self.weights[frames], self.target[frames], pole)


def weights_of(pin: FramePin | SkillPin, at: Array) -> Array:
    """Zero outside the pin's range. Eases that do not fit into it are shortened."""
    fit = min(max(pin.end - pin.start, 0.0) / ((pin.ease_in + pin.ease_out) or 1.0), 1.0)
    weights = np.full(len(at), pin.influence)
    for inside, easing in ((at - pin.start, fit * pin.ease_in), (pin.end - at, fit * pin.ease_out)):
        weights *= ease(inside / easing) if easing else inside >= -1e-9
    return weights
