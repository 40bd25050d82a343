"""Makes a whole shot with the sidebar's buttons, and renders rooftop.png. From the project's root:

python -m blender_tests.window.harness docs/images/make_rooftop.py FOLDER
"""

import math
from pathlib import Path

import bpy
from mathutils import Vector

from blender_tests.support import readback, shots
from surefoot.sample import palette
from surefoot.scene.data.store import current_record
from surefoot.scene.render.studio import open_studio
from surefoot.scene.timeline import go_to

STEPS, RISE, TREAD, FOOT = 12, 0.2, 0.3, 0.6
ROOF, EDGE = STEPS * RISE, FOOT + STEPS * TREAD
POSTS = (((-6.0, 4.5, 0.0), -0.5), ((-8.0, -5.0, 0.0), math.pi + 0.5))
TURN, BLOW, PICTURE = 165, 205, 222
PANELS = ("animate", "go_to", "scene", "behaviour")
CHARACTER, ANIMATE = 17, 45
"""Pixels from the top of the sidebar to the headers of those panels."""
objects = bpy.data.objects


def scenario(user):
    with user.in_viewport():
        hero, guards = set_the_stage()
    bpy.context.window_manager.surefoot_overlay = False
    yield from user.open_sidebar(opened=[f"SUREFOOT_PT_{name}" for name in PANELS])
    yield from toggle(user, CHARACTER)
    yield from toggle(user, ANIMATE)

    select(objects["Square"], hero)
    yield from press(user, "ask_crowd", lambda: "Crowd" in bpy.data.collections, confirm=True)
    for guard in guards:
        select(hero, guard)
        controller = guard.surefoot.controller
        yield from press(user, "add_behaviour", lambda own=controller: own.behaviour.trees, confirm=True)
        controller.skills["hit"].ragdoll.enabled = True

    select(objects["Roof"], hero)
    controller = hero.surefoot.controller
    controller.navigation.speed, controller.skills["attack"].events[0].hit.knockback = 3.6, 0.6
    yield from toggle(user, ANIMATE)
    yield from press(user, "go_to", lambda: current_record(hero))
    yield from user.screenshot("go_to")
    yield from toggle(user, ANIMATE)
    keys = current_record(hero).take.keys
    for frame, cue in ((TURN, {"kind": "FACE", "target": guards[0].name}), (BLOW, {"move": "attack"})):
        bpy.context.scene.frame_set(frame)
        with user.in_viewport():
            bpy.ops.surefoot.add_cue(**cue)
    assert len(keys) == 3
    yield from press(user, "simulate_scene", lambda: all(map(current_record, guards)))
    yield from user.screenshot("shot")
    bpy.ops.wm.save_as_mainfile(filepath=str(user.folder / "rooftop.blend"), copy=True)

    (fallen,) = (guard for guard in guards if shots.event_frames(guard, "hit"))
    assert readback.heads(fallen, [controller.body.hips], [BLOW + 50])[0, 0, 2] < 0.5 * ROOF
    render(hero, guards)


def set_the_stage():
    bpy.data.batch_remove(list(objects))
    bpy.ops.surefoot.add_sample()
    hero = bpy.context.object
    bpy.data.batch_remove([found for found in objects if hero not in (found, found.parent)])
    bpy.context.scene.frame_end = 288
    blocks = [shots.box("House", (EDGE, -2.0, 0.0), (9.0, 4.0, ROOF))]
    blocks += [
        shots.box("Step", (FOOT + TREAD * step, -1.2, RISE * step), (EDGE, 1.2, RISE * (step + 1)))
        for step in range(STEPS)
    ]
    for finish, parts in (
        ("Block", blocks),
        ("Floor", [shots.floor(60.0, -0.002), shots.box("Square", (-12, -3, -0.1), (-2, 4, 0))]),
    ):
        for part in parts:
            part.data.materials.append(palette.material(finish))
    shots.empty("Roof", (EDGE + 0.5, 0.0, ROOF))
    hero.location, hero.rotation_mode, hero.rotation_euler.z = (-14.0, 0.0, 0.0), "XYZ", 0.5 * math.pi
    guards = []
    for place, facing in POSTS:
        select(*hero.children, hero)
        bpy.ops.object.duplicate()
        guards.append(guard := bpy.context.object)
        guard.name, guard.location, guard.rotation_euler.z = "Guard", place, facing
    return hero, guards


def select(*chosen):
    for found in objects:
        found.select_set(found in chosen)
    bpy.context.view_layer.objects.active = chosen[-1]


def toggle(user, panel):
    sidebar = user.region("UI")
    yield from user.click(sidebar.x + 80, sidebar.y + sidebar.height - panel)
    yield from user.wait(0.5)


def press(user, operator, is_done, confirm=False):
    yield from user.click_operator(f"surefoot.{operator}", across=0.3)
    if confirm:
        yield from user.screenshot(operator)
        yield from user.tap("RET")
    yield from user.until(is_done, operator, seconds=200.0)
    yield from user.until(lambda: not user.window.modal_operators, "the bake", seconds=200.0)


def render(hero, guards):
    for finish, rigs in (("Target", guards), ("Extra", bpy.data.collections["Crowd"].objects)):
        for body in (child for rig in rigs for child in rig.children):
            palette.dress(body, finish)
    with open_studio((-0.25, -1.0, 0.3), samples=24) as studio:
        go_to(studio.scene, PICTURE)
        studio.aim(Vector((-1.6, 0.0, 1.6)), 16.0)
        render = studio.scene.render
        render.resolution_x, render.resolution_y, render.dither_intensity = 1200, 480, 0.0
        render.image_settings.color_mode, render.image_settings.compression = "RGB", 100
        studio.render(Path(__file__).with_name("rooftop.png"))
