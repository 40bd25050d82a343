"""A new user's first minute: Add Sample, aim, Simulate Jump, adjust it, undo."""

import bpy
import numpy as np
from mathutils import Euler

from blender_tests.support import paths, readback
from surefoot.scene.data.store import current_record
from surefoot.ui.viewport.overlay import BAD, GOOD, overlay


def scenario(user):
    bpy.data.batch_remove(list(bpy.data.objects))
    yield from user.open_sidebar()
    yield from user.click_operator("surefoot.add_sample")
    look_at_the_rig(user)
    yield from the_preview_follows_the_settings(user)
    yield from the_preview_follows_a_dragged_target(user)
    yield from nothing_is_simulated_while_nothing_changes(user)
    yield from jump_adjust_and_undo(user)
    yield from a_blocked_path_shows_the_place(user)


def rig():
    """Looked up each time, as an undo replaces it."""
    return bpy.data.objects["Mannequin"]


def leap():
    return rig().surefoot.controller.skills["jump"].jump.leap


def look_at_the_rig(user):
    view = user.area.spaces.active.region_3d
    view.view_location, view.view_distance = (0.0, -1.5, 1.0), 7.0
    view.view_rotation = Euler((1.25, 0.0, -1.2)).to_quaternion()


def arc():
    return overlay.preview.arc if overlay.preview and overlay.preview.lands else np.full((1, 3), np.nan)


def peaks_at(height):
    return lambda: abs(arc()[:, 2].max() - height) < 0.01


def ends_on(target):
    return lambda: np.linalg.norm(arc()[-1] - target.location) < 0.01


def the_preview_follows_the_settings(user):
    yield from user.until(peaks_at(leap().height), "the first preview")
    yield from user.point_at(f"{leap().height:.2g}")
    yield from user.paste(1.25)
    yield from user.until(peaks_at(1.25), "a preview of the new height")


def the_preview_follows_a_dragged_target(user):
    ledge = leap().target = bpy.data.objects["Ledge"]
    rig().update_tag()  # The picker does both.
    user.area.tag_redraw()
    yield from user.until(ends_on(ledge), "an arc onto the target")
    pixels = yield from user.screenshot("preview")
    assert (np.abs(pixels[..., :3] - GOOD[:3]).max(axis=-1) < 0.25).sum() > 200, "The arc is not drawn"

    before = ledge.location.copy()
    select(ledge)
    yield from user.move_into()
    yield from user.tap("G")
    yield from user.tap("Y")
    yield from user.move(user.mouse[0] + 60, user.mouse[1])
    yield from user.until(lambda: (ledge.location - before).length > 0.1, "the target to move")
    yield from user.until(ends_on(ledge), "the arc to follow during the drag")
    yield from user.click()
    assert (ledge.location - before).length > 0.1
    select(rig())
    assert current_record(rig()) is None


def select(chosen):
    for found in bpy.context.view_layer.objects:
        found.select_set(found == chosen)
    bpy.context.view_layer.objects.active = chosen


def nothing_is_simulated_while_nothing_changes(user):
    yield from user.wait(0.3)
    yield from user.until(lambda: not overlay.stale, "the preview to settle")
    settled = overlay.preview
    for _ in range(4):
        user.area.spaces.active.region_3d.view_distance += 0.1
        yield from user.wait(0.1)
    assert overlay.preview is settled


def baked_height():
    frame = bpy.context.scene.frame_current
    heights = readback.travel(rig(), range(1, 60))[:, 2]
    readback.go_to(frame)
    return heights.max()


def jump_adjust_and_undo(user):
    actions = len(bpy.data.actions)
    yield from user.click_operator("surefoot.simulate_jump")
    assert abs(baked_height() - 1.25) < 0.01
    with_one_bake = len(bpy.data.actions)

    yield from user.open_last_operation()
    yield from user.point_at("1.25", "HUD")
    yield from user.paste(1.75)
    assert abs(baked_height() - 1.75) < 0.01
    assert len(bpy.data.actions) == with_one_bake
    yield from user.wait(0.3)
    yield from user.screenshot("adjusted")

    yield from user.move_into()
    yield from user.tap("Z", ctrl=True)
    yield from user.wait()
    assert len(bpy.data.actions) == actions
    assert rig().animation_data.action.name == "Idle"
    assert not bpy.context.scene.timeline_markers
    yield from user.until(peaks_at(1.25), "a preview after the undo")


def a_blocked_path_shows_the_place(user):
    bpy.context.window_manager.surefoot_overlay = False
    with user.in_viewport():
        bpy.ops.surefoot.follow_path(path=paths.curve([(0, 0, 0), (0, -5, 0)]).name)
    pixels = yield from user.screenshot("blocked", "WINDOW")
    assert (np.abs(pixels[..., :3] - BAD[:3]).max(axis=-1) < 0.1).sum() > 200
