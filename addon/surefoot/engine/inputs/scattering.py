"""Lays a crowd out: where each member starts, how it differs from the others, and what it is told to do."""

import cmath
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from ..collision.regions import GroundRegion
from ..errors import SurefootError
from ..jobs import Job
from ..maths.arrays import length
from ..maths.geometry import UP, along
from ..model.crowds import MOST_FRAMES, MOST_MEMBERS, Activity, Crowd
from ..model.orders import Order, OrderKind
from ..model.take import LONGEST_TAKE, Key, KeyKind, Start, Swap, Take
from ..navigation.sharing import navigator_of
from ..runtime.agent import Agent
from ..schema import Triple
from .orders.cruising import ROAMING, region_of, spot_in
from .orders.planning import usual_speed

SIZES = (0.0, -1.0, 1.0)
"""Of the variety. Each size has its own clips prepared, so there are few."""
SPACINGS = (2.0, 1.5, 1.25, 1.08)
"""Of two radii: each is kept between members until there is no more room for that."""
TRIES = 60
ROOM_EACH = 4.0
"""A crowd with no area has this many radii times the root of its number to each side."""
HUDDLE = 2.6
"""The same, for a flock."""
PLACES = ((1.0, 0.0), (-1.0, 0.0), (0.5, 1.0), (-0.5, 1.0), (0.0, 2.0))
"""In a group: to the leader's left and behind it."""
ELBOW_ROOM = 3.0
"""Radii between those places."""
ALOFT = (3.0, 5.0)
"""Heights over the ground at which fliers and swimmers start."""
CLEAR_AHEAD = 1.5
"""Seconds of free ground that a member needs in front, to be under way on the first frame."""
SEEDS = 1_000_000


class Model(NamedTuple):
    """A character that members are made from."""

    scout: Agent
    """Stands where the character does, and knows the area and the goals."""
    alternatives: Mapping[str, Sequence[str]]
    """For some of its clips, all that can play in their place."""


class Member(NamedTuple):
    model: int
    size: float
    take: Take
    leader: int | None = None
    """The member that its order is about, which has no name yet."""


def check_size(crowd: Crowd, seconds: float, fps: float) -> None:
    if not 1 <= crowd.count <= MOST_MEMBERS:
        raise SurefootError(f"A crowd has 1 to {MOST_MEMBERS:,} members, not {crowd.count:,}: change Count")
    if not 0.0 < seconds <= LONGEST_TAKE:
        raise SurefootError(
            f"A crowd lasts up to {LONGEST_TAKE:,.0f} s, not {seconds:,.0f} s: change Duration"
        )
    if crowd.count * seconds * fps > MOST_FRAMES:
        raise SurefootError(
            f"{crowd.count:,} members for {seconds * fps:,.0f} frames are more than {MOST_FRAMES:,} poses: "
            "lower Count or Duration"
        )


class Scatterer:
    def __init__(self, crowd: Crowd, models: Sequence[Model], goals: Sequence[str], blank: Take) -> None:
        """`blank` has the name, the first frame and the duration of every take."""
        self._crowd, self._models, self._goals, self._blank = crowd, models, goals, blank
        self._rng, self._spacings = Random(f"crowd {crowd.seed}"), list(SPACINGS)
        scout = models[0].scout
        self._radius = max(model.scout.motor.settings.radius for model in models)
        self._roaming = Order(OrderKind.WANDER, crowd.area, distance=crowd.distance)
        if crowd.area not in scout.query.curves:
            reach = max(ROOM_EACH * self._radius * math.sqrt(crowd.count), ROAMING * scout.character.rig.leg)
            place = (0.0, 0.0, 0.0) if crowd.area else scout.state.motor.soles
            self._roaming = replace(self._roaming, position=place, distance=crowd.distance or reach)
        others = scout.query.bystanders.presences(blank.start.frame)
        taken = [(*one.position, one.radius) for one in (*others, scout.presence)]
        self._taken, self._count = np.array(taken + [(0.0, 0.0, math.inf, 0.0)] * crowd.count), len(taken)
        self._huddle: Triple | None = None
        self._needs_route = bool(goals) and crowd.activity is Activity.WANDER
        self._cut_off: set[object] = set()
        self._flock_seed = self._rng.randrange(SEEDS)

    def members(self) -> Job[list[Member]]:
        crowd, rng, members = self._crowd, self._rng, list[Member]()
        while len(members) < crowd.count:
            leader = self._member(len(members))
            first = len(members)
            members.append(leader)
            in_groups = crowd.activity is not Activity.FLOCK and not leader.take.decides
            for place in PLACES[: rng.randrange(crowd.group_size) if in_groups else 0]:
                if len(members) < crowd.count and (mate := self._mate(len(members), leader, place)):
                    members.append(mate._replace(leader=first if mate.take.keys else None))
            yield len(members) / crowd.count
        return members

    def _member(self, number: int) -> Member:
        crowd, rng, scout = self._crowd, self._rng, self._scout(number)
        goal = self._goals[number % len(self._goals)] if self._goals else ""
        spot, way = self._place(number, goal)
        speed = (crowd.speed or usual_speed(scout)) * (1.0 + crowd.speed_variety * rng.uniform(-1.0, 1.0))
        order: Order | None = replace(self._roaming, speed=speed, seed=rng.randrange(SEEDS))
        if crowd.activity is Activity.FLOCK:
            order = replace(self._roaming, kind=OrderKind.FLOCK, speed=speed, seed=self._flock_seed)
            order = (
                replace(order, target=goal, distance=crowd.distance or 2.0 * self._radius) if goal else order
            )
        elif goal and crowd.activity is Activity.WANDER:
            order = Order(OrderKind.GATHER, goal, speed=speed)
        elif crowd.activity is Activity.STAND or scout.character.controller.behaviour:
            order = None
        ahead = along(spot, (way.real, way.imag, 0.0), CLEAR_AHEAD * speed)
        navigator = navigator_of(scout)
        is_clear = navigator.is_clear if scout.character.walks else navigator.airspace.is_clear
        velocity = way * speed if order and is_clear(spot, ahead) and self._is_free(ahead, 1.0) else 0j
        start = Start(
            self._blank.start.frame, spot, cmath.phase(1j * way), (velocity.real, velocity.imag, 0.0)
        )
        return self._varied(number, start, order)

    def _mate(self, number: int, leader: Member, place: tuple[float, float]) -> Member | None:
        """None if there is no room for it beside the leader."""
        start, scout = leader.take.start, self._scout(number)
        offset, navigator = ELBOW_ROOM * self._radius * complex(*place), navigator_of(scout)
        shift = offset * cmath.rect(1.0, start.facing)
        spot = along(start.position, (shift.real, shift.imag, 0.0), 1.0)
        if scout.character.walks:
            ground = navigator.place_under(spot)
            if not (ground and navigator.is_clear(start.position, spot)):
                return None
            spot = ground.point
        if not (self._is_free(spot, SPACINGS[-1]) and region_of(scout, self._roaming).contains(*spot[:2])):
            return None
        self._take_up(spot)
        order = Order(OrderKind.ABREAST, position=(offset.real, offset.imag, 0.0))
        return self._varied(number, replace(start, position=spot), order if leader.take.keys else None)

    def _varied(self, number: int, start: Start, order: Order | None) -> Member:
        model, rng, count = number % len(self._models), self._rng, len(self._models)
        scout, alternatives = self._models[model]
        chosen = [Swap(clip, rng.choice(others)) for clip, others in alternatives.items()]
        take = replace(
            self._blank,
            start=replace(start, phase=rng.random()),
            keys=(Key(kind=KeyKind.ORDER, order=order),) if order else (),
            swaps=tuple(swap for swap in chosen if swap.instead != swap.clip and self._crowd.vary_clips),
            decides=bool(scout.character.controller.behaviour),
        )
        return Member(model, 1.0 + self._crowd.size_variety * SIZES[number // count % len(SIZES)], take)

    def _place(self, number: int, goal: str) -> tuple[Triple, complex]:
        """A free spot, and the way to face there."""
        scout = self._scout(number)
        region = region_of(scout, self._roaming)
        while self._spacings:
            for spot in self._spots(scout, region):
                has_room = self._is_free(spot, self._spacings[0]) and not _is_perched(scout, region, spot)
                if has_room and (way := self._way(scout, spot, goal)):
                    self._take_up(spot)
                    self._huddle = self._huddle or (spot if self._crowd.activity is Activity.FLOCK else None)
                    return spot, way / abs(way)
            if self._needs_route and not number:
                self._needs_route = False  # There may be a way with jumps; each member will say if not.
            else:
                del self._spacings[0]
        where = f'on "{self._crowd.area}"' if self._crowd.area else "round the character"
        if not number:
            raise SurefootError(
                f"There is no ground to stand on {where}: choose a floor, or a curve over one"
            )
        raise SurefootError(f"There is room for only {number} {where}: lower Count, or choose a larger area")

    def _spots(self, scout: Agent, region: GroundRegion) -> Iterator[Triple]:
        navigator, rng = navigator_of(scout), self._rng
        reach = HUDDLE * self._radius * math.sqrt(self._crowd.count) * (1.0 if scout.character.walks else 2.0)
        huddle = self._huddle and region_of(scout, Order(position=self._huddle, distance=reach))
        for tried in range(TRIES):
            within = huddle if huddle and tried < 0.8 * TRIES else region
            if scout.character.walks:
                spot = spot_in(within, navigator, rng)
            else:
                height = scout.motor.settings.height
                level = self._huddle or along(region.random_point(rng), UP, rng.uniform(*ALOFT) * height)
                spot = *within.random_point(rng)[:2], level[2] + rng.uniform(-1.0, 1.0) * height
                spot = spot if navigator.airspace.room(along(spot, UP, 0.5 * height)) > 0.0 else None
            if spot and region.contains(*spot[:2]):
                yield spot

    def _way(self, scout: Agent, spot: Triple, goal: str) -> complex:
        """Zero for a spot from which the goal cannot be walked to."""
        if not goal:
            heading = Random(self._flock_seed) if self._crowd.activity is Activity.FLOCK else self._rng
            return cmath.rect(1.0, math.tau * heading.random())
        toward, navigator = scout.locate(goal).position, navigator_of(scout)
        if self._needs_route and scout.character.walks:
            place = navigator.place_under(spot)
            polygon, end = (place and place.polygon, goal), navigator.nearest(toward) or toward
            if polygon in self._cut_off or not (route := navigator.route(spot, end)).complete:
                self._cut_off.add(polygon)
                return 0j
            toward = next((point for point in route.points if math.dist(point, spot) > self._radius), toward)
        return complex(toward[0] - spot[0], toward[1] - spot[1]) or 1j

    def _scout(self, number: int) -> Agent:
        return self._models[number % len(self._models)].scout

    def _is_free(self, spot: Triple, spacing: float) -> bool:
        offsets, radii = self._taken[:, :3] - spot, self._taken[:, 3]
        is_level = np.abs(offsets[:, 2]) < self._models[0].scout.motor.settings.height
        return not (is_level & (length(offsets[:, :2]) < spacing * (radii + self._radius))).any()

    def _take_up(self, spot: Triple) -> None:
        self._taken[self._count] = *spot, self._radius
        self._count += 1


def _is_perched(scout: Agent, region: GroundRegion, spot: Triple) -> bool:
    """Whether a walker there is on top of something that stands on the region, with no way down."""
    navigator = navigator_of(scout)
    is_raised = scout.character.walks and region.lies_below(along(spot, UP, -navigator.mesh.step))
    return is_raised and not navigator.route(spot, scout.state.motor.soles).complete
