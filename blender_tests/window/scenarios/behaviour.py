"""A behaviour tree is made with the mouse: nodes from the Add menu, dragged links, and a picked target."""

import bpy
import numpy as np

from blender_tests.support import readback, shots
from surefoot.scene.behaviour import editor

DOOR = (-1.5, 0.0, 0.0)
FIRST_OUTPUT, LAST_INPUT, SOCKET_STEP = 35, 15, 22
"""In the editor's units: from a node's top, from its bottom, and from one socket to the next."""


def scenario(user):
    with user.in_viewport():
        bpy.data.batch_remove(list(bpy.data.objects))
        bpy.ops.surefoot.add_sample()
        rig = bpy.context.object
        shots.empty("Door", DOOR)
    bpy.context.view_layer.objects.active, bpy.context.scene.frame_end = rig, 90
    bpy.context.window_manager.surefoot_overlay = False
    with user.in_viewport():
        bpy.ops.surefoot.edit_behaviour()
    yield from user.wait(0.5)
    (shown,) = editor.editors()
    (start,) = shown.nodes
    go = yield from add_node(user, shown, "Go To", (start.location.x + 230, start.location.y + 60))
    yield from user.drag(output_of(user, start), input_of(user, go, editor.PARENT))
    assert editor.stored_node(start).children == go.key

    with user.in_viewport():
        bpy.ops.surefoot.check()
        bpy.ops.surefoot.show_problem(index=0)
    yield from user.wait(0.5)
    assert [node for node in shown.nodes if node.select] == [go]
    x, y = input_of(user, go, "Place")
    yield from user.click(x + 60, y)
    yield from user.type("Door")

    with user.in_viewport():
        bpy.ops.surefoot.simulate_scene()
    assert np.linalg.norm(readback.travel(rig, [90])[0] - DOOR) < 0.3
    readback.go_to(20)
    yield from user.screenshot("running")
    assert go.use_custom_color


def on_screen(user, x, y):
    area = next(area for area in user.window.screen.areas if area.ui_type == editor.TREE_TYPE)
    region = next(region for region in area.regions if region.type == "WINDOW")
    return np.add(region.view2d.view_to_region(x, y, clip=False), (region.x, region.y)).tolist()


def output_of(user, node):
    return on_screen(user, node.location.x + node.width, node.location.y - FIRST_OUTPUT)


def input_of(user, node, name):
    below = len(node.inputs) - 1 - node.inputs.find(name)
    bottom = node.location.y - node.dimensions.y
    return on_screen(user, node.location.x, bottom + LAST_INPUT + below * SOCKET_STEP)


def add_node(user, shown, label, place):
    """By typing in the Add menu. The new node hangs on the pointer until a click."""
    count = len(shown.nodes)
    yield from user.move(*on_screen(user, *place))
    yield from user.tap("A", shift=True)
    yield from user.wait()
    yield from user.tap("SPACE")
    yield from user.wait()
    yield from user.type(label)
    yield from user.until(lambda: len(shown.nodes) > count, "the node")
    yield from user.click()
    yield from user.wait(0.3)
    return shown.nodes.active
