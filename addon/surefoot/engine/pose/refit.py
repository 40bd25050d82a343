"""Carries poses between two copies of one skeleton that differ in names, rest pose, bone axes or units."""

import itertools
import re
from dataclasses import dataclass

import numpy as np

from ..maths import rotations
from ..maths.arrays import TINY, Array, dot, length, unit
from .poses import Poses, compose
from .skeleton import OBJECT, Skeleton

SHARED_BONES = 0.8, 0.3
"""The least share of the smaller and of the larger skeleton that two copies have in common."""
SAME_PLACE = 0.01
"""Of the skeleton's size."""
SAME_DIRECTION = np.cos(np.radians(20.0))
_NAMESPACE = re.compile(r"^.*[:|]|^mixamorig\d*_?", re.IGNORECASE)
_QUARTER_TURNS = [
    turn
    for order in itertools.permutations(range(3))
    for signs in itertools.product((1.0, -1.0), repeat=3)
    if np.linalg.det(turn := np.eye(3)[list(order)] * signs) > 0.0
]
SHORTEST_LINK = 0.01
"""Of a bone's length; a joint that is nearer its parent's shows no direction."""
STRAY_LINKS = 0.1
"""The share of links that may point another way."""


def pair_bones(source: Skeleton, target: Skeleton) -> dict[int, int]:
    """The source's bone for each of the target's that has its name and hangs from the same bones."""
    bare = {_NAMESPACE.sub("", name).casefold(): number for name, number in source.index.items()}
    pairs = {OBJECT: OBJECT}
    for name, number in target.index.items():
        twin = source.index.get(name) or bare.get(_NAMESPACE.sub("", name).casefold())
        if twin and pairs[_paired_parent(target, number, pairs)] in source.lineage(twin)[1:]:
            pairs[number] = twin
    return pairs


def are_copies(source: Skeleton, target: Skeleton) -> bool:
    """Either may have extra bones, such as fingers or the leaves that FBX adds."""
    shared, sizes = len(pair_bones(source, target)) - 1, sorted((len(source.index), len(target.index)))
    return shared > 0 and all(shared >= share * size for share, size in zip(SHARED_BONES, sizes, strict=True))


@dataclass(frozen=True, eq=False)
class Refit:
    source: Skeleton
    target: Skeleton
    pairs: dict[int, int]
    scale: float
    """The target's armature units in one of the source's."""
    axes: dict[int, Array]
    """3×3: each paired bone's axes in those of its twin. The object's are those of the armature's space."""

    def drivers(self, bone: int) -> list[int]:
        """The source's bones that move a paired bone against its parent: its twin, then any between."""
        line = self.source.lineage(self.pairs[bone])
        return line[: line.index(self.pairs[_paired_parent(self.target, bone, self.pairs)])]

    def poses(self, source: Poses) -> Poses:
        """The object, the extras and bones with no twin are left at rest."""
        poses = Poses.at_rest(len(self.target), len(self.target.extras)).repeated(len(source))
        for bone in self.pairs.keys() - {OBJECT}:
            parent, (twin, *between) = _paired_parent(self.target, bone, self.pairs), self.drivers(bone)
            local = self.source.offsets[twin] @ compose(source.location[:, twin], source.rotation[:, twin])
            for link in between:
                local = self.source.offsets[link] @ source.basis(link) @ local
            rest = np.linalg.solve(self.target.bones[parent].rest, self.target.bones[bone].rest)
            into_rest = rest[:3, :3].T @ self.axes[parent].T
            poses.rotation[:, bone] = rotations.from_matrix(into_rest @ local[:, :3, :3] @ self.axes[bone])
            poses.scale[:, bone] = source.scale[:, twin] @ self.axes[bone] ** 2
            # A bone that only turns keeps the target's proportions.
            slides = np.abs(source.location[:, twin]).max() > 1e-3 * length(self.source.offsets[twin, :3, 3])
            if slides or between or parent == OBJECT:
                moved = self.scale * local[:, :3, 3] @ into_rest.T - rest[:3, 3] @ rest[:3, :3]
                is_local = self.target.bones[bone].local_location
                poses.location[:, bone] = moved if is_local else moved @ rest[:3, :3].T
        return poses


def find_refit(source: Skeleton, target: Skeleton, source_up: Array, target_up: Array) -> Refit:
    """For skeletons that are copies. The two ways up are in their armatures' spaces."""
    pairs = pair_bones(source, target)
    bones = [bone for bone in pairs if bone != OBJECT]
    theirs = np.array([source.bones[pairs[bone]].rest for bone in bones])
    ours = np.array([target.bones[bone].rest for bone in bones])
    links = _links(source, target, pairs)
    ratios = [length(mine) / length(twin) for _, twin, mine in links]
    scale = float(np.median(ratios)) if ratios else 1.0
    turn, same_rest = _best_turn(scale * theirs[:, :3, 3], ours[:, :3, 3], source_up, target_up)
    if not same_rest and _have_same_axes(source, target, pairs):
        return Refit(source, target, pairs, scale, {**dict.fromkeys(bones, np.eye(3)), OBJECT: turn.T})

    # Otherwise the target's limbs are swung onto the source's rest pose, and what differs then is the axes.
    swings, axes = {OBJECT: turn.T}, {OBJECT: turn.T}
    for bone, their_rest, our_rest in zip(bones, theirs, ours, strict=True):
        swings[bone] = swings[_paired_parent(target, bone, pairs)]
        limbs = [(twin, swings[bone] @ mine) for parent, twin, mine in links if parent == bone]
        if limbs and not same_rest:
            wanted, now = (unit(np.sum(side, axis=0)) for side in zip(*limbs, strict=True))
            swing = rotations.to_matrix(rotations.between(now, wanted)) if len(limbs) == 1 else _fit(limbs)
            swings[bone] = swing @ swings[bone]
        axes[bone] = their_rest[:3, :3].T @ swings[bone] @ our_rest[:3, :3]
    return Refit(source, target, pairs, scale, axes)


def _paired_parent(target: Skeleton, bone: int, pairs: dict[int, int]) -> int:
    return next(above for above in target.lineage(bone)[1:] if above in pairs)


def _links(source: Skeleton, target: Skeleton, pairs: dict[int, int]) -> list[tuple[int, Array, Array]]:
    """The target's parent bone, and the way from it to a child at rest in the source and in the target."""
    links = []
    for bone, twin in pairs.items():
        if bone != OBJECT and (parent := _paired_parent(target, bone, pairs)) != OBJECT:
            theirs = (source.bones[twin].rest - source.bones[pairs[parent]].rest)[:3, 3]
            ours = (target.bones[bone].rest - target.bones[parent].rest)[:3, 3]
            if (
                min(length(theirs) / source.bones[twin].length, length(ours) / target.bones[bone].length)
                > SHORTEST_LINK
            ):
                links.append((parent, theirs, ours))
    return links


def _best_turn(theirs: Array, ours: Array, their_up: Array, our_up: Array) -> tuple[Array, bool]:
    """From the source's armature space to the target's, and whether it lays the joints on each other."""
    theirs, ours = theirs - theirs.mean(axis=0), ours - ours.mean(axis=0)
    gaps = np.array([length(theirs @ turn.T - ours) for turn in _QUARTER_TURNS])
    fits = gaps.max(axis=1) <= SAME_PLACE * np.ptp(ours, axis=0).max() + TINY
    if fits.any():
        return _QUARTER_TURNS[int(fits.argmax())], True
    # A rest pose may be any frame of a clip, so its facing says nothing: turn as little as stands it up.
    upright = [np.round(unit(our_up) @ turn @ unit(their_up), 3) for turn in _QUARTER_TURNS]
    best = max(range(len(upright)), key=lambda number: (upright[number], np.trace(_QUARTER_TURNS[number])))
    return _QUARTER_TURNS[best], False


def _have_same_axes(source: Skeleton, target: Skeleton, pairs: dict[int, int]) -> bool:
    """Then nearly every joint lies in the same direction from its parent, as that parent sees it."""
    agreement = [
        dot(
            unit(theirs @ source.bones[pairs[bone]].rest[:3, :3]),
            unit(ours @ target.bones[bone].rest[:3, :3]),
        )
        for bone, theirs, ours in _links(source, target, pairs)
    ]
    return not agreement or bool(np.quantile(agreement, STRAY_LINKS) > SAME_DIRECTION)


def _fit(limbs: list[tuple[Array, Array]]) -> Array:
    """The rotation that best turns each second vector onto its first; among equals, the smallest."""
    spread = sum((np.outer(unit(wanted), unit(now)) for wanted, now in limbs), 1e-3 * np.eye(3))
    left, _, right = np.linalg.svd(spread)
    return left @ np.diag([1.0, 1.0, np.linalg.det(left @ right)]) @ right
