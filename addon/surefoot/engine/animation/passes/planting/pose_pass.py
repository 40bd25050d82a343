"""The pose pass that plants feet."""

from functools import cached_property

import numpy as np

from ....clock import TICK
from ....maths.arrays import Array, length, stacked
from ....maths.placement import Placement
from ....pose.kinematics import Joints
from ....runtime.agent import Agent
from ..contract import Frames, PosePass
from .footprints import HIGHEST_STEP
from .footwork import Footwork
from .live_feet import LiveFeet
from .plants import Plant
from .whole_take import Slide, measure_slide, plant_feet

AT_REST = 0.01
"""Legs a second."""


class PlantingPass(PosePass):
    def __init__(self, agent: Agent) -> None:
        super().__init__(agent)
        self._rig, self._locks = agent.character.rig, agent.character.controller.output.plant_feet
        self._planted: tuple[list[list[Plant]], Footwork] | None = None

    def apply(self, frames: Frames) -> None:
        work = _footwork(self.agent, frames)
        self._planted = plant_feet(self._rig, frames.poses, work, self._locks), work

    def step(self, frame: Frames, seconds: float) -> None:
        if self._locks:
            state = self.agent.state
            down = (frame.contacts[0] > 0.5) & state.motor.grounded
            self._feet.hold(frame.poses, down, state.motor, frame.lean, state.time, seconds)

    def slide(self, joints: Joints) -> Slide | None:
        """How well the feet that `apply` planted hold, from the joints of the finished poses."""
        return measure_slide(self._rig, joints, *self._planted) if self._planted else None

    @cached_property
    def _feet(self) -> LiveFeet:
        motor, natural = self.agent.motor, self.agent.character.is_natural
        return LiveFeet(self._rig, motor.world, motor.settings.step_height, natural)


def _footwork(agent: Agent, frames: Frames) -> Footwork:
    times, path, in_flight = frames.times, frames.path, frames.in_flight
    trace, world = agent.trace, agent.motor.world
    ticks = np.minimum(np.ceil(times / TICK - 1e-6).astype(int), len(trace.path) - 1)
    states = [trace.path[tick] for tick in ticks.tolist()]
    # A frame right on the launch still shows the feet on the ground.
    grounded = np.array([state.grounded for state in states]) & (~in_flight | (ticks * TICK - times < 1e-6))
    still = length(stacked([state.velocity for state in states])) < AT_REST * agent.character.rig.leg
    floor, yaws, at_rest = path.position[:, 2], np.asarray(path.yaw), still & (frames.resting > 0.99)
    return Footwork(
        times,
        frames.contacts > 0.5,
        floor,
        yaws,
        grounded,
        at_rest,
        world.ground_below,
        _platform(agent, times),
        HIGHEST_STEP * agent.motor.settings.step_height,
        natural=agent.character.is_natural,
        lean=frames.lean,
    )


def _platform(agent: Agent, times: Array) -> Placement | None:
    path = agent.trace.path
    if agent.motor.world.movers is None:
        return None
    ticks = np.arange(len(path)) * TICK
    *position, yaws = (np.interp(times, ticks, part) for part in np.array([state.carry for state in path]).T)
    return Placement(np.column_stack(position), yaws)
