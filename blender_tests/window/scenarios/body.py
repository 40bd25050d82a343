"""Shows the body, and corrects it with the Body panel's buttons."""

import bpy
import numpy as np
from mathutils import Euler

from surefoot.scene.data.store import read_controller
from surefoot.ui.body.overlay import ARM, FLOOR, LEG


def scenario(user):
    bpy.data.batch_remove(list(bpy.data.objects))
    with user.in_viewport():
        bpy.ops.surefoot.add_sample()
        rig = bpy.context.object
        bpy.data.batch_remove([found for found in bpy.data.objects if rig not in (found, found.parent)])
        bpy.ops.object.mode_set(mode="POSE")
    view, manager = user.area.spaces.active.region_3d, bpy.context.window_manager
    view.view_location, view.view_distance = (*rig.location[:2], 0.8), 4.5
    view.view_rotation = Euler((1.2, 0.0, 1.0)).to_quaternion()
    manager.surefoot_overlay, manager.surefoot_body_overlay = False, True
    yield from user.open_sidebar(opened=("SUREFOOT_PT_character", "SUREFOOT_PT_body"))
    yield from user.wait(1.0)
    before = yield from user.screenshot("body", "WINDOW")
    assert all(len(spots(before, colour)) > 100 for colour in (FLOOR, LEG, ARM))

    left = read_controller(rig).body.legs[0].upper
    with user.in_viewport():
        bpy.ops.surefoot.correct_body(part="TURN")
    assert read_controller(rig).body.legs[1].upper == left
    yield from user.wait(1.0)
    after = yield from user.screenshot("turned", "WINDOW")
    assert np.abs(spots(after, FLOOR).mean(axis=0) - spots(before, FLOOR).mean(axis=0)).max() > 20.0


def spots(pixels, colour):
    """Where the picture has about that colour, whether or not Blender shows it as linear light."""
    shades = (np.array(colour[:3]), np.array(colour[:3]) ** (1.0 / 2.2))
    return np.argwhere(
        np.any([np.abs(pixels[..., :3] - shade).max(axis=-1) < 0.1 for shade in shades], axis=0)
    )
