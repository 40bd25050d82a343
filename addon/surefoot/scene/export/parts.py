"""Watches what the animations do to the character's meshes: their shape keys, and their place on a bone."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from bpy.types import Object

from ...engine.maths.arrays import Array
from ...engine.pose.skeleton import Skeleton
from ..actions.write import STILL
from ..objects import is_skinned_to
from ..rig.skin import deforming_groups
from .animations import GameAnimation
from .character_copy import CharacterCopy, shape_keys

RIGID = 1e-4
"""Of its size; a part whose place on its bone changes by less stays there."""


@dataclass(frozen=True, eq=False)
class Part:
    """An object that becomes a mesh of the file."""

    original: Object
    holder: str
    """The bone that carries it; "" for the armature object."""
    is_skin: bool
    """Whether the armature deforms it by its weights."""
    offsets: list[Array] = field(default_factory=list)
    """For each animation [frame, 4, 4]: its matrix in its holder's space. Empty if that never changes."""
    shapes: list[Array] = field(default_factory=list)
    """For each animation [frame, shape key]."""

    @property
    def changes_shape(self) -> bool:
        now = [key.value for key in shape_keys(self.original)]
        return any(np.abs(values - now).max(initial=0.0) > STILL for values in self.shapes)


def find_part(found: Any, holder: str, rig: Object, skeleton: Skeleton) -> Part:
    groups = deforming_groups(found, skeleton) if found.type == "MESH" else {}
    weights = (
        (g.weight for vertex in found.data.vertices for g in vertex.groups if g.group in groups)
        if groups
        else ()
    )
    is_skin = is_skinned_to(found, rig) and any(weights)
    return Part(found, "" if is_skin else holder, is_skin)


def watch(
    parts: Sequence[Part],
    animations: Sequence[GameAnimation],
    rig: Object,
    skeleton: Skeleton,
    copies: dict[bool, CharacterCopy],
) -> None:
    """Fills the parts in. `copies` are the untimed and the timed one. Blender is asked only where needed."""
    loose = [part for part in parts if not part.is_skin and _may_stray(part.original, rig)]
    driven = [part for part in parts if _has_own_shapes(part.original)]
    muted = _mute_modifiers(parts, copies) if loose or driven else []
    for animation in animations:
        offsets: dict[Part, list[Array]] = {part: [] for part in loose}
        shapes: dict[Part, list[list[float]]] = {part: [] for part in driven}
        copy = copies[animation.frames is not None]
        for _ in copy.each(animation.poses, animation.frames) if loose or driven else ():
            for part in loose:
                offsets[part].append(offset_of(part, copy))
            for part in driven:
                shapes[part].append(copy.shape_values(part.original))
        for part in parts:
            part.shapes.append(
                np.array(shapes[part]) if part in shapes else _keyed(part, animation, skeleton)
            )
        for part in loose:
            part.offsets.append(np.array(offsets[part]))
    for modifier in muted:
        modifier.show_viewport = True
    for part in loose:
        every = np.concatenate([offset_of(part, copies[False])[None], *part.offsets])
        if np.ptp(every, axis=0).max() < RIGID * np.abs(every[0, :3]).max():
            part.offsets.clear()


def offset_of(part: Part, copy: CharacterCopy) -> Array:
    return np.linalg.pinv(copy.bone_space(part.holder)) @ np.array(copy.shown(part.original).matrix_world)


def _may_stray(found: Any, rig: Object) -> bool:
    """Whether anything but a chain of plain parents places it."""
    while found != rig:
        if not found or found.animation_data or found.constraints or found.parent_type.startswith("VERTEX"):
            return True
        if found.parent_type == "BONE" and found.parent != rig:
            return True
        found = found.parent
    return False


def _has_own_shapes(found: Any) -> bool:
    """Whether drivers or keys move its shapes, which may not be those of the clips."""
    return bool(shape_keys(found) and found.data.shape_keys.animation_data)


def _mute_modifiers(parts: Sequence[Part], copies: dict[bool, CharacterCopy]) -> list[Any]:
    """They take most of the time, and matter only to what hangs from a mesh's surface."""
    muted: list[Any] = []
    for copy in copies.values():
        objects: list[Any] = list(copy.scene.objects)
        needed = {found.parent for found in objects if found.parent_type.startswith("VERTEX")}
        needed |= {getattr(c, "target", None) for found in objects for c in found.constraints}
        meshes = (copy.copies[part.original] for part in parts)
        muted += [m for mesh in meshes if mesh not in needed for m in mesh.modifiers if m.show_viewport]
    for modifier in muted:
        modifier.show_viewport = False
    return muted


def _keyed(part: Part, animation: GameAnimation, skeleton: Skeleton) -> Array:
    """Its shapes as the animation's own curves have them, or else as they are now."""
    keys = shape_keys(part.original)
    columns = {e.path: n for n, e in enumerate(skeleton.extras) if e.owner == part.original.name}
    values = np.tile([key.value for key in keys], (len(animation.poses), 1))
    for number, key in enumerate(keys):
        if (column := columns.get(key.path_from_id("value"))) is not None:
            values[:, number] = animation.poses.extras[:, column]
    return values
