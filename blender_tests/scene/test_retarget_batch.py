"""Retargeting many clips: a source's actions, a folder, a controller."""

import shutil

import bpy
import numpy as np
import pytest

from blender_tests.support import corpus, measures, readback, rigs, shots
from surefoot.engine.schema import Link, linked
from surefoot.scene.data.store import read_controller
from surefoot.scene.retarget import batch


def made_actions():
    return {action.name: action for action in bpy.data.actions if action.get("surefoot_retargeted")}


def file_contents():
    return [sorted(blocks.keys()) for blocks in (bpy.data.objects, bpy.data.armatures, bpy.data.collections)]


def fox_and_biped():
    source = corpus.character("fox")
    return rigs.biped(), source


@pytest.fixture
def folder(tmp_path):
    shutil.copy(corpus.path("cmu"), tmp_path / "stroll.bvh")
    (tmp_path / "broken.fbx").write_text("not a model")
    (tmp_path / "notes.txt").write_text("not a clip")
    return tmp_path


def test_every_action_of_a_source_is_retargeted_once():
    rig, source = fox_and_biped()
    clips = bpy.data.actions.keys()
    for _ in range(2):
        bpy.ops.surefoot.retarget_all(source=source.name)
    assert set(made_actions()) == {f"{clip} ({rig.name})" for clip in clips}
    assert len(bpy.data.actions) == 2 * len(clips)
    assert all(action.use_fake_user for action in made_actions().values())


def test_a_folder_goes_on_past_a_bad_file_and_leaves_only_actions(scene, folder, capfd):
    shutil.copy(corpus.path("cesium"), folder / "stroll.glb")
    rig = rigs.biped()
    before = file_contents()
    for _ in range(2):
        assert bpy.ops.surefoot.retarget_files(directory=str(folder)) == {"FINISHED"}
    assert bpy.data.actions.keys() == ["stroll.bvh", "stroll.glb"]
    assert all(action.use_fake_user for action in bpy.data.actions)
    assert file_contents() == before
    assert not rig.surefoot.retargeting.maps
    recorded = int((folder / "stroll.bvh").read_text().partition("Frames:")[2].split()[0]) / 120
    assert np.ptp(bpy.data.actions["stroll.bvh"].frame_range) / 24 == pytest.approx(recorded, abs=0.05)
    assert scene.render.fps == 24
    said = capfd.readouterr().out
    assert 'Cannot import "broken.fbx"' in said
    assert "stroll.bvh: Slide" in said


def test_a_folder_for_a_second_rig_keeps_the_first_rigs_results(scene, folder):
    for names in ("plain", "mixamo"):
        rigs.biped(names)
        bpy.ops.surefoot.retarget_files(directory=str(folder))
    assert bpy.data.actions.keys() == ["stroll", "stroll (Biped.001)"]


def test_a_folder_uses_the_edited_map_of_the_same_skeleton(scene, folder):
    source = corpus.load("cmu")[0]
    rig = rigs.biped()
    bpy.ops.surefoot.auto_map(source=source.name)
    next(pair for pair in rig.surefoot.retargeting.maps[0].pairs if pair.target == "head").source = ""
    job = batch.retarget_files(rig, [folder / "stroll.bvh"], scene, bpy.context.view_layer)
    with pytest.raises(StopIteration) as finished:
        while True:
            next(job)
    assert finished.value.value.results["stroll"].unmapped == ["head"]


def test_cancelling_leaves_nothing(scene, folder):
    rig = rigs.biped()
    before = file_contents()
    paths = [folder / "stroll.bvh", corpus.path("cesium")]
    job = batch.retarget_files(rig, paths, scene, bpy.context.view_layer)
    while len(bpy.data.objects) == 1 or not made_actions():
        next(job)
    job.close()
    assert not bpy.data.actions
    assert not rig.surefoot.retargeting.maps
    assert file_contents() == before


@pytest.mark.parametrize(("name", "message"), [("absent", "Cannot read the folder"), ("", "has no file")])
def test_a_folder_with_no_clips_is_refused(scene, tmp_path, name, message):
    rigs.biped()
    with pytest.raises(RuntimeError, match=message):
        bpy.ops.surefoot.retarget_files(directory=str(tmp_path / name))


@pytest.mark.parametrize(("name", "donor"), [("unreal", "sample"), ("cesium", "quaternius")])
def test_a_retargeted_controller_walks_at_once(name, donor):
    source = shots.character(donor)
    rig = next(found for found in corpus.load(name) if found.type == "ARMATURE")
    bpy.context.view_layer.objects.active = rig
    shots.floor()
    bpy.ops.surefoot.retarget_controller(source=source.name)
    ours, theirs = read_controller(rig), read_controller(source)
    assert linked(ours, Link.ACTION) == [f"{clip} ({rig.name})" for clip in linked(theirs, Link.ACTION)]
    pace = shots.leg_length(rig) / shots.leg_length(source)
    assert ours.motor.walk_speed == pytest.approx(theirs.motor.walk_speed * pace, rel=0.02)
    shots.take([(0.0, {"move": [0, 1]})], 3.0)
    frames = shots.baked_frames(rig)[24:]
    start, end = readback.travel(rig, frames[[0, -1]])
    assert np.linalg.norm(end - start) == pytest.approx(2.0 * ours.motor.walk_speed, rel=0.05)
    assert measures.skate(rig, frames) < 0.01


@pytest.mark.parametrize("all_actions", [False, True])
def test_a_controller_can_bring_the_clips_that_it_does_not_play(all_actions):
    rig, source = fox_and_biped()
    bpy.context.view_layer.objects.active = source
    bpy.ops.surefoot.setup_character()
    bpy.data.actions[0].copy().name = "Spare"
    bpy.context.view_layer.objects.active = rig
    bpy.ops.surefoot.retarget_controller(source=source.name, all_actions=all_actions)
    assert (f"Spare ({rig.name})" in made_actions()) == all_actions


def test_cycles_are_made_of_all_actions_that_have_a_stride(tmp_path):
    for name in ("B3_Walk", "C03_Run", "A1_Stand"):
        shutil.copy(corpus.path(f"accad/Male1_{name}.bvh"), tmp_path / f"{name}.bvh")
    bpy.ops.wm.read_homefile(use_empty=True)
    rig = rigs.biped()
    bpy.ops.surefoot.retarget_files(directory=str(tmp_path))
    bpy.ops.surefoot.make_cycle(all_actions=True)
    cycles = {action.name for action in bpy.data.actions if action.use_cyclic}
    assert cycles == {"B3_Walk Cycle", "C03_Run Cycle"}
    assert not (rig.animation_data and rig.animation_data.action)
    with pytest.raises(RuntimeError, match="A1_Stand"):
        bpy.ops.surefoot.make_cycle(all_actions=True)
    assert len(bpy.data.actions) == 5
