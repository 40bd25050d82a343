"""The arc's preview once it is warm, against the same on a bare floor at a take's start."""

import bpy

from surefoot.scene.bake.preview import Previewer

from ..support import readback, shots
from .bake import prepared
from .timing import Result, timed


def warm(rig):
    previewer, context = Previewer(), bpy.context
    assert len(previewer.preview(rig, context.scene, context.view_layer).arc)
    return min(timed(lambda: previewer.preview(rig, context.scene, context.view_layer)) for _ in range(7))


def scatter(count):
    """Instances of one stone on the vertices of a grid, whose middle is left free."""
    side = round(count**0.5)
    spots = [
        (3.0 * (x - side // 2) + 1.5, 3.0 * (y - side // 2) + 1.5, 0.0)
        for x in range(side)
        for y in range(side)
    ]
    field = shots.box("Field", (0, 0, 0), (1, 1, 1))
    field.data.clear_geometry()
    field.data.from_pydata(spots, [], [])
    field.instance_type = "VERTS"
    shots.box("Stone", (0.6, 0.6, 0), (0.8, 0.8, 0.2)).parent = field


def run():
    rig = shots.ready("sample", 30)
    shots.floor(size=2000.0)
    plain = warm(rig)
    scatter(100_000)
    yield Result("Preview among 100,000 instances", warm(rig), plain, goal=3.0)
    rig = prepared("sample", 600)
    readback.go_to(598 * 30)
    yield Result("Preview at the end of a 10-minute take", warm(rig), plain, goal=3.0)
