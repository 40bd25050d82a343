"""Reads the line that a curve object draws."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene, ViewLayer

from ...engine.errors import SurefootError
from ...engine.maths.arrays import Array, transform

SLACK = 1e-5
"""In sizes of the curve; points nearer than this are one."""
RESOLUTION, ROAD_RESOLUTION = 64, 12

Wire = tuple[Array, list[tuple[int, int]]]
"""World points, and edges."""

_last_read: dict[int, Array] = {}
_last_wires: dict[int, Wire] = {}
"""For previews, which run while Blender draws and may not add the object that reading takes."""


def read_curve(found: Object, scene: Scene, view_layer: ViewLayer, frozen: bool = False) -> Array:
    """World points [n, 3] along its one spline, with modifiers but no bevel. A loop ends at its start."""
    if found.type != "CURVE":
        raise SurefootError(f'"{found.name}" is no curve: choose a Bézier, NURBS or poly curve, or use marks')
    if not frozen:
        _last_read[found.session_uid] = _centre_line(found, scene, view_layer)
    elif found.session_uid not in _last_read:
        raise SurefootError("Press Follow Path to preview jumps on this path")
    return _last_read[found.session_uid]


def read_edges(found: Object, scene: Scene, view_layer: ViewLayer, frozen: bool = False) -> Array:
    """World ends [n, 2, 3] of a mesh's edges, or of the pieces of all of a curve's splines."""
    points, edges = _wire(found, view_layer, faces=found.type != "CURVE")
    if found.type == "CURVE" and not edges:
        if not frozen:
            _last_wires[found.session_uid] = _bare_wire(found, scene, view_layer, ROAD_RESOLUTION)
        elif found.session_uid not in _last_wires:
            raise SurefootError("Press Go To to preview routes on a road with a bevel")
        points, edges = _last_wires[found.session_uid]
    return points[np.array(edges, int).reshape(-1, 2)]


def _centre_line(found: Object, scene: Scene, view_layer: ViewLayer) -> Array:
    points, edges = _bare_wire(found, scene, view_layer, RESOLUTION)
    if not edges:
        raise SurefootError(f'"{found.name}" is empty: give it at least two points')
    edges += _joints(points, edges)
    order = _chained(edges)
    if len(order) <= len(edges):
        raise SurefootError(
            f'"{found.name}" has several splines, and a path is one: join them, or separate the one to follow'
        )
    return points[order]


def _bare_wire(found: Object, scene: Scene, view_layer: ViewLayer, resolution: int) -> Wire:
    found.update_from_editmode()
    with _bare_copy(found, scene, resolution) as bare:
        points, edges = _wire(bare, view_layer)
        # A modifier that makes a surface of the line is left out, with all that follow it.
        while not edges and bare.modifiers:
            bare.modifiers.remove(bare.modifiers[-1])
            points, edges = _wire(bare, view_layer)
    return points, edges


@contextmanager
def _bare_copy(found: Object, scene: Scene, resolution: int) -> Iterator[Any]:
    original: Any = found
    bare, root = original.copy(), scene.collection
    assert root
    curve = bare.data = original.data.copy()
    try:
        curve.dimensions, curve.bevel_mode, curve.bevel_object = "3D", "ROUND", None
        curve.bevel_depth = curve.extrude = curve.offset = 0.0
        for spline in curve.splines:
            spline.resolution_u = resolution
        bare.hide_viewport = False
        root.objects.link(bare)
        yield bare
    finally:
        bpy.data.objects.remove(bare)
        bpy.data.curves.remove(curve)


def _wire(bare: Any, view_layer: ViewLayer, faces: bool = False) -> Wire:
    """It has no edges if the mesh has faces, unless those are allowed."""
    view_layer.update()
    shown = bare.evaluated_get(view_layer.depsgraph)
    mesh = shown.to_mesh()
    try:
        if mesh is None or (mesh.polygons and not faces) or not mesh.edges:
            return np.zeros((0, 3)), []
        points = np.array([vertex.co for vertex in mesh.vertices], dtype=np.float64)
        return transform(np.array(shown.matrix_world), points), [edge.vertices[:] for edge in mesh.edges]
    finally:
        shown.to_mesh_clear()


def _joints(points: Array, edges: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Edges between loose ends that touch, as those of an Array modifier's copies do."""
    ends = np.flatnonzero(np.bincount(np.ravel(edges)) == 1).tolist()
    slack = SLACK * float(np.ptp(points, axis=0).max())
    neighbours = zip(ends[1::2], ends[2::2], strict=False)
    return [(one, other) for one, other in neighbours if math.dist(points[one], points[other]) <= slack]


def _chained(edges: list[tuple[int, int]]) -> list[int]:
    """The points in order from the first end, as far as the edges join up."""
    neighbours: dict[int, list[int]] = {}
    for one, other in edges:
        neighbours.setdefault(one, []).append(other)
        neighbours.setdefault(other, []).append(one)
    order = [min(neighbours, key=lambda point: (len(neighbours[point]) != 1, point))]
    while onward := neighbours[order[-1]]:
        point = min(onward)
        onward.remove(point)
        neighbours[point].remove(order[-1])
        order.append(point)
    return order
