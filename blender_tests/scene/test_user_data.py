"""Surefoot only adds, and bad input gets a message."""

import addon_utils
import bpy
import numpy as np
import pytest

from blender_tests.support import readback, shots
from surefoot.engine.model.controller import FORMAT
from surefoot.scene.actions.slots import all_curves, assign
from surefoot.scene.data.store import current_record, read_controller
from surefoot.scene.nla import strips_of


def snapshot(rig):
    animation = rig.animation_data
    tracks = [(track.name, track.mute, len(track.strips)) for track in animation.nla_tracks]
    markers = [marker.name for marker in bpy.context.scene.timeline_markers]
    active = animation.action and animation.action.name
    return readback.all_keys(), active, tracks, markers, read_controller(rig), len(rig.surefoot.takes)


def test_one_undo_restores_everything():
    before = snapshot(shots.character("robot"))
    bpy.ops.ed.undo_push()
    bpy.ops.surefoot.simulate_jump("EXEC_DEFAULT", True)
    assert snapshot(bpy.context.object) != before
    bpy.ops.ed.undo()
    assert snapshot(bpy.context.object) == before


def test_a_saved_file_keeps_the_controller_and_plays_without_the_addon(tmp_path):
    rig = shots.character("sample")
    shots.jump_settings(rig).leap.height = 1.3
    bpy.context.scene.frame_set(10)
    bpy.ops.surefoot.simulate_jump()
    saved, frames = snapshot(rig), np.arange(1, 70, 4)
    motion = readback.heads(rig, ["", *shots.balls(rig)], frames)
    names, file = ["", *shots.balls(rig)], str(tmp_path / "shot.blend")
    bpy.ops.wm.save_as_mainfile(filepath=file)
    handlers = len(bpy.app.handlers.depsgraph_update_post), len(bpy.app.handlers.load_post)
    addon_utils.disable("surefoot", default_set=True)
    try:
        assert not hasattr(bpy.types.Object, "surefoot")
        bpy.ops.wm.open_mainfile(filepath=file)
        assert readback.heads(bpy.context.object, names, frames) == pytest.approx(motion)
        bpy.ops.wm.save_as_mainfile(filepath=file)
    finally:
        addon_utils.enable("surefoot", default_set=True)
    assert (len(bpy.app.handlers.depsgraph_update_post), len(bpy.app.handlers.load_post)) == handlers
    bpy.ops.wm.open_mainfile(filepath=file)
    assert snapshot(bpy.context.object) == saved


def test_an_edited_bake_is_kept():
    rig = shots.ready("sample")
    bpy.ops.surefoot.simulate_jump()
    edited = rig.animation_data.action
    all_curves(edited)[2].keyframe_points[3].co.y += 0.1
    keys = readback.keys_of(edited)
    bpy.ops.surefoot.simulate_jump()
    assert rig.animation_data.action != edited
    assert edited.use_fake_user
    assert readback.keys_of(edited) == keys


@pytest.mark.parametrize("played_before", [False, True])
def test_a_polish_layer_survives_baking_again(played_before):
    rig = shots.character("sample") if played_before else shots.ready("sample")
    rig.location = (5.0, 0.0, 0.0)
    bpy.context.scene.frame_set(10)
    bpy.ops.surefoot.simulate_jump(height=0.5)
    frames = [1, 10, 25, 200]
    plain = readback.travel(rig, frames)
    bpy.ops.surefoot.add_polish_layer()
    assert readback.travel(rig, frames) == pytest.approx(plain, abs=1e-5)
    for frame, shift in ((10, 0.0), (25, 1.0)):
        readback.go_to(frame)
        rig.location.x += shift
        rig.keyframe_insert("location", index=0)
    polish = rig.animation_data.action
    keys = readback.keys_of(polish)
    readback.go_to(10)
    bpy.ops.surefoot.simulate_jump(height=1.5)
    assert rig.animation_data.action == polish
    assert readback.keys_of(polish) == keys
    assert readback.travel(rig, frames)[:, 0] == pytest.approx([5, 5, 6, 6], abs=1e-4)
    assert shots.flight_of(rig)[0] == pytest.approx(1.5, abs=1e-3)


def no_gravity(rig):
    bpy.context.scene.gravity[2] = 0.0


def high_ledge(rig):
    shots.floor()
    shots.box("Ledge", (-1, -4, 0), (1, -2, 2.4))


def walled_off(rig):
    shots.floor()
    shots.box("Ledge", (-1, -5, 0), (1, -3, 0.2))
    shots.box("Wall", (-9, -2, 0), (9, -1.8, 9))


def deleted_target(rig):
    shots.jump_settings(rig).leap.target = shots.empty("Ledge", (0, -2, 0))
    bpy.context.scene.collection.objects.unlink(bpy.data.objects["Ledge"])


def newer_format(rig):
    rig.surefoot.format = FORMAT + 1


def lost_bone(rig):
    rig.surefoot.controller.body.hips = "Gone"


@pytest.mark.parametrize(
    ("spoil", "settings", "message"),
    [
        (no_gravity, {}, "no gravity"),
        (
            high_ledge,
            {"target": "Ledge", "height": 1.7},
            'Cannot land on "Ledge": it is 2.4 m up and the jump height is 1.7 m',
        ),
        (high_ledge, {"target": "Ledge", "landing_frame": 15}, "frame 15 is too early; choose frame 28"),
        (walled_off, {"target": "Ledge"}, '"Wall" is in the way'),
        (high_ledge, {"target": "Nothing"}, 'no object called "Nothing"'),
        (deleted_target, {}, 'no object called "Ledge"'),
        (newer_format, {}, "newer Surefoot"),
        (lost_bone, {}, 'The bone "Gone" is gone'),
        (high_ledge, {"height": float("nan")}, "Height"),
        (lambda rig: bpy.ops.object.mode_set(mode="EDIT"), {}, "Edit Mode"),
        (lambda rig: setattr(bpy.context.view_layer.objects, "active", None), {}, "Select an armature"),
    ],
)
def test_bad_input_gets_a_message_and_changes_nothing(spoil, settings, message):
    rig = shots.character("sample")
    spoil(rig)
    before = readback.all_keys(), rig.animation_data.action, len(rig.surefoot.takes)
    with pytest.raises(RuntimeError, match=message) as error:
        bpy.ops.surefoot.simulate_jump(**settings)
    assert "Traceback" not in str(error.value)
    assert (readback.all_keys(), rig.animation_data.action, len(rig.surefoot.takes)) == before


def test_a_jump_off_the_edge_of_the_world_times_out():
    rig = shots.ready("sample")
    shots.floor(size=0.5)
    bpy.ops.surefoot.simulate_jump(impulse=(0, 300, 300))
    assert "never landed in 15 s" in shots.report(rig).messages[0]
    launch = (shots.event_frames(rig, "launch")[0] - 1) / 24
    assert current_record(rig).take.duration == pytest.approx(launch + 15.0, abs=0.1)


def test_bone_names_may_hold_anything():
    rig = shots.character("unreal")
    for number, bone in enumerate(rig.data.bones):
        bone.name = f'骨 "{number}", \\ [x].y'
    bpy.ops.surefoot.simulate_jump(height=0.5)
    hips = readback.heads(rig, [read_controller(rig).body.hips], [1, 7])[:, 0, 2]
    assert hips[1] < hips[0] - 0.1


def euler_bones(rig):
    for bone in rig.pose.bones:
        bone.rotation_mode = "XYZ"


def no_colliders(rig):
    rig.surefoot.controller.motor.colliders = bpy.data.collections.new("Nothing")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (euler_bones, "another rotation mode"),
        (no_colliders, '"Nothing" is empty'),
        (lambda rig: setattr(rig.data, "pose_position", "REST"), "rest position"),
        (lambda rig: rig.constraints.new("LIMIT_LOCATION"), "may hold the object back"),
    ],
)
def test_what_would_spoil_a_bake_is_named(spoil, message):
    rig = shots.ready("sample")
    spoil(rig)
    bpy.ops.surefoot.simulate_jump()
    assert message in " ".join(shots.report(rig).messages)


@pytest.mark.parametrize("path", ["location", "rotation_quaternion"])
def test_a_bake_with_one_key_made_stepped_is_kept(path):
    rig = shots.ready("sample")
    bpy.ops.surefoot.simulate_jump()
    edited = current_record(rig).bake
    curve = next(c for c in all_curves(edited) if c.data_path.endswith(path) and len(c.keyframe_points) > 5)
    curve.keyframe_points[3].interpolation = "CONSTANT"
    bpy.ops.surefoot.simulate()
    assert edited.name.endswith("(edited)")


def test_an_additive_layer_made_by_hand_stays_on_top():
    rig = shots.ready("sample")
    bpy.ops.surefoot.simulate_jump()
    animation = rig.animation_data
    animation.nla_tracks.new().strips.new("Pushed", 1, animation.action)
    animation.action, animation.action_blend_type = None, "COMBINE"
    readback.go_to(20)
    rig.location.x += 1.0
    rig.keyframe_insert("location")
    own, before = animation.action, readback.travel(rig, [10, 20, 30])
    bpy.ops.surefoot.simulate()
    assert animation.action == own
    assert readback.travel(rig, [10, 20, 30]) == pytest.approx(before, abs=1e-5)


def test_removing_a_take_leaves_the_rig_where_it_began():
    rig = shots.ready("sample")
    rig.location = (1.0, 1.0, 0.0)
    shots.take([(0.0, {"move": [1, 0]})], 2.0)
    readback.go_to(40)
    bpy.ops.surefoot.remove_take()
    assert readback.travel(rig, [40])[0] == pytest.approx((1.0, 1.0, 0.0), abs=1e-5)


def slide_strip(rig):
    bpy.ops.surefoot.add_polish_layer()
    bake = current_record(rig).bake
    next(strip for _, strip in strips_of(rig) if strip.action == bake).frame_start_ui += 30


def work_in_centimetres(rig):
    rig.scale, bpy.context.scene.unit_settings.scale_length = (100.0,) * 3, 0.01


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (slide_strip, "slid by 30 frames"),
        (work_in_centimetres, "Gravity Scale"),
        (lambda rig: rig.driver_add("location", 2), "A driver"),
        (lambda rig: setattr(rig.surefoot.controller.motor, "walk_speed", 100.0), "leg lengths a second"),
        (lambda rig: bpy.data.objects.remove(bpy.data.objects["Mark"]), "was deleted"),
    ],
)
def test_a_change_that_spoils_the_next_bake_is_named(change, message):
    rig = shots.ready("sample")
    bpy.ops.surefoot.simulate_jump(target=shots.empty("Mark", (1.0, -1.0, 0.0)).name)
    assert shots.report(rig).messages == []
    change(rig)
    bpy.ops.surefoot.simulate()
    assert any(message in text for text in shots.report(rig).messages)


def rename_bake(rig):
    rig.animation_data.action.name = "Mine"


def play_a_copy(rig):
    assign(rig, rig.animation_data.action.copy())
    rig.animation_data.action.name = "Mine"


@pytest.mark.parametrize("take_over", [rename_bake, play_a_copy])
def test_a_renamed_or_copied_bake_is_kept(take_over):
    rig = shots.ready("sample")
    bpy.ops.surefoot.simulate_jump()
    count, keys = len(bpy.data.actions), readback.keys_of(rig.animation_data.action)
    take_over(rig)
    for _ in range(2):
        bpy.ops.surefoot.simulate()
    assert bpy.data.actions["Mine"].use_fake_user
    assert readback.keys_of(bpy.data.actions["Mine"]) == keys
    assert len(bpy.data.actions) == count + 1


def test_removing_a_take_keeps_its_edited_bake():
    rig = shots.ready("sample")
    bpy.ops.surefoot.simulate_jump()
    edited = rig.animation_data.action
    all_curves(edited)[2].keyframe_points[3].co.y += 0.1
    bpy.ops.surefoot.remove_take()
    assert edited.use_fake_user
