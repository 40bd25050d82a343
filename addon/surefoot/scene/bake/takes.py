"""A character's stored takes, and how they show on the timeline."""

import math
from collections.abc import Iterator

from bpy.types import Action, Object, Scene

from ...engine.authoring.retiming import retimed
from ...engine.errors import SurefootError
from ...engine.model.jump import JUMP_EVENTS, LANDING
from ...engine.model.take import Key, Take
from ...engine.runtime.report import Report, report_from_text
from ...engine.runtime.trace import LogKind
from .. import nla
from ..actions import ownership
from ..actions.channels import write_values
from ..actions.ownership import Claim
from ..actions.read import playing
from ..actions.slots import curves_for, frame_span
from ..character import layer_weights
from ..data import lineage, properties
from ..data.markers import PlacedMarker, moved_keys, place_markers
from ..data.store import SurefootRecord, current_record, readable_store, store_of
from ..timeline import frame_rate
from .duplicates import carried_along
from .outputs import companions

MOST_MARKERS = 500
"""Of each kind; more would bury the timeline."""
LANDING_SLACK = 0.01
"""Frames by which a landing may come after a frame and still show on it."""


def require_record(rig: Object) -> SurefootRecord:
    readable_store(rig)
    record = current_record(rig)
    if record is None:
        raise SurefootError(f'"{rig.name}" has no take yet: add a key, import a take, or simulate a jump')
    return record


def new_take_name(rig: Object) -> str:
    names = {record.take.name for record in store_of(rig).takes}
    return next(name for number in range(1, len(names) + 2) if (name := f"Take {number}") not in names)


def remove_take(scene: Scene, rig: Object) -> list[str]:
    """Removes the current take. Its bake no longer plays, and is saved only if it is the user's by now."""
    record, store = require_record(rig), store_of(rig)
    bake, number = record.bake, min(store.takes_index, len(store.takes) - 1)
    name, claim = record.name, ownership.users_claim(bake, record) if bake else None
    nla.check_editable(rig)
    lineage.stamp(rig)
    properties.remove_item(store.takes, number, "takes")
    messages = companions.withdraw(rig, name)
    store.takes_index = max(number - 1, 0)
    if bake and bake in nla.playing_actions(rig):
        _rewind(rig, bake)
    if bake:
        nla.withdraw(rig, bake)
        messages += _let_go(rig, bake, claim)
    show_markers(scene, rig)
    return messages


def _let_go(rig: Object, bake: Action, claim: Claim | None) -> list[str]:
    """No later bake takes over the keys that the user has set on layer weights, so they count as edits."""
    if bake.library:
        return []
    if bake in nla.stacked_actions(rig):
        claim = Claim.PLACED
    claim = claim or (Claim.EDITED if layer_weights.weight_curves(rig, [bake]) else None)
    return [ownership.hand_over(bake, claim)] if claim else []


def _rewind(rig: Object, bake: Action) -> None:
    """Puts the rig as the bake starts, so that it is not left wherever the playhead happened to be."""
    start, curves = frame_span(bake)[0], playing(curves_for(bake, rig))
    write_values(rig, ((curve.data_path, curve.array_index, curve.evaluate(start)) for curve in curves))


def current_report(rig: Object) -> Report | None:
    record = current_record(rig)
    return report_from_text(record.report) if record and record.report else None


def show_markers(scene: Scene, rig: Object) -> None:
    """Marks the current take's jumps, and its keys, states and events as far as they are switched on."""
    place_markers(scene, rig, _markers(rig, frame_rate(scene)))


def retimed_take(scene: Scene, rig: Object, record: SurefootRecord) -> Take:
    """The record's take as the user has left it. Stores nothing.

    Its keys are where their markers were dragged or duplicated, and a duplicate's starts where that is.
    """
    return carried_along(scene, rig, record, _with_marker_moves(scene, rig, record))


def _with_marker_moves(scene: Scene, rig: Object, record: SurefootRecord) -> Take:
    take, fps = properties.read(record.take, Take), frame_rate(scene)
    times = {
        entry.key: [(frame - take.start.frame) / fps for frame in frames]
        for entry, frames in moved_keys(scene, rig).items()
        if entry.take == record.name
    }
    return properties.as_stored(retimed(take, times)) if times else take


def apply_marker_moves(scene: Scene, rig: Object) -> None:
    """Stores the keys of the `retimed_take`. Call it only once nothing can be refused any more."""
    moved = next(iter(moved_keys(scene, rig)), None)
    if record := moved and store_of(rig).takes.get(moved.take):
        properties.write(record.take, _with_marker_moves(scene, rig, record))
        show_markers(scene, rig)


def _markers(rig: Object, fps: float) -> Iterator[PlacedMarker]:
    store, record, report = store_of(rig), current_record(rig), current_report(rig)
    if record is None:
        return
    start = record.take.start.frame
    if store.mark_keys:
        for number, stored in enumerate(record.take.keys[:MOST_MARKERS]):
            key = properties.read(stored, Key)
            yield PlacedMarker(f"▸{number + 1} {key}", round(start + key.time * fps), record.name, number)
    if report is None:
        return
    for time, _, state in report.entries(LogKind.STATE)[:MOST_MARKERS] if store.mark_states else ():
        yield PlacedMarker(state, round(start + time * fps))
    events = [
        entry for entry in report.entries(LogKind.EVENT) if store.mark_events or entry[2] in JUMP_EVENTS
    ]
    for time, _, event in events[:MOST_MARKERS]:
        # The landing is marked on the first frame that shows the feet down.
        exact = start + time * fps
        frame = math.ceil(exact - LANDING_SLACK) if event == LANDING else round(exact)
        yield PlacedMarker(event.title() if event in JUMP_EVENTS else event, frame)
