"""Rolls a flier or a swimmer into its turns, and tilts it into its climbs."""

import math

import numpy as np

from ...clock import TICK
from ...maths import rotations
from ...maths.arrays import Array
from ...maths.placement import FORWARD, LEFT, to_character
from ...model.navigation import Medium
from ...runtime.agent import Agent
from .contract import Frames, PosePass

STEEPEST_ROLL, STEEPEST_PITCH = math.radians(55.0), math.radians(45.0)
ROLL_GAIN = 2.0
"""A body is rolled further than its turn needs, or the banking would hardly show."""
FLARE_GAIN = 4.0
"""A body rears up as it brakes."""
EASING = 0.09
"""Seconds, twice over."""


class BankingPass(PosePass):
    def __init__(self, agent: Agent) -> None:
        super().__init__(agent)
        self._tilts = [0j]
        """For each tick, the roll to the right and, as the imaginary part, the pitch upward."""
        self._eased = 0j

    def apply(self, frames: Frames) -> None:
        controller = self.agent.character.controller
        if controller.navigation.medium is Medium.WALK:
            return
        tilts = controller.navigation.banking * self._at(frames.times)
        rotation = frames.path.rotation
        tilt = rotations.multiply(rotations.about(LEFT, -tilts.imag), rotations.about(FORWARD, tilts.real))
        turn = rotations.multiply(rotations.multiply(rotation, tilt), rotations.inverse(rotation))
        pivot = frames.path.points(np.add(controller.motor.centre, (0.0, 0.0, 0.5 * controller.motor.height)))
        frames.poses.carry(pivot - rotations.rotate(turn, pivot), turn)

    def step(self, frame: Frames, seconds: float) -> None:
        self.apply(frame)

    def _at(self, times: Array) -> Array:
        path, motor, tilts = self.agent.trace.path, self.agent.motor, self._tilts
        for tick in range(len(tilts), len(path)):
            before, now, wanted = path[tick - 1].velocity, path[tick], 0j
            if now.floats:
                x, y, z = now.velocity
                right, ahead = to_character((x - before[0]) / TICK, (y - before[1]) / TICK, now.yaw)
                # Hovering straight up or down, a body stays level.
                way = min(math.hypot(x, y) / (motor.settings.walk_speed or 1.0), 1.0)
                roll = STEEPEST_ROLL * math.tanh(ROLL_GAIN * right / motor.gravity.rise / STEEPEST_ROLL)
                climb = math.atan2(z, max(math.hypot(x, y), motor.settings.run_speed))
                flare = FLARE_GAIN * max(-ahead, 0.0) / motor.gravity.rise
                wanted = way * complex(roll, STEEPEST_PITCH * math.tanh(climb + flare))
            self._eased += (wanted - self._eased) * TICK / EASING
            tilts.append(tilts[-1] + (self._eased - tilts[-1]) * TICK / EASING)
        first = min(int(times[0] / TICK), len(tilts) - 1)
        return np.interp(times / TICK, np.arange(first, len(tilts)), tilts[first:])
