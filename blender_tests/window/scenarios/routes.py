"""Go To in the sample: the route, the ground and the links before a bake, a goal out of reach, the button."""

import bpy
import numpy as np
from mathutils import Euler

from surefoot.scene.data.store import current_record
from surefoot.ui.navigation.overlay import LINK, ROUTE, routes
from surefoot.ui.viewport.overlay import BAD

PANELS = ("SUREFOOT_PT_animate", "SUREFOOT_PT_go_to")


def scenario(user):
    bpy.data.batch_remove(list(bpy.data.objects))
    with user.in_viewport():
        bpy.ops.surefoot.add_sample()
        bpy.ops.surefoot.setup_character()
    yield from user.open_sidebar(opened=PANELS)
    view, manager = user.area.spaces.active.region_3d, bpy.context.window_manager
    view.view_location, view.view_distance = (7.0, -5.0, 0.0), 27.0
    view.view_rotation = Euler((0.95, 0.0, 0.7)).to_quaternion()
    rig, goal = bpy.context.view_layer.objects.active, bpy.data.objects["Goal"]
    rig.surefoot.controller.navigation.target = goal
    manager.surefoot_overlay, manager.surefoot_show_ground, manager.surefoot_show_links = False, True, True
    user.area.tag_redraw()
    yield from user.until(lambda: routes.shown.links, "the links", seconds=60)
    settled = routes.shown
    yield from user.wait(0.3)
    assert routes.shown is settled
    pixels = yield from user.screenshot("route")
    assert count(pixels, ROUTE) > 300 and count(pixels, LINK) > 100 and not routes.shown.problem

    manager.surefoot_show_links = False
    bpy.data.objects["Roof"].scale.y = 0.05
    yield from user.until(lambda: routes.shown.cause and not routes.job, "the reason", seconds=60)
    assert count((yield from user.screenshot("no_route")), BAD) > 300

    bpy.data.objects["Roof"].scale.y = 1.0
    assert current_record(rig) is None
    with user.in_viewport():
        bpy.ops.surefoot.go_to("INVOKE_DEFAULT", speed=3.0)
    yield from user.until(lambda: current_record(rig), "the bake", seconds=60)
    yield from user.screenshot("baked")


def count(pixels, colour):
    return (np.abs(pixels[..., :3] - colour[:3]).max(axis=-1) < 0.2).sum()
