"""Curves and marks to follow."""

import bpy
import numpy as np

from blender_tests.support import shots
from surefoot.engine.model.path import MarkKind, Route, Waypoint
from surefoot.scene.data import properties
from surefoot.scene.data.store import current_record


def curve(points, kind="POLY", closed=False, name="Way"):
    data = bpy.data.curves.new(name, "CURVE")
    data.dimensions = "3D"
    spline = data.splines.new(kind)
    spline.use_cyclic_u = closed
    if kind == "BEZIER":
        spline.bezier_points.add(len(points) - 1)
        for knot, point in zip(spline.bezier_points, points, strict=True):
            knot.co, knot.handle_left_type, knot.handle_right_type = point, "AUTO", "AUTO"
    else:
        spline.points.add(len(points) - 1)
        for knot, point in zip(spline.points, points, strict=True):
            knot.co = (*point, 1.0)
        spline.use_endpoint_u = not closed
    made = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(made)
    return made


def circle(radius, name="Way"):
    active = bpy.context.object
    bpy.ops.curve.primitive_bezier_circle_add(radius=radius, location=(0, 0, 0))
    made, bpy.context.view_layer.objects.active = bpy.context.object, active
    made.name = name
    return made


def drawn(found):
    """The world points of a curve with no bevel, finely, as Blender evaluates it."""
    found.data.resolution_u = 48
    shown = found.evaluated_get(bpy.context.evaluated_depsgraph_get())
    points = [shown.matrix_world @ vertex.co for vertex in shown.to_mesh().vertices]
    found.data.resolution_u = 12
    return np.array(points + points[:1] * found.data.splines[0].use_cyclic_u)


def gaps(places, line):
    """From above, how far each place is from a poly-line."""
    places, line = np.asarray(places)[:, None, :2], np.asarray(line, dtype=float)[:, :2]
    sides = np.diff(line, axis=0)
    shares = (((places - line[:-1]) * sides).sum(axis=2) / ((sides**2).sum(axis=1) + 1e-30)).clip(0, 1)
    return np.linalg.norm(line[:-1] + shares[..., None] * sides - places, axis=2).min(axis=1)


def set_path(rig, *marks, **settings):
    bpy.ops.surefoot.add_take()
    properties.write(current_record(rig).take.path, Route(marks=marks, **settings))
    return current_record(rig).take.path


def roofs(rig, size=1.0, skill="roll", frame=120):
    """Run across a roof, jump a gap to land on a frame, roll, and stop on a mark. All toward −Y."""
    shots.box("Near Roof", (-5 * size, -14 * size, -6 * size), (5 * size, 2 * size, 0))
    shots.box("Far Roof", (-5 * size, -34 * size, -6 * size), (5 * size, -16 * size, -0.5 * size))
    spots = {"Start": (0, 0, 0), "Edge": (0, -13.6, 0), "Land": (0, -16.8, -0.5), "End": (1.5, -27, -0.5)}
    for name, spot in spots.items():
        shots.empty(name, np.multiply(spot, size))
    bpy.data.objects["End"].rotation_euler.z = 1.2
    return set_path(
        rig,
        Waypoint("Start"),
        Waypoint("Edge", MarkKind.TAKE_OFF),
        Waypoint("Land", MarkKind.LANDING, pinned=True, frame=frame, skill=skill),
        Waypoint("End", facing=True, hold=0.5),
        speed=rig.surefoot.controller.motor.run_speed,
    )
