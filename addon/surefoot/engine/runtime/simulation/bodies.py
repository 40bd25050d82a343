"""The capsules of all agents and bystanders as arrays, agents first. Places on the ground are x + iy."""

from collections.abc import Sequence

import numpy as np

from ...maths.arrays import Array, stacked
from ..agent import Agent
from ..presence import Bystanders

TWINS = 0.5
"""Of their radii: a bystander that starts this near to an agent is its double, as a retarget's source is."""
LEVEL = 0.9
"""Of its height: one who is this far below another is on a floor of its own."""


class Bodies:
    def __init__(self, agents: Sequence[Agent], bystanders: Bystanders) -> None:
        self.agents, self._bystanders = agents, bystanders
        others = bystanders.members
        motors = [agent.character.controller.motor for agent in agents]
        self.names = [one.name for one in agents] + [one.name for one in others]
        self.radii = np.array([one.radius for one in motors] + [one.radius for one in others])
        self.heights = np.array([one.height for one in motors] + [one.height for one in others])
        self.avoids = np.array([one.avoids for one in agents] + [False] * len(others))
        self._twins = np.zeros((len(agents), len(others)), bool)
        for number, agent in enumerate(agents if others else ()):
            gaps = np.linalg.norm(bystanders.places(agent.frame)[:, :3] - agent.state.motor.soles, axis=1)
            self._twins[number] = gaps < TWINS * (self.radii[number] + self.radii[len(agents) :])

    def places(self, frame: float) -> tuple[Array, Array]:
        """And the heights of the capsules' bottoms."""
        points = stacked([agent.state.motor.position for agent in self.agents])
        if self._bystanders.members:
            points = np.concatenate([points, self._bystanders.places(frame)[:, :3]])
        return points[:, 0] + 1j * points[:, 1], points[:, 2]

    def velocities(self, frame: float) -> Array:
        moves = [0j if one.is_over else complex(*one.state.motor.velocity[:2]) for one in self.agents]
        if not self._bystanders.members:
            return np.array(moves)
        others = self._bystanders.velocities(frame)
        return np.concatenate([moves, others[:, 0] + 1j * others[:, 1]])

    def may_meet(self, first: Array, second: Array, levels: Array) -> Array:
        """Which pairs are on one floor, and have somebody who avoids."""
        rise = levels[second] - levels[first]
        found = (rise < LEVEL * self.heights[first]) & (-rise < LEVEL * self.heights[second])
        found &= self.avoids[first] | self.avoids[second]
        if self._twins.any():
            agent, other = np.minimum(first, second), np.maximum(first, second) - len(self.agents)
            mixed = found & (other >= 0)
            found[mixed] = ~self._twins[agent[mixed], other[mixed]]
        return found
