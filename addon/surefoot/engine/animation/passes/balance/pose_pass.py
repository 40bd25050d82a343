"""The pose pass that balances a Natural character on its feet."""

import math
from functools import cached_property

import numpy as np

from ....clock import TICK
from ....maths import rotations
from ....maths.arrays import LEVEL, UP, Array, blurred, ease, stacked
from ....runtime.agent import Agent
from ..contract import Frames, PosePass
from .leading import Backbone, backbone_of
from .leaning import lean_body, tilts

SMOOTHING = 0.27
"""Seconds either way over which a bake evens out the acceleration."""
LIVE_SMOOTHING = 0.07
"""The time constant of each of the two filters that do so in live play."""
LEAD_SECONDS = 0.3
"""The head faces where the hips will this much later."""
OPENING = 0.25
"""Seconds in which it all comes in, since a take's first frame goes on from what played before."""
SKIDDING = 0.5
"""Legs a second: a dead body that is faster than this drags its feet."""
UNSEEN = 1e-3
"""Radians."""


class BalancePass(PosePass):
    def __init__(self, agent: Agent) -> None:
        super().__init__(agent)
        self._rig = agent.character.rig
        self._is_on = agent.character.is_natural and bool(self._rig.legs)
        self._velocity = agent.state.motor.velocity
        self._rough, self._smooth = [0.0] * 3, [0.0] * 3
        """In live play: the acceleration's x and y and the lead, after each filter."""

    def apply(self, frames: Frames) -> None:
        if not self._is_on or len(frames.times) < 2:
            return
        trace, times = self.agent.trace, frames.times
        ticks = trace.ticks_at(times)
        states, step = [trace.path[tick] for tick in ticks], float(times[1] - times[0])
        velocities = stacked([state.velocity for state in states]) * LEVEL
        yaws = np.array([state.yaw - state.carry[3] for state in states])
        afoot = np.array([trace.afoot[tick] for tick in ticks])
        self._let_dead_feet_drag(frames, velocities)

        hardest, radius = self.agent.character.handling.hard, round(SMOOTHING / step)
        pushes = np.clip(np.gradient(velocities, step, axis=0), -hardest, hardest) * afoot[:, None]
        turned = np.cumsum(np.diff(yaws, prepend=yaws[0]) * afoot)
        leads = np.interp(times + LEAD_SECONDS, times, turned) - turned
        begun = ease((times - times[0]) / OPENING)
        self._balance(frames, blurred(pushes, radius) * begun[:, None], blurred(leads, radius // 2) * begun)

    def step(self, frame: Frames, seconds: float) -> None:
        if not self._is_on or seconds <= 0.0:
            return
        state, hardest = self.agent.state, self.agent.character.handling.hard
        before, self._velocity = self._velocity, state.motor.velocity
        wanted = [0.0] * 3
        if state.trace.afoot[-1]:
            changes = ((self._velocity[axis] - before[axis]) / seconds for axis in range(2))
            wanted = [min(max(change, -hardest), hardest) for change in changes]
            wanted.append(state.steps.to_turn or state.turn_rate * LEAD_SECONDS)
        share = 1.0 - math.exp(-seconds / LIVE_SMOOTHING)
        for values, aims in ((self._rough, wanted), (self._smooth, self._rough)):
            values[:] = [value + (aim - value) * share for value, aim in zip(values, aims, strict=True)]
        x, y, lead = self._smooth
        if math.hypot(x, y) / hardest + abs(lead) > UNSEEN:
            self._balance(frame, np.array([[x, y, 0.0]]), np.array([lead]))
        if any(instance.skill.fatal for instance in state.skills.running):
            frame.contacts *= math.hypot(*self._velocity[:2]) < SKIDDING * self._rig.leg or any(wanted)

    def _balance(self, frames: Frames, pushes: Array, leads: Array) -> None:
        yaws = np.asarray(frames.path.yaw)
        tilt = tilts(self._rig, pushes, yaws)
        leans = np.abs(tilt).max() > UNSEEN
        if leans:
            frames.lean = lean_body(self._rig, frames.poses, frames.path, tilt)
        if self._backbone.bones and (leans or np.abs(leads).max() > UNSEEN):
            self._backbone.turn(frames.poses, leads, rotations.rotate(rotations.about(UP, -yaws), tilt))

    def _let_dead_feet_drag(self, frames: Frames, velocities: Array) -> None:
        trace = self.agent.trace
        died = next((record.start for record in trace.skills if record.skill.fatal), None)
        if died is not None:
            last_step = TICK * max((tick for tick, afoot in enumerate(trace.afoot) if afoot), default=0)
            fast = np.hypot(*velocities.T[:2]) > SKIDDING * self._rig.leg
            frames.contacts[fast & (frames.times > max(died, last_step))] = 0.0

    @cached_property
    def _backbone(self) -> Backbone:
        return backbone_of(self._rig)
