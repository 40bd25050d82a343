"""The screenshot of a guard. From the project's root:

python -m blender_tests.window.harness docs/images/make_behaviour.py FOLDER
"""

import shutil
from pathlib import Path

import bpy
from mathutils import Euler

from blender_tests.support import shots


def scenario(user):
    with user.in_viewport():
        bpy.data.batch_remove(list(bpy.data.objects))
        bpy.ops.surefoot.add_sample()
        guard, scene = bpy.context.object, bpy.context.scene
        bpy.data.batch_remove([found for found in bpy.data.objects if guard not in (found, found.parent)])
        shots.floor(40.0)
        bpy.data.objects["Floor"].data.materials.append(dark := bpy.data.materials.new("Floor"))
        dark.diffuse_color = (0.08, 0.09, 0.1, 1.0)
        bpy.context.view_layer.objects.active = guard
        guard.rotation_mode, guard.rotation_euler.z = "XYZ", -1.57
        bpy.ops.object.select_grouped(type="CHILDREN_RECURSIVE", extend=True)
        bpy.ops.object.duplicate()
        hero = bpy.context.object
        hero.name, hero.location, hero.rotation_euler.z = "Hero", (-7.0, 1.5, 0.0), 0.0
        shots.take([(0.0, {"move": [0, 1]})], 3.0)
        bpy.ops.object.select_all(action="DESELECT")
        bpy.context.view_layer.objects.active, scene.frame_end = guard, 72
        bpy.ops.surefoot.add_behaviour(preset="GUARD", target="Hero")
        bpy.ops.surefoot.simulate_scene()
    scene.frame_set(40)
    bpy.context.window_manager.surefoot_overlay = False
    view = user.area.spaces.active.region_3d
    view.view_location, view.view_distance = (-2.0, 0.0, 0.3), 17.0
    view.view_rotation = Euler((1.0, 0.0, 0.0)).to_quaternion()
    user.draw_finely()
    overlay = user.area.spaces.active.overlay
    overlay.show_floor = overlay.show_bones = overlay.show_cursor = False
    with user.in_viewport():
        bpy.ops.surefoot.edit_behaviour()
    yield from user.wait(2.0)
    yield from user.screenshot("behaviour")
    shutil.copy(user.folder / "behaviour.png", Path(__file__).parent)
