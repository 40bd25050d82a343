"""Walks and runs on the spot, whose feet move back at exactly the gait's speed while they are down."""

from dataclasses import dataclass, replace

import numpy as np

from ..engine.maths.arrays import Array, ease
from .score import Controls, Keys, Score, keyed, spline


@dataclass(frozen=True)
class SampleGait:
    """Keys are by phase: 0 when the left foot comes down, 0.5 for the right."""

    velocity: tuple[float, float]
    """(left, forward), in metres a second."""
    period: float
    duty: float
    """The share of the period for which a foot is down."""
    stance: tuple[float, float]
    """(out, forward) of a foot halfway through its time down."""
    foot: Keys
    """(lift, tip, turn out)"""
    arm: Keys
    """The left one."""
    trunk: dict[str, Keys]
    """The first step only; the second mirrors it."""
    lean: float = 0.0
    """To the left, in degrees."""

    def score(self) -> Score:
        return Score(self.period, self._controls)

    def _controls(self, times: Array) -> Controls:
        phase = times / self.period
        trunk = {name: _both_steps(name, keys) for name, keys in self.trunk.items()}
        controls = keyed(1.0, loop=True, rests_on_floor=False, **trunk).controls(phase)
        controls["spine"][:, 1] += self.lean
        for side, sign, own in (("left", 1.0, phase % 1.0), ("right", -1.0, (phase + 0.5) % 1.0)):
            controls[f"{side}_arm"] = _cycle(self.arm, own)
            controls[f"{side}_foot"] = np.hstack([self._footing(own, sign), _cycle(self.foot, own)])
        return controls

    def _footing(self, phase: Array, sign: float) -> Array:
        """(out, forward): over the ground, a foot rests and then eases one stride on."""
        strides = ease((phase - self.duty) / (1.0 - self.duty)) - (phase - self.duty / 2.0)
        return self.stance + strides[:, None] * self.period * np.multiply(self.velocity, (sign, 1.0))


def _cycle(keys: Keys, phase: Array) -> Array:
    return spline({**keys, 1.0: keys[0.0]}, phase, loop=True)


def _both_steps(name: str, keys: Keys) -> Keys:
    mirror = (-1.0, 1.0, 1.0) if name == "hips" else (1.0, -1.0, -1.0)
    return {**keys, **{phase + 0.5: np.multiply(value, mirror).tolist() for phase, value in keys.items()}}


WALK = SampleGait(
    velocity=(0.0, 1.4),
    period=1.0,
    duty=0.6,
    stance=(-0.015, -0.1),
    foot={
        0.0: (0, -20, 5),
        0.1: (0, 0, 5),
        0.26: (0, 0, 5),
        0.5: (0, 27, 5),
        0.6: (0, 60, 5),
        0.68: (0.065, 68, 5),
        0.82: (0.04, 14, 5),
        0.93: (0.028, -15, 5),
    },
    arm={0.0: (-24, 8, -8, 14), 0.25: (-6, 8, -10, 16), 0.5: (19, 6, -16, 36), 0.75: (-3, 8, -12, 27)},
    trunk={
        "hips": {0.0: (0, 0, -0.037), 0.04: (0.006, 0, -0.038), 0.25: (0.022, 0, -0.01)},
        "pelvis": {0.0: (4, 0, -8), 0.15: (4, -3.5, -5), 0.35: (3, -1, 4)},
        "spine": {0.0: (0, 0, 15), 0.15: (1, 4.5, 10), 0.35: (0, 1.5, -8)},
        "head": {0.0: (-2, 0, -6), 0.15: (-2, -1, -4), 0.35: (-3, 0, 3)},
    },
)

RUN = SampleGait(
    velocity=(0.0, 4.0),
    period=2 / 3,
    duty=0.3,
    stance=(-0.03, -0.14),
    foot={
        0.0: (0, -6, 3),
        0.05: (0, 0, 3),
        0.13: (0, 0, 3),
        0.3: (0, 58, 3),
        0.41: (0.19, 90, 3),
        0.57: (0.33, 98, 3),
        0.74: (0.25, 42, 3),
        0.9: (0.11, -2, 3),
    },
    arm={
        0.0: (-42, 14, -8, 78),
        0.17: (-4, 13, -18, 88),
        0.42: (40, 8, -28, 106),
        0.67: (-4, 13, -18, 82),
        0.9: (-50, 15, -6, 80),
    },
    trunk={
        "hips": {0.0: (0, 0, -0.062), 0.13: (0.012, 0, -0.1), 0.39: (0.004, 0, -0.03)},
        "pelvis": {0.0: (10, 0, -7), 0.13: (11, -4, -2), 0.39: (10, 1, 10)},
        "spine": {0.0: (3, 0, 19), 0.13: (6, 5, 5), 0.39: (1, -1, -25)},
        "head": {0.0: (-8, 0, -11), 0.13: (-11, -1, -3), 0.39: (-8, 0, 14)},
    },
)

WALK_BACK = SampleGait(
    velocity=(0.0, -1.0),
    period=1.0,
    duty=0.62,
    stance=(0.0, -0.07),
    foot={
        0.0: (0, 34, 5),
        0.22: (0, 0, 5),
        0.5: (0, 0, 5),
        0.62: (0, -12, 5),
        0.8: (0.05, 14, 5),
        0.92: (0.035, 36, 5),
    },
    arm={0.0: (13, 9, -14, 34), 0.5: (-14, 10, -8, 20)},
    trunk={
        "hips": {0.0: (0, 0, -0.04), 0.28: (0.022, 0, -0.02)},
        "pelvis": {0.0: (5, 0, 5), 0.25: (5, -2, 0)},
        "spine": {0.0: (0, 0, -9), 0.25: (1, 3, 0)},
        "head": {0.0: (-3, 0, 4), 0.25: (-4, -1, 0)},
    },
)

STRAFE_LEFT = SampleGait(
    velocity=(0.8, 0.0),
    period=2 / 3,
    duty=0.58,
    stance=(0.135, 0.0),
    foot={0.0: (0, 14, 6), 0.14: (0, 0, 6), 0.4: (0, 0, 6), 0.58: (0, 18, 6), 0.78: (0.06, 24, 6)},
    arm={0.0: (2, 17, -14, 48), 0.5: (9, 13, -18, 58)},
    trunk={
        "hips": {0.0: (0, 0, -0.075), 0.1: (0.008, 0, -0.085), 0.32: (0.012, 0, -0.06)},
        "pelvis": {0.0: (9, 0, 0), 0.25: (9, -3, 0)},
        "spine": {0.0: (1, 0, 0), 0.25: (2, 4, 0)},
        "head": {0.0: (-7, 0, 0), 0.25: (-8, -1, 0)},
    },
    lean=4.0,
)

STRAFE_RIGHT = replace(STRAFE_LEFT, velocity=(-0.8, 0.0), lean=-4.0)
