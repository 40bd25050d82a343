"""The skeleton that a game gets: one root and the bones that deform, at scale one, with no constraints."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from ..anatomy.rig import Rig
from ..maths import rotations
from ..maths.arrays import Array, length
from ..maths.placement import Placement
from ..pose.kinematics import Joints, head
from ..pose.poses import Poses, compose
from ..pose.skeleton import OBJECT, Bone, Skeleton

ROOT = 1
LOW_ROOT = 0.5
"""Of the hips' height; a top bone above this is a pelvis."""
SHORTEST_BONE = 0.01
"""Legs; Blender deletes a bone that has no length."""
ADDED_ROOT = 0.3
"""The length, in legs, of a bone that the rig did not have."""
LONGEST_NAME = 48
"""Bytes; Blender cuts a name off at 63, and suffixes follow."""


@dataclass(frozen=True, eq=False)
class GameBones:
    rig: Rig
    skeleton: Skeleton
    """At rest in character space."""
    sources: dict[int, int]
    """For each of its bones, the rig's. A root that was added has none."""
    scale: float = 1.0
    """The file's units in one of the scene's."""
    loose: dict[int, Array] = field(default_factory=dict)
    """The rest matrices of sources that are no bones of the rig, but parts that move by themselves."""

    @property
    def sizing(self) -> Array:
        return np.diag([self.scale, self.scale, self.scale, 1.0])

    def rest_of(self, source: int) -> Array:
        """In character space."""
        return self.loose[source] if source in self.loose else _rest(self.rig, source)

    def with_loose(self, name: str, holder: int, rest: Array) -> tuple["GameBones", int]:
        """With a bone for a part, below its holder's. Also gives the number for the part's joint."""
        skeleton, source = self.skeleton, len(self.rig.skeleton) + len(self.loose)
        unscaled = compose(self.scale * rest[:3, 3], rotations.from_matrix(rest))
        name = _free_name(f"{name.encode()[:LONGEST_NAME].decode(errors='ignore')}_bone", skeleton)
        bone = Bone(
            name, skeleton.index[self.name_of(holder)], unscaled, ADDED_ROOT * self.rig.leg * self.scale
        )
        grown = replace(
            self,
            skeleton=Skeleton((*skeleton.bones, bone)),
            sources=self.sources | {len(skeleton): source},
            loose=self.loose | {source: rest},
        )
        return grown, source

    def name_of(self, source: int) -> str:
        """Of the bone that stands for one of the rig's; the root stands for those that were left out."""
        number = next((number for number, bone in self.sources.items() if bone == source), ROOT)
        return self.skeleton.bones[number].name

    def posed(self, joints: Joints, travel: Placement | None) -> Poses:
        """The rig's character-space `joints` on these bones, carried along `travel` by the root."""
        skeleton, frames = self.skeleton, len(joints[OBJECT])
        carried = np.eye(4) if travel is None else compose(travel.position, travel.rotation)
        carried, unsized = self.sizing @ carried, np.linalg.inv(self.sizing)
        result = Poses.at_rest(len(skeleton)).repeated(frames)
        reached = {OBJECT: np.eye(4)}
        for number, bone in enumerate(skeleton.bones[ROOT:], start=ROOT):
            wanted = np.broadcast_to(unsized @ bone.rest, (frames, 4, 4))
            if (source := self.sources.get(number)) is not None:
                wanted = joints[source] @ np.linalg.pinv(self.rest_of(source)) @ unsized @ bone.rest
            # Channels hold no shear. Starting from what the parent reached keeps that from piling up.
            space = reached[bone.parent] @ skeleton.offsets[number]
            result.set_basis(number, np.linalg.pinv(space) @ carried @ wanted)
            reached[number] = space @ result.basis(number)
        return result


def own_root(rig: Rig) -> int | None:
    """The bone near the ground that carries the whole body, if the rig has one. A pelvis is none."""
    root = rig.number(rig.body.root)
    if OBJECT in (root, rig.hips) or root in (rig.hips, rig.hips_mover):
        return None
    is_low = head(rig.standing, root)[0, 2] < LOW_ROOT * rig.centre(rig.standing)[0, 2]
    return root if is_low else None


def game_bones(rig: Rig, holders: Iterable[int], scale: float = 1.0) -> GameBones:
    """`holders` are bones that meshes hang from: they stay even if they do not deform."""
    skeleton, root = rig.skeleton, own_root(rig)
    kept = {number for number, bone in enumerate(skeleton.bones) if bone.deforms} | set(holders)
    kept = kept | {OBJECT} if rig.hips == OBJECT else kept - {OBJECT}
    bones = [Bone("", -1, np.eye(4))]
    numbers: dict[int, int] = {}

    def add(source: int, parent: int) -> None:
        rest, bone = _rest(rig, source), skeleton.bones[source]
        size = max(bone.length * float(length(rest[:3, 1])), SHORTEST_BONE * rig.leg)
        numbers[source] = len(bones)
        unscaled = compose(scale * rest[:3, 3], rotations.from_matrix(rest))
        bones.append(Bone(bone.name or _free_name("hips", skeleton), parent, unscaled, scale * size))

    def place(source: int, below: frozenset[int]) -> int:
        if source not in numbers:
            above = (
                bone for bone in _ancestors(skeleton, source) if bone in kept and bone not in below | {source}
            )
            parent = next(above, None)
            add(source, ROOT if parent is None else place(parent, below | {source}))
        return numbers[source]

    if root is None:
        bones.append(Bone(_free_name("root", skeleton), OBJECT, np.eye(4), scale * ADDED_ROOT * rig.leg))
    else:
        add(root, OBJECT)
    for source in sorted(kept):
        place(source, frozenset())
    return GameBones(rig, Skeleton(tuple(bones)), {number: bone for bone, number in numbers.items()}, scale)


def _rest(rig: Rig, bone: int) -> Array:
    return rig.reference.basis(OBJECT)[0] @ rig.skeleton.bones[bone].rest


def _ancestors(rig: Skeleton, bone: int) -> list[int]:
    """Rigify hangs a limb's deform bones from an ORG- bone, for which its DEF- twin stands."""
    names = ((above, rig.bones[above].name) for above in rig.lineage(bone)[1:])
    return [
        rig.index.get(name.replace("ORG-", "DEF-", 1), above) if not rig.bones[above].deforms else above
        for above, name in names
    ]


def _free_name(name: str, rig: Skeleton) -> str:
    while name in rig.index:
        name += "_"
    return name
