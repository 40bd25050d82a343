"""The shot list: puts an order or a move on the current frame, and finds the jump that is there."""

from dataclasses import replace
from typing import Any

from bpy.types import Object, Scene

from ...engine.authoring import shot_list
from ...engine.errors import SurefootError
from ...engine.jobs import Job
from ...engine.model.take import Key
from ...engine.runtime.report import Report
from ..character.sessions import Session
from ..data.markers import follow_key
from ..data.properties import as_stored
from ..data.store import current_record, store_of
from ..nla import holds_restored_on_error, playing_actions
from ..timeline import current_frame, frame_in, frame_rate
from .baking import bake
from .requests import SAME_FRAME, with_key_here
from .takes import current_report, require_record, show_markers


def move_keys(session: Session, skill: str) -> tuple[Key, ...]:
    moves = {move.skill: move for move in shot_list.moves_of(session.bound.character.controller)}
    if skill not in moves:
        raise SurefootError(f'There is no move called "{skill}". Known: {", ".join(moves) or "none"}')
    return moves[skill].keys


def input_keys(session: Session, name: str) -> tuple[Key, ...]:
    controller = session.bound.character.controller
    if name not in controller.input_kinds:
        raise SurefootError(f'There is no input called "{name}". Known: {", ".join(controller.input_kinds)}')
    return shot_list.input_keys(controller, name)


def cue(session: Session, first: Key, *later: Key) -> Job[Report]:
    """Bakes the take with `first` on the current frame and the others that long after it, and selects it."""
    with holds_restored_on_error(session.rig):
        planned, first, record = with_key_here(session, first)
        for key in later:
            key = as_stored(replace(key, time=first.time + key.time))
            planned = planned.with_request(key, within=SAME_FRAME / session.fps)
        report = yield from bake(session, planned, record, first)
    require_record(session.rig).starts_at_rig |= record is None
    select_key(session, first)
    return report


def select_key(session: Session, added: Key) -> None:
    """Selects the key that has just been put on the current frame, and marks the keys on the timeline."""
    take, scene = require_record(session.rig).take, session.scene
    alike = [at for at, key in enumerate(take.keys) if (key.kind, key.name) == (added.kind.name, added.name)]
    take.keys_index = min(
        alike, key=lambda at: abs(frame_in(take, take.keys[at].time, scene) - current_frame(scene))
    )
    store_of(session.rig).mark_keys = True
    show_markers(scene, session.rig)


def move_key(take: Any, key: Any, frame: float, scene: Scene) -> None:
    """Retimes a stored key of the current take, with its marker. The take grows to hold it."""
    key.time = (frame - take.start.frame) / frame_rate(scene)
    take.duration = max(take.duration, key.time)
    follow_key(scene, take.id_data, list(take.keys).index(key), round(frame_in(take, key.time, scene)))


def jump_here(rig: Object, scene: Scene) -> Any:
    """The stored key of the jump that starts on this frame or has yet to land, if it has its own settings."""
    record, report = current_record(rig), current_report(rig)
    if record is None or (record.bake and record.bake not in playing_actions(rig)):
        return None
    slack = SAME_FRAME / frame_rate(scene)
    now = (current_frame(scene) - record.take.start.frame) / frame_rate(scene)
    asked = [key for key in record.take.keys if key.own and key.kind == "SKILL" and key.time < now + slack]
    key = max(asked, key=lambda key: key.time, default=None)
    if key is None or now < key.time + slack:
        return key
    runs = (
        run for run in (report.runs if report else ()) if run[2] == key.name and run[0] > key.time - slack
    )
    _, end, _, _, contact = next(runs, (0.0, 0.0, "", None, None))
    return key if now < (end if contact is None else contact) else None
