"""A small course to jump and walk on. The mannequin starts at its origin, facing −Y."""

import bmesh
import bpy
import numpy as np
from bpy.types import Collection, Object, ViewLayer
from mathutils import Vector

from ..engine.maths.arrays import Array, transform
from . import palette

Outline = list[tuple[float, float]]
"""A side view, as (ahead, up) corners."""

EXTENT = np.array([[-2.5, -13.0, -0.2], [13.5, 3.0, 4.0]])
"""The lowest and highest corner of the room that the course needs."""
CLEARANCE = 0.5


def _box(near: float, far: float, top: float, bottom: float = 0.0) -> Outline:
    return [(near, bottom), (near, top), (far, top), (far, bottom)]


def _stairs(near: float, steps: int, tread: float, riser: float) -> Outline:
    corners = [(near + step * tread, (step + up) * riser) for step in range(steps) for up in (0, 1)]
    return [*corners, (near + steps * tread, steps * riser), (near + steps * tread, 0.0)]


BLOCKS = {
    # Finish, from X, to X, outline.
    "Floor": ("Floor", -2.5, 7.5, _box(-3.0, 10.0, 0.0, bottom=-0.2)),
    "Ledge": ("Target", -0.8, 0.8, _box(1.5, 2.9, 0.6)),
    "Stairs": ("Block", 3.0, 4.5, _stairs(0.2, steps=6, tread=0.3, riser=0.15)),
    "Ramp": ("Block", 5.0, 6.5, [(-0.5, 0.0), (2.0, 0.9), (2.0, 0.0)]),
    "Near Platform": ("Block", 3.0, 6.5, _box(2.0, 4.5, 0.9)),
    "Far Platform": ("Block", 3.0, 6.5, _box(6.0, 9.0, 0.9)),
    "Wall": ("Block", -1.5, 1.5, _box(8.0, 8.3, 2.4)),
    "Yard": ("Floor", 7.5, 13.5, _box(-3.0, 13.0, 0.0, bottom=-0.2)),
    "Tower Stairs": ("Block", 10.5, 12.5, _stairs(-1.0, steps=14, tread=0.3, riser=0.15)),
    "Tower": ("Block", 10.5, 12.5, _box(3.2, 5.5, 2.1)),
    "Roof": ("Block", 10.5, 12.5, _box(6.7, 9.7, 2.1)),
    "Terrace": ("Target", 10.5, 12.5, _box(9.7, 12.7, 1.2)),
}
GOAL = (11.5, -11.9, 1.2)
"""On the terrace, which is too high to jump onto: the way is up the stairs, over the gap and down."""


def free_place(view_layer: ViewLayer) -> Vector:
    """The origin, or else the nearest place along +X where the course touches no visible mesh."""
    boxes = [_bounds(found) for found in view_layer.objects if found.type == "MESH" and found.visible_get()]
    place = np.zeros(3)
    for low, high in sorted(boxes, key=lambda box: box[0, 0]):
        if (low < place + EXTENT[1]).all() and (high > place + EXTENT[0]).all():
            place[0] = np.ceil(high[0] + CLEARANCE - EXTENT[0, 0])
    return Vector(place.tolist())


def add_course(collection: Collection, place: Vector) -> None:
    for name, (finish, left, right, outline) in BLOCKS.items():
        block = _prism(name, left, right, outline)
        block.location += place
        assert isinstance(block.data, bpy.types.Mesh)
        block.data.materials.append(palette.material(finish))
        collection.objects.link(block)
    goal = bpy.data.objects.new("Goal", None)
    goal.location, goal.empty_display_type = place + Vector(GOAL), "SINGLE_ARROW"
    collection.objects.link(goal)


def _bounds(mesh: Object) -> Array:
    corners = transform(np.array(mesh.matrix_world), np.array(mesh.bound_box))
    return np.array([corners.min(axis=0), corners.max(axis=0)])


def _prism(name: str, left: float, right: float, outline: Outline) -> Object:
    """Its origin is in the middle of its top, where a jump would land."""
    corners = np.array([[(x, -ahead, up) for ahead, up in outline] for x in (left, right)])
    origin = (corners.min(axis=(0, 1)) + corners.max(axis=(0, 1))) / 2.0
    origin[2] = corners[..., 2].max()
    solid = bmesh.new()
    near, far = ([solid.verts.new(corner) for corner in side] for side in corners - origin)
    solid.faces.new(near[::-1])
    solid.faces.new(far)
    for index in range(len(outline)):
        solid.faces.new([near[index - 1], near[index], far[index], far[index - 1]])
    bmesh.ops.recalc_face_normals(solid, faces=list(solid.faces))
    mesh = bpy.data.meshes.new(name)
    solid.to_mesh(mesh)
    solid.free()
    block = bpy.data.objects.new(name, mesh)
    block.location = origin.tolist()
    return block
