"""Export for Game, checked by importing the files again and by the Khronos validator."""

import json
import os
import subprocess
from pathlib import Path

import bpy
import numpy as np
import pytest

from blender_tests.support import corpus, readback, rigs, shots
from blender_tests.support.exports import bounds, export, reopened
from blender_tests.support.retargets import short_walk
from surefoot.scene.data.store import current_record
from surefoot.scene.nla import add_polish_layer
from surefoot.scene.rig.measuring import character_meshes

MILLIMETRE = 1e-3
VALIDATE = """
const fs = require("fs"), path = require("path"), file = process.argv[1];
const beside = async uri => fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(uri)));
require("gltf-validator")
    .validateBytes(new Uint8Array(fs.readFileSync(file)), {externalResourceFunction: beside})
    .then(report => console.log(JSON.stringify(report.issues.messages.filter(m => m.severity === 0))));
"""


def validator_errors(file):
    folder = os.environ.get("GLTF_VALIDATOR")
    if not folder or not (Path(folder) / "node_modules" / "gltf-validator").is_dir():
        corpus.missing("set GLTF_VALIDATOR to a folder in which npm has installed gltf-validator")
    done = subprocess.run(["node", "-e", VALIDATE, file], cwd=folder, capture_output=True, check=True)
    return json.loads(done.stdout)


def jumping(name):
    """With a short take that runs, turns and jumps."""
    if name == "rigify":
        bpy.ops.wm.read_homefile(use_empty=True)
    rig = rigs.rigify_human(basic=True) if name == "rigify" else shots.ready(name)
    bpy.ops.surefoot.setup_character()
    controller = rig.surefoot.controller
    for action in set(bpy.data.actions) - {controller.skills["idle"].clip}:
        bpy.data.actions.remove(action)
    bpy.ops.surefoot.setup_character()
    shots.take([(0.0, {"move": [0.6, 0.8]}), (0.3, {"jump": True})], 1.0)
    return rig


def snapshot(rig):
    kinds = ("objects", "meshes", "armatures", "actions", "scenes", "shape_keys", "materials")
    blocks = {kind: [(block.name, block.users) for block in getattr(bpy.data, kind)] for kind in kinds}
    pose = [np.array(bone.matrix_basis).tolist() for bone in rig.pose.bones]
    context = bpy.context
    state = context.scene.name, context.scene.frame_current, context.object.name, context.mode
    return blocks, pose, state, rig.surefoot.format, readback.all_keys()


@pytest.mark.node
@pytest.mark.parametrize("name", ["sample", "cesium", "robot", "rigify"])
def test_the_files_play_as_the_bake_does(name, tmp_path):
    rig = jumping(name)
    bones = [bone.name for bone in rig.data.bones if bone.use_deform]
    frames, take = shots.baked_frames(rig), current_record(rig).take.name
    joints, skin = readback.heads(rig, bones, frames), bounds(rig, frames[-1])
    assert np.ptp(joints[:, -1], axis=0).max() > 0.3
    files = [tmp_path / "hero.glb", tmp_path / "hero.fbx"]
    for file in files:
        _, facts = export(rig, file)
    (animation,) = (entry["name"] for entry in facts["animations"] if entry["kind"] == "take")
    assert animation == take.replace(" ", "_")

    for file in files:
        rig, frames = reopened(file, animation)
        assert {bone.name for bone in rig.data.bones} == {facts["root_bone"], *bones}
        assert [bone.name for bone in rig.data.bones if not bone.parent] == [facts["root_bone"]]
        assert np.linalg.norm(readback.heads(rig, bones, frames) - joints, axis=-1).max() < MILLIMETRE
        assert np.ptp(readback.heads(rig, [facts["root_bone"]], frames), axis=0).max() > 0.3
        assert not np.ptp(readback.travel(rig, frames[[0, -1]]), axis=0).any()
        found = bounds(rig, frames[-1])
        assert found.keys() == skin.keys()
        assert all(np.abs(found[mesh] - skin[mesh]).max() < MILLIMETRE for mesh in skin)
    assert validator_errors(files[0]) == []


@pytest.mark.node
def test_in_place_with_loops_and_facts_and_the_file_left_alone(scene, tmp_path):
    bpy.ops.surefoot.add_sample()
    rig, file = bpy.context.object, tmp_path / "my hero.gltf"
    shots.take([(0.0, {"move": [0.0, 1.0]}), (0.3, {"jump": True})], 1.6, name="a/b: loop")
    bpy.ops.object.mode_set(mode="POSE")
    rig.pose.bones[3].location.x = 0.25
    before, meshes = snapshot(rig), {mesh.name for mesh in character_meshes(rig, bpy.context.view_layer)}
    exported, facts = export(rig, file, "IN_PLACE")
    assert snapshot(rig) == before
    assert exported.files[0] == file
    assert set(exported.files) == set(tmp_path.iterdir())

    model, entries = json.loads(file.read_text()), {entry["name"]: entry for entry in facts["animations"]}
    assert {node["name"] for node in model["nodes"] if "mesh" in node} == meshes
    lengths = {
        animation["name"]: max(model["accessors"][s["input"]]["max"][0] for s in animation["samplers"])
        for animation in model["animations"]
    }
    assert lengths == pytest.approx({name: entry["length"] for name, entry in entries.items()}, abs=1e-4)
    assert all(entry["loop"] == name.endswith("-loop") for name, entry in entries.items())
    walk = next(entry for name, entry in entries.items() if "walk" in name.lower())
    assert walk["loop"]
    assert 0.5 < walk["speed"] < 2.5
    assert len({contact["foot"] for contact in walk["contacts"]}) == 2
    take = entries["a_b_loop-once"]
    apex = next(event["time"] for event in take["events"] if event["name"] == "apex")
    assert take["contacts"]
    assert not any(contact["start"] <= apex <= contact["end"] for contact in take["contacts"])

    rig, frames = reopened(file, take["name"])
    assert np.abs(readback.heads(rig, [facts["root_bone"]], frames)).max() < MILLIMETRE
    assert validator_errors(file) == []


@pytest.mark.parametrize(
    ("name", "cause"),
    [("hero.obj", "end its name in"), ("gone/hero.glb", "no folder"), ("a.glb", "a folder")],
)
def test_a_bad_path_is_refused_and_changes_nothing(name, cause, tmp_path):
    rig = shots.character("cesium")
    (tmp_path / "a.glb").mkdir()
    before = snapshot(rig)
    with pytest.raises(RuntimeError, match=cause):
        bpy.ops.surefoot.export_game(filepath=str(tmp_path / name))
    assert snapshot(rig) == before
    assert [file.name for file in tmp_path.rglob("*")] == ["a.glb"]


@pytest.mark.node
def test_polish_and_shape_keys_go_along(tmp_path):
    rig = shots.character("cesium")
    (mesh,) = character_meshes(rig, bpy.context.view_layer)
    mesh.shape_key_add(name="Basis")
    swell = mesh.shape_key_add(name="Swell")
    for point in swell.data:
        point.co *= 1.2
    for frame, value in ((0, 0.0), (30, 1.0)):
        swell.value = value
        swell.keyframe_insert("value", frame=frame)
    clip = rig.animation_data.action
    mesh.data.shape_keys.animation_data.action.name = f"{clip.name}_{mesh.name}"
    bpy.ops.surefoot.setup_character()
    rig.surefoot.controller.skills["idle"].clip = clip
    shots.take([], 0.5, name="shot")
    add_polish_layer(rig)
    hips = rig.pose.bones[rig.surefoot.controller.body.hips]
    frames = shots.baked_frames(rig)
    plain = bounds(rig, frames[-1])[mesh.name]
    hips.location.x += 0.2
    hips.keyframe_insert("location")
    polished, shape = bounds(rig, frames[-1])[mesh.name], swell.value
    assert np.abs(polished - plain).max() > 0.1
    assert shape > 0.1

    files, name = [tmp_path / "hero.glb", tmp_path / "hero.fbx"], mesh.name
    for file in files:
        export(rig, file)
    for file in files:
        rig, frames = reopened(file, "shot")
        assert np.abs(bounds(rig, frames[-1])[name] - polished).max() < MILLIMETRE
    assert validator_errors(files[0]) == []


@pytest.mark.node
def test_a_tolerance_holds_and_shrinks_the_file(tmp_path):
    rig = shots.character("cmu", fps=120)
    clip = rig.animation_data.action
    bpy.ops.surefoot.setup_character()
    rig.surefoot.controller.skills["idle"].clip = clip
    whole, small = tmp_path / "whole.glb", tmp_path / "small.glb"
    name = export(rig, whole)[0].clips[0]
    export(rig, small, tolerance_mm=20.0, quantise=True)  # This figure is 25 units tall.
    assert small.stat().st_size < 0.8 * whole.stat().st_size
    bones, joints = [bone.name for bone in rig.data.bones], []
    for file in (whole, small):
        rig, frames = reopened(file, name, fps=120)
        joints.append(readback.heads(rig, bones, frames))
    assert 0.0 < np.linalg.norm(joints[1] - joints[0], axis=-1).max() < 20.0 * MILLIMETRE
    assert validator_errors(small) == []


def test_a_capture_and_its_retarget_are_exported_though_no_skill_plays_them(tmp_path):
    rig = shots.ready("sample")
    source = short_walk()
    assert export(source, tmp_path / "capture.glb")[0].clips[0] == "02_01"
    bpy.context.view_layer.objects.active = rig
    bpy.ops.surefoot.retarget(source=source.name)
    assert "02_01_Mannequin" in export(rig, tmp_path / "hero.glb")[0].clips
