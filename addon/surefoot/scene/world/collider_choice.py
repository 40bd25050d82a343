"""Decides which objects collide, and which of those may move."""

from collections.abc import Iterable
from typing import Any

import bpy
from bpy.types import Object, ViewLayer

from ...engine.errors import SurefootError
from ..data.store import store_of
from ..objects import ancestors, constraint_targets, deformers

SOLID_TYPES = frozenset({"MESH", "CURVE", "SURFACE", "FONT", "META", "CURVES", "POINTCLOUD"})
RIGIFY_WIDGET = "WGT-"


def chosen_objects(view_layer: ViewLayer, collection_name: str, also: Iterable[Object]) -> list[Object]:
    """The collection's objects, or else the visible ones, without the characters' own; then `also`."""
    if collection_name:
        collection = bpy.data.collections.get(collection_name)
        if collection is None:
            raise SurefootError(
                f'The collider collection "{collection_name}" no longer exists. '
                "Choose another under Colliders, or clear it to collide with all visible objects"
            )
        candidates = list(collection.all_objects)
    else:
        candidates = [found for found in view_layer.objects if found.visible_get(view_layer=view_layer)]
    carried = _bone_shapes() | _props()
    scenery = [found for found in candidates if found not in carried and not is_characters(found)]
    return [found for found in dict.fromkeys([*scenery, *also]) if may_have_faces(found)]


def may_have_faces(candidate: Object) -> bool:
    return candidate.type in SOLID_TYPES or candidate.instance_collection is not None


def is_characters(candidate: Object) -> bool:
    """Whether it is an armature, or it or an ancestor is parented, skinned or constrained to one."""
    for link in (candidate, *ancestors(candidate)):
        if link.type == "ARMATURE" or link.name.startswith(RIGIFY_WIDGET):
            return True
        if any(target.type == "ARMATURE" for target in (*deformers(link), *constraint_targets(link))):
            return True
    return False


def may_move(candidate: Object, seen: frozenset[Object] = frozenset()) -> bool:
    """Whether its place or shape may depend on the frame."""
    for link in (candidate, *ancestors(candidate)):
        if link in seen:
            return False
        seen |= {link}
        if any(_is_animated(owner) for owner in (link, link.data, getattr(link.data, "shape_keys", None))):
            return True
        if link.rigid_body is not None and link.rigid_body.type == "ACTIVE":
            return True
        if any(constraint.type == "TRANSFORM_CACHE" for constraint in link.constraints):
            return True
        members = link.instance_collection.all_objects if link.instance_collection else ()
        if any(may_move(other, seen) for other in (*constraint_targets(link), *members)):
            return True
    return False


def _is_animated(owner: Any) -> bool:
    animation = getattr(owner, "animation_data", None)
    return bool(animation and (animation.action or animation.drivers or animation.nla_tracks))


def _props() -> set[Object | None]:
    controllers = [store_of(rig).controller for rig in bpy.data.objects if rig.pose]
    named = {event.prop for each in controllers for skill in each.skills for event in skill.events}
    return {part for prop in named if prop for part in (prop, *prop.children_recursive)}


def _bone_shapes() -> set[Object | None]:
    return {bone.custom_shape for rig in bpy.data.objects if rig.pose for bone in rig.pose.bones}
