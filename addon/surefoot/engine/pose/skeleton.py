"""A rig's fixed structure."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..maths.arrays import Array

OBJECT = 0
"""The armature object is bone 0, above the roots, because some clips key it."""


@dataclass(frozen=True, eq=False)
class Bone:
    name: str
    parent: int
    """An earlier bone; −1 for the object."""
    rest: Array
    """4×4, in the armature's space."""
    length: float = 0.0
    deforms: bool = True
    connected: bool = False
    inherits_rotation: bool = True
    inherits_scale: str = "FULL"
    local_location: bool = True
    rotation_mode: str = "QUATERNION"
    constrained: bool = False
    ik_limits: Array | None = None
    """[(lowest, highest), axis] in radians, if it has any limit or lock for IK."""
    stands_in: bool = False
    """It is not in Blender, and only marks a joint that a limb lacks."""


class Extra(NamedTuple):
    """A keyed number that is no transform: an IK/FK switch, a custom property, a shape key."""

    owner: str
    """The mesh whose shape key it is; empty for the armature object."""
    path: str
    component: int
    stepped: bool = False
    """An integer, switch or menu, which has no values in between."""
    bone: int = OBJECT
    """The bone that it belongs to, whose place in a mask it shares."""


@dataclass(frozen=True, eq=False)
class Skeleton:
    bones: tuple[Bone, ...]
    extras: tuple[Extra, ...] = ()

    def __len__(self) -> int:
        return len(self.bones)

    @cached_property
    def index(self) -> dict[str, int]:
        """Bone numbers by name, without the object and stand-ins."""
        return {bone.name: n for n, bone in enumerate(self.bones) if n != OBJECT and not bone.stands_in}

    @cached_property
    def real_bones(self) -> tuple[Bone, ...]:
        """The object and the bones that Blender has. Stand-ins come after them."""
        return tuple(bone for bone in self.bones if not bone.stands_in)

    @cached_property
    def children(self) -> tuple[tuple[int, ...], ...]:
        found: list[list[int]] = [[] for _ in self.bones]
        for number, bone in enumerate(self.bones[1:], start=1):
            found[bone.parent].append(number)
        return tuple(map(tuple, found))

    @cached_property
    def offsets(self) -> Array:
        """Each bone's rest matrix in its parent's space."""
        rest = np.array([bone.rest for bone in self.bones])
        return np.linalg.inv(rest[[max(bone.parent, OBJECT) for bone in self.bones]]) @ rest

    @cached_property
    def roots(self) -> list[int]:
        """The top bones that carry everything else. Constrained ones follow those already."""
        return [bone for bone in self.children[OBJECT] if not self.bones[bone].constrained]

    def lineage(self, bone: int) -> list[int]:
        """The bone, its parent and so on, up to and including the object."""
        chain = []
        while bone >= 0:
            chain.append(bone)
            bone = self.bones[bone].parent
        return chain

    def branch(self, bone: int) -> list[int]:
        """The bone and all below it, parents first."""
        found = [bone]
        for member in found:
            found.extend(self.children[member])
        return found

    def with_ancestors(self, bones: Iterable[int]) -> list[int]:
        return sorted({member for bone in bones for member in self.lineage(bone)})
