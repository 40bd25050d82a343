"""How objects are tied to each other, and copies that are tied alike."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from bpy.types import ID, Object

from ..engine.maths.arrays import Array


def ancestors(found: Object) -> Iterator[Object]:
    while found.parent:
        yield (found := found.parent)


def deformers(found: Any, shown_only: bool = False) -> list[Object]:
    """The armatures that its modifiers name."""
    modifiers = (one for one in found.modifiers if one.type == "ARMATURE" and one.object)
    return [one.object for one in modifiers if one.show_viewport or not shown_only]


def is_skinned_to(found: Object, rig: Object) -> bool:
    """Whether the rig deforms it now, by a modifier or as its parent."""
    return rig in deformers(found, shown_only=True) or (
        found.parent == rig and found.parent_type == "ARMATURE"
    )


def constraint_targets(owner: Object) -> Iterator[Object]:
    for constraint in owner.constraints:
        for holder in getattr(constraint, "targets", (constraint,)):
            if (target := getattr(holder, "target", None)) is not None:
                yield target


def belongs_to(found: Object, rig: Object) -> bool:
    """Whether it is the rig, or part of its character."""
    return rig in (found, *deformers(found), *ancestors(found))


def besides(rig: Object, objects: Iterable[Object]) -> list[Object]:
    return [one for one in objects if not belongs_to(one, rig)]


def vertices_of(mesh: Any) -> Array:
    """[vertex, 3] of mesh data, in its own space and in single precision."""
    points = np.empty((len(mesh.vertices), 3), dtype=np.float32)
    mesh.vertices.foreach_get("co", points.ravel())
    return points


def repoint(copy: Any, copies: Mapping[Any, Any]) -> None:
    """Turns its parent, constraints, modifiers and drivers from the originals to their copies."""
    for driver in copy.animation_data.drivers if copy.animation_data else ():
        for variable in driver.driver.variables:
            repoint_settings(variable.targets, copies)
    if not isinstance(copy, Object):
        return
    if copy.parent in copies:
        # A new parent clears these.
        kept = copy.parent_type, copy.parent_bone, copy.matrix_parent_inverse.copy()
        copy.parent = copies[copy.parent]
        copy.parent_type, copy.parent_bone, copy.matrix_parent_inverse = kept
    owners: list[Any] = [copy, *(copy.pose.bones if copy.pose else ())]
    for constraint in (one for owner in owners for one in owner.constraints):
        repoint_settings([constraint, *getattr(constraint, "targets", ())], copies)
    repoint_settings(copy.modifiers, copies)


def repoint_settings(holders: Iterable[Any], copies: Mapping[Any, Any]) -> None:
    for holder in holders:
        for entry in holder.bl_rna.properties:
            if entry.type != "POINTER" or entry.is_readonly:
                continue
            value = getattr(holder, entry.identifier)
            if isinstance(value, ID) and value in copies:
                # A Hook forgets where it was bound when it gets another object.
                bound = holder.matrix_inverse.copy() if hasattr(holder, "matrix_inverse") else None
                setattr(holder, entry.identifier, copies[value])
                if bound is not None:
                    holder.matrix_inverse = bound
