"""Fits the speeds of a copied controller to clips that were retargeted to other legs."""

from dataclasses import replace

from ..model.controller import Controller
from ..model.motions import SIGNALS, Motion
from ..schema import merged, resized


def paced(
    copied: Controller, original: Controller, source: Controller, target: Controller, pace: float
) -> Controller:
    """The `copied` controller with the `original`'s speeds times `pace`, the ratio of the legs' lengths.

    Copying sizes everything by height, but retargeted clips travel by the length of the legs. `source` and
    `target` are the two characters' controllers as set-up made them.
    """
    size = target.motor.height / source.motor.height
    motor = replace(
        merged(resized(source.motor, size), resized(original.motor, size), target.motor),
        walk_speed=original.motor.walk_speed * pace,
        run_speed=original.motor.run_speed * pace,
        acceleration=original.motor.acceleration * pace,
    )
    return replace(copied, motor=motor, motions=tuple(_paced(motion, pace) for motion in copied.motions))


def _paced(motion: Motion, pace: float) -> Motion:
    x, y = (pace if signal in SIGNALS else 1.0 for signal in (motion.x, motion.y))
    return replace(motion, samples=tuple(replace(s, x=s.x * x, y=s.y * y) for s in motion.samples))
