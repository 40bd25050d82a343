"""Who takes part in Simulate Scene, and with which take."""

import math
from dataclasses import replace
from typing import NamedTuple

from bpy.types import Object, Scene, ViewLayer

from ...engine.errors import SurefootError
from ...engine.model.take import Take
from ..actions.ownership import users_claim
from ..bake.takes import retimed_take
from ..character.sessions import Session
from ..character.starts import read_start
from ..data import properties
from ..data.store import SurefootRecord, current_record, read_controller, readable_store, store_of
from ..nla import Made, made_as, playing_actions
from ..world.bystanders import visible_rigs

UNMOVED = 1e-2
"""Legs, and radians."""


class Participant(NamedTuple):
    rig: Object
    take: Take
    record: SurefootRecord | None
    """Where the take is stored; None for a new one."""
    like: Object | None = None
    """For a new member of a crowd, the first that is just like it. Its take is ready as it is."""


def participants(scene: Scene, view_layer: ViewLayer) -> list[Participant]:
    """Every other character keeps its motion, and is a bystander to these."""
    view_layer.update()
    parts = [part for rig in visible_rigs(view_layer) if (part := _participant(rig, scene))]
    if not parts:
        raise SurefootError("No character here has a take to simulate: give one a take, or unlock one")
    return parts


def placed_take(session: Session, take: Take, record: SurefootRecord | None) -> Take:
    """A member of a crowd that has only been previewed starts wherever it has been put since."""
    if record is None or record.bake or not store_of(session.rig).model:
        return take
    old, now = take.start, read_start(session.bound, session.scene, None, take.start.frame, frozen=True)[0]
    turn, shift = math.remainder(now.facing - old.facing, math.tau), math.dist(now.position, old.position)
    if max(abs(turn), shift / session.bound.character.rig.leg) < UNMOVED:
        return take
    return properties.as_stored(replace(take, start=replace(now, phase=old.phase)))


def _participant(rig: Object, scene: Scene) -> Participant | None:
    if rig.library or readable_store(rig).controller.company.locked:
        return None
    record = current_record(rig)
    if record is None and read_controller(rig).behaviour:
        return Participant(rig, Take(), None)
    if record is None or _is_kept(rig, record):
        return None
    return Participant(rig, retimed_take(scene, rig, record), record)


def _is_kept(rig: Object, record: SurefootRecord) -> bool:
    """Whether what plays was played live, or is the user's own work in place of the take's bake."""
    bake, playing = record.bake, playing_actions(rig)
    if bake is None:
        return False
    if bake not in playing:
        return any(made_as(action) in ("", Made.EDITED) for action in playing)
    return record.take.played or users_claim(bake, record) is not None
