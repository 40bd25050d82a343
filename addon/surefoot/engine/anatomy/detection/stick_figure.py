"""A rig as a stick figure: the bones of the body in one tree, without the machinery that drives them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...maths.arrays import TINY, Array, length, unit
from ...pose.skeleton import OBJECT, Skeleton
from ..bone_names import Hint, Region, hint
from .wiring import Pull, Wiring

_SAME_PLACE = 2e-3
"""Of the figure's size."""
_FEWEST_LAYERED = 4
_REAL_TAIL = 0.2
"""A real tail misses the next joint by less than this share of the way there."""


@dataclass(frozen=True, eq=False)
class StickFigure:
    tree: Skeleton
    """Numbered like the rig, with anatomical parents, which may come after their children."""
    members: frozenset[int]
    """The bones of the body. The others hang from the object, and nothing hangs from them."""
    rest: Array
    """World matrices [bone, 4, 4]."""
    posed: Array

    @cached_property
    def heads(self) -> Array:
        """At rest, in the world."""
        return self.rest[:, :3, 3]

    @cached_property
    def tails(self) -> Array:
        """At rest, in the world. Importers guess them, often badly."""
        return self.heads + self.rest[:, :3, 1] * np.array([[bone.length] for bone in self.tree.bones])

    @cached_property
    def size(self) -> float:
        """The diagonal of the box around the joints."""
        return max(float(length(np.ptp(self.heads[list(self.members)], axis=0))), TINY)

    @cached_property
    def reach(self) -> Array:
        """The longest way from each bone's head, joint by joint, to one below it."""
        found = np.zeros(len(self.tree))
        for bone in reversed(self.tree.branch(OBJECT)[1:]):
            parent = self.parent(bone)
            found[parent] = max(found[parent], found[bone] + self.distance(bone, parent))
        return found

    @cached_property
    def is_layered(self) -> bool:
        """Whether the bones that deform are a layer of their own, as on a generated Rigify rig."""
        return {"DEF-", "ORG-"} <= {bone.name[:4] for bone in self.tree.bones}

    def name(self, bone: int) -> str:
        return self.tree.bones[bone].name

    def hint(self, bone: int) -> Hint:
        return hint(self.name(bone))

    def parent(self, bone: int) -> int:
        return self.tree.bones[bone].parent

    def children(self, bone: int) -> list[int]:
        return [child for child in self.tree.children[bone] if child in self.members]

    def distance(self, bone: int, other: int) -> float:
        return math.dist(self.heads[bone].tolist(), self.heads[other].tolist())

    def far_end(self, bone: int) -> Array:
        """Where a leaf ends: its tail, if its parent's shows that tails are real; else as far again."""
        parent = self.parent(bone)
        if parent == OBJECT or length(self.tails[parent] - self.heads[bone]) < _REAL_TAIL * self.distance(
            bone, parent
        ):
            return np.asarray(self.tails[bone])
        return np.asarray(2.0 * self.heads[bone] - self.heads[parent])

    def nearest_axis(self, way: Array) -> Array:
        """That of the armature's own six directions which is nearest to `way`, in the world."""
        own = unit(self.rest[OBJECT, :3, :3].T)
        axes = np.concatenate([own, -own])
        return np.asarray(axes[np.argmax(axes @ way)])

    def coincide(self, bone: int, other: int) -> bool:
        return self.distance(bone, other) <= _SAME_PLACE * self.size

    def path(self, bone: int) -> list[int]:
        """From the bone down its longest branch, passing by props and helpers."""
        found = [bone]
        while children := [child for child in self.children(bone) if not self._is_attached(child)]:
            bone = max(children, key=lambda child: self.reach[child] + self.distance(child, found[-1]))
            found.append(bone)
        return found

    def fork(self, bones: Iterable[int]) -> int:
        """The lowest bone that is or carries each of `bones`; the object if no bone does."""
        first, *others = (self.tree.lineage(bone) for bone in bones)
        return next(bone for bone in first if all(bone in other for other in others))

    def without(self, bones: set[int]) -> "StickFigure":
        """Less some whole branches."""
        kept = (
            replace(bone, parent=OBJECT) if n in bones else bone for n, bone in enumerate(self.tree.bones)
        )
        return replace(self, tree=Skeleton(tuple(kept)), members=self.members - bones)

    def _is_attached(self, bone: int) -> bool:
        region = self.hint(bone).region
        return region in (Region.ACCESSORY, Region.HELPER) and region != self.hint(self.parent(bone)).region


def figure_of(wiring: Wiring, posed: Array) -> StickFigure:
    """`posed` has the world matrices [bone, 4, 4] of any pose. The rig has at least one bone."""
    skeleton = wiring.skeleton
    rest = posed[OBJECT] @ np.array([bone.rest for bone in skeleton.bones])
    whole = StickFigure(skeleton, frozenset(range(1, len(skeleton))), rest, posed)
    members = _flesh(whole, wiring) or whole.members
    parents = _anatomical_parents(whole, wiring, members)
    bones = (
        replace(bone, parent=parents.get(n, OBJECT) if n else -1) for n, bone in enumerate(skeleton.bones)
    )
    return StickFigure(Skeleton(tuple(bones)), members, rest, posed)


def _flesh(whole: StickFigure, wiring: Wiring) -> frozenset[int]:
    """On a rig built in layers, the layer that deforms; otherwise every bone but the poles."""
    if whole.is_layered:
        return frozenset(bone for bone in whole.members if whole.name(bone).startswith("DEF-"))
    deforming = frozenset(bone for bone in whole.members if whole.tree.bones[bone].deforms)
    copies = [tie for tie in wiring.ties if Pull.TURN in tie.pull and tie.owner in deforming]
    poles = {tie.target for tie in wiring.ties if Pull.POLE in tie.pull}
    if len(copies) < _FEWEST_LAYERED:
        return whole.members - poles
    # Riggers often leave Deform ticked on controls, so a bone that is doubled by its follower is one too.
    doubled = {
        tie.target
        for tie in copies
        if whole.coincide(tie.owner, tie.target) and tie.owner not in whole.tree.branch(tie.target)
        if whole.parent(tie.owner) != whole.parent(tie.target) or whole.children(tie.owner)
    }
    return deforming - doubled - poles


def _anatomical_parents(whole: StickFigure, wiring: Wiring, members: frozenset[int]) -> dict[int, int]:
    """A bone that hangs from machinery gets the member that lies where that machinery does."""
    parents = {bone: whole.parent(bone) for bone in members if whole.parent(bone) in members}
    numbers = np.array(sorted(members))
    for bone in sorted(members - parents.keys()):
        for above in whole.tree.lineage(bone)[1:-1] + wiring.carriers(bone)[1:]:
            doubles = [above] if above in members else _doubles(whole, above, numbers)
            if usable := [double for double in doubles if not _hangs_from(parents, double, bone)]:
                parents[bone] = usable[0]
                break
    return parents


def _doubles(whole: StickFigure, bone: int, members: Array) -> list[int]:
    """The member that starts where the bone does and ends nearest to it, if there is one."""
    near = members[length(whole.heads[members] - whole.heads[bone]) <= _SAME_PLACE * whole.size]
    return near[np.argsort(length(whole.tails[near] - whole.tails[bone]))[:1]].tolist()


def _hangs_from(parents: dict[int, int], bone: int, top: int) -> bool:
    while bone != top and bone in parents:
        bone = parents[bone]
    return bone == top
