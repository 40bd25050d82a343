"""The manual's screenshots. From the project's root:

python -m blender_tests.window.harness docs/images/make_screenshots.py FOLDER
"""

import shutil
from pathlib import Path

import bpy

from surefoot.ui.viewport.live import playing

HERE = Path(__file__).parent


def scenario(user):
    with user.in_viewport():
        bpy.data.batch_remove(list(bpy.data.objects))
        bpy.ops.surefoot.add_sample()
        bpy.ops.screen.screen_full_area()
    yield from user.wait(0.3)
    rig, view = bpy.data.objects["Mannequin"], user.area.spaces.active.region_3d
    rig.surefoot.controller.skills["jump"].jump.leap.target = bpy.data.objects["Ledge"]
    rig.update_tag()
    view.view_location, view.view_distance = (0.3, -0.9, 0.9), 6.5
    yield from user.open_sidebar()
    yield from user.wait(0.6)
    yield from user.screenshot("sidebar")

    with user.in_viewport():
        bpy.ops.surefoot.play("INVOKE_DEFAULT")
    yield from user.move_into()
    yield from user.press("LEFT_SHIFT")
    yield from user.press("A")
    yield from user.until(lambda: playing().motor.velocity[0] > 3.0, "a run")
    yield from user.screenshot("play")
    for name in ("sidebar", "play"):
        shutil.copy(user.folder / f"{name}.png", HERE)
