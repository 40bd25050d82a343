"""Play with the keyboard and mouse: keep, discard, practise, lose focus, load a file, disable the add-on."""

import bpy
import numpy as np

import surefoot
from blender_tests.support import readback, shots
from surefoot.ui.viewport.live import Player, playing


def scenario(user):
    with user.in_viewport():
        bpy.data.batch_remove(list(bpy.data.objects))
        bpy.context.scene.render.fps = 60
        bpy.ops.surefoot.add_sample()
    rig = bpy.data.objects["Mannequin"]
    yield from user.open_sidebar()
    yield from record_and_keep(user, rig)
    yield from discard_and_practise(user, rig)
    yield from long_bake_is_cancelled(user, rig)

    yield from begin(user)
    bpy.ops.wm.read_homefile(use_empty=True, load_ui=False)
    yield from user.wait(0.3)
    assert playing() is None
    with user.in_viewport():
        bpy.ops.surefoot.add_sample()
    yield from begin(user)
    surefoot.unregister()
    yield from user.tap("W")
    yield from user.wait(0.3)
    assert playing() is None
    assert bpy.data.objects["Mannequin"].animation_data.action.name == "Idle"


def begin(user, **options):
    with user.in_viewport():
        bpy.ops.surefoot.play("INVOKE_DEFAULT", **options)
    yield from user.move_into()


def played(user, seconds, shown=None):
    end, rig = playing().time + seconds, Player.current.live.session.rig
    while playing().time < end:
        if shown is not None:
            shown[playing().time] = rig.matrix_world.translation[:]
        yield


def record_and_keep(user, rig):
    yield from user.click_operator("surefoot.play")
    yield from user.move_into()
    shown = {}
    yield from user.press("S")
    yield from played(user, 1.0, shown)
    yield from user.move(user.mouse[0] + 60, user.mouse[1])
    yield from user.tap("SPACE")
    yield from played(user, 0.4, shown)
    yield from user.tap("LEFTMOUSE")
    yield from user.screenshot("play")
    yield from played(user, 1.0, shown)
    yield from user.release("S")
    yield from played(user, 0.5, shown)
    yield from user.tap("ESC")
    yield from user.until(lambda: playing() is None and rig.surefoot.takes, "the bake")

    assert {"walk", "jump", "attack"} <= {run[2] for run in shots.report(rig).runs}
    path = np.array(list(shown.values()))
    assert np.ptp(path[:, 1]) > 1.5
    assert np.abs(readback.travel(rig, [1 + 60 * time for time in shown]) - path).max() < 1e-3
    keys = readback.keys_of(rig.animation_data.action)
    with user.in_viewport():
        bpy.ops.surefoot.simulate()
    assert readback.keys_of(rig.animation_data.action) == keys


def discard_and_practise(user, rig):
    keys = readback.all_keys()
    readback.go_to(1)  # On a slow machine the recording runs on over the edge of the floor.
    yield from begin(user)
    yield from user.press("W")
    yield from played(user, 0.3)
    assert any(playing().inputs.move)
    yield from user.tap("WINDOW_DEACTIVATE")
    yield from played(user, 0.2)
    assert not any(playing().inputs.move)
    yield from user.tap("BACK_SPACE")
    yield from user.until(lambda: playing() is None, "the end of play")

    yield from begin(user, practice=True)
    home = playing().motor.soles
    rig.surefoot.controller.motor.walk_speed = 0.5
    yield from user.press("A")
    yield from played(user, 1.0)
    assert abs(np.hypot(*playing().motor.velocity[:2]) - 0.5) < 0.01
    yield from user.release("A")
    yield from user.tap("R")
    yield from user.until(lambda: playing().motor.soles == home, "the respawn")
    yield from user.tap("ESC")
    yield from user.until(lambda: playing() is None, "the end of practice")
    assert len(rig.surefoot.takes) == 1
    assert readback.all_keys() == keys


def long_bake_is_cancelled(user, rig):
    keys = readback.all_keys()
    rig.surefoot.takes[0].take.duration = 3000.0
    with user.in_viewport():
        assert bpy.ops.surefoot.simulate("INVOKE_DEFAULT") == {"RUNNING_MODAL"}
    yield from user.tap("ESC")
    yield from user.until(lambda: not user.window.modal_operators, "the bake to stop")
    assert readback.all_keys() == keys
