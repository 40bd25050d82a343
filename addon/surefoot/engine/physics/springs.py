"""Swings chains of bones as VRM's spring bones do, 60 times a second whatever the frame rate."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count, islice, pairwise, repeat

import numpy as np

from ..anatomy.rig import Rig
from ..anatomy.size import HUMAN_LEG
from ..errors import SurefootError
from ..maths import rotations
from ..maths.arrays import TINY, Array, dot, length, transform, triple, unit
from ..model.physics import RagdollPart, SpringChain
from ..pose.editing import turn_bone
from ..pose.kinematics import Joints, head
from ..pose.poses import Poses
from .parts import SolidPart, nearest_on, solid_parts
from .tips import Capsule, Row, Swing, swing_tip

STEP = 1.0 / 60.0
SETTLING_STEPS = 90
TELEPORT = 1.0
"""Legs in one step; a chain that is carried further than this starts again at rest."""
MOST_BONES = 2000
GLANCE = 8
"""Steps for which one look decides which parts are within a tip's reach."""
ALIGNED = 0.5
"""The cosine within which a last bone's tail goes on from its parent. Imported tails point anywhere."""


@dataclass(frozen=True, eq=False)
class SpringBone:
    bone: int
    parent: int
    """An earlier spring bone; −1 for the top of a chain."""
    tip: Array
    """In the bone's own space."""
    settings: SpringChain
    radii: Array
    """How far its tip keeps from the axis of each part of the body."""


class SpringTracks:
    """Where the animation has the spring bones and the body's parts, as [time, point, 3]."""

    def __init__(self, points: Array, bones: int) -> None:
        self.points = points = np.asfortranarray(points)
        self.heads, self.tips = points[:, :bones], points[:, bones : 2 * bones]
        self.starts, self.ends = points[:, 2 * bones :: 2], points[:, 2 * bones + 1 :: 2]
        self.glances = np.minimum(np.arange(0, len(points) + GLANCE, GLANCE), len(points) - 1)
        self._axes: dict[int, list[list[float]]] = {}

    def axis(self, part: int) -> list[list[float]]:
        """A part's axis as a `Capsule` has it. All bones share it."""
        if part not in self._axes:
            starts, ways = self.starts[:, part], self.ends[:, part] - self.starts[:, part]
            self._axes[part] = np.column_stack([starts, ways, 1.0 / (dot(ways, ways) + TINY**2)]).tolist()
        return self._axes[part]

    def gaps(self, points: Array) -> Array:
        """[glance, part]: how far one point for each glance is from the parts' axes."""
        return length(points[:, None] - nearest_on(*self._glimpsed, points[:, None]))

    @cached_property
    def _glimpsed(self) -> tuple[Array, Array]:
        return np.asfortranarray(self.starts[self.glances]), np.asfortranarray(self.ends[self.glances])

    def changed(self, points: Array) -> "SpringTracks":
        return SpringTracks(points, self.heads.shape[1])


class Springs:
    """The spring bones of one character. It remembers their swing from one call of `swing` to the next."""

    def __init__(self, rig: Rig, chains: Sequence[SpringChain], stored: Sequence[RagdollPart]) -> None:
        self._rig, self._size = rig, rig.leg / HUMAN_LEG
        settings = _settings_by_bone(rig, chains)
        self._parts = [part for part in solid_parts(rig, stored) if part.bone not in settings]
        numbers = {bone: number for number, bone in enumerate(settings)}
        self.bones = [self._spring_bone(bone, numbers, chain) for bone, chain in settings.items()]
        self.swings: list[Swing | None] = [None] * len(self.bones)
        self._last_heads: Array | None = None

    def joints(self, poses: Poses) -> Joints:
        return self._rig.kinematics(
            poses, [one.bone for one in self.bones] + [one.bone for one in self._parts]
        )

    def tracks(self, joints: Joints) -> SpringTracks:
        points = [head(joints, one.bone)[:, None] for one in self.bones]
        points += [transform(joints[one.bone], one.tip)[:, None] for one in self.bones]
        points += [part.carried(self._rig, joints, np.array([part.start, part.end])) for part in self._parts]
        return SpringTracks(np.concatenate(points, axis=1), len(self.bones))

    def settle(self, tracks: SpringTracks) -> None:
        """Lets the chains hang in the first pose of `tracks`."""
        self.swing(tracks.changed(np.repeat(tracks.points[:1], SETTLING_STEPS, axis=0)))

    def carry(self, matrix: Array) -> None:
        """Moves the swinging chains as a whole, for the next pass of a loop that travels."""
        self.swings = [
            tuple(transform(matrix, np.reshape(one, (2, 3))).ravel().tolist()) if one else None
            for one in self.swings
        ]
        self._last_heads = None

    def swing(self, tracks: SpringTracks, step: float = STEP) -> Array:
        """Steps once for each time of `tracks`. Returns each bone's whole turn, [time, bone, 4]."""
        before = tracks.heads[:1] if self._last_heads is None else self._last_heads
        jumps = length(np.diff(tracks.heads, axis=0, prepend=before)).max(axis=1) > TELEPORT * self._rig.leg
        self._last_heads, restarts = tracks.heads[-1:], set(np.flatnonzero(jumps).tolist())
        turns: list[Array] = []
        heads: list[Array] = []
        for number, one in enumerate(self.bones):
            at, posed, inherited = (
                tracks.heads[:, number],
                tracks.tips[:, number] - tracks.heads[:, number],
                None,
            )
            if one.parent >= 0:
                inherited = turns[one.parent]
                at = heads[one.parent] + rotations.rotate(inherited, at - tracks.heads[:, one.parent])
                posed = rotations.rotate(inherited, posed)
            reach = np.maximum(length(posed), TINY)
            pull = (posed * (one.settings.stiffness / reach)[:, None] - (0.0, 0.0, one.settings.gravity)) * (
                step * self._size
            )
            near = _within_reach(one, at, reach, tracks)
            # A memory view gives plain floats as they are needed, which is quicker than making lists.
            columns = [row.data for row in (*at.T, *pull.T, reach)]
            tips = self._tips(number, zip(count(), near, *columns), at + posed, restarts)
            turn = rotations.between(posed, tips - at)
            turns.append(turn if inherited is None else rotations.multiply(turn, inherited))
            heads.append(at)
        return np.stack(turns, axis=1)

    def apply(self, poses: Poses, joints: Joints, turns: Array) -> None:
        """Turns the bones of `poses`, whose joints are given, in place."""
        for number, one in enumerate(self.bones):
            turn = turns[:, number]
            if one.parent >= 0 and self._rig.skeleton.bones[one.bone].inherits_rotation:
                turn = rotations.multiply(rotations.inverse(turns[:, one.parent]), turn)
            turn_bone(poses, joints, one.bone, turn)

    def _tips(self, number: int, rows: Iterator[Row], posed: Array, restarts: set[int]) -> Array:
        """[step, 3]. On the steps of `restarts` the tip is at rest, where it is `posed`."""
        swing, keep, tips = self.swings[number], 1.0 - self.bones[number].settings.drag, list[float]()
        for first, last in pairwise(sorted({0, *restarts, len(posed)})):
            if swing is None or first in restarts:
                swing = (*triple(posed[first]), *triple(posed[first]))
            swing = swing_tip(islice(rows, last - first), swing, keep, tips)
        self.swings[number] = swing
        return np.asfortranarray(np.fromiter(tips, float, len(tips)).reshape(-1, 3))

    def _spring_bone(self, bone: int, numbers: dict[int, int], chain: SpringChain) -> SpringBone:
        skeleton, standing = self._rig.skeleton, self._rig.standing
        own, at = skeleton.bones[bone], head(standing, bone)[0]
        tail = transform(standing[bone][0], np.array([0.0, own.length, 0.0]))
        below = [head(standing, child)[0] for child in skeleton.children[bone]]
        tip = np.mean(below, axis=0) if below else tail
        onward = at - head(standing, own.parent)[0]
        if not below and own.parent in numbers and dot(unit(onward), unit(tail - at)) < ALIGNED:
            tip = at + onward
        tip = tip if length(tip - at) > TINY * self._rig.leg else tail
        radii = np.array(
            [_clearance(part, tip, chain.hit_radius * self._size) * chain.collide for part in self._parts]
        )
        return SpringBone(
            bone, numbers.get(own.parent, -1), transform(np.linalg.inv(standing[bone][0]), tip), chain, radii
        )


def _settings_by_bone(rig: Rig, chains: Sequence[SpringChain]) -> dict[int, SpringChain]:
    """Parents first. A chain that starts within another has its own settings from there on."""
    index, found = rig.skeleton.index, dict[int, SpringChain]()
    for chain in sorted(chains, key=lambda one: index.get(one.bone, -1)):
        if chain.bone not in index:
            raise SurefootError(
                f'The spring\'s bone "{chain.bone}" is gone: choose another, or remove the spring'
            )
        found |= dict.fromkeys(rig.skeleton.branch(index[chain.bone]), chain)
    if len(found) > MOST_BONES:
        raise SurefootError(f"The springs have {len(found):,} bones, and the limit is {MOST_BONES:,}")
    return dict(sorted(found.items()))


def _clearance(part: SolidPart, tip: Array, hit_radius: float) -> float:
    """No more than the tip has when the character stands: hair that lies on the head is not pushed off it."""
    return min(part.radius + hit_radius, float(length(tip - nearest_on(part.start, part.end, tip))))


def _within_reach(
    bone: SpringBone, heads: Array, reach: Array, tracks: SpringTracks
) -> Iterator[list[Capsule]]:
    """For each step, the parts that the bone's tip could touch between the glances round it."""
    gaps = tracks.gaps(heads[tracks.glances])
    near = (np.minimum(gaps[:-1], gaps[1:]) < reach.max() + bone.radii) & (bone.radii > 0.0)
    parts = np.flatnonzero(near.any(axis=0)).tolist()
    capsules = [(tracks.axis(part), float(bone.radii[part])) for part in parts]
    for flags in near[:, parts].tolist():
        yield from repeat(list(compress(capsules, flags)), GLANCE)
