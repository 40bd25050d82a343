"""Notes what a jump asks of the body as it begins, launches and lands."""

from ..clips.library import Library
from ..maths.geometry import along, minus
from ..model.jump import Jump
from ..motor.state import MotorState
from ..schema import Triple
from .record import Exertion
from .strides import fitted_stride, running_flight

STRIDING = 0.7
"""Legs a second; slower than this, a body jumps from both feet and lands on both."""


def is_striding(motor: MotorState, library: Library) -> bool:
    return motor.ground_speed > STRIDING * library.rig.leg


def note_stride(body: Exertion, library: Library, jump: Jump, phase: float, falls: bool) -> None:
    """Fits a jump that launches at `phase` into its gait. A fall leaves the stride where it is."""
    foot = None
    if jump.running and not falls:
        foot = running_flight(library.rig, library.clip(jump.running, cyclic=False)).foot
    body.stride = stride = fitted_stride(library, body.gait, phase, foot)
    if stride and falls:
        body.stride = stride._replace(shift=0.0, lift=phase, touch=phase + (stride.touch - phase) % 1.0)


def note_push(body: Exertion, motor: MotorState, launch: Triple) -> None:
    body.approach = _world_velocity(motor)
    body.push = minus(launch, body.approach)


def note_impact(body: Exertion, library: Library, motor: MotorState, falling: Triple) -> None:
    """`motor` has just come down at the velocity `falling`."""
    body.departure = _world_velocity(motor)
    body.impact = minus(falling, body.departure)
    body.runs_on = bool(body.stride) and not body.is_hard and is_striding(motor, library)


def _world_velocity(motor: MotorState) -> Triple:
    return along(motor.velocity, motor.platform_velocity, 1.0)
