"""Simulate Jump on a level of a million triangles, against the same jump on a plane."""

import bpy
import numpy as np

from ..support import readback, shots
from .timing import Result, interleaved, median, timed

SIZE = 100.0
CUTS = 708
"""Two triangles for each of 708 × 708 squares."""


def run():
    plane, level = Course("Plane", 1), Course("Level", CUTS)
    assert len(level.ground.data.loop_triangles) >= 1_000_000
    first = interleaved(level.jump, plane.jump, repeats=1)
    again, baseline = interleaved(level.jump, plane.jump, repeats=9, pick=median)
    yield Result("First jump on a million triangles, against a plane", *first)
    yield Result("Second jump on a million triangles, against a plane", again, baseline, goal=2.0)

    level.ground.location.z -= 0.25
    yield Result("Jump after moving the level (noticed)", level.jump(), baseline)
    level.check_landing(-0.25)
    level.lower_vertices(0.25)
    yield Result("Jump after editing the level (noticed)", level.jump(), baseline)
    level.check_landing(-0.5)


class Course:
    """A scene of its own, with the mannequin on a grid."""

    def __init__(self, name, cuts):
        self.scene = bpy.context.window.scene = bpy.data.scenes.new(name)
        bpy.ops.surefoot.add_sample()
        self.rig = bpy.context.object
        bpy.data.batch_remove([one for one in self.scene.objects if self.rig not in (one, one.parent)])
        bpy.ops.mesh.primitive_grid_add(x_subdivisions=cuts, y_subdivisions=cuts, size=SIZE, calc_uvs=False)
        self.ground = bpy.context.object
        bpy.context.view_layer.objects.active = self.rig

    def jump(self):
        bpy.context.window.scene = self.scene
        bpy.context.view_layer.update()
        return timed(lambda: bpy.ops.surefoot.simulate_jump(impulse=(0.0, 150.0, 300.0)))

    def lower_vertices(self, depth):
        vertices = self.ground.data.vertices
        points = np.empty((len(vertices), 3), np.float32)
        vertices.foreach_get("co", points.ravel())
        points[:, 2] -= depth
        vertices.foreach_set("co", points.ravel())
        self.ground.data.update()

    def check_landing(self, height):
        landed = readback.travel(self.rig, shots.baked_frames(self.rig)[-1:])[0, 2]
        readback.go_to(1)
        assert abs(landed - height) < 1e-3, f"The change went unnoticed: landed at {landed}, not {height}"
