"""Puts a jump or a clip into the current take at the current frame, or starts a take with it."""

from dataclasses import replace
from typing import Any

from ...engine.authoring.retiming import checked_time
from ...engine.errors import SurefootError
from ...engine.jobs import Job
from ...engine.model.jump import Leap, changed_leap
from ...engine.model.skills import Skill, SkillKind
from ...engine.model.take import LONGEST_TAKE, Key, KeyKind, Start, Take
from ...engine.runtime.report import Report
from ...engine.schema import settings_of
from ..character.bound import find_action
from ..character.sessions import Session
from ..character.setup import fitting_actions
from ..character.starts import accept_hand_move, read_start
from ..data import lineage, properties
from ..data.store import SurefootRecord, add_record, current_record, store_of
from ..nla import holds_restored_on_error, plays_as_baked
from ..timeline import current_frame
from .baking import bake
from .takes import apply_marker_moves, new_take_name, require_record, retimed_take, show_markers

SAME_FRAME = 0.5
"""Frames within which a new request replaces an old one."""
AFTER_KEY = 1.0
"""Seconds for which a take goes on after a key that is added to it."""


def jump_skill(session: Session) -> Skill:
    character = session.bound.character
    skill = character.skills.get(character.controller.jump)
    if skill is None or skill.kind is not SkillKind.JUMP:
        raise SurefootError(
            f'"{character.controller.jump}" is no jump skill: choose one as the Jump Skill, or add one'
        )
    return skill


def chosen_leap(session: Session, changes: dict[str, Any]) -> Leap:
    return changed_leap(jump_skill(session).jump.leap, changes)


def keep_leap(session: Session, leap: Leap) -> None:
    """Makes it the character's own, so that the sidebar and the arc agree with an adjusted jump."""
    properties.write(store_of(session.rig).controller.skills[jump_skill(session).name].jump.leap, leap)


def jump_key(session: Session, leap: Leap) -> Key:
    own = tuple(entry.name for entry in settings_of(Leap))
    return Key(kind=KeyKind.SKILL, name=jump_skill(session).name, leap=leap, own=own, on_landing=True)


def with_key_here(
    session: Session, key: Key, frozen: bool = False
) -> tuple[Take, Key, SurefootRecord | None]:
    """The take that has `key` on the current frame, that key, and the record of the take if it is not new."""
    frame = float(current_frame(session.scene))
    record = current_record(session.rig)
    if record and record.bake and not plays_as_baked(session.rig, record.bake):
        record = None
    take = retimed_take(session.scene, session.rig, record) if record else None
    if take and (frame - take.start.frame) / session.fps > LONGEST_TAKE:
        take = record = None

    if not take or not record or (record.starts_at_rig and frame <= take.start.frame):
        start = start_here(session, record, frozen)
        take = (
            take.restarted(start, session.fps)
            if take
            else Take(new_take_name(session.rig), start, fit_length=True)
        )
    elif frame < take.start.frame:
        take = take.restarted(replace(take.start, frame=frame), session.fps)
    key = replace(key, time=properties.shortest((frame - take.start.frame) / session.fps))
    return (
        properties.as_stored(take.with_request(key, within=SAME_FRAME / session.fps)),
        properties.as_stored(key),
        record,
    )


def request_here(session: Session, key: Key) -> Job[Report]:
    with holds_restored_on_error(session.rig):
        take, key, record = with_key_here(session, key)
        report = yield from bake(session, take, record, key)
    if record is None and (added := current_record(session.rig)):
        added.starts_at_rig = True
    return report


def play_clip_here(session: Session, key: Key) -> Job[Report]:
    if find_action(key.clip) not in fitting_actions(session.rig, any_origin=True):
        raise SurefootError(f'"{key.clip}" is for another skeleton: retarget it first')
    duration = session.bound.character.library.clip(key.clip, cyclic=False).duration
    if duration and key.trim_start + key.trim_end >= duration:
        raise SurefootError(f'"{key.clip}" lasts only {duration:.2f} s: trim less')
    return (yield from request_here(session, key))


def bake_current(session: Session) -> Job[Report]:
    record = require_record(session.rig)
    return (yield from bake(session, retimed_take(session.scene, session.rig, record), record))


def start_here(session: Session, record: SurefootRecord | None = None, frozen: bool = False) -> Start:
    """The start that the rig has on the current frame, leaving out the bake of `record`."""
    bake, frame = record.bake if record else None, float(current_frame(session.scene))
    if not frozen:
        accept_hand_move(session.bound, session.scene, bake, frame)
    return read_start(session.bound, session.scene, bake, frame, frozen)[0]


def add_take(session: Session, take: Take, starts_at_rig: bool) -> SurefootRecord:
    """Stores a take as the current one, without baking it."""
    session.keep_set_up()
    apply_marker_moves(session.scene, session.rig)
    record = add_record(session.rig)
    properties.write(record.take, take)
    record.starts_at_rig, store_of(session.rig).mark_keys = starts_at_rig, True
    show_markers(session.scene, session.rig)
    return record


def add_empty_take(session: Session) -> SurefootRecord:
    return add_take(session, Take(new_take_name(session.rig), start_here(session)), starts_at_rig=True)


def restart_here(session: Session) -> None:
    """Moves the current take, keys and all, to the current frame and to where the rig is."""
    apply_marker_moves(session.scene, session.rig)
    record = require_record(session.rig)
    properties.write(record.take.start, start_here(session, record))
    record.starts_at_rig, record.placed_for = True, lineage.stamp(session.rig)
    show_markers(session.scene, session.rig)


def add_key_here(session: Session, key: Key) -> None:
    """Adds a key on the current frame and selects it, without baking."""
    apply_marker_moves(session.scene, session.rig)
    record = current_record(session.rig) or add_empty_take(session)
    take, frame = properties.read(record.take, Take), float(current_frame(session.scene))
    if frame < take.start.frame:
        take = take.restarted(replace(take.start, frame=frame), session.fps)
    key = replace(key, time=checked_time((frame - take.start.frame) / session.fps, take))
    take = take.with_request(key, within=SAME_FRAME / session.fps)
    properties.write(record.take, replace(take, duration=max(take.duration, key.time + AFTER_KEY)))
    record.take.keys_index, store_of(session.rig).mark_keys = take.keys.index(key), True
    show_markers(session.scene, session.rig)
