"""Clips are prepared once, and again after anything that they are made from has changed."""

import bpy
import numpy as np
import pytest

from blender_tests.support import shots
from surefoot.engine.recent import RecentCache
from surefoot.scene.actions.partners import shape_curves, shaped_meshes
from surefoot.scene.actions.slots import curves_for, remove_curve
from surefoot.scene.character import clip_cache
from surefoot.scene.character.bound import bind_character
from surefoot.scene.data.store import read_controller, store_of


def prepared(rig, name):
    bpy.context.view_layer.update()
    with bind_character(rig, read_controller(rig), store_of(rig).pose) as bound:
        return bound.character.library.clip(name, cyclic=True)


def numbers(clip):
    parts = (*clip.poses.arrays, clip.contacts, clip.velocity, clip.duration)
    return np.concatenate([np.ravel(part) for part in parts])


def assert_noticed(rig, name, edit):
    before = numbers(prepared(rig, name))
    edit()
    after = numbers(prepared(rig, name))
    clip_cache.forget()
    assert np.array_equal(after, numbers(prepared(rig, name)))
    assert not np.array_equal(after, before)


def liveliest(curves):
    return max(curves, key=lambda curve: np.ptp([key.co.y for key in curve.keyframe_points]))


def test_every_edit_of_an_action_is_noticed():
    rig, walk = shots.ready("sample"), bpy.data.actions["Walk"]
    curve = liveliest(curves_for(walk, rig))
    key = curve.keyframe_points[2]
    edits = [
        (key.co, "y", key.co.y + 0.2),
        (key, "interpolation", "ELASTIC"),
        (key, "easing", "EASE_IN"),
        (key, "period", 1.3),
        (key, "interpolation", "BEZIER"),
        (key.handle_right, "y", 2.0),
        (curve.keyframe_points[3].handle_left, "y", -2.0),
        (curve, "mute", True),
        (curve, "mute", False),
        (curve.group, "mute", True),
        (curve.group, "mute", False),
    ]
    for edit in edits:
        assert_noticed(rig, "Walk", lambda edit=edit: setattr(*edit))

    def lengthen():
        first, last = walk.frame_range
        walk.use_frame_range, walk.frame_start, walk.frame_end = True, first, last + 5

    assert_noticed(rig, "Walk", lengthen)
    assert_noticed(rig, "Walk", lambda: curve.convert_to_samples(1, 20))
    assert_noticed(rig, "Walk", lambda: setattr(curve.sampled_points[3].co, "y", 3.0))
    assert_noticed(rig, "Walk", lambda: remove_curve(walk, curve))


def test_modifiers_are_noticed():
    rig = shots.ready("sample")
    modifiers = liveliest(curves_for(bpy.data.actions["Walk"], rig)).modifiers
    assert_noticed(rig, "Walk", lambda: modifiers.new("NOISE"))
    assert_noticed(rig, "Walk", lambda: setattr(modifiers[0], "strength", 0.3))
    points = modifiers.new("ENVELOPE").control_points
    points.add(5.0)
    assert_noticed(rig, "Walk", lambda: points.foreach_set("max", [3.0]))
    assert_noticed(rig, "Walk", lambda: setattr(modifiers[0], "mute", True))


def test_the_rig_and_its_settings_are_noticed():
    rig = shots.ready("sample")
    controller = rig.surefoot.controller

    def lengthen_shins():
        bpy.ops.object.mode_set(mode="EDIT")
        for side in "LR":
            rig.data.edit_bones[f"shin.{side}"].tail.z -= 0.05
            rig.data.edit_bones[f"shin.{side}"].head.y -= 0.1
        bpy.ops.object.mode_set(mode="OBJECT")

    assert_noticed(rig, "Walk", lengthen_shins)
    assert_noticed(rig, "Walk", lambda: setattr(rig, "delta_scale", (2, 2, 2)))
    assert_noticed(rig, "Walk", lambda: setattr(controller, "clip_rate", 2 * controller.clip_rate))
    assert_noticed(rig, "Walk", lambda: setattr(controller.stance, "turn", 0.5))
    note = controller.clips.add()
    note.clip = bpy.data.actions["Walk"]
    assert_noticed(rig, "Walk", lambda: setattr(note, "own_contacts", True))
    assert_noticed(rig, "Walk", lambda: setattr(note, "upper", bpy.data.actions["Run"]))
    arm = liveliest([c for c in curves_for(note.upper, rig) if "arm" in c.data_path])
    assert_noticed(rig, "Walk", lambda: setattr(arm, "mute", True))


def test_a_constraint_is_noticed():
    rig = shots.ready("sample")
    lift = rig.pose.bones["thigh.L"].constraints.new("LIMIT_ROTATION")
    lift.owner_space = "LOCAL"
    assert_noticed(rig, "Walk", lambda: setattr(lift, "use_limit_x", True))
    curve = liveliest(curves_for(bpy.data.actions["Walk"], rig))
    assert_noticed(rig, "Walk", lambda: setattr(curve, "mute", True))


def test_a_shape_key_curve_is_noticed():
    rig = shots.ready("robot")
    clip = rig.surefoot.controller.skills[rig.surefoot.controller.idle].clip
    curve = next(curve for mesh in shaped_meshes(rig) for curve in shape_curves(clip, rig, mesh))
    assert_noticed(rig, clip.name, lambda: setattr(curve.keyframe_points[-1].co, "y", 0.7))


def test_undo_and_another_file_bring_their_own_clips(tmp_path):
    rig = shots.ready("sample")
    name, before = rig.name, numbers(prepared(rig, "Walk"))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "before.blend"))
    bpy.ops.ed.undo_push()
    for go_back in (bpy.ops.ed.undo, lambda: bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)):
        liveliest(curves_for(bpy.data.actions["Walk"], rig)).mute = True
        bpy.ops.ed.undo_push()
        assert not np.array_equal(numbers(prepared(rig, "Walk")), before)
        go_back()
        rig = bpy.data.objects[name]
        assert np.array_equal(numbers(prepared(rig, "Walk")), before)


def test_bakes_and_copies_of_a_character_share_their_clips():
    rig = shots.ready("sample")
    first, scene = prepared(rig, "Walk"), bpy.context.scene
    bpy.ops.surefoot.simulate_jump()
    scene.frame_set(20)
    scene.render.fps = 50  # Clips play at the controller's rate.
    twin = rig.copy()
    scene.collection.objects.link(twin)
    twin.animation_data_clear()
    twin.location.x += 3.0
    assert prepared(rig, "Walk") is first
    assert prepared(twin, "Walk") is first


@pytest.mark.parametrize("name", ["sample", "robot-ik"])
def test_a_bake_from_kept_clips_has_the_same_keys(name):
    rig = shots.ready(name)
    shots.take([(0, {"move": [0, 1]}), (0.5, {"jump": True}), (1.5, {"attack": True})], 2.5)
    keys = []
    clip_cache.forget()
    for _ in range(2):
        bpy.ops.surefoot.simulate()
        curves = curves_for(rig.animation_data.action, rig)
        keys.append([key.co[:] for curve in curves for key in curve.keyframe_points])
    assert keys[0] == keys[1]


def test_the_clip_that_was_used_longest_ago_makes_room(monkeypatch):
    rig = shots.ready("sample")
    size = sum(clip_cache.bytes_of(prepared(rig, name)) for name in ("Walk", "Run"))
    monkeypatch.setattr(clip_cache, "_kept", RecentCache(size, clip_cache.bytes_of))
    walk, run = prepared(rig, "Walk"), prepared(rig, "Run")
    assert prepared(rig, "Walk") is walk
    prepared(rig, "")
    assert prepared(rig, "Walk") is walk
    assert prepared(rig, "Run") is not run
