"""Keeps colliders' trees between bakes, and watches Blender for what makes them stale."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np
from bpy.types import Collection, Depsgraph, Object, Scene

from ...engine.collision.shapes import Shape
from ...engine.collision.world import World
from ...engine.maths.arrays import Array
from ..handlers import REPLACED, UPDATED, Handlers, is_listening
from ..objects import vertices_of
from .collider_choice import is_characters, may_have_faces

Mesh = tuple[Array, Array]
"""Vertices and triangles."""


@dataclass
class _Cache:
    shapes: dict[int, dict[Hashable, Shape]] = field(default_factory=dict)
    """By the session's number for the object that made the mesh, which survives renaming and undo."""
    trusted: dict[int, set[Hashable]] = field(default_factory=dict)
    """Those that no update has touched since they were read."""
    visible: tuple[int, ...] = ()
    revision: int = 0
    frozen: dict[Hashable, World] = field(default_factory=dict)
    """The last level that was read as it stands, by all that it depends on."""


_cache = _Cache()
_handlers = Handlers()


def revision() -> int:
    """Changes whenever a collider may have changed; not when only a character did."""
    return _cache.revision


def shape_of(maker: Object, part: Hashable, read: Callable[[], Mesh]) -> Shape:
    """One of an object's meshes. It is read only after an update, and its tree rebuilt only if it differs."""
    shapes = _cache.shapes.setdefault(maker.session_uid, {})
    trusted = _cache.trusted.setdefault(maker.session_uid, set())
    if part not in trusted or not is_listening("depsgraph_update_post", _on_update):
        mesh = read()
        if part not in shapes or not shapes[part].is_made_of(*mesh):
            shapes[part] = Shape(*mesh)
        trusted.add(part)
    return shapes[part]


def frozen_world(state: Hashable) -> World | None:
    return _cache.frozen.get(state) if is_listening("depsgraph_update_post", _on_update) else None


def keep_frozen_world(state: Hashable, world: World) -> None:
    _cache.frozen = {state: world}


def forget_deleted() -> None:
    for gone in _cache.shapes.keys() - {found.session_uid for found in bpy.data.objects}:
        del _cache.shapes[gone]
        _cache.trusted.pop(gone, None)


def read_mesh(evaluated: Object, slots: list[int] | None = None) -> Mesh:
    """In the object's own space, and only the faces of those material `slots`. Works in edit mode too."""
    mesh = evaluated.to_mesh()
    if mesh is None:
        return np.empty((0, 3), np.float32), np.empty((0, 3), np.int32)
    try:
        triangles = np.empty((len(mesh.loop_triangles), 3), np.int32)
        mesh.loop_triangles.foreach_get("vertices", triangles.ravel())
        if slots is not None:
            used = np.empty(len(triangles), np.int32)
            mesh.loop_triangles.foreach_get("material_index", used)
            triangles = triangles[np.isin(used, slots)]
        return vertices_of(mesh), triangles
    finally:
        evaluated.to_mesh_clear()


@_handlers.on(*UPDATED)
def _on_update(_scene: Scene, depsgraph: Depsgraph) -> None:
    changed = regrouped = False
    for update in depsgraph.updates:
        updated = update.id.original if update.id else None
        if isinstance(updated, Object):
            if update.is_updated_geometry:
                _cache.trusted.pop(updated.session_uid, None)
            changed = changed or (may_have_faces(updated) and not is_characters(updated))
        changed = changed or isinstance(updated, Collection)
        regrouped = regrouped or isinstance(updated, Scene | Collection)
    if regrouped and depsgraph.view_layer is not None:
        # Hiding an object updates only the scene, and so does selecting one.
        layer = depsgraph.view_layer
        visible = tuple(one.session_uid for one in layer.objects if one and one.visible_get(view_layer=layer))
        changed, _cache.visible = changed or visible != _cache.visible, visible
    _cache.revision += changed


@_handlers.on(*REPLACED)
def _distrust(*_: Any) -> None:
    _cache.trusted.clear()
    _cache.revision += 1


@_handlers.on("load_post")
def _forget(*_: Any) -> None:
    _cache.shapes.clear()
    _cache.frozen.clear()


def register() -> None:
    _distrust()
    _handlers.register()


def unregister() -> None:
    _handlers.unregister()
    _distrust()
    _forget()
