"""Reads what is marked in the level for one character's routes: areas, links, roads and water."""

from collections.abc import Collection, Iterator
from itertools import product
from typing import Any

import numpy as np
from bpy.types import Object, Scene, ViewLayer

from ...engine.collision.shapes import Box, Shape
from ...engine.errors import SurefootError
from ...engine.maths.arrays import Array, transform, triple
from ...engine.model.navigation import MOST_AREAS, Area, LinkKind, NavigationSettings
from ...engine.navigation.mesh.field import NO_GO, Paint
from ...engine.navigation.signs import NO_SIGNS, GivenLink, Signs
from ...engine.schema import Link
from ..data.properties import find
from .collider_cache import read_mesh
from .collider_choice import SOLID_TYPES, is_characters
from .curves import read_edges

CUBE = Shape.from_faces(
    list(product((-1.0, 1.0), repeat=3)),
    [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)],
)


def read_signs(settings: NavigationSettings, scene: Scene, view_layer: ViewLayer, frozen: bool) -> Signs:
    """As they are on the current frame. Rows that name nothing are passed over."""
    roads = _objects(settings.roads, settings.road_collection, scene)
    water = _objects(settings.water, "", scene)
    if not (settings.areas or settings.links or roads or water):
        return NO_SIGNS
    if len(settings.areas) > MOST_AREAS:
        raise SurefootError(f"There can be at most {MOST_AREAS} areas: put their objects in collections")
    markers = [*water, *(road for road in roads if road.type == "CURVE")]
    paints = []
    for number, area in enumerate(settings.areas, start=1):
        objects = _objects(area.target, area.collection, scene)
        markers += objects if area.volume else []
        paints += _paints(area, NO_GO if area.no_go else number, objects, view_layer)
    links, no_jumping = list[GivenLink](), list[Box]()
    for link in settings.links:
        ends = [*_objects(link.start, "", scene), *_objects(link.end, "", scene)]
        if link.kind is LinkKind.FORBIDDEN:
            no_jumping += map(_bounds, _objects(link.start, "", scene))
        elif len(ends) == 2:
            links += [_link(*ends), _link(*ends[::-1])][: 1 + (link.kind is LinkKind.BOTH_WAYS)]
    edges = [read_edges(road, scene, view_layer, frozen) for road in roads if road.type in ("CURVE", "MESH")]
    if roads and not sum(map(len, edges)):
        raise SurefootError("The roads have no edges: choose a curve or a mesh as Roads, or clear it")
    return Signs(
        frozenset(found.name for found in markers),
        tuple(paints),
        (1.0, *(1.0 if area.no_go else area.cost for area in settings.areas)),
        tuple(links),
        tuple(no_jumping),
        np.concatenate([NO_SIGNS.roads, *edges]),
        _bounds(water[0]) if water else None,
    )


def _objects(name: str, collection_name: str, scene: Scene) -> list[Object]:
    one, collection = find(Link.OBJECT, name), find(Link.COLLECTION, collection_name)
    found = dict.fromkeys([*([one] if one else []), *(collection.all_objects if collection else ())])
    return [each for each in found if scene in each.users_scene]


def _link(start: Object, end: Object) -> GivenLink:
    first, second = (triple(np.array(one.matrix_world.translation)) for one in (start, end))
    return GivenLink(first, second, (start.name, end.name))


def _paints(area: Area, number: int, objects: Collection[Object], view_layer: ViewLayer) -> list[Paint]:
    """With a material alone, its faces anywhere count. With objects too, only theirs do."""
    if not (objects or (area.material and not (area.target or area.collection))):
        return []
    found = [*_triangles(set(objects), area.material, view_layer)]
    found += [
        _box(one) for one in objects if one.type == "EMPTY" and not one.instance_collection and area.volume
    ]
    found = [corners for corners in found if len(corners)]
    # Each volume is filled on its own, or two that lie over each other would take in what is between.
    pieces = found if area.volume or not found else [np.concatenate(found)]
    return [Paint(corners, number, area.volume) for corners in pieces]


def _triangles(objects: Collection[Object], material: str, view_layer: ViewLayer) -> Iterator[Array]:
    """World corners [n, 3, 3] of each mesh that they show, hidden or not."""
    depsgraph: Any = view_layer.depsgraph
    unseen = set(objects)
    for entry in depsgraph.object_instances:
        shown, owner = entry.object, (entry.parent if entry.is_instance else entry.object).original
        if shown.type == "MESH" and (owner in objects if objects else not is_characters(owner)):
            unseen.discard(owner)
            yield _corners(shown, np.array(entry.matrix_world), material)
    for owner in sorted(unseen, key=lambda one: one.name):
        if owner.type in SOLID_TYPES - {"CURVES", "POINTCLOUD"}:
            yield _corners(owner.evaluated_get(depsgraph), np.array(owner.matrix_world), material)


def _corners(shown: Object, matrix: Array, material: str) -> Array:
    slots = [number for number, slot in enumerate(shown.material_slots) if slot.name == material]
    if material and not slots:
        return np.empty((0, 3, 3))
    vertices, triangles = read_mesh(shown, slots if material else None)
    return transform(matrix, vertices.astype(float))[triangles]


def _box(found: Object) -> Array:
    """The triangles of its bounding box, or of the cube that an empty is shown as."""
    corners = np.array(found.bound_box)
    low, high = np.min(corners, axis=0), np.max(corners, axis=0)
    half = found.empty_display_size if found.type == "EMPTY" else 0.5 * (high - low)
    return transform(np.array(found.matrix_world), 0.5 * (low + high) + half * CUBE.vertices)[CUBE.triangles]


def _bounds(found: Object) -> Box:
    corners = _box(found).reshape(-1, 3)
    return (*triple(corners.min(axis=0)), *triple(corners.max(axis=0)))
