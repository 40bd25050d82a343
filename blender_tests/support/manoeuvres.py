"""The jumps, starts, stops and turns that the figures are measured on. Each bakes a new take at 30 fps."""

import math

import bpy
import numpy as np

from blender_tests.support import locomotion, measures, readback, shots, weight
from surefoot.engine.pose.poses import Poses
from surefoot.scene.actions.channels import read_pose
from surefoot.scene.actions.write import write_action
from surefoot.scene.bake.live import Live
from surefoot.scene.rig.armature import read_skeleton

FPS = locomotion.FPS
WAYS = {"right": (1, 0), "left": (-1, 0), "back": (0, -1), "ahead": (0, 1), "half left": (-0.7, 0.7)}


def character(name, clips=True):
    """Set up on an endless floor. Its meshes are hidden, since they make reading back slow."""
    rig = shots.character(name, FPS)
    if not clips:
        rig.surefoot.property_unset("format")
        bpy.data.batch_remove(list(bpy.data.actions))
    bpy.ops.surefoot.setup_character()
    rig = bpy.context.view_layer.objects.active
    for found in bpy.data.objects:
        found.hide_viewport = found.type == "MESH"
    shots.assign(rig, None)
    return rig


def afresh(rig):
    while rig.surefoot.takes:
        bpy.ops.surefoot.remove_take()
    readback.go_to(1)


def standing_jump(rig, height, **settings):
    afresh(rig)
    bpy.ops.surefoot.simulate_jump(height=height, **settings)
    return weight.weigh_bake(rig)


def running_jump(rig, pressed):
    """Its weight, the hind feet that are down at launch, and the share of its speed that it runs on with."""
    afresh(rig)
    keys = [(0, {"move": [0, 1], "run": True}), (pressed, {"jump": True}), (pressed + 0.6, {"jump": False})]
    leap = shots.jump_settings(rig).leap
    shots.take(keys, pressed + 1.2 + 2.0 * math.sqrt(2.0 * leap.height / 9.81))
    launch, landing = (shots.event_frames(rig, name)[0] for name in ("launch", "landing"))
    standing, leaving = measures.feet(rig, [1, math.floor(launch + 1e-3)])[..., 2]
    down = ((leaving[:2] - standing[:2].min(axis=0)).min(axis=1) < 0.05 * shots.leg_length(rig)).sum()
    places = readback.travel(rig, [launch - 6, launch, landing, landing + 6])
    before, _, after = np.linalg.norm(np.diff(places, axis=0), axis=1)
    return weight.weigh_bake(rig, margin=0.2), down, after / before


def setting_off(rig, way):
    """From standing, into a walk."""
    return _moved(rig, [(0.5, {"move": WAYS[way]})], 3.5)


def run_and_stop(rig):
    return _moved(rig, [(0.5, {"move": [0, 1], "run": True}), (3, {"move": [0, 0]})], 5.5)


def running_turn(rig, way):
    return _moved(rig, [(0, {"move": [0, 1], "run": True}), (2.5, {"move": WAYS[way]})], 5.5, first=1.8)


def _moved(rig, keys, duration, first=0.0):
    afresh(rig)
    shots.take(keys, duration)
    return locomotion.read_motion(rig, 1 + round(first * FPS), 1 + round(duration * FPS))


def played_jump(rig, running=False):
    """The weight of a jump in live play. What is shown is keyed, so that it can be read back like a bake."""
    afresh(rig)
    scene, layer, skeleton, shown = bpy.context.scene, bpy.context.view_layer, read_skeleton(rig), []
    live = Live(rig, scene, layer)
    live.recorder.steer(0, running, 0.0)
    live.recorder.set("run", running)
    live.advance(1e-6)
    for frame in range(5 * FPS):
        if frame == 2 * FPS:
            live.recorder.set("jump", 1.0)
        live.advance(1 / FPS)
        shown.append(read_pose(rig, skeleton))
    jump = live.agent.trace.jumps[0].flight
    live.close()
    frames = np.arange(1.0, len(shown) + 1)
    shots.assign(rig, write_action("Shown", rig, skeleton, Poses.joined(shown), frames, True))
    first, last = round((jump.launch - (0.2 if running else 0.9)) * FPS), round((jump.contact + 0.8) * FPS)
    centre = weight.centre_of_mass(rig, frames[first - 1 : last])
    return weight.weigh(
        centre, jump.launch * FPS - first, jump.contact * FPS - first, FPS, shots.leg_length(rig)
    )
