"""The manual's screenshots. From the project's root:

python -m blender_tests.window.harness docs/images/make_screenshots.py FOLDER
"""

import math
import shutil
from pathlib import Path

import bpy
from mathutils import Euler

from surefoot.ui.viewport.live import playing

HERE = Path(__file__).parent
operators = bpy.ops.surefoot


def scenario(user):
    with user.in_viewport():
        bpy.data.batch_remove(list(bpy.data.objects))
        operators.add_sample()
        bpy.ops.screen.screen_full_area()
    yield from user.wait(0.3)
    user.draw_finely()
    rig = bpy.data.objects["Mannequin"]
    rig.surefoot.controller.skills["jump"].jump.leap.target = bpy.data.objects["Ledge"]
    rig.update_tag()
    yield from user.open_sidebar(opened=["SUREFOOT_PT_animate"])
    look(user, (0.3, -0.9, 0.9), 6.5)
    yield from user.wait(0.6)
    yield from keep(user, "sidebar")
    yield from play(user)
    bpy.context.window_manager.surefoot_overlay = False
    yield from tutorial(user, rig)
    yield from machine(user)


def keep(user, name):
    yield from user.screenshot(name)
    shutil.copy(user.folder / f"{name}.png", HERE)


def look(user, place, distance, turn=1.15):
    view = user.area.spaces.active.region_3d
    view.view_location, view.view_distance = place, distance
    view.view_rotation = Euler((1.25, 0.0, turn)).to_quaternion()


def play(user):
    with user.in_viewport():
        operators.play("INVOKE_DEFAULT")
    yield from user.move_into()
    yield from user.press("A")
    yield from user.until(lambda: math.hypot(*playing().motor.velocity[:2]) > 1.0, "a walk", seconds=30.0)
    yield from keep(user, "play")
    yield from user.tap("BACK_SPACE")
    yield from user.until(lambda: not playing(), "the end of play")


def tutorial(user, rig):
    scene = bpy.context.scene
    yield from user.move(965, 600)
    with user.in_viewport():
        bpy.ops.wm.call_menu(name="SUREFOOT_MT_add_key")
    yield from keep(user, "tutorial_menu")
    yield from user.leave_popup()
    for frame, operator, settings in (
        (1, operators.add_cue, {"kind": "WALK"}),
        (20, operators.simulate_jump, {}),
        (35, operators.add_cue, {"kind": "STOP"}),
        (65, operators.add_cue, {"kind": "FACE", "angle": math.pi / 2}),
    ):
        scene.frame_set(frame)
        with user.in_viewport():
            operator(**settings)
    scene.frame_set(90)
    yield from user.move(830, 380)
    with user.in_viewport():
        operators.add_move("INVOKE_DEFAULT", clip="Wave", name="hello", play=True)
    yield from keep(user, "tutorial_move")
    yield from user.click(user.mouse[0] - 45, user.mouse[1] - 153)
    yield from user.until(lambda: "hello" in rig.surefoot.controller.skills, "the move")
    scene.frame_set(110)
    look(user, (0.0, -1.6, 1.2), 6.5)
    yield from user.wait(1.0)
    yield from keep(user, "tutorial_shot")


def machine(user):
    manager = bpy.context.window_manager
    manager.surefoot_machine_picture = manager.surefoot_motion_picture = True
    user.area.spaces.active.show_region_ui = False
    bpy.context.scene.frame_set(18)
    look(user, (1.0, 2.2, 1.0), 7.0)
    yield from user.wait(0.5)
    yield from keep(user, "machine")
