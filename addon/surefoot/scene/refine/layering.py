"""Keeps the overlays up to date. Each is made from what plays beneath it, so they are made bottom up."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from bpy.types import Action, Object, Scene, ViewLayer

from ...engine.errors import SurefootError
from ..character.sessions import Session, open_session
from ..nla import OVERLAYS, Made, overlays
from . import flights, pinned, ragdolls, springs
from .ragdoll_ranges import has_ragdolls


class OverlayKind(NamedTuple):
    title: str
    is_wanted: Callable[[Object], bool]
    """Whether the rig may have any, found without opening it."""
    make: Callable[[Session, list[str]], Action | None]
    """Makes its action from the rig's settings, and adds warnings to the list."""


KINDS = {
    Made.ARC: OverlayKind("arcs", flights.has_fixes, flights.arcs_action),
    Made.RAGDOLL: OverlayKind("ragdolls", has_ragdolls, ragdolls.ragdoll_action),
    Made.PINS: OverlayKind("pins", pinned.has_pins, pinned.pins_action),
    Made.SPRINGS: OverlayKind("springs", springs.has_springs, springs.springs_action),
}


@contextmanager
def lifted(
    rig: Object, scene: Scene, view_layer: ViewLayer, messages: list[str], kinds: Sequence[Made] = OVERLAYS
) -> Iterator[None]:
    """Around a change to what plays, after which the overlays are made again. Adds to `messages`."""
    with ExitStack() as opened:
        notes = [opened.enter_context(overlays.replacing(rig, scene, kind)) for kind in reversed(kinds)]
        yield
        for kind in (one for one in kinds if KINDS[one].is_wanted(rig)):
            try:
                with open_session(rig, scene, view_layer) as session:
                    _lay(session, kind, messages)
            except SurefootError as error:
                # The change itself has been made, and is worth keeping.
                messages.append(f"The {KINDS[kind].title} were not applied. {error}")
    messages += [note for some in notes for note in some]


def remake(session: Session, kind: Made, store: Callable[[], None] = lambda: None) -> list[str]:
    """Makes one kind again, calls `store` if that worked, and makes those above it. Returns warnings."""
    rig, messages, above = session.rig, list[str](), OVERLAYS[OVERLAYS.index(kind) + 1 :]
    with (
        lifted(rig, session.scene, session.view_layer, messages, above),
        overlays.replacing(rig, session.scene, kind) as notes,
    ):
        _lay(session, kind, messages)
        store()
    return messages + notes


def _lay(session: Session, kind: Made, messages: list[str]) -> None:
    if action := KINDS[kind].make(session, messages):
        overlays.lay(session.rig, session.scene, action, kind)
