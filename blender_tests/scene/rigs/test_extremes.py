"""Stretched time, stray keys, absurd numbers and missing data."""

from pathlib import Path

import bpy
import numpy as np
import pytest

from blender_tests.support import corpus, editing, layering, readback, shots
from surefoot.engine.maths.arrays import unit
from surefoot.scene.actions.slots import all_curves, assign
from surefoot.scene.bake.preview import Previewer
from surefoot.scene.data.store import current_record, read_controller

ops = bpy.ops.surefoot


def test_under_time_stretching_it_rides_a_lift_and_the_playhead_stays():
    rig, scene = editing.small_character(), bpy.context.scene
    assign(rig, None)
    lift = shots.box("Lift", (-2, -2, -1), (2, 2, 0))
    assign(lift, layering.action("Rise", lift, {"location": [(0, 0, 0), (0, 0, 2.0)]}, (11, 59)))
    scene.render.frame_map_old, scene.render.frame_map_new = 100, 200
    scene.frame_set(20)
    shots.take([], 2.5)
    assert (scene.frame_current, current_record(rig).take.start.frame) == (20, 10)
    playheads = [30, 70, 110]
    assert readback.travel(rig, playheads)[:, 2] == pytest.approx(
        readback.travel(lift, playheads)[:, 2], abs=0.01
    )


@pytest.mark.parametrize(
    ("work", "frames"),
    [
        (lambda: ops.follow(target="Goal"), (10, 30)),
        (lambda: ops.add_crowd(count=1), (5, 30)),
        (lambda: (ops.add_behaviour(preset="WANDER"), ops.simulate_scene()), (5, 30)),
        (lambda: ops.ragdoll(), (10, 30)),
    ],
    ids=["follow", "crowd", "behaviour", "ragdoll"],
)
def test_under_time_stretching_what_lasts_to_the_scenes_end_ends_there(work, frames):
    shots.ready("sample")
    shots.floor()
    shots.empty("Goal", (0.0, -3.0, 0.0))
    scene, clips = bpy.context.scene, set(bpy.data.actions)
    scene.render.frame_map_old, scene.render.frame_map_new = 100, 200
    scene.frame_start, scene.frame_end = 10, 60
    scene.frame_set(20)
    work()
    made = max(set(bpy.data.actions) - clips, key=lambda action: action.frame_range[1])
    assert (made.frame_range[:], scene.frame_end) == (frames, 60)


@pytest.mark.parametrize("frame", [100_000, 1_000_000, -50_000])
def test_a_stray_key_is_named_with_its_clip(frame):
    shots.ready("sample")
    idle = bpy.data.actions["Idle"]
    idle.use_frame_range = False
    all_curves(idle)[0].keyframe_points.insert(frame, 0.0)
    with pytest.raises(RuntimeError, match=f'"Idle" has a stray key on frame {frame}'):
        ops.simulate_jump()


def test_an_absurd_speed_or_frame_is_refused():
    rig = editing.small_character()
    ops.add_key(name="jump", value=1.0)
    take = current_record(rig).take
    take.start.velocity = (1e9, 0.0, 0.0)
    with pytest.raises(RuntimeError, match="start velocity"):
        ops.simulate()
    take.start.velocity = (0.0, 0.0, 0.0)
    readback.go_to(500_000)
    with pytest.raises(RuntimeError, match="minutes into"):
        ops.add_key(name="jump", value=1.0)
    bpy.context.scene.timeline_markers[0].frame = 500_000
    with pytest.raises(RuntimeError, match="minutes into"):
        ops.simulate()
    assert [key.time for key in take.keys] == [0.0]


def test_a_clip_that_was_deleted_from_a_blend_space_is_named():
    rig = shots.ready("sample")
    bpy.data.actions.remove(bpy.data.actions["Run"])
    shots.take([(0.0, {"move": [0, 1]})], 1.0)
    assert any("lost a clip" in message for message in shots.report(rig).messages)


@pytest.mark.parametrize("name", ["platformer", "rpg_hero", "sinbad"])
def test_a_sample_controller_goes_onto_an_override(tmp_path, name):
    file = str(Path(__file__).resolve().parents[3] / "samples" / "controllers" / f"{name}.json")
    rig = editing.small_character()
    editing.overridden(rig, tmp_path)
    ops.import_controller(filepath=file)
    rig = editing.reopen(tmp_path)
    ops.simulate_jump()
    found = read_controller(rig)
    rig = editing.small_character()
    ops.import_controller(filepath=file)
    assert found == read_controller(rig)


def test_far_into_a_take_the_preview_goes_on_from_the_bake_and_sees_an_edit():
    rig, previewer, context = shots.ready("sample"), Previewer(), bpy.context
    floor = shots.floor(size=200.0)
    shots.take([(0.0, {"move": [0.6, 0.8], "run": True})], 9.0)
    readback.go_to(170)
    arc = previewer.preview(rig, context.scene, context.view_layer).arc
    ops.simulate_jump()
    landing = readback.travel(rig, shots.event_frames(rig, "landing"))[0]
    assert arc[-1] == pytest.approx(landing, abs=0.15)
    readback.go_to(170)
    previewer.preview(rig, context.scene, context.view_layer)
    floor.location.z = -0.5
    assert previewer.preview(rig, context.scene, context.view_layer).arc[-1, 2] == pytest.approx(
        -0.5, abs=0.01
    )


def test_a_head_faces_its_target_on_a_rig_whose_object_is_the_hips():
    rig = corpus.character("ozz")
    assign(rig, None)
    rest = np.array(rig.matrix_world @ rig.data.bones["Head"].matrix_local)[:3, :3]
    target = shots.empty("Ball", (1.0, -3.0, 1.6))
    ops.look_at(target="Ball", start=1, end=30)
    head = readback.matrices(rig, ["Head"], [15])[0, 0]
    gaze, way = head[:3, :3] @ np.linalg.solve(rest, (0.0, -1.0, 0.0)), target.location[:] - head[:3, 3]
    assert unit(gaze) @ unit(way) > np.cos(np.radians(1.0))
