"""Lays a path out in the scene: one line, and the nodes on it."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...errors import SurefootError
from ...maths.arrays import Array, triple
from ...model.path import MarkKind, Route, Waypoint
from ...model.skills import Skill, SkillKind
from ...model.take import LONGEST_TAKE, Start, Take
from ...navigation.ground import cleared, on_ground
from ...navigation.line import Agility, Line, distances_along, make_line, nearest_along, smooth_step
from ...navigation.pace import braked
from ...runtime.character import Character
from ...runtime.clock import TICK
from ...runtime.scene_query import SceneQuery
from ...schema import Triple

ON_MARK = 0.01
"""The promise, in scene units, whatever the character's size."""
EASING_SHARE = 0.25
"""Of the motor's acceleration, which is tuned for a player's thumb."""
BEND_REACH = 4.0
"""A line that is pulled aside comes back over this many times that distance."""


class PathNode(NamedTuple):
    """A mark, or an end of the curve."""

    name: str
    spot: Triple
    distance: float = 0.0
    due: float | None = None
    """The time of its pinned frame."""
    facing: float | None = None
    hold: float = 0.0
    skill: Skill | None = None
    flown: bool = False
    """It is reached by a jump from the node before."""
    stops: bool = False


@dataclass(frozen=True, eq=False)
class PathPlan:
    line: Line
    nodes: tuple[PathNode, ...]
    speed: float
    agility: Agility
    query: SceneQuery
    """With the path's own objects out of the way."""
    start: Start


def lay_out(character: Character, take: Take, query: SceneQuery) -> PathPlan:
    """Raises SurefootError for a path that cannot be followed."""
    route, motor, agility = take.path, character.controller.motor, _agility(character)
    query = replace(query, world=cleared(query.world, route, motor.height))
    nodes = _nodes(character, take, query)
    if route.curve:
        points, nodes, numbers = _on_curve(query.curve(route.curve, 0.0), nodes, route.curve, agility)
    else:
        points, numbers = np.array([one.spot[:2] for one in nodes]), list(range(len(nodes)))
    speed = route.speed or motor.walk_speed
    _check_length(float(distances_along(points)[-1]), speed, route, agility)

    nodes = _with_stops(nodes, query, character)
    jumps = {at for at, one in enumerate(nodes) if one.flown}
    sharp = {numbers[at] for at, one in enumerate(nodes) if one.stops or {at, at + 1} & jumps}
    line = make_line(points, agility, sharp)
    nodes = [one._replace(distance=float(line.corners[at])) for one, at in zip(nodes, numbers, strict=True)]
    line = replace(line, limits=braked(line.distances, line.limits, agility.easing))

    first = nodes[0]
    start = Start(take.start.frame, first.spot, line.yaw_at(0.0) if first.facing is None else first.facing)
    return PathPlan(line, tuple(nodes), speed, agility, query, start)


def detour(line: Line, span: tuple[float, float], origin: Array, agility: Agility) -> Line:
    """From `origin`, which is off the line, smoothly back onto it and on to the end of the span."""
    start, end = span
    offset = origin - line.at(start)
    reach = BEND_REACH * math.hypot(*offset)
    if end - start < 0.5 * reach:
        points = np.array([origin, line.at(end)])
    else:
        distances = line.between(start, end)
        share = 1.0 - smooth_step((distances - start) / min(reach, end - start))
        points = line.at(distances) + offset * share[:, None]
    return make_line(points, agility) if distances_along(points)[-1] > agility.cut else line


def travel_of(character: Character, skill: Skill) -> Array | None:
    """[sample]: how far forward the skill's root motion has carried it; None if it has none."""
    if skill.kind is not SkillKind.CLIP or skill.loops or not skill.root_motion:
        return None
    travel = character.library.clip(skill.clip, cyclic=False).travel
    return None if travel is None else travel[0, 1] - travel[:, 1]


def _agility(character: Character) -> Agility:
    motor, leg = character.controller.motor, character.rig.leg
    return Agility(
        cut=0.7 * ON_MARK * min(leg, 1.0),
        turning_room=0.7 * leg,
        easing=EASING_SHARE * motor.acceleration,
        grip=motor.acceleration,
        turn_speed=max(0.5 * motor.turn_speed, 0.1),
        crawl=0.5 * motor.acceleration * TICK,
    )


def _check_length(length: float, speed: float, route: Route, agility: Agility) -> None:
    if not length > agility.cut:
        raise SurefootError(
            f'"{route.curve}" has no length seen from above: draw it along the ground'
            if route.curve
            else "The path needs a curve, or at least two marks in different places"
        )
    if speed <= 0.0:
        raise SurefootError("The speed is zero: give the path a speed, or the character a walk speed")
    seconds = length / speed + sum(mark.hold for mark in route.marks)
    if seconds > LONGEST_TAKE:
        raise SurefootError(
            f"The path would take {seconds / 60:.0f} minutes, and a take lasts an hour at most: "
            "raise the speed or shorten the path"
        )


def _nodes(character: Character, take: Take, query: SceneQuery) -> list[PathNode]:
    marks = take.path.marks
    if marks and marks[0].kind is MarkKind.LANDING:
        raise SurefootError(f'The landing "{marks[0].target}" has no take-off: add a mark before it')
    if marks and marks[-1].kind is MarkKind.TAKE_OFF:
        raise SurefootError(f'The take-off "{marks[-1].target}" has no landing: add a mark after it')
    nodes = []
    for number, (before, mark) in enumerate(pairwise((Waypoint(), *marks)), start=1):
        if not mark.target:
            raise SurefootError(f"Mark {number} has no object: choose one, or remove the mark")
        if mark.skill and mark.skill not in character.skills:
            known = ", ".join(character.skills)
            raise SurefootError(f'Mark {number} names the unknown skill "{mark.skill}". Known: {known}')
        due = (mark.frame - take.start.frame) / query.fps if mark.pinned else None
        time = min(max(due or 0.0, 0.0), LONGEST_TAKE)
        position, yaw = query.mark(mark.target, time)
        spot = query.world.top_of(mark.target, time) or position
        flown = mark.kind is MarkKind.LANDING or before.kind is MarkKind.TAKE_OFF
        skill = character.skills.get(mark.skill)
        nodes.append(
            PathNode(mark.target, spot, 0.0, due, yaw if mark.facing else None, mark.hold, skill, flown)
        )
    return nodes


def _with_stops(nodes: list[PathNode], query: SceneQuery, character: Character) -> list[PathNode]:
    """On the ground, and knowing where it has to stand."""
    placed: list[PathNode] = []
    spots = _grounded(nodes, query, character)
    for node, spot, following in zip(nodes, spots, [*nodes[1:], None], strict=True):
        skill = node.skill
        rooted = skill is not None and not skill.move_factor and travel_of(character, skill) is None
        stops = not placed or following is None or (node.flown and following.flown)
        placed.append(node._replace(spot=spot, stops=stops or rooted or node.hold > 0.0))
    return placed


def _grounded(nodes: list[PathNode], query: SceneQuery, character: Character) -> list[Triple]:
    """With nothing under the start, the endless floor will lie at its height."""
    found = [on_ground(query.world, one.spot, character.controller.motor) for one in nodes]
    if found[0] and None in found and not query.world.movers:
        node = nodes[found.index(None)]
        raise SurefootError(
            f'There is no ground under "{node.name}" at X {node.spot[0]:.3g}, Y {node.spot[1]:.3g}: '
            "move it, or extend the ground"
        )
    floor = (found[0] or nodes[0].spot)[2]
    return [spot or (*one.spot[:2], floor) for one, spot in zip(nodes, found, strict=True)]


def _on_curve(
    curve: Array, marks: list[PathNode], name: str, agility: Agility
) -> tuple[Array, list[PathNode], list[int]]:
    """The curve from above, bent through the marks; its nodes; and which point each node is."""
    flat = curve[:, :2]
    measured = distances_along(flat)
    if not measured[-1] > agility.cut:
        return flat, marks, []

    def at(distances: Array) -> Array:
        return np.column_stack([np.interp(distances, measured, axis) for axis in flat.T])

    places = [0.0]
    for mark in marks:
        rest = np.append(places[-1], measured[measured > places[-1]])
        places.append(nearest_along(at(rest), rest, np.array(mark.spot[:2]), agility.cut))
    nodes = [PathNode(name, triple(curve[0])), *marks, PathNode(name, triple(curve[-1]))]
    places.append(float(measured[-1]))
    # A mark at an end of the curve is that end.
    for outer, inner in ((-1, -2), (0, 1)):
        if marks and len(nodes) > 2 and abs(places[outer] - places[inner]) < agility.cut:
            del nodes[outer], places[outer]

    offsets = np.array([one.spot[:2] for one in nodes]) - at(np.array(places))
    parts = [np.array([nodes[0].spot[:2]])]
    for number, (start, end) in enumerate(pairwise(places), start=1):
        inside = measured[(measured > start) & (measured < end)]
        if nodes[number].flown or end - start < agility.cut:
            parts.append(np.array([nodes[number].spot[:2]]))
            continue
        pulls = offsets[number - 1 : number + 1]
        reaches = np.minimum(BEND_REACH * np.linalg.norm(pulls, axis=1) + agility.turning_room, end - start)
        fine = np.linspace(0.0, 1.0, 17)
        distances = np.union1d(inside, np.append(start + fine * reaches[0], end - fine * reaches[1]))[1:]
        shares = 1.0 - smooth_step(np.column_stack([distances - start, end - distances]) / reaches)
        parts.append(at(distances) + shares @ pulls)
    return np.concatenate(parts), nodes, (np.cumsum([len(part) for part in parts]) - 1).tolist()
