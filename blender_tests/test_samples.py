"""Runs the scripts that users copy."""

import runpy
import sys

import bpy
import numpy as np
import pytest

from surefoot.scene.data.store import current_record
from surefoot.scene.rig.anatomy import find_body

from .support import executable, readback, shots
from .test_shipping import ROOT, run

SAMPLES = ROOT / "samples"
BLEND_SAMPLE = SAMPLES / "blend_actions.py"


def assert_a_bake_moves():
    rigs = [found for found in bpy.data.objects if found.type == "ARMATURE" and current_record(found)]
    assert rigs, "Nothing was baked"
    for rig in rigs:
        hips = readback.heads(rig, [rig.surefoot.controller.body.hips], shots.baked_frames(rig))[:, 0]
        assert np.ptp(hips, axis=0).max() > 0.5 * shots.leg_length(rig)


def test_the_blend_sample_waves_while_it_runs(scene, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(BLEND_SAMPLE), run_name="__main__")
    rig = bpy.context.object
    body = find_body(rig)
    joints = readback.heads(rig, [body.head, body.legs[0].end, *(arm.end for arm in body.arms)], range(1, 40))
    assert np.ptp(joints[:, 1, 1]) > 0.3
    assert joints[:, 2:, 2].max() > joints[:, 0, 2].max()


@pytest.mark.parametrize(
    "script", sorted(set(SAMPLES.glob("*.py")) - {BLEND_SAMPLE}), ids=lambda script: script.stem
)
def test_each_sample_leaves_a_bake_that_moves(script, tmp_path, monkeypatch):
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(script), run_name="__main__")
    assert_a_bake_moves()


@pytest.mark.spawns
def test_a_sample_runs_under_the_executable_with_the_zip_installed(tmp_path):
    blender = executable.path()
    run(sys.executable, ROOT / "build.py", tmp_path, folder=tmp_path)
    (archive,) = tmp_path.glob("*.zip")
    run(
        blender,
        "--command",
        "extension",
        "install-file",
        "-r",
        "user_default",
        "-e",
        archive,
        folder=tmp_path,
    )
    run(blender, "-b", "--python-exit-code", "1", "--python", SAMPLES / "jump.py", folder=tmp_path)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "jump.blend"), load_ui=False)
    assert_a_bake_moves()

    command = (
        "-b",
        "-c",
        "surefoot",
        "jump",
        "jump.blend",
        "--frame",
        "100",
        "--height",
        "0.5",
        "-o",
        "again.blend",
    )
    run(blender, *command, folder=tmp_path)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "again.blend"), load_ui=False)
    assert shots.flight_of(bpy.data.objects["Mannequin"], 1)[0] == pytest.approx(0.5, abs=1e-3)
