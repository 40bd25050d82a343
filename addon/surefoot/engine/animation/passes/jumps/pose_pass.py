"""The pose pass that gives jumps their weight. It runs after planting, and keeps the feet where they are."""

import math
from functools import cached_property

import numpy as np

from ....anatomy.masses import Masses, masses_of
from ....clock import TICK
from ....maths.placement import Placement
from ..contract import Frames, PosePass
from .carriage import PosedLegs, bends_as_solved, body_joints, carry
from .flights import Aloft, flights_of
from .live_jumps import LiveJumps
from .planning import CarriagePlan, span_of
from .tumbling import tumble

FASTEST_TURNS = 3.0
"""A second; gymnasts flip no faster."""
CHAINED = 8
"""The most jumps and falls that live play looks back over for the start of a flight."""


class JumpPass(PosePass):
    def apply(self, frames: Frames) -> None:
        flights = [one for one in flights_of(self.agent.trace.jumps) if one.jumps[0].launch is not None]
        weighed = [flight for flight in flights if not flight.as_authored]
        if weighed and self.agent.character.rig.legs and len(frames.times) > 1:
            self._weigh(frames, weighed)
        for flight in flights:
            self._tumble(frames, flight)

    def step(self, frame: Frames, seconds: float) -> None:
        for flight in flights_of(self.agent.trace.jumps[-CHAINED:])[-1:]:
            if not flight.as_authored and self.agent.character.rig.legs:
                self._live.weigh(frame, flight)
            if flight.contact is None:
                self._tumble(frame, flight)

    @cached_property
    def _live(self) -> LiveJumps:
        return LiveJumps(self.agent.character.rig, self._masses, self.agent.jumper.physique)

    @cached_property
    def _masses(self) -> Masses:
        return masses_of(self.agent.character.rig)

    def _weigh(self, frames: Frames, flights: list[Aloft]) -> None:
        rig, physique, times = self.agent.character.rig, self.agent.jumper.physique, frames.times
        near, margin = np.zeros(len(times), dtype=bool), 2.0 * (times[1] - times[0])
        for flight in flights:
            start, end = span_of(flight, physique)
            near |= (times >= start - margin) & (times <= end + margin)
        if near.sum() < 2:
            return
        path = Placement(frames.path.position[near], np.asarray(frames.path.yaw)[near])
        with frames.poses.editing(np.flatnonzero(near)) as poses:
            joints, down = body_joints(rig, self._masses, poses), frames.contacts[near] > 0.5
            plan = CarriagePlan(rig, self._masses, physique, times[near], path, joints, down)
            for flight, until in zip(flights, [*(one.launch for one in flights[1:]), math.inf], strict=True):
                plan.add(flight, until)
            asked = plan.carriage()
            carry(rig, self._masses, poses, joints, plan.legs, asked)
            if not bends_as_solved(rig):
                joints, rest = body_joints(rig, self._masses, poses), asked._replace(tilt=0.0 * asked.tilt)
                carry(rig, self._masses, poses, joints, PosedLegs(rig, joints), rest)

    def _tumble(self, frames: Frames, flight: Aloft) -> None:
        for record, jump in zip(flight.skills, flight.jumps, strict=True):
            turns = max(abs(jump.leap.flips), abs(jump.leap.spins))
            if not turns or jump.launch is None:
                continue
            seconds = max(jump.airtime(self.agent.trace.foreseen), TICK)
            shares = (frames.times - jump.launch) / seconds
            if (aloft := (shares > 0.0) & (shares < 1.0)).any():
                with frames.poses.editing(np.flatnonzero(aloft)) as poses:
                    yaws = np.asarray(frames.path.yaw)[aloft]
                    tumble(self.agent.character.rig, self._masses, poses, jump.leap, shares[aloft], yaws)
            if turns > FASTEST_TURNS * seconds:
                frames.messages.append(
                    f'"{record.skill.name}" turns {turns / seconds:.1f} times a second, faster than a body '
                    "can: jump higher, or ask for fewer turns"
                )
