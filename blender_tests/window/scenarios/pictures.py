"""Scrubs a take under the pictures, and clicks in them."""

import json

import bpy
import numpy as np
from mathutils import Euler, Vector

import surefoot
from surefoot.engine.model.machines import Machine, State, Transition
from surefoot.engine.model.motions import Motion, Sample, Space
from surefoot.engine.runtime.blend_player import SAME_POINT
from surefoot.engine.runtime.report import POINT_STEP
from surefoot.scene.bake.takes import current_report
from surefoot.scene.data import properties
from surefoot.ui.viewport import live
from surefoot.ui.viewport.pictures import cards
from surefoot.ui.viewport.pictures_paint import LIT

KEYS = [{"time": 0.5, "move": [0, -1]}, {"time": 2.5, "run": True}, {"time": 4.5, "jump": True}]


def scenario(user):
    bake_a_take(user)
    manager = bpy.context.window_manager
    manager.surefoot_overlay = False
    manager.surefoot_machine_picture = manager.surefoot_motion_picture = True
    yield from scrubbing_lights_the_state(user)
    yield from clicks_select(user)
    yield from playing_lights_the_state(user)
    yield from odd_machines_and_motions_draw(user)
    surefoot.unregister()
    yield from user.click()


def controller():
    return bpy.data.objects["Mannequin"].surefoot.controller


def bake_a_take(user):
    bpy.data.batch_remove(list(bpy.data.objects))
    take = user.folder / "take.json"
    take.write_text(json.dumps({"format": 1, "duration": 5.5, "keys": KEYS}))
    with user.in_viewport():
        bpy.ops.surefoot.add_sample()
        rig = bpy.context.object
        bpy.data.batch_remove([found for found in bpy.data.objects if rig not in (found, found.parent)])
        bpy.ops.surefoot.import_take(filepath=str(take))
        bpy.ops.surefoot.simulate()


def shown(user):
    with user.in_viewport():
        return cards(bpy.context)


def scrub(seconds):
    bpy.context.scene.frame_set(1 + round(seconds * bpy.context.scene.render.fps))


def box(card, name):
    return next(rect for node, rect in card.picture.layout.boxes.items() if node.name == name)


def on_screen(user, card, place):
    return (card.canvas.pixels([place])[0] + (user.region().x, user.region().y)).round().astype(int).tolist()


def scrubbing_lights_the_state(user):
    layout, points = shown(user)[0].picture.layout, {}
    for seconds, state in ((0.2, "IDLE"), (2.4, "MOVE"), (4.4, "RUN"), (4.9, "JUMP")):
        scrub(seconds)
        pixels = yield from user.screenshot("scrubbed")
        machine, motion = shown(user)
        inside = {
            node.name: on_screen(user, machine, (rect.right - 1, rect.top + 0.5))
            for node, rect in layout.boxes.items()
        }
        assert [name for name, (x, y) in inside.items() if np.allclose(pixels[y, x], LIT, atol=0.05)] == [
            state
        ]
        assert machine.picture.layout is layout
        points[state] = motion.picture.current
    assert points["IDLE"] is None
    motor = controller().motor
    expected = [(0.0, motor.walk_speed), (0.0, motor.run_speed)]
    covered = np.ptp(np.array(current_report(bpy.context.object).points["Locomotion"])[:, 2])
    assert np.allclose([points["MOVE"], points["RUN"]], expected, SAME_POINT, POINT_STEP * covered), points


def click(user, card, place):
    yield from user.move(*on_screen(user, card, place))
    yield from user.wait()
    yield from user.click()
    yield from user.leave_popup()


def clicks_select(user):
    scrub(4.3)
    view = user.area.spaces.active.region_3d
    view.view_rotation, view.view_distance = Euler((1.35, 0.0, 1.9)).to_quaternion(), 6.0
    view.view_location = bpy.context.object.matrix_world.translation
    view.view_location += view.view_rotation @ Vector((2.2, 1.0, 0.0))
    yield from user.wait()
    machine, motion = shown(user)
    yield from click(user, machine, box(machine, "FALL").centre)
    yield from click(user, machine, np.mean(machine.picture.layout.arrows[4][-2:], axis=0))
    yield from click(user, motion, motion.picture.layout.dots[1])
    body = controller().machines["Body"]
    assert (body.states[body.states_index].name, body.transitions_index) == ("FALL", 4)
    assert controller().motions[0].samples_index == 1
    assert [found.name for found in bpy.context.selected_objects] == ["Mannequin"]

    yield from click(user, machine, (0.5, 0.5))
    assert "Mannequin" not in [found.name for found in bpy.context.selected_objects], "The click was kept"
    bpy.context.view_layer.objects.active = bpy.data.objects["Mannequin"]


def playing_lights_the_state(user):
    scrub(0.0)
    yield from user.move_into()
    with user.in_viewport():
        bpy.ops.surefoot.play("INVOKE_DEFAULT")
    yield from user.press("W")
    yield from user.until(lambda: shown(user)[0].picture.current == "MOVE", "the walk to be lit")
    assert shown(user)[1].picture.current == live.playing().gait.points["Locomotion"]
    yield from user.release("W")
    yield from user.tap("ESC")
    yield from user.until(lambda: not live.playing(), "play to end")


def odd_machines_and_motions_draw(user):
    yield from user.open_sidebar()
    states = tuple(
        State(name, groups=tuple(groups))
        for name, groups in zip("ABCDEF", ["x", "xy", "y", "", "", ""], strict=True)
    )
    ways = tuple(
        Transition(*ends) for ends in ("AB", "BA", "CD", "DE", "EF", "FC", "DD", "yE", "xC", "AZ", "")
    )
    spots = ((0, 0), (-1, 0), (1, 0), (0, 1.5), (0, -1), (0.3, 4))
    plane = Motion("Locomotion", Space.PLANE, "right", samples=tuple(Sample("Idle", "", *at) for at in spots))
    for name, machine, motion in (
        ("odd", Machine("Odd", states, ways), plane),
        ("empty", Machine(), Motion()),
    ):
        properties.write(controller().machines[0], machine)
        properties.write(controller().motions[0], motion)
        yield from user.screenshot(name)
        assert len(shown(user)) == 2
