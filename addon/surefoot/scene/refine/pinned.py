"""Makes the action of a rig's pins from what plays beneath it."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import Action, Object

from ...engine.animation.passes.pins.holds import Hold, weights_of
from ...engine.animation.passes.pins.pinning import apply_pins
from ...engine.errors import SurefootError
from ...engine.maths.arrays import Array
from ...engine.model.pins import FramePin, Pinning, PinTarget
from ...engine.pose.poses import Poses
from ...engine.schema import Link, linked
from ..actions.changed import changed_paths
from ..actions.write import write_action
from ..character.sessions import Session
from ..data import properties
from ..data.store import readable_store
from ..evaluation.frames import sample_frames
from ..nla import without_polish
from ..rig.aiming import aim_point
from ..rig.mount import world_pose
from ..timeline import returning
from ..world.query import find_object

LONGEST_SPAN = 200_000
"""Frames, from the start of the first pin to the end of the last."""


def read_pins(rig: Object) -> tuple[FramePin, ...]:
    return properties.read(readable_store(rig).pinning, Pinning).pins


def has_pins(rig: Object) -> bool:
    return bool(readable_store(rig).pinning.pins)


def pins_action(session: Session, messages: list[str]) -> Action | None:
    pins = sound_pins(session, read_pins(session.rig), messages)
    return _pinned_action(session, pins, messages) if pins else None


def sound_pins(session: Session, pins: Sequence[FramePin], messages: list[str]) -> list[FramePin]:
    """Adds a message for each that has lost its target or its bone. Raises for one that cannot be solved."""
    sound = []
    for pin in pins:
        try:
            check_pin(session, pin)
            sound.append(pin)
        except SurefootError as error:
            messages.append(f'The pin on "{pin.bone}" is left out. {error}')
    _check_solvable(session, sound)
    return sound


def check_pin(session: Session, pin: FramePin) -> None:
    if not pin.target:
        raise SurefootError("Choose a target: name an object, or select it as well as the armature")
    for name in linked(pin, Link.OBJECT):
        if find_object(name, session.scene) == session.rig:
            raise SurefootError(f'"{name}" cannot be its own target: choose another object')
    aim_point(find_object(pin.target, session.scene), pin.aim)
    if pin.bone and pin.bone not in session.bound.skeleton.index:
        raise SurefootError(f'"{session.rig.name}" has no bone called "{pin.bone}": choose another')
    if pin.end < pin.start:
        raise SurefootError(f"It ends on frame {pin.end}, before it starts on {pin.start}: move one of them")


def _check_solvable(session: Session, pins: Sequence[FramePin]) -> None:
    """Refuses what the solvers would, before the old pins are taken out: it applies them with no weight."""
    if pins and max(pin.end for pin in pins) - min(pin.start for pin in pins) > LONGEST_SPAN:
        raise SurefootError(f"The pins span more than {LONGEST_SPAN:,} frames: shorten them")
    figure = session.bound.character.rig
    holds = [Hold(pin, np.zeros(1), np.zeros((1, 3)), None) for pin in pins]
    apply_pins(figure, figure.reference.copy(), holds, session.fps)


def _pinned_action(session: Session, pins: Sequence[FramePin], messages: list[str]) -> Action | None:
    """With just the channels that the pins change; None if there are none."""
    rig, skeleton = session.rig, session.bound.skeleton
    first, last = min(pin.start for pin in pins), max(pin.end for pin in pins)
    # A strip cannot be shorter than a frame.
    frames = np.arange(first, max(last, first + 1) + 1, dtype=float)
    targets = {*(pin.aim for pin in pins), *(PinTarget(pin.pole) for pin in pins if pin.pole)}
    played, places = _sampled(session, frames, list(targets))
    poses = played.copy()
    holds = [
        Hold(pin, weights_of(pin, frames), places[pin.aim], places.get(PinTarget(pin.pole))) for pin in pins
    ]
    messages += apply_pins(session.bound.character.rig, poses, holds, session.fps)
    paths = changed_paths(skeleton, poses, played)
    return write_action(f"{rig.name} Pins", rig, skeleton, poses, frames, paths=paths) if paths else None


def _sampled(
    session: Session, frames: Array, targets: list[PinTarget]
) -> tuple[Poses, dict[PinTarget, Array]]:
    """The rig's world-space poses, and where the targets are, as Blender plays them."""
    rig, scene = session.rig, session.scene
    objects = [find_object(target.name, scene) for target in targets]
    points = {
        target: (found, aim_point(found, target)) for target, found in zip(targets, objects, strict=True)
    }

    def read() -> tuple[Poses, list[Any]]:
        graph = bpy.context.evaluated_depsgraph_get()
        places = [point(found.evaluated_get(graph)) for found, point in points.values()]
        return world_pose(rig, session.bound.skeleton), places

    with returning(scene), without_polish(rig):
        poses, places = zip(*sample_frames(scene, frames, read), strict=True)
    return Poses.joined(poses), dict(zip(targets, np.swapaxes(np.array(places), 0, 1), strict=True))
