"""Reach and Look At over frame ranges: the rig's pins become a strip over whatever plays."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.types import Action, Object, Scene, ViewLayer

from ...engine.animation.passes.pins.holds import Hold, weights_of
from ...engine.animation.passes.pins.pinning import apply_pins
from ...engine.errors import SurefootError
from ...engine.maths.arrays import Array
from ...engine.model.pins import FramePin, PinKind, Pinning, PinTarget
from ...engine.pose.poses import Poses
from ...engine.schema import Link, linked, settings_of
from ..actions.changed import changed_paths
from ..actions.write import write_action
from ..character.sessions import Session, open_session
from ..data import properties
from ..data.store import readable_store
from ..evaluation.frames import sample_frames
from ..nla import Made, only_below, overlays
from ..rig.aiming import aim_point
from ..rig.mount import world_pose
from ..timeline import frame_range, returning
from ..world.query import find_object

LONGEST_SPAN = 200_000
"""Frames, from the start of the first pin to the end of the last."""


def read_pins(rig: Object) -> tuple[FramePin, ...]:
    return properties.read(readable_store(rig).pinning, Pinning).pins


def default_pin(rig: Object, scene: Scene, kind: PinKind, selected: Sequence[Object]) -> FramePin:
    """Over the scene's range, from the active bone, or for a look the head, to the other selected object."""
    others = (found for found in selected if rig not in (found, found.find_armature(), found.parent))
    bone = _active_bone(rig) if kind is PinKind.REACH else ""
    target = next((found.name_full for found in others), "")
    start, end = frame_range(scene)
    return FramePin(kind, bone, target, start=start, end=end)


def _active_bone(rig: Any) -> str:
    return rig.data.bones.active.name if rig.data.bones.active else ""


def chosen_pin(session: Session, kind: PinKind, chosen: Any, selected: Sequence[Object]) -> FramePin:
    """The default pin, with whatever an operator's properties `chosen` set."""
    given = {
        entry.name: properties.read_setting(chosen, entry)
        for entry in settings_of(FramePin)
        if hasattr(chosen, entry.name) and chosen.is_property_set(entry.name)
    }
    pin = replace(default_pin(session.rig, session.scene, kind, selected), **given)
    if pin.bone or kind is PinKind.REACH:
        return pin
    return replace(pin, bone=session.bound.character.rig.body.head or _active_bone(session.rig))


def add_pin(session: Session, pin: FramePin) -> list[str]:
    """In place of one of the same kind on the same bone and frames. Returns messages."""
    if not pin.bone:
        raise SurefootError("Choose the bone to pin: make it the active one in Pose Mode")

    def identity(other: FramePin) -> tuple[object, ...]:
        return other.kind, other.bone, other.start, other.end

    _check(session, pin)
    pins = [*(old for old in read_pins(session.rig) if identity(old) != identity(pin)), pin]
    messages = set_pins(session, pins)
    readable_store(session.rig).pinning.pins_index = len(pins) - 1
    return messages


def remove_pin(session: Session, index: int) -> list[str]:
    """An `index` of −1 means the selected one."""
    pins = read_pins(session.rig)
    index = min(readable_store(session.rig).pinning.pins_index, len(pins) - 1) if index < 0 else index
    if not 0 <= index < len(pins):
        raise SurefootError(f'"{session.rig.name}" has no such pin to remove: it has {len(pins)}')
    return set_pins(session, [*pins[:index], *pins[index + 1 :]])


def set_pins(session: Session, pins: Sequence[FramePin]) -> list[str]:
    """Stores and applies them. Returns messages, also for each that has lost its target or its bone."""
    rig, messages, sound = session.rig, [], []
    for pin in pins:
        try:
            _check(session, pin)
            sound.append(pin)
        except SurefootError as error:
            messages.append(f'The pin on "{pin.bone}" is left out. {error}')
    _check_solvable(session, sound)
    with overlays.replacing(rig, session.scene, Made.PINS) as notes:
        action = _pinned_action(session, sound, messages) if sound else None
        properties.write(readable_store(rig).pinning, Pinning(tuple(pins)))
        if action:
            overlays.lay(rig, session.scene, action, Made.PINS)
    return messages + notes


@contextmanager
def lifted(rig: Object, scene: Scene, view_layer: ViewLayer, messages: list[str]) -> Iterator[None]:
    """Around a change to what plays, after which the pins are applied again. Adds to `messages`."""
    with overlays.replacing(rig, scene, Made.PINS) as notes:
        yield
        try:
            if pins := read_pins(rig):
                with open_session(rig, scene, view_layer) as session:
                    messages += set_pins(session, pins)
        except SurefootError as error:
            # The change itself has been made, and is worth keeping.
            messages.append(f"The pins were not applied. {error}")
    messages += notes


def _check(session: Session, pin: FramePin) -> None:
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

    # A polish layer adds to the pins, so they must not take it in.
    with returning(scene), only_below(rig, None, np.inf):
        poses, places = zip(*sample_frames(scene, frames, read), strict=True)
    return Poses.joined(poses), dict(zip(targets, np.swapaxes(np.array(places), 0, 1), strict=True))
