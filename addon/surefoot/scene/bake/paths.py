"""Gives a take a path, and bakes it."""

from collections.abc import Sequence
from dataclasses import replace

from bpy.types import Object

from ...engine.errors import SurefootError
from ...engine.jobs import Job
from ...engine.model.path import Waypoint
from ...engine.model.take import Start, Take
from ...engine.runtime.report import Report
from ..character.sessions import Session
from ..data import properties
from ..data.store import SurefootRecord, current_record
from ..objects import besides
from ..timeline import current_frame
from .baking import bake
from .requests import add_take
from .takes import new_take_name, retimed_take


def path_record(rig: Object) -> SurefootRecord | None:
    """The current take, if it has a path or is still blank."""
    record = current_record(rig)
    if record is None:
        return None
    take = record.take
    return record if take.path.curve or take.path.marks or not take.keys else None


def follow_path(session: Session, curve: str | None, speed: float | None) -> Job[Report]:
    """Updates the current path take, or starts one on the current frame.

    With no `curve`, the take's own path and speed are used, or else the selected curve.
    """
    if speed is not None and speed <= 0.0:
        raise SurefootError("The speed must be above zero; leave it out to use the walk speed")
    record = path_record(session.rig)
    take = retimed_take(session.scene, session.rig, record) if record else _new_take(session)
    route = take.path
    if curve:
        route = replace(route, curve=curve, speed=0.0)
    elif not route:
        route = replace(route, curve=_selected_curve(session))
    route = replace(route, speed=speed or route.speed)
    report = yield from bake(
        session, properties.as_stored(replace(take, path=route, fit_length=True)), record
    )
    if baked := current_record(session.rig):
        baked.starts_at_rig = False
    return report


def add_marks(session: Session, objects: Sequence[Object]) -> None:
    """Adds them to the current path, each time the one nearest to the last mark or to the character."""
    left = [found for found in besides(session.rig, objects) if found.type != "CURVE"]
    if not left:
        raise SurefootError("Select the objects that mark the spots, such as empties, and the armature")
    record = path_record(session.rig) or add_take(session, _new_take(session), starts_at_rig=False)
    stored = record.take.path
    last = (stored.marks[-1].target if stored.marks else None) or session.rig
    while left:
        spot = last.matrix_world.translation
        last = left.pop(
            min(range(len(left)), key=lambda at: (left[at].matrix_world.translation - spot).length)
        )
        properties.write(stored.marks.add(), Waypoint(last.name_full, frame=current_frame(session.scene)))
    stored.marks_index = len(stored.marks) - 1


def _new_take(session: Session) -> Take:
    return Take(new_take_name(session.rig), Start(float(current_frame(session.scene))), fit_length=True)


def _selected_curve(session: Session) -> str:
    curves = [found for found in session.view_layer.objects.selected if found.type == "CURVE"]
    if len(curves) != 1:
        raise SurefootError("There is no path to follow: choose a curve, or add marks")
    return curves[0].name_full
