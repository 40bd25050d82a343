"""The avoid stage: bends the intents of agents that are heading for each other."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...clock import THINKING_TICKS, TICK
from ...maths.arrays import GOLDEN, TINY, Array
from ...maths.neighbours import close_pairs, ranks_within
from ...maths.placement import heading
from ..agent import Agent
from ..driving import factors
from ..intent import Intent
from ..momentum import slope_factor
from ..presence import Bystanders, Throng
from ..trace import LogKind
from .bodies import Bodies
from .contacts import Contacts
from .orca import NO_BOUND, best_velocities, dot, escape, time_to_contact
from .walls import WALLS, Walls

HORIZON, STANDING_HORIZON, SHORTEST_HORIZON = 2.0, 1.3, 0.3
"""Seconds for which an agent looks ahead: on the move, standing, and just before it stops."""
RIGHT_OF_WAY = 0.25
"""The share of that which is left toward somebody of a lower priority."""
RECOVERY = 0.6
"""Seconds in which personal space is won back."""
NEIGHBOURS = 8
LEAST_DUTY = 0.15
"""With a smaller share in avoiding a collision, as when overtaken, an agent leaves that to the other."""
KEEP_RIGHT, GO_ROUND = math.radians(9.0), math.radians(75.0)
"""All veer to the right, or they would stop face to face; the further, the more that oncomers slow them."""
THRONG = 4
"""Each of up to this many who cross its way adds to the veer, so a crush turns into a roundabout."""
QUEUEING = 0.3
"""The share of its speed that one gives up who is held up by others with the same goal."""
HURRY = 1.1
"""Of the speed that it wants."""
SMOOTHING = 0.5
"""The share of each new plan in the velocity that is asked for."""
HALT, GO_ON = 0.12, 0.25
"""Of the walk speed: an agent that may only go slower stands, until it may go this fast."""
SHUFFLE = 0.5
"""Of the walk speed: a step aside that is slower does not turn the body all the way."""
COURTESY = 3.0
"""Equals differ in how readily they give way, by up to e to this power, or a ring of them would lock."""
TIE = 0.1
"""Radii: in a queue, courtesy decides between those who are about this level."""
FRETTING, PRESSING = 0.8, 0.7
"""Within those seconds, one who is held up drops this share of its personal space and of its horizon."""
PATIENCE = 4.0
"""Seconds of waiting that get a warning."""


@dataclass(eq=False)
class Swerve:
    """What one agent does in place of its intent."""

    velocity: complex
    waiting_since: float | None = None
    reported: bool = False


class Avoidance:
    def __init__(self, agents: Sequence[Agent], bystanders: Bystanders) -> None:
        self._agents = agents
        self._numbers: dict[object, int] = {agent: number for number, agent in enumerate(agents)}
        self._bodies = bodies = Bodies(agents, bystanders)
        others = [0] * len(bystanders.members)
        controllers = [agent.character.controller for agent in agents]
        # Among those of one priority, extras make way for the cast.
        ranks = [one.character.controller.company.priority - 0.5 * one.take.background for one in agents]
        self._priorities = np.array(ranks + others)
        self._spaces = bodies.radii * np.array([one.company.personal_space for one in controllers] + others)
        self._walk_speeds = np.array(
            [one.character.handling.walk_speed for one in agents] + [1.0] * len(others)
        )
        self._contacts, self._walls = Contacts(bodies, self._walk_speeds), Walls(agents)
        self._swerves: dict[Agent, Swerve] = {}
        self._courtesy = np.exp(COURTESY * (np.arange(len(bodies.radii)) * GOLDEN % 1.0))
        self._ease = np.ones(len(bodies.radii))

    @property
    def roused(self) -> list[Agent]:
        """Those whose takes were over, and who have to step aside."""
        return [agent for agent in self._swerves if agent.is_over and agent.responds]

    def bend(self, intents: dict[Agent, Intent], tick: int, frame: float) -> None:
        """Changes the intents of those who have to, and of nobody else."""
        if tick % THINKING_TICKS == 0:
            self._plan(intents, frame)
        for agent, swerve in self._swerves.items():
            if agent in intents and _can_swerve(agent, intents[agent]):
                intents[agent] = _swerved(agent, intents[agent], swerve)

    def separate(self, moved: Sequence[Agent], frame: float) -> None:
        self._contacts.resolve(frame, [self._numbers[agent] for agent in moved])

    def _plan(self, intents: Mapping[Agent, Intent], frame: float) -> None:
        bodies = self._bodies
        (places, levels), velocities = bodies.places(frame), bodies.velocities(frame)
        wishes, stops, goals, free = self._wishes(intents, velocities)
        speeds = np.maximum(np.abs(wishes), np.abs(velocities))
        resting = np.abs(wishes) < HALT * self._walk_speeds
        throng = Throng(self._numbers, places, levels, bodies.radii, resting)
        for agent in self._agents:
            agent.throng = throng
        slowed = np.clip(1.0 - dot(velocities, wishes) / (dot(wishes, wishes) + TINY), 0.0, 1.0)
        self._ease += (
            (1.0 - PRESSING * slowed * (wishes != 0.0) - self._ease) * THINKING_TICKS * TICK / FRETTING
        )
        room = bodies.radii + self._spaces * self._ease
        sight = room + np.maximum(speeds, self._walk_speeds * bodies.avoids) * HORIZON
        first, second = close_pairs(places, float(np.partition(sight, -2)[-2:].sum()))
        offsets = places[second] - places[first] + TINY * (second - first)
        gaps = np.abs(offsets) - room[first] - room[second]
        sweep = (2.0 * speeds + self._walk_speeds * bodies.avoids) * THINKING_TICKS * TICK
        near = bodies.may_meet(first, second, levels)
        touching = near & (first < second) & (gaps < sweep[first] + sweep[second])
        self._contacts.watch(first[touching], second[touching], places)

        near &= free[first] & (gaps < (speeds[first] + speeds[second]) * HORIZON + room[first])
        first, second, offsets, gaps = first[near], second[near], offsets[near], gaps[near]
        horizons, shares = self._duties(first, second, offsets, wishes, stops, free)
        queued = (goals[first] == goals[second]) & (self._priorities[first] == self._priorities[second])
        turns = stops + TIE * bodies.radii * np.log(self._courtesy)
        shares = np.where(queued, turns[first] > turns[second], shares)  # Whoever is further on goes first.
        outranks = free[second] & (self._priorities[first] > self._priorities[second])
        reach = np.where(outranks, bodies.radii[first] + bodies.radii[second], room[first] + room[second])
        contact = np.minimum(
            time_to_contact(offsets, wishes[first] - velocities[second], reach),
            np.where(outranks, np.inf, time_to_contact(offsets, wishes[first] - wishes[second], reach)),
        )
        threats = (contact < horizons) & (shares > LEAST_DUTY)
        pressed = np.zeros(len(places), bool)
        pressed[first[threats]] = True
        numbers = np.flatnonzero(pressed)
        chosen: dict[int, complex] = {}
        if len(numbers):
            # The nearest count, and of those further off the ones who are about to arrive.
            pairs = np.flatnonzero(pressed[first])
            urgency = np.minimum(gaps, 0.5 * contact * self._walk_speeds[first].clip(TINY))
            ranks = ranks_within(first[pairs], urgency[pairs])
            pairs, ranks = pairs[ranks < NEIGHBOURS], ranks[ranks < NEIGHBOURS]
            own, other = first[pairs], second[pairs]
            ways, depths = escape(
                offsets[pairs], velocities[own] - velocities[other], reach[pairs], horizons[pairs], RECOVERY
            )
            spare = np.where(free[other] & (wishes[other] != 0.0), 0.5, 1.0)
            normals = np.ones((len(numbers), WALLS + NEIGHBOURS), complex)
            bounds = np.full(normals.shape, NO_BOUND)
            slots = np.searchsorted(numbers, own), WALLS + ranks
            normals[slots] = ways
            bounds[slots] = dot(velocities[own], ways) + depths * np.where(depths > 0.0, shares[pairs], spare)
            normals[:, :WALLS], bounds[:, :WALLS] = self._walls.half_planes(numbers, places, wishes)
            tops = np.maximum(HURRY * np.abs(wishes), self._walk_speeds)[numbers]
            oncoming = (dot(wishes[first], wishes[second]) < 0.0) & (contact < 2.0 * horizons) & ~queued
            opposed, queues = np.zeros((2, len(places)), bool)
            queues[first[queued & threats]] = True
            opposed[first[oncoming | (threats & resting[second])]] = True
            queues &= ~opposed
            crossing = (contact < 2.0 * horizons) & ~queued & ~resting[second]
            thronged = np.bincount(first[crossing], minlength=len(places)).clip(1, THRONG)
            veered = wishes * np.exp(-1j * np.maximum(KEEP_RIGHT * thronged, GO_ROUND * slowed * opposed))
            veered *= 1.0 - QUEUEING * slowed * queues
            best = best_velocities(veered[numbers], tops, normals, bounds, WALLS)
            best *= np.where(queues[numbers], _onward_share(best, wishes[numbers]), 1.0)
            chosen = dict(zip(numbers.tolist(), best.tolist(), strict=True))
        self._adopt(chosen, wishes.tolist(), velocities.tolist())
        self._report_waits(first[threats], second[threats], gaps[threats], wishes)

    def _wishes(self, intents: Mapping[Agent, Intent], velocities: Array) -> tuple[Array, ...]:
        """The velocity that each wants, how far it means to go, where to, and whether it can be steered."""
        wishes, stops = velocities.copy(), np.full(len(velocities), np.inf)
        goals, free = np.full(len(velocities), np.nan, complex), np.zeros(len(velocities), bool)
        for number, agent in enumerate(self._agents):
            intent = intents.get(agent)
            if intent is None:
                free[number] = agent.is_over and agent.avoids and agent.responds and agent.state.health > 0.0
            elif _can_swerve(agent, intent):
                pace = 1.0 if intent.planned else _pace(agent)
                wishes[number] = pace * complex(*intent.velocity) if intent.velocity else 0j
                stops[number], goals[number], free[number] = intent.stop, intent.goal, True
        return wishes, stops, goals, free

    def _duties(
        self, first: Array, second: Array, offsets: Array, wishes: Array, stops: Array, free: Array
    ) -> tuple[Array, Array]:
        """How far ahead the first of each pair looks, and its share of avoiding the second.

        Between equals that goes by who is heading for whom, so one who stands is walked round.
        """
        speeds = np.abs(wishes)
        seconds = np.where(
            speeds > 0.0, np.clip(stops / (speeds + TINY), SHORTEST_HORIZON, HORIZON), STANDING_HORIZON
        )
        ways = offsets / np.abs(offsets)
        own, other = np.maximum(dot(wishes[first], ways), 0.0), np.maximum(-dot(wishes[second], ways), 0.0)
        own, other = own * self._courtesy[first], other * self._courtesy[second]
        rank = np.where(free[second], self._priorities[first] - self._priorities[second], -1)
        shares = np.where(rank < 0, 1.0, own / (own + other + TINY))
        return (seconds * self._ease)[first] * np.where(rank > 0, RIGHT_OF_WAY, 1.0), shares

    def _adopt(self, chosen: Mapping[int, complex], wishes: list[complex], velocities: list[complex]) -> None:
        """Eases each agent's swerve toward its new velocity. One that has come back to its wish is over."""
        swerves = {}
        for number in sorted({*chosen, *(self._numbers[agent] for agent in self._swerves)}):
            agent, wish = self._agents[number], wishes[number]
            walk_speed = agent.character.handling.walk_speed
            swerve = self._swerves.get(agent) or Swerve(velocities[number])
            swerve.velocity += SMOOTHING * (chosen.get(number, wish) - swerve.velocity)
            if number not in chosen and abs(swerve.velocity - wish) < GO_ON * walk_speed:
                continue
            pace = min(abs(wish) or walk_speed, walk_speed)
            if abs(swerve.velocity) > (HALT if swerve.waiting_since is None else GO_ON) * pace:
                swerve.waiting_since = None
            elif swerve.waiting_since is None:
                swerve.waiting_since = agent.state.time
            swerves[agent] = swerve
        self._swerves = swerves

    def _report_waits(self, first: Array, second: Array, gaps: Array, wishes: Array) -> None:
        """Of one who is held up for long by somebody who stands. A queue is no news."""
        for agent, swerve in self._swerves.items():
            since = swerve.waiting_since
            if since is not None and agent.state.time - since > PATIENCE and not swerve.reported:
                own = (first == self._numbers[agent]) & (wishes[second] == 0.0)
                if own.any():
                    swerve.reported, name = True, self._bodies.names[second[own][gaps[own].argmin()]]
                    text = f'"{name}" is in the way, so it waits: move them, or raise its Priority'
                    agent.state.note(LogKind.WARNING, "", text, time=since)


def _onward_share(velocities: Array, wishes: Array) -> Array:
    """One who queues waits, sooner than go far to the side or back."""
    return np.clip(2.0 * dot(velocities, wishes) / (np.abs(velocities * wishes) + TINY), 0.0, 1.0)


def _pace(agent: Agent) -> float:
    """The share of an intent's speed that the agent reaches on its slope. Avoidance works in true speeds."""
    return slope_factor(agent.state.gait.climb) if agent.character.is_natural else 1.0


def _can_swerve(agent: Agent, intent: Intent) -> bool:
    state = agent.state
    return (
        agent.avoids
        and (intent.bends or not intent.planned)
        and state.motor.footing is not None
        and not state.knock
        and factors(state)[0] > 0.0
    )


def _swerved(agent: Agent, intent: Intent, swerve: Swerve) -> Intent:
    """The body turns to the new way as far as it is walking that way; it steps back without turning."""
    state, velocity = agent.state, swerve.velocity
    state.stepping = swerve.waiting_since is None
    if intent.velocity:
        state.disturbed = state.time
    elif state.stepping:
        state.disturbed = state.roused = state.time
    if not state.stepping:
        return Intent(None, None, intent.turn)
    front = state.motor.yaw if intent.facing is None else intent.facing
    turn = math.remainder(heading(velocity.real, velocity.imag) - front, math.tau)
    share = min(abs(velocity) / (SHUFFLE * agent.character.handling.walk_speed), 1.0)
    if intent.velocity and abs(turn) > 0.5 * math.pi:
        turn = math.copysign(math.pi, turn) - turn
    asked = velocity / _pace(agent)
    return Intent((asked.real, asked.imag), front + share * turn, intent.turn)
