import contextlib
import io

import bpy
import numpy as np
import pytest

from blender_tests.support import corpus, readback, rigs, shots
from surefoot.engine.errors import SurefootError
from surefoot.engine.schema import Link, linked
from surefoot.scene.actions.slots import assign, frame_span
from surefoot.scene.data.store import read_controller
from surefoot.scene.io.clip_import import add_clips
from surefoot.scene.io.importing import imported

KINDS = ("objects", "meshes", "armatures", "materials", "images", "collections", "scenes", "libraries")


def census():
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in KINDS}


def add(rig, *paths):
    return add_clips(rig, paths, bpy.context.scene, bpy.context.view_layer)


def forget_clips(rig):
    rig.animation_data_clear()
    bpy.data.batch_remove(list(bpy.data.actions))


def motion(rig, action, bones):
    """The clip's length in seconds, and its joints at the start, the middle and the end."""
    assign(rig, action)
    first, last = frame_span(action)
    joints = readback.heads(rig, bones, np.linspace(first, last, 3))
    return (last - first) / bpy.context.scene.render.fps, joints


def assert_same_motion(found, expected):
    assert found[0] == pytest.approx(expected[0], abs=0.002)
    assert np.abs(found[1] - expected[1]).max() < 0.005 * np.ptp(expected[1][0], axis=0).max()


def export(rig, action, path, **options):
    """One clip, with no mesh."""
    scene = bpy.context.scene
    assign(rig, action)
    scene.frame_start, scene.frame_end = map(round, frame_span(action))
    for found in bpy.context.view_layer.objects:
        found.select_set(found == rig)
    with contextlib.redirect_stdout(io.StringIO()):
        if path.suffix == ".fbx":
            one = {"bake_anim_use_all_actions": False, "bake_anim_use_nla_strips": False}
            bpy.ops.export_scene.fbx(
                filepath=str(path), use_selection=True, bake_anim_simplify_factor=0, **one | options
            )
        elif path.suffix == ".glb":
            bpy.ops.export_scene.gltf(filepath=str(path), use_selection=True, export_animation_mode="SCENE")
        elif path.suffix == ".bvh":
            bpy.ops.export_anim.bvh(
                filepath=str(path), frame_start=scene.frame_start, frame_end=scene.frame_end
            )
        else:
            bpy.data.batch_remove([other for other in bpy.data.actions if other != action])
            bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True)
    return path


def exported_walk(path, **options):
    """From the sample at 30 fps. Returns its bones and how they move."""
    rig = shots.character("sample", 30)
    bones, walk = rig.pose.bones.keys(), bpy.data.actions["Walk"]
    expected = motion(rig, walk, bones)
    export(rig, walk, path, **options)
    return bones, expected


def bare_sample():
    rig = shots.character("sample", 24)
    forget_clips(rig)
    return rig


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("Stroll.fbx", {}),
        ("Stroll.fbx", {"global_scale": 100.0, "primary_bone_axis": "X", "secondary_bone_axis": "-Y"}),
        ("Stroll.glb", {}),
        ("Stroll.bvh", {}),
        ("Stroll.blend", {}),
    ],
)
def test_a_clip_moves_the_same_from_any_format_and_rate(tmp_path, name, options):
    bones, expected = exported_walk(tmp_path / name, **options)
    rig = bare_sample()
    for number, bone in enumerate(rig.pose.bones):
        bone.rotation_mode = ("ZXY", "AXIS_ANGLE", "QUATERNION")[number % 3]
    before = census()
    assert bpy.ops.surefoot.add_clips(directory=str(tmp_path), files=[{"name": name}]) == {"FINISHED"}
    assert census() == before
    assert [(action.name, action.use_fake_user) for action in bpy.data.actions] == [("Stroll", True)]
    assert_same_motion(motion(rig, bpy.data.actions["Stroll"], bones), expected)


def test_another_prefix_rest_pose_and_unit(tmp_path):
    rig = shots.character("sample", 30)
    bones = rig.pose.bones.keys()
    walk = bpy.data.actions["Walk"]
    expected = motion(rig, walk, bones)
    for bone in rig.data.bones:
        bone.name = f"mixamorig1:{bone.name}"
    export(rig, walk, tmp_path / "Walking.fbx")

    rig = shots.character("sample", 24)
    assign(rig, bpy.data.actions["Run"])
    readback.go_to(4)
    forget_clips(rig)
    bpy.ops.object.mode_set(mode="POSE")
    bpy.ops.pose.armature_apply()
    bpy.ops.object.mode_set(mode="OBJECT")
    with rigs.editing(rig):
        for bone in rig.data.edit_bones:
            bone.name = f"mixamorig:{bone.name}"
    rig.data.transform(np.diag([100.0, 100.0, 100.0, 1.0]).tolist())
    rig.scale = (0.01, 0.01, 0.01)
    add(rig, tmp_path / "Walking.fbx")
    assert linked(read_controller(rig), Link.ACTION) == ["Walking"]
    assert_same_motion(motion(rig, bpy.data.actions["Walking"], [f"mixamorig:{b}" for b in bones]), expected)


def test_the_scene_and_the_users_edits_stay_and_a_file_is_added_once(tmp_path):
    exported_walk(tmp_path / "Walk.fbx")
    rig, scene = bare_sample(), bpy.context.scene
    rig.surefoot.controller.motor.coyote_time = 0.5
    scene.render.fps_base, scene.frame_start, scene.frame_end, scene.frame_current = 1.25, 5, 77, 9
    bpy.ops.object.mode_set(mode="POSE")
    selected, collection = bpy.context.selected_objects, bpy.context.collection
    bpy.ops.surefoot.add_clips(filepath=str(tmp_path / "Walk.fbx"))
    bpy.data.actions["Walk"].name = "My Walk"
    assert add(rig, tmp_path / "Walk.fbx").known == bpy.data.actions.keys() == ["My Walk"]
    assert (scene.render.fps, scene.render.fps_base) == (24, 1.25)
    assert (scene.frame_start, scene.frame_end, scene.frame_current) == (5, 77, 9)
    assert (bpy.context.object, rig.mode, bpy.context.selected_objects) == (rig, "POSE", selected)
    assert bpy.context.collection == collection
    controller = read_controller(rig)
    assert (linked(controller, Link.ACTION), controller.motor.coyote_time) == (["My Walk"], 0.5)


def test_bad_files_are_reported_and_the_rest_are_added(tmp_path):
    exported_walk(tmp_path / "Walk.bvh")
    bad = [tmp_path / f"broken.{end}" for end in ("fbx", "glb", "bvh", "blend", "txt")]
    for path in bad:
        path.write_text("HIERARCHY\nROOT a\n{\nOFFSET")
    bad += [tmp_path / "gone.fbx", corpus.path("fox")]
    rig = bare_sample()
    before = census(), read_controller(rig)
    with pytest.raises(SurefootError, match="another skeleton"):
        add(rig, *bad)
    assert (census(), read_controller(rig), len(bpy.data.actions)) == (*before, 0)
    added = add(rig, *bad, tmp_path / "Walk.bvh")
    assert added.new == ["Walk"]
    assert all(path.name in problem for path, problem in zip(bad, added.problems, strict=True))


@pytest.mark.parametrize("name", ["robot", "fox", "ozz", "cmu-fbx"])
def test_real_clips_come_back_onto_their_rig(name):
    rig = corpus.character(name)
    with imported(corpus.path(name), bpy.context.scene, bpy.context.view_layer) as arrival:
        bpy.context.scene.render.fps = round(arrival.frame_rate)
    bones, old = rig.pose.bones.keys(), rig.animation_data.action
    expected, old_name = motion(rig, old, bones), old.name
    forget_clips(rig)
    before, added = census(), add(rig, corpus.path(name))
    assert census() == before
    assert not added.problems and not any("|" in clip or ".0" in clip for clip in added.new)
    clip = max(added.new, key=lambda clip: (clip in old_name, len(clip)))
    assert_same_motion(motion(rig, bpy.data.actions[clip], bones), expected)


def test_the_file_that_a_character_came_from_adds_nothing():
    added = add(corpus.character("fox"), corpus.path("fox"))
    assert not added.new or bpy.app.version < (4, 4)  # Older importers add the armature's name to a clip's.
    assert len(added.known) + len(added.new) == 3


def test_what_is_kept_stays_with_all_it_uses(scene):
    with imported(corpus.path("cmu"), scene, bpy.context.view_layer) as arrival:
        assert (arrival.frame_rate, scene.render.fps) == (pytest.approx(120, abs=0.01), 24)
        arrival.keep(*arrival.armatures)
    (rig,) = scene.objects
    assert rig.data.bones and rig.animation_data.action and not bpy.data.collections
