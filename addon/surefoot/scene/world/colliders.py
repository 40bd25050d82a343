"""Reads the scene's colliders into a World."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from typing import Any, NamedTuple

from bpy.types import Depsgraph, Object, Scene, ViewLayer
from mathutils import Matrix

from ...engine.collision.shapes import Collider, Shape
from ...engine.collision.world import World
from ..evaluation.frames import at_frame
from .collider_cache import (
    forget_deleted,
    frozen_world,
    keep_frozen_world,
    read_mesh,
    register,
    revision,
    shape_of,
    unregister,
)
from .collider_choice import SOLID_TYPES, chosen_objects, is_characters, may_move
from .collider_motion import SampledMovers

__all__ = ["read_world", "register", "revision", "unregister"]


class ShownMesh(NamedTuple):
    """One mesh that an object shows: its own, or an instance."""

    owner: Object
    instance: Hashable
    """Tells it from the owner's other instances from frame to frame; None for the owner's own mesh."""
    shape: Shape
    matrix: Matrix


@contextmanager
def read_world(
    scene: Scene,
    view_layer: ViewLayer,
    collection_name: str,
    start_frame: float,
    also: Iterable[Object] = (),
    *,
    frozen: bool = False,
) -> Iterator[World]:
    """The evaluated geometry that characters collide with, where time 0 is `start_frame`.

    Animated colliders keep the mesh that they have at the start, and are placed by changing the frame when
    a time is asked for, so such a world is good only inside the `with`. `frozen` takes everything as it is
    now and changes nothing, so it is safe while drawing; objects that Blender does not evaluate then come
    without their modifiers.
    """
    view_layer.update()
    also = list(also)
    state = (revision(), view_layer.as_pointer(), collection_name, *(found.session_uid for found in also))
    if frozen and (kept := frozen_world(state)):
        yield kept
        return
    forget_deleted()
    objects = chosen_objects(view_layer, collection_name, also)
    hidden = [found for found in objects if not found.visible_get(view_layer=view_layer)]
    animated = set() if frozen else {found for found in objects if may_move(found)}
    with ExitStack() as undo:
        if not frozen:
            for found in hidden:
                _reveal(found, scene, view_layer, undo)
        if animated:
            undo.enter_context(at_frame(scene, start_frame))
        view_layer.update()
        depsgraph = view_layer.depsgraph
        assert depsgraph is not None  # The update made one.
        parts = list(_parts(depsgraph, set(objects)))
        if frozen:
            parts += _hidden_parts(depsgraph, hidden)
        still = [Collider(p.owner.name, p.shape, p.matrix) for p in parts if p.owner not in animated]
        moving = [part for part in parts if part.owner in animated]
        named = [(part.owner.name, part.shape) for part in moving]
        matrices = partial(_matrices, depsgraph, moving)
        world = World(still, SampledMovers(named, matrices, scene, start_frame) if moving else None)
        if frozen:
            keep_frozen_world(state, world)
        yield world


def _reveal(hidden: Object, scene: Scene, view_layer: ViewLayer, undo: ExitStack) -> None:
    """Blender evaluates only what can be seen."""
    if hidden.hide_viewport:
        hidden.hide_viewport = False
        undo.callback(setattr, hidden, "hide_viewport", True)
    root: Any = scene.collection
    if root not in hidden.users_collection:
        root.objects.link(hidden)
        undo.callback(root.objects.unlink, hidden)
    view_layer.update()
    if hidden.hide_get(view_layer=view_layer):
        hidden.hide_set(False, view_layer=view_layer)
        undo.callback(hidden.hide_set, True, view_layer=view_layer)


def _parts(depsgraph: Depsgraph, objects: set[Object]) -> Iterator[ShownMesh]:
    """Curves, text and metaballs are here too: Blender lists their surfaces as mesh instances."""
    shapes: dict[int, Shape] = {}
    counts: Counter[Object] = Counter()
    belongs_to_character = cache(is_characters)
    for entry in depsgraph.object_instances:
        shown: Any = entry.object
        if shown.type != "MESH" or not entry.show_self:
            continue
        owner, maker = _owner(entry), shown.original
        if owner not in objects or (maker != owner and belongs_to_character(maker)):
            continue
        mesh = shown.data
        address = mesh.as_pointer()
        if address not in shapes:
            counts[maker] += 1
            shapes[address] = shape_of(maker, (counts[maker], mesh.name), partial(read_mesh, shown))
        if not shapes[address].is_empty:
            yield ShownMesh(owner, _instance(entry), shapes[address], entry.matrix_world.copy())


def _hidden_parts(depsgraph: Depsgraph, hidden: Sequence[Object]) -> Iterator[ShownMesh]:
    for owner in hidden:
        if owner.type in SOLID_TYPES - {"CURVES", "POINTCLOUD"}:
            shown = owner.evaluated_get(depsgraph)
            shape = shape_of(owner, "hidden", partial(read_mesh, shown))
            if not shape.is_empty:
                yield ShownMesh(owner, None, shape, shown.matrix_world.copy())


def _matrices(depsgraph: Depsgraph, parts: Sequence[ShownMesh]) -> list[Matrix]:
    """Where the parts are now. An instance that has vanished stays where it started."""
    if all(part.instance is None for part in parts):
        return [part.owner.evaluated_get(depsgraph).matrix_world.copy() for part in parts]
    now = {(_owner(one), _instance(one)): one.matrix_world.copy() for one in depsgraph.object_instances}
    return [now.get((part.owner, part.instance), part.matrix) for part in parts]


def _owner(entry: Any) -> Object:
    return (entry.parent if entry.is_instance else entry.object).original


def _instance(entry: Any) -> Hashable:
    return tuple(entry.persistent_id) if entry.is_instance else None
