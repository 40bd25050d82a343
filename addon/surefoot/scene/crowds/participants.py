"""Who takes part in Simulate Scene, and with which take."""

from typing import NamedTuple

from bpy.types import Object, Scene, ViewLayer

from ...engine.model.take import Take
from ..actions.ownership import users_claim
from ..bake.takes import retimed_take
from ..data.store import SurefootRecord, current_record, read_controller, readable_store
from ..nla import Made, made_as, playing_actions
from ..world.bystanders import visible_rigs


class Participant(NamedTuple):
    rig: Object
    take: Take
    record: SurefootRecord | None
    """Where the take is stored; None for a new one."""


def participants(scene: Scene, view_layer: ViewLayer) -> list[Participant]:
    """Every other character keeps its motion, and is a bystander to these."""
    return [part for rig in visible_rigs(view_layer) if (part := _participant(rig, scene))]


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
