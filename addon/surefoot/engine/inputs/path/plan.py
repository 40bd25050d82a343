"""Lays a path out in the scene: one line, and the nodes on it."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...clock import TICK
from ...errors import SurefootError
from ...maths.arrays import Array, ease, triple
from ...maths.placement import yaw_of
from ...model.path import MarkKind, Route, Waypoint
from ...model.skills import Skill, SkillKind
from ...model.take import LONGEST_TAKE, Start, Take
from ...navigation.corners import widened_line
from ...navigation.ground import cleared, on_ground
from ...navigation.line import Agility, Line, distances_along, make_line, nearest_along
from ...navigation.pace import braked
from ...navigation.terrain import Stretch, obstructions, slopes_along
from ...runtime.character import Character
from ...runtime.momentum import slope_factor
from ...runtime.scene_query import SceneQuery
from ...schema import Triple
from .agility import Haste, agility_of
from .routing import MarkRouter

WIDEST_CORNER = 0.9
"""Legs by which a Natural character may leave the path at a corner."""
ASKEW = math.radians(20.0)
"""A Natural character stops at a mark whose facing is further than this from the way that it comes."""
NEAR = 0.05
"""Legs: a character that stands this near to the path's start needs no way there."""
HEADROOM = 1.3
"""The top speed on the way to a pinned mark, over the mean speed."""
PIVOT_SECONDS = 1.0
"""Left for turning, by a character that waits before it goes to a pinned first mark."""
LEVEL = 0.05
"""A gentler slope slows nobody."""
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
    speed: float = 0.0
    """On the way to it, if it has its own."""
    jump_height: float = 0.0
    """Of the jump to it, if it has its own."""


@dataclass(frozen=True, eq=False)
class PathPlan:
    line: Line
    nodes: tuple[PathNode, ...]
    speed: float
    agility: Agility
    query: SceneQuery
    """With the path's own objects out of the way."""
    start: Start
    haste: Haste
    leads_in: bool
    """Its first node is where the character stood, off the path."""


def lay_out(character: Character, take: Take, query: SceneQuery, haste: Haste) -> PathPlan:
    """Raises SurefootError for a path that cannot be followed."""
    route, motor, leg = take.path, character.controller.motor, character.rig.leg
    speed = route.speed or motor.walk_speed
    agility = agility_of(character, haste, speed)
    query = replace(query, world=cleared(query.world, route, motor.height))
    nodes = _nodes(character, take, query)
    if route.curve:
        points, nodes, numbers = _on_curve(query.curve(route.curve, 0.0), nodes, route.curve, agility)
    elif route.find_way and nodes:
        points, nodes, numbers = _on_routes(MarkRouter(character, query, nodes[0].spot), nodes)
    else:
        points, numbers = np.array([one.spot[:2] for one in nodes]), list(range(len(nodes)))
    _check_length(float(distances_along(points)[-1]), speed, route, agility)
    if route.from_start and haste is not Haste.SNAPPY:
        points, nodes = _led_in(take.start, points, nodes, leg, speed)
    if leads_in := len(nodes) > len(numbers):
        numbers = [0, *(number + 1 for number in numbers)]

    nodes = _with_stops(nodes, query, character)
    if haste is Haste.EASY:
        nodes = _turning_stops(nodes, points, numbers)
    jumps = {at for at, one in enumerate(nodes) if one.flown}
    sharp = {numbers[at] for at, one in enumerate(nodes) if one.stops or {at, at + 1} & jumps}
    if haste is Haste.SNAPPY:
        line = make_line(points, agility, sharp)
    else:
        speeds = _speeds(nodes, distances_along(points)[numbers], speed, motor.run_speed)
        agility = agility_of(character, haste, float(speeds[1:].max()))
        line = widened_line(
            points,
            speeds[np.searchsorted(numbers, np.arange(len(points)))],
            agility,
            WIDEST_CORNER * leg,
            numbers,
            sharp,
            lambda tried: obstructions(tried, _walked(nodes, numbers, tried), query.world, motor),
        )
    nodes = [one._replace(distance=float(line.corners[at])) for one, at in zip(nodes, numbers, strict=True)]
    if haste is Haste.EASY:
        slopes = slopes_along(line, _walked(nodes, numbers, line), query.world, motor)
        heading_for = np.searchsorted([one.distance for one in nodes[:-1]], line.distances)
        line = _slowed_on_slopes(line, slopes, speeds[heading_for])
    line = replace(line, limits=braked(line.distances, line.limits, agility.easing))

    first = nodes[0]
    start = Start(take.start.frame, first.spot, line.yaw_at(0.0) if first.facing is None else first.facing)
    return PathPlan(line, tuple(nodes), speed, agility, query, start, haste, leads_in)


def detour(line: Line, span: tuple[float, float], origin: Array, agility: Agility) -> Line:
    """From `origin`, which is off the line, smoothly back onto it and on to the end of the span."""
    start, end = span
    offset = origin - line.at(start)
    reach = BEND_REACH * math.hypot(*offset)
    if end - start < 0.5 * reach:
        points = np.array([origin, line.at(end)])
    else:
        distances = line.between(start, end)
        share = 1.0 - ease((distances - start) / min(reach, end - start))
        points = line.at(distances) + offset * share[:, None]
    return make_line(points, agility) if distances_along(points)[-1] > agility.cut else line


def travel_of(character: Character, skill: Skill) -> Array | None:
    """[sample]: how far forward the skill's root motion has carried it; None if it has none."""
    if skill.kind is not SkillKind.CLIP or skill.loops or not skill.root_motion:
        return None
    travel = character.library.clip(skill.clip, cyclic=False).travel
    return None if travel is None else travel[0, 1] - travel[:, 1]


def _led_in(
    start: Start, points: Array, nodes: list[PathNode], leg: float, speed: float
) -> tuple[Array, list[PathNode]]:
    """With a node for where the character stands, facing as it does."""
    here = PathNode("the start", start.position, facing=start.facing)
    gap = math.dist(start.position[:2], points[0])
    if gap < NEAR * leg:
        return points, [nodes[0]._replace(facing=start.facing), *nodes[1:]]
    if (due := nodes[0].due) is not None:
        here = here._replace(due=max(due - HEADROOM * gap / speed - PIVOT_SECONDS, 0.0))
    return np.vstack([start.position[:2], points]), [here, *nodes]


def _speeds(nodes: list[PathNode], lengths: Array, speed: float, run_speed: float) -> Array:
    """[node]: a guess at the speed on the way to each. `lengths` are their distances along the path."""
    speeds, since, time = np.array([node.speed or speed for node in nodes]), 0, 0.0
    for at, node in enumerate(nodes):
        if node.due is not None:
            needed = HEADROOM * (lengths[at] - lengths[since]) / max(node.due - time, TICK)
            speeds[since + 1 : at + 1] = min(needed, max(HEADROOM * run_speed, speed))
            since, time = at, node.due
        time += node.hold
    return speeds


def _turning_stops(nodes: list[PathNode], points: Array, numbers: list[int]) -> list[PathNode]:
    """A mark that faces another way than the path is a stop."""

    def is_askew(node: PathNode, number: int) -> bool:
        if node.facing is None or node.flown or not number:
            return False
        way = float(yaw_of(points[number] - points[number - 1]))
        return abs(math.remainder(node.facing - way, math.tau)) > ASKEW

    return [
        one._replace(stops=one.stops or is_askew(one, at)) for one, at in zip(nodes, numbers, strict=True)
    ]


def _walked(nodes: list[PathNode], numbers: list[int], line: Line) -> list[Stretch]:
    starts = [at for at, node in enumerate(nodes) if not at or node.flown]
    ends = [*(at - 1 for at in starts[1:]), len(nodes) - 1]
    return [
        Stretch(float(line.corners[numbers[start]]), float(line.corners[numbers[end]]), nodes[start].spot[2])
        for start, end in zip(starts, ends, strict=True)
        if line.corners[numbers[end]] > line.corners[numbers[start]]
    ]


def _slowed_on_slopes(line: Line, slopes: Array, speeds: Array) -> Line:
    """`speeds` [sample] are those on level ground."""
    climbing = np.where(slopes > LEVEL, speeds * slope_factor(slopes), np.inf)
    return replace(line, limits=np.minimum(line.limits, climbing))


def _check_length(length: float, speed: float, route: Route, agility: Agility) -> None:
    if not length > agility.cut:
        raise SurefootError(
            f'"{route.curve}" has no length seen from above: draw it along the ground'
            if route.curve
            else "The path needs a curve, or at least two marks in different places"
        )
    if speed <= 0.0:
        raise SurefootError("The speed is zero: give the path a speed, or the character a walk speed")
    seconds = length / max([speed, *(mark.speed for mark in route.marks)]) + sum(
        mark.hold for mark in route.marks
    )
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
        node = PathNode(mark.target, spot, 0.0, due, yaw if mark.facing else None, mark.hold, skill, flown)
        speed, height = 0.0 if mark.pinned else mark.speed, mark.jump_height or before.jump_height
        nodes.append(node._replace(speed=speed, jump_height=height))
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


def _on_routes(router: MarkRouter, marks: list[PathNode]) -> tuple[Array, list[PathNode], list[int]]:
    """The routes from above; the marks, with a node at each end of a jump; and which point each node is."""
    points, nodes = [marks[0].spot], {0: marks[0]}
    for before, mark in pairwise(marks):
        corners = [] if mark.flown else router.between(before.spot, mark.spot, mark.name)
        for number, (point, height) in enumerate(corners):
            if height:
                node = PathNode(f"the way to {mark.name}", points[-1], speed=mark.speed)
                nodes.setdefault(len(points) - 1, node)
                nodes[len(points)] = node._replace(spot=point, flown=True, jump_height=height)
            points += [point] if height or 0 < number < len(corners) - 1 else []
        nodes[len(points)] = mark
        points.append(mark.spot)
    return np.array(points)[:, :2], list(nodes.values()), list(nodes)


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
        shares = 1.0 - ease(np.column_stack([distances - start, end - distances]) / reaches)
        parts.append(at(distances) + shares @ pulls)
    return np.concatenate(parts), nodes, (np.cumsum([len(part) for part in parts]) - 1).tolist()
