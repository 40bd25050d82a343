"""Puts a jump into the current take at the current frame, starting a take if there is none to go on with."""

from dataclasses import replace
from typing import Any

from ..engine.control.jump import Leap, Strength
from ..engine.control.report import Report
from ..engine.control.skills import Skill, SkillKind
from ..engine.control.take import LONGEST_TAKE, Key, KeyKind, Take
from ..engine.errors import SurefootError
from ..engine.schema import settings_of
from . import properties
from .baking import Job, bake
from .sessions import Session
from .stack import playing_actions
from .starts import accept_hand_move, read_start
from .store import SurefootRecord, current_record, store_of


def jump_skill(session: Session) -> Skill:
    character = session.cast.character
    skill = character.skills.get(character.controller.jump)
    if skill is None or skill.kind is not SkillKind.JUMP:
        raise SurefootError(
            f'"{character.controller.jump}" is no jump skill: choose one as the Jump Skill, or add one'
        )
    return skill


def chosen_leap(session: Session, changes: dict[str, Any]) -> Leap:
    """The character's own leap with `changes`. Giving a height, say, also chooses that kind of strength."""
    leap = jump_skill(session).jump.leap
    implied = {
        "landing_frame": Strength.LANDING_FRAME,
        "flight_time": Strength.FLIGHT_TIME,
        "height": Strength.HEIGHT,
        "impulse": Strength.IMPULSE,
    }
    aimed = Strength.HEIGHT if changes.get("target") and leap.strength is Strength.IMPULSE else leap.strength
    strength = next((strength for name, strength in implied.items() if name in changes), aimed)
    leap = replace(leap, **{"strength": strength, **changes})
    return replace(leap, target="") if leap.strength is Strength.IMPULSE else leap


def jump_key(session: Session, leap: Leap) -> Key:
    own = tuple(entry.name for entry in settings_of(Leap))
    return Key(kind=KeyKind.SKILL, name=jump_skill(session).name, leap=leap, own=own, on_landing=True)


def with_key_here(
    session: Session, key: Key, frozen: bool = False
) -> tuple[Take, Key, SurefootRecord | None]:
    """The take that has `key` on the current frame, that key, and the record of the take if it is not new."""
    frame = float(session.scene.frame_current)
    record = current_record(session.rig)
    if record and record.bake and record.bake not in playing_actions(session.rig):
        record = None
    take = properties.read(record.take, Take) if record else None
    if take and (frame - take.start.frame) / session.fps > LONGEST_TAKE:
        take = record = None

    if not take or not record or (record.starts_at_rig and frame <= take.start.frame):
        if not frozen:
            accept_hand_move(session.cast, session.scene)
        start, _ = read_start(session.cast, session.scene, record.bake if record else None, frame, frozen)
        take = (
            take.restarted(start, session.fps)
            if take
            else Take(new_take_name(session), start, fit_length=True)
        )
    elif frame < take.start.frame:
        take = take.restarted(replace(take.start, frame=frame), session.fps)
    key = replace(key, time=properties.shortest((frame - take.start.frame) / session.fps))
    return (
        properties.as_stored(take.with_request(key, within=0.5 / session.fps)),
        properties.as_stored(key),
        record,
    )


def request_here(session: Session, key: Key) -> Job[Report]:
    take, key, record = with_key_here(session, key)
    report = yield from bake(session, take, record, key)
    if record is None and (added := current_record(session.rig)):
        added.starts_at_rig = True
    return report


def new_take_name(session: Session) -> str:
    names = {record.take.name for record in store_of(session.rig).takes}
    return next(name for number in range(1, len(names) + 2) if (name := f"Take {number}") not in names)
