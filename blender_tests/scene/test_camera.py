import math

import bpy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mathutils import Vector

from blender_tests.support import corpus, readback, shots
from surefoot.engine.camera.follow import RADIUS, FollowCamera
from surefoot.engine.collision.world import World
from surefoot.engine.model.camera import CameraSettings, Preset
from surefoot.scene import nla
from surefoot.scene.actions.slots import all_curves

FORWARD = {"move": [0, 1]}
HEADINGS = [(0, 1), (0, 1), (1, 0), (0, 1), (-1, 0), (-1, -1), (0, -1), (1, 0), (1, 1), (-1, 0), (0, 1)]


def baked(rig):
    """The camera's world matrix on each frame of the take."""
    bpy.ops.surefoot.bake_camera()
    return readback.matrices(rig.surefoot.camera, [""], shots.baked_frames(rig))[:, 0]


def walker(keys=((0.0, FORWARD),), duration=2.0):
    rig = shots.ready("sample")
    shots.take(keys, duration)
    return rig


def blocked(start, end):
    """By Blender's own rays."""
    scene, graph, line = bpy.context.scene, bpy.context.evaluated_depsgraph_get(), Vector(end) - Vector(start)
    return scene.ray_cast(graph, start, line.normalized(), distance=line.length)[0]


def near_corners(camera, matrix):
    corners = camera.data.view_frame(scene=bpy.context.scene)
    return [(matrix @ [*(corner * camera.data.clip_start / -corner.z), 1.0])[:3] for corner in corners]


def test_never_inside_or_behind_a_real_level():
    rig = shots.ready("quaternius")
    for mesh in rig.children_recursive:
        bpy.data.objects.remove(mesh)
    corpus.load("level-zdm2/zdm2.glb")
    bpy.context.view_layer.objects.active = rig
    keys = [
        (1.5 * number, {"move": list(move), "run": True, "jump": number % 2 == 1})
        for number, move in enumerate(HEADINGS)
    ]
    shots.take(keys, 17.0, start={"position": [-3, 6.6, -6.8], "facing": 0.0})
    controller = rig.surefoot.controller
    controller.camera.shake = 5.0
    chests = readback.travel(rig, shots.baked_frames(rig))
    chests[:, 2] += 0.8 * controller.motor.height
    assert np.ptp(chests[:, 2]) > 2.5
    for preset in Preset:
        controller.camera.preset = preset.name
        matrices = baked(rig)
        for chest, matrix in zip(chests, matrices, strict=True):
            eye, corners = matrix[:3, 3], near_corners(rig.surefoot.camera, matrix)
            lines = [(chest, eye), *((eye, corner) for corner in corners)]
            lines += zip(corners, [*corners[1:], corners[0]], strict=True)
            assert not any(blocked(*line) for line in lines)
        reach = np.linalg.norm(matrices[:, :3, 3] - chests, axis=1)
        assert np.abs(np.diff(reach)).max() < 0.25 * controller.motor.height

        # The same run with nothing to stop the camera: the level must have been in its way.
        free = FollowCamera(CameraSettings(preset), World(), controller.motor.height)
        yaws = np.arctan2(-matrices[:, 0, 2], matrices[:, 1, 2])
        turn = math.pi / 2 if preset is Preset.SIDE else 0.0
        soles = readback.travel(rig, shots.baked_frames(rig))
        views = [
            free.step(tuple(p), y - turn, (y, 0.2), (), 0, 1 / 24) for p, y in zip(soles, yaws, strict=True)
        ]
        assert any(blocked(chest, view.position) for chest, view in zip(chests, views, strict=True))


def test_a_pillar_that_comes_in_the_way_does_not_make_it_jump():
    rig = walker([(0.0, {**FORWARD, "run": True})], 3.0)
    shots.floor()
    for side in (-1, 1):
        shots.box("Pillar", (side * 0.9 - 0.2, -6.0, 0.0), (side * 0.9 + 0.2, -5.7, 4.0))
    rig.surefoot.controller.camera.preset = "SIDE"
    eyes, frames = baked(rig)[:, :3, 3], shots.baked_frames(rig)
    chests = np.add(readback.travel(rig, frames), [0.0, 0.0, 0.8 * rig.surefoot.controller.motor.height])
    distances = np.linalg.norm(eyes - chests, axis=1)
    assert distances.min() < 0.3 * distances.max(), "The pillar was never in the way"
    assert np.abs(np.diff(distances)).max() < 0.07 * distances.max()


def test_smooths_a_turn_and_ends_up_behind():
    rig = walker([(0.0, {**FORWARD, "run": True}), (1.0, {"move": [1, 0]}), (2.0, {"move": [0, 0]})], 5.0)
    rig.surefoot.controller.motor.feel = "SNAPPY"  # A sharp turn, which the camera has to smooth.
    smooth = baked(rig)
    rig.surefoot.controller.camera.smoothing = 0.0
    rigid = baked(rig)
    jolts = [np.linalg.norm(np.diff(each[:, :3, 3], 2, axis=0), axis=1).max() for each in (smooth, rigid)]
    assert jolts[0] < 0.1 * jolts[1]
    assert smooth[-1] == pytest.approx(rigid[-1], abs=2e-3)
    assert -smooth[-1, :3, 2] == pytest.approx([-math.cos(0.2094), 0.0, -math.sin(0.2094)], abs=2e-3)


def test_shakes_from_the_landing_and_settles():
    rig = walker([(0.0, {"jump": True})], 3.0)
    camera = rig.surefoot.controller.camera
    shaken = baked(rig)
    camera.shake_events = "footstep"
    calm = baked(rig)
    shake = np.abs(shaken - calm)[:, 2, 3]
    after = shots.baked_frames(rig) > shots.event_frames(rig, "landing")[0]
    assert not shake[~after].any()
    assert shake[after][:6].max() > 0.02
    assert shake[-1] < 1e-4


def test_a_duplicate_of_the_character_gets_a_camera_of_its_own():
    rig = walker()
    baked(rig)
    camera, twin = rig.surefoot.camera, rig.copy()
    keys = readback.keys_of(camera.animation_data.action)
    bpy.context.scene.collection.objects.link(twin)
    bpy.context.view_layer.objects.active = twin
    baked(twin)
    assert twin.surefoot.camera not in (None, camera)
    assert readback.keys_of(camera.animation_data.action) == keys


def test_baking_again_replaces_the_keys_unless_they_were_edited():
    rig = walker()
    baked(rig)
    keys, camera = readback.all_keys(), rig.surefoot.camera
    baked(rig)
    assert readback.all_keys() == keys
    assert list(bpy.data.cameras) == [camera.data]
    assert bpy.context.scene.camera == camera

    edited = camera.animation_data.action
    all_curves(edited)[0].keyframe_points[0].co[1] += 1.0
    baked(rig)
    assert edited.use_fake_user
    assert edited not in nla.playing_actions(camera)

    for collection in camera.users_collection:
        collection.objects.unlink(camera)
    baked(rig)
    assert rig.surefoot.camera.users_scene


def test_a_picked_camera_keeps_its_own_action():
    rig = walker()
    expected = baked(rig)
    camera = rig.surefoot.camera = bpy.data.objects.new("Mine", bpy.data.cameras.new("Mine"))
    bpy.context.scene.collection.objects.link(camera)
    camera.parent = shots.empty("Tripod", (1, 2, 3))
    camera.parent.rotation_euler = (0.3, 0.2, 1.0)
    camera.keyframe_insert("location", frame=-10)
    own = camera.animation_data.action
    keys = readback.keys_of(own)
    for _ in range(2):
        assert baked(rig) == pytest.approx(expected, abs=1e-4)
    assert readback.keys_of(own) == keys
    assert readback.travel(camera, [-10])[0] == pytest.approx([1, 2, 3])
    assert camera.data.clip_start == pytest.approx(0.1)

    camera.constraints.new("TRACK_TO").target = rig
    before = readback.all_keys()
    with pytest.raises(RuntimeError, match="constraint"):
        bpy.ops.surefoot.bake_camera()
    assert readback.all_keys() == before


def wall_behind(y):
    return World.from_meshes({"Wall": ([(-2, y, -9), (2, y, -9), (2, y, 9), (-2, y, 9)], [(0, 1, 2, 3)])})


def test_pulls_in_at_once_and_eases_back_out():
    follower = FollowCamera(CameraSettings(), World(), 1.8)

    def distance():
        return follower.step((0, 0, 0), 0.0, None, (), 0.0, 1 / 60).distance

    full = distance()
    follower.world = wall_behind(1.0)
    assert distance() < 1.0
    follower.world = World()
    out = [distance() for _ in range(120)]
    assert 0.0 <= np.diff(out).min() <= np.diff(out).max() < 0.05 * full
    assert out[-1] == pytest.approx(full, rel=1e-2)


def test_looks_over_the_head_with_its_back_to_a_wall():
    view = FollowCamera(CameraSettings(), wall_behind(0.3), 1.8).step((0, 0, 0), 0.0, None, (), 0.0, 0.0)
    assert view.position[1] < 0.3
    assert view.position[2] > 1.8


def test_the_length_of_a_step_does_not_matter():
    def after_a_second(rate):
        follower = FollowCamera(CameraSettings(), World(), 1.8)
        for step in range(rate + 1):
            time, events = step / rate, ["landing"] * (step == rate * 4 // 5)
            view = follower.step((4.0 * time, 0.0, time), 2.0 * time, None, events, time, 1 / rate)
        return [*view.position, *view.rotation]

    assert after_a_second(10) == pytest.approx(after_a_second(240), abs=1e-9)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(
    st.sampled_from(Preset),
    st.lists(st.tuples(st.floats(-1.0, 0.7), st.floats(-7, 7), st.floats(-1.5, 1.5), st.floats(0, 0.5))),
)
def test_no_mouse_move_takes_it_into_a_wall_or_the_floor(preset, moves):
    world = wall_behind(1.0).view(floor=0.0)
    follower = FollowCamera(CameraSettings(preset, shake=10.0), world, 1.8)
    for y, yaw, pitch, dt in moves:
        view = follower.step((0.0, y, 0.0), 0.0, (yaw, pitch), ["landing"], 0.0, dt)
        assert world.clearance(view.position, 1.0, 0.0) > 0.98 * RADIUS * 1.8
        assert view.position[2] > 0.0
        assert view.position[1] < 1.0 or abs(view.position[0]) > 2.0
