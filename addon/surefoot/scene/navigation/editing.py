"""Edit Route: turns the route of a Go To into a path, with a curve and marks to move."""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import bpy
from bpy.types import Collection, Object

from ...engine.errors import SurefootError
from ...engine.inputs.orders.on_foot import GroundJourney
from ...engine.jobs import Job, scaled
from ...engine.model.orders import Order
from ...engine.model.path import MarkKind, Route, Waypoint
from ...engine.model.take import Key, Start, Take
from ...engine.navigation.smoothing import RouteCorner, corners_of
from ...engine.runtime.report import Report
from ...engine.schema import Triple
from ..bake.baking import bake
from ..bake.takes import new_take_name, require_record
from ..character.sessions import Session
from ..data.properties import as_stored
from ..data.store import current_record
from ..nla import holds_restored_on_error
from .planning import agent_before, is_go_to, keys_before, order_in_view, plan_route, run_up_to

SETTLING = 0.5
"""Seconds after the path's end at which an order begins that waited for the Go To."""


def edit_route(session: Session) -> Job[Report]:
    """A path starts its take. So if something comes before the order, the path gets a new one from there."""
    with holds_restored_on_error(session.rig), ExitStack() as undo:
        take, key = order_in_view(session, frozen=False)
        if not is_go_to(key):
            raise SurefootError("There is no route to edit: choose a target, or go to a frame of a Go To")
        start, corners, seconds = yield from scaled(_corners(session, take, key), 0.0, 0.5)
        collection = bpy.data.collections.new(f"Route to {key.order.target}" if key.order.target else "Route")
        undo.callback(lambda: bpy.data.batch_remove([*_made_in(collection), collection]))
        session.scene.collection.children.link(collection)
        path = _add_path(collection, corners, start, key.order, session.bound.character.rig.leg)
        session.view_layer.update()

        record = current_record(session.rig)
        is_whole = not (keys_before(take, key) or take.path) and record and record.take.name == take.name
        name = take.name if is_whole else new_take_name(session.rig)
        keys = _later_keys(take, key, (start.frame - take.start.frame) / session.fps, seconds)
        take = as_stored(Take(name, start, fit_length=True, keys=keys, path=path))
        report = yield from scaled(bake(session, take, record if is_whole else None), 0.5, 1.0)
        undo.pop_all()
    require_record(session.rig).starts_at_rig = False
    return report


def _corners(session: Session, take: Take, key: Key) -> Job[tuple[Start, list[RouteCorner], float]]:
    """Where and when the route starts, its corners, and about how long it takes."""
    with agent_before(session, take, key, frozen=False) as agent:
        yield from run_up_to(agent, key)
        plan, _, seconds, problem = yield from plan_route(agent, key.order)
        start = Start(float(round(agent.frame)), agent.state.motor.soles, agent.state.motor.yaw)
    if problem:
        raise SurefootError(problem)
    if not isinstance(plan.journey, GroundJourney):
        raise SurefootError("A path keeps to the ground: to steer a flier or a swimmer, give it Roads")
    corners = corners_of(plan.journey.navigator.mesh, plan.journey.route)
    if len(corners) > 1 and not corners[1].jump_height:
        corners[0] = RouteCorner(start.position)
    if not corners[-1].jump_height:
        corners[-1] = RouteCorner(plan.end)
    return start, corners, seconds


def _add_path(
    collection: Collection, corners: Sequence[RouteCorner], start: Start, order: Order, size: float
) -> Route:
    curve: Any = bpy.data.curves.new(collection.name, "CURVE")
    curve.dimensions = "3D"
    points = curve.splines.new("POLY").points
    points.add(len(corners) - 1)
    points.foreach_set("co", [part for corner in corners for part in (*corner.point, 1.0)])
    line = _add_object(collection, collection.name, curve)

    marks = []
    for number, (point, height) in enumerate(corners):
        takes_off = number + 1 < len(corners) and corners[number + 1].jump_height
        if height or takes_off or number in (0, len(corners) - 1):
            kind = MarkKind.LANDING if height else MarkKind.TAKE_OFF if takes_off else MarkKind.WAYPOINT
            name = kind.label if height or takes_off else "End" if number else "Start"
            empty = _add_mark(collection, name, point, 0.0 if number else start.facing, size)
            marks.append(Waypoint(empty.name, kind, facing=not number, jump_height=height))
    marks[-1] = replace(marks[-1], pinned=order.pinned, frame=order.frame)
    return Route(line.name, order.speed, tuple(marks))


def _add_mark(collection: Collection, name: str, point: Triple, facing: float, size: float) -> Object:
    empty = _add_object(collection, name, None)
    empty.location, empty.rotation_euler = point, (0.0, 0.0, math.remainder(facing, math.tau))
    empty.empty_display_size = 0.4 * size
    return empty


def _add_object(collection: Collection, name: str, data: Any) -> Object:
    made = bpy.data.objects.new(name, data)
    collection.objects.link(made)
    return made


def _made_in(collection: Collection) -> list[Any]:
    return [*collection.objects, *(one.data for one in collection.objects if one.data)]


def _later_keys(take: Take, key: Key, lead: float, seconds: float) -> tuple[Key, ...]:
    """They stay on their frames in a take that starts `lead` later. An order that waited still does."""
    later = [replace(one, time=max(one.time - lead, 0.0)) for one in take.keys if one.time > key.time]
    return tuple(
        replace(one, time=max(one.time, seconds + SETTLING)) if one.order.wait else one for one in later
    )
