"""An export holds what Blender shows, or warns."""

import json

import bpy
import numpy as np
import pytest
from mathutils import Matrix

from blender_tests.support import readback, shots
from blender_tests.support.exports import export, reopened
from surefoot.engine.export.names import game_names
from surefoot.scene.actions.slots import assign

FORMATS = pytest.mark.parametrize("suffix", [".glb", ".fbx"])


def bare_sample():
    """The sample's bones with none of its meshes, and two clips."""
    rig = shots.character("sample")
    bpy.data.batch_remove([found for found in bpy.data.objects if found != rig])
    bpy.data.batch_remove([action for action in bpy.data.actions if action.name not in ("Idle", "Attack")])
    bpy.ops.surefoot.setup_character()
    return rig


def block(rig, bone, name="Block"):
    """A box round the bone's head, with nothing to move it."""
    head = np.array(rig.data.bones[bone].head_local)
    return shots.box(name, head - 0.04, np.add(head, (0.04, 0.06, 0.1)))


def skinned(rig, bone, name="Block"):
    mesh = block(rig, bone, name)
    mesh.parent = rig
    mesh.vertex_groups.new(name=bone).add(range(8), 1.0, "REPLACE")
    mesh.modifiers.new("Armature", "ARMATURE").object = rig
    return mesh


def on_bone(mesh, rig, bone):
    mesh.parent, mesh.parent_type, mesh.parent_bone = rig, "BONE", bone
    mesh.matrix_parent_inverse = Matrix.Translation(-rig.data.bones[bone].head_local)


def swollen(mesh):
    mesh.shape_key_add(name="Basis")
    key = mesh.shape_key_add(name="Swell")
    key.value = 0.0
    for point in key.data[4:]:
        point.co.z += 0.2
    return key


def first_in_stack(mesh, kind):
    modifier = mesh.modifiers.new(kind, kind)
    mesh.modifiers.move(len(mesh.modifiers) - 1, 0)
    return modifier


def looks(names, frames):
    """[frame, mesh, 7]: the bounds, and the cube root of the volume, which is negative if inside out."""
    solids = [found for found in bpy.data.objects if found.type != "EMPTY"]
    # An importer may put an empty of that name above the mesh.
    meshes = [next(found for found in solids if found.name.startswith(name)) for name in names]
    rows = []
    for frame in frames:
        readback.go_to(frame)
        rows.append([_look(mesh) for mesh in meshes])
    return np.array(rows)


def _look(found):
    shown = found.evaluated_get(bpy.context.view_layer.depsgraph)
    mesh = shown.to_mesh()
    points = np.array([shown.matrix_world @ vertex.co for vertex in mesh.vertices])
    corners = (points - points.mean(axis=0))[[triangle.vertices[:] for triangle in mesh.loop_triangles]]
    volume = np.linalg.det(corners).sum() / 6.0 * np.sign(shown.matrix_world.determinant())
    return [*points.min(axis=0), *points.max(axis=0), np.cbrt(volume)]


def attacking(rig):
    shots.take([(0.0, {"move": [0.6, 0.8], "attack": True})], 0.7, name="shot")
    return shots.baked_frames(rig)


def assert_as_shown(rig, names, file, frames, within=1e-3):
    shown = looks(names, frames[::4])
    assert np.ptp(shown, axis=0).max(axis=1).min() > 0.1
    assert export(rig, file)[0].messages == []
    found = looks(names, reopened(file, "shot")[1][::4])
    assert np.abs(found[..., :6] - shown[..., :6]).max() < within
    assert found[..., 6] == pytest.approx(shown[..., 6], abs=5.0 * within)


@pytest.mark.parametrize(("modifier", "suffix"), [("MIRROR", ".glb"), ("SUBSURF", ".fbx")])
def test_a_shape_key_that_the_elbow_drives_outlives_modifiers(modifier, suffix, tmp_path):
    rig = bare_sample()
    mesh = skinned(rig, "forearm.R")
    mesh.vertex_groups.new(name="forearm.L")
    first_in_stack(mesh, modifier)
    driver = swollen(mesh).driver_add("value").driver
    bend = driver.variables.new()
    driver.type, bend.type = "AVERAGE", "ROTATION_DIFF"
    for target, bone in zip(bend.targets, ("upper_arm.R", "forearm.R"), strict=True):
        target.id, target.bone_target = rig, bone
    file = tmp_path / f"hero{suffix}"
    assert_as_shown(rig, ["Block"], file, attacking(rig))
    values = []
    for frame in reopened(file, "Attack")[1]:
        readback.go_to(frame)
        values.append(bpy.data.shape_keys[0].key_blocks["Swell"].value)
    assert np.ptp(values) > 0.2


def test_all_that_moves_with_the_character_is_there(tmp_path):
    rig = bare_sample()
    names = ["Sword", "Tassel", "Wisp", "Dropped", "Unweighted", "Mirrored", "Rope"]
    sword, tassel, wisp, dropped, unweighted, mirrored = (block(rig, "hand.R", name) for name in names[:6])
    for mesh, kind in ((sword, "CHILD_OF"), (wisp, "COPY_LOCATION"), (dropped, "CHILD_OF")):
        constraint = mesh.constraints.new(kind)
        constraint.target, constraint.subtarget = rig, "hand.R"
    for frame, influence in ((1, 1.0), (20, 0.3)):
        constraint.influence = influence
        constraint.keyframe_insert("influence", frame=frame)
    tassel.parent = sword
    on_bone(unweighted, rig, "head")
    unweighted.modifiers.new("Armature", "ARMATURE").object = rig
    on_bone(mirrored, rig, "hand.L")
    mirrored.scale.x = -1.0
    bpy.ops.curve.primitive_bezier_circle_add(radius=0.1)
    rope = bpy.context.object
    rope.name, rope.data.bevel_depth, rope.parent = "Rope", 0.03, rig
    bpy.context.view_layer.objects.active = rig
    assert_as_shown(rig, names, tmp_path / "hero.glb", attacking(rig))


@pytest.mark.parametrize(("scale", "suffix"), [((-1.0, 1.0, 1.0), ".glb"), ((-2.0, -2.0, -2.0), ".fbx")])
def test_a_mirrored_armature_is_not_inside_out(scale, suffix, tmp_path):
    rig = bare_sample()
    skinned(rig, "hand.R")
    rig.scale, rig.rotation_euler.y = scale, np.pi * (scale[2] < 0.0)
    bpy.ops.surefoot.setup_character()
    assert_as_shown(rig, ["Block"], tmp_path / f"hero{suffix}", attacking(rig))


def test_what_cannot_be_held_is_named(tmp_path):
    rig = bare_sample()
    skinned(rig, "hand.R", "Late Mirror").modifiers.new("Mirror", "MIRROR")
    welded = skinned(rig, "head", "Welded")
    first_in_stack(welded, "WELD")
    key = swollen(welded)
    key.data[0].co = key.data[1].co
    lamp = bpy.data.objects.new("Lamp", bpy.data.lights.new("Lamp", "POINT"))
    bpy.context.collection.objects.link(lamp)
    lamp.parent = rig
    messages = export(rig, tmp_path / "hero.glb")[0].messages
    assert sorted(message.split('"')[1] for message in messages) == ["Lamp", "Late Mirror", "Swell"]


@FORMATS
def test_a_scene_in_centimetres_keeps_its_real_size(suffix, tmp_path):
    rig = bare_sample()
    skinned(rig, "head")
    assign(rig, bpy.data.actions["Idle"])
    in_metres = looks(["Block"], [1])
    rig.scale, bpy.context.scene.unit_settings.scale_length = (100.0, 100.0, 100.0), 0.01
    bpy.ops.surefoot.setup_character()
    facts = export(rig, tmp_path / f"hero{suffix}")[1]
    walk = next(entry for entry in facts["animations"] if entry["name"] == "walk-loop")
    assert 50.0 < walk["speed"] / facts["scale"] < 250.0
    frames = reopened(tmp_path / f"hero{suffix}", "Idle-loop")[1]
    assert looks(["Block"], frames[:1]) == pytest.approx(in_metres, abs=1e-3)


def test_the_node_above_an_fbx_root_is_one_that_unreal_passes_over(tmp_path):
    rig = bare_sample()
    other = shots.empty("Armature", (0.0, 0.0, 0.0))
    export(rig, tmp_path / "hero.fbx")
    assert (rig.name, other.name) == ("Mannequin", "Armature")
    assert reopened(tmp_path / "hero.fbx", "Attack")[0].name == "Armature"


def test_made_clips_are_exported(tmp_path):
    rig, file = shots.character("unreal"), tmp_path / "hero.gltf"
    entries = {entry["name"]: entry for entry in export(rig, file)[1]["animations"]}
    names = {"idle-loop", "walk-loop", "run-loop", "jump_take_off", "jump_air", "jump_landing"}
    assert set(entries) == {one["name"] for one in json.loads(file.read_text())["animations"]} == names
    assert entries["run-loop"]["speed"] > entries["walk-loop"]["speed"] > 0.5
    rig, frames = reopened(file, "jump_take_off")
    assert np.ptp(readback.heads(rig, ["pelvis"], frames)[:, 0, 2]) > 0.1


def test_only_loops_have_names_that_godot_loops():
    given = [
        ("Loop_Around", False),
        ("WalkCycle", False),
        ("WalkCycle", False),
        ("a:b", True),
        ("a b", False),
    ]
    names, notes = game_names(given)
    assert names == ["once-Loop_Around", "WalkCycle-once", "WalkCycle-once_2", "a_b-loop", "a_b_2"]
    assert len(notes) == 3
