"""What a character's behaviour did in its last bake: for looking at, and for keeping as keys."""

import json
import math
from dataclasses import replace

from bpy.types import Object, Scene

from ...engine.errors import SurefootError
from ...engine.inputs.behaviour.journal import Decision, decision_at, journal_from_text, turning_points
from ...engine.inputs.behaviour.mind import BEHAVIOUR
from ...engine.model.take import Key
from ...engine.runtime.report import report_from_text
from ...engine.runtime.trace import LogKind
from ...formats.values import from_json
from ..bake import takes
from ..data import properties
from ..data.store import current_record, store_of
from ..timeline import current_frame, frame_in, go_to, time_in


def current_decision(rig: Object, scene: Scene) -> Decision | None:
    """On the current frame."""
    record = current_record(rig)
    if record is None or not record.journal:
        return None
    return decision_at(
        journal_from_text(record.journal).decisions,
        time_in(record.take, scene),
    )


def step_to_decision(rig: Object, scene: Scene, forward: bool) -> None:
    record = takes.require_record(rig)
    times = turning_points(journal_from_text(record.journal).decisions)
    frames = [math.ceil(frame_in(record.take, time, scene) - 0.01) for time in times]
    now = current_frame(scene)
    ahead = [frame for frame in frames if (frame > now if forward else frame < now)]
    if not ahead:
        raise SurefootError(f"The behaviour made no decision {'after' if forward else 'before'} this frame")
    go_to(scene, min(ahead) if forward else max(ahead))


def convert_to_take(rig: Object, scene: Scene) -> list[str]:
    """Adds what the behaviour did to the take's keys, and switches the behaviour off. Returns warnings."""
    record = current_record(rig)
    if record is None or not record.journal:
        raise SurefootError("There is nothing to convert yet: press Simulate Scene first")
    take = takes.retimed_take(scene, rig, record)
    keys = sorted(
        [*take.keys, *(from_json(Key, line) for line in json.loads(record.decided))], key=lambda key: key.time
    )
    events = {
        text
        for _, subject, text in report_from_text(record.report).entries(LogKind.EVENT)
        if subject == BEHAVIOUR
    }
    takes.apply_marker_moves(scene, rig)
    properties.write(record.take, replace(take, keys=tuple(keys), decides=False))
    record.journal = record.decided = ""
    store_of(rig).controller.behaviour.enabled = False
    takes.show_markers(scene, rig)
    return [f'A take has no key for the event "{event}", so it no longer fires' for event in sorted(events)]
