"""What every solver works on: jointed bones over many frames, and the points that they should reach."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..maths import rotations
from ..maths.arrays import TINY, Array, length
from .limits import FREE, Limit, Y, from_angles, to_angles

CLOSE = 1e-5
"""In chain lengths: a solver stops this near to its targets."""


class Joint(NamedTuple):
    """Arrays over frames, all in one space."""

    parent: int
    """An earlier joint, or −1."""
    head: Array
    posed: Array
    """Its orientation before solving."""
    neutral: Array
    """The orientation from which its angles count, while its parent is as posed."""
    limit: Limit = FREE
    mobility: float = 1.0
    """How much of the work the Jacobian solver gives it, beside the others."""


def joint_toward(parent: int, head: Array, toward: Array, limit: Limit = FREE) -> Joint:
    """A joint whose Y axis points at `toward`, and whose limit counts from there."""
    posed = rotations.between(Y, toward - head)
    return Joint(parent, head, posed, posed, limit)


class Goal(NamedTuple):
    joint: int
    tip: Array
    """[frame, 3]: a point that the joint carries, before solving."""
    target: Array
    strength: Array | float = 1.0
    """How much it counts where goals compete."""


@dataclass(frozen=True, eq=False)
class Linkage:
    """Joints as arrays of [frame, joint, …], and goals as arrays of [frame, goal, …].

    Solvers only ever change the joints' angles [frame, joint, 3], so no bone can stretch.
    """

    parents: tuple[int, ...]
    mobility: Array
    carriers: list[int]
    heads: Array
    posed: Array
    neutral: Array
    low: Array
    high: Array
    tips: Array
    targets: Array
    strengths: Array
    size: Array
    """[frame]: the length of the longest chain from a first joint to a tip."""

    @classmethod
    def of(cls, joints: Sequence[Joint], goals: Sequence[Goal]) -> "Linkage":
        frames = len(joints[0].head)

        def stacked(parts: Sequence[Array | float], *shape: int) -> Array:
            return np.stack([np.broadcast_to(part, (frames, *shape)) for part in parts], axis=1)

        def reach(joint: int, point: Array) -> Array:
            parent, head = joints[joint][:2]
            return length(point - head) + (reach(parent, head) if parent >= 0 else 0.0)

        parents, heads, posed, neutral, limits, mobility = zip(*joints, strict=True)
        carriers, tips, targets, strengths = zip(*goals, strict=True)
        low, high = zip(*limits, strict=True)
        return cls(
            *(parents, np.array(mobility), list(carriers)),
            *(stacked(heads, 3), stacked(posed, 4), stacked(neutral, 4), stacked(low, 3), stacked(high, 3)),
            *(stacked(tips, 3), stacked(targets, 3), stacked(strengths)),
            np.max([reach(goal.joint, goal.tip) for goal in goals], axis=0) + TINY,
        )

    def __getitem__(self, frames: Array) -> "Linkage":
        names = ("heads", "posed", "neutral", "low", "high", "tips", "targets", "strengths", "size")
        return replace(self, **{name: getattr(self, name)[frames] for name in names})

    @property
    def limit(self) -> Limit:
        return Limit(self.low, self.high)

    def lineage(self, joint: int) -> list[int]:
        """From the first joint down to this one."""
        return [*self.lineage(self.parents[joint]), joint] if joint >= 0 else []

    def start(self) -> Array:
        """The angles as posed, brought within the limits."""
        return self.limit.held(to_angles(rotations.multiply(rotations.inverse(self.neutral), self.posed)))

    def place(self, angles: Array) -> "Placed":
        bent = rotations.multiply(self.neutral, from_angles(angles))
        turns, heads = rotations.multiply(bent, rotations.inverse(self.posed)), self.heads.copy()
        for joint, parent in enumerate(self.parents):
            if parent >= 0:
                bone = self.heads[:, joint] - self.heads[:, parent]
                heads[:, joint] = heads[:, parent] + rotations.rotate(turns[:, parent], bone)
                turns[:, joint] = rotations.multiply(turns[:, parent], turns[:, joint])
        levers = rotations.rotate(turns[:, self.carriers], self.tips - self.heads[:, self.carriers])
        return Placed(turns, heads, heads[:, self.carriers] + levers)

    def miss(self, angles: Array) -> Array:
        """[frame]: how far the tips are from their targets, all together, in chain lengths."""
        gaps = length(self.targets - self.place(angles).tips) * self.strengths
        return length(gaps) / self.size

    def bend(self, joint: int, inherited: Array, turn: Array) -> tuple[Array, Array]:
        """The angles that come nearest to a joint's whole `turn` within its limit, and the turn they give."""
        neutral, posed = rotations.multiply(inherited, self.neutral[:, joint]), self.posed[:, joint]
        wanted = to_angles(rotations.multiply(rotations.inverse(neutral), rotations.multiply(turn, posed)))
        angles = Limit(self.low[:, joint], self.high[:, joint]).held(wanted)
        bent = rotations.multiply(neutral, from_angles(angles))
        return angles, rotations.multiply(bent, rotations.inverse(posed))

    def angles_for(self, turns: Sequence[Array]) -> Array:
        """Each joint comes as near to its whole turn as it can, making up for what its parent could not."""
        angles, reached = np.empty_like(self.heads), {-1: rotations.IDENTITY}
        for joint, parent in enumerate(self.parents):
            angles[:, joint], reached[joint] = self.bend(joint, reached[parent], turns[joint])
        return angles


class Placed(NamedTuple):
    turns: Array
    """[frame, joint, 4]: each joint's whole turn from how it was posed, counting its parent's."""
    heads: Array
    tips: Array

    def inherited(self, parent: int) -> Array:
        return self.turns[:, parent] if parent >= 0 else rotations.IDENTITY


Solve = Callable[[Linkage, Array], Array]
"""From a linkage and the angles to start at, to angles that are within its limits."""


def repeat(sweep: Solve, linkage: Linkage, angles: Array, times: int) -> Array:
    """Sweeps again and again, each time over only those frames that still miss."""
    angles, frames = angles.copy(), np.arange(len(angles))
    for _ in range(times):
        missing = linkage.miss(angles[frames]) > CLOSE
        if not missing.any():
            break
        frames, linkage = frames[missing], linkage[missing]
        angles[frames] = sweep(linkage, angles[frames])
    return angles
