"""Reach and Look At over frame ranges: the rig's pins become a strip over whatever plays."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bpy.types import Object, Scene

from ...engine.errors import SurefootError
from ...engine.model.pins import FramePin, PinKind, Pinning
from ..character.sessions import Session
from ..data import properties
from ..data.store import readable_store
from ..nla import Made
from ..objects import besides
from ..rig.armature import active_bone
from ..timeline import frame_range
from .layering import remake
from .pinned import check_pin, read_pins, sound_pins


def default_pin(rig: Object, scene: Scene, kind: PinKind, selected: Sequence[Object]) -> FramePin:
    """Over the scene's range, from the active bone, or for a look the head, to the other selected object."""
    others = besides(rig, selected)
    bone = active_bone(rig) if kind is PinKind.REACH else ""
    target = next((found.name_full for found in others), "")
    start, end = frame_range(scene)
    return FramePin(kind, bone, target, start=start, end=end)


def chosen_pin(session: Session, kind: PinKind, chosen: Any, selected: Sequence[Object]) -> FramePin:
    """The default pin, with whatever an operator's properties `chosen` set."""
    pin = replace(
        default_pin(session.rig, session.scene, kind, selected), **properties.given_settings(chosen, FramePin)
    )
    if pin.bone or kind is PinKind.REACH:
        return pin
    return replace(pin, bone=session.bound.character.rig.body.head or active_bone(session.rig))


def add_pin(session: Session, pin: FramePin) -> list[str]:
    """In place of one of the same kind on the same bone and frames. Returns messages."""
    if not pin.bone:
        raise SurefootError("Choose the bone to pin: make it the active one in Pose Mode")

    def identity(other: FramePin) -> tuple[object, ...]:
        return other.kind, other.bone, other.start, other.end

    check_pin(session, pin)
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
    sound_pins(session, pins, [])
    properties.write(readable_store(session.rig).pinning, Pinning(tuple(pins)))
    return remake(session, Made.PINS)
