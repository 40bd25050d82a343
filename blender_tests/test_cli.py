"""The command line, in processes of its own."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import bpy
import pytest

from blender_tests.support import company, corpus, shots

pytestmark = pytest.mark.spawns

ROOT = Path(__file__).resolve().parents[1]


def surefoot(folder, *arguments, status=0):
    command = [sys.executable, "-m", "surefoot.cli", *map(str, arguments)]
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "addon")}
    ran = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=200)
    assert ran.returncode == status, ran.stderr
    assert "Traceback" not in ran.stderr
    return json.loads(ran.stdout)["files"] if "--json" in arguments else ran.stderr


@pytest.fixture
def hero(tmp_path):
    shots.character("sample")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "hero.blend"), copy=True)
    return tmp_path / "hero.blend"


def test_jump_simulate_export_and_check(tmp_path, hero):
    (report,) = surefoot(tmp_path, "jump", corpus.path("cesium"), "--height", 0.6, "--frame", 5, "--json")
    bpy.ops.wm.open_mainfile(filepath=report["outputs"][0])
    assert report["frames"][0] == 5
    assert shots.flight_of(bpy.data.objects[report["armature"]])[0] == pytest.approx(0.6, abs=1e-3)

    take = ROOT / "samples" / "takes" / "run_and_attack.json"
    assert "90%" in surefoot(tmp_path, "simulate", hero, "--take", take, "-o", "shot.blend")
    (report,) = surefoot(tmp_path, "export", "shot.blend", "--out-dir", "game", "--json")
    assert {Path(name).name for name in report["outputs"]} == {
        "shot.export.glb",
        "shot.export.controller.json",
    }

    (tmp_path / "bad.json").write_text('{"format": 1, "keys": [{"time": 0, "fly": true}]}')
    assert "fly" in surefoot(tmp_path, "check", hero, "--take", "bad.json", status=1)


def test_go_to(tmp_path, scene):
    bpy.ops.surefoot.add_sample()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "level.blend"), copy=True)
    (report,) = surefoot(tmp_path, "go-to", "level.blend", "--target", "Goal", "--arrive", 300, "--json")
    bpy.ops.wm.open_mainfile(filepath=report["outputs"][0])
    bpy.context.scene.frame_set(300)
    assert (bpy.data.objects["Mannequin"].location - bpy.data.objects["Goal"].location).length < 0.05


def test_a_batch_goes_on_past_a_bad_file_and_skips_what_is_finished(tmp_path, hero):
    clips = tmp_path / "clips"
    clips.mkdir()
    for name in ("02_01.bvh", "02_03.bvh"):
        shutil.copy(corpus.path(f"cmu/{name}"), clips)
    (clips / "broken.fbx").write_text("not a model")
    command = ("retarget", clips, "--onto", hero, "--out-dir", clips, "--jobs", 2, "--json")
    reports = surefoot(tmp_path, *command, status=1)
    assert [report["status"] for report in reports] == ["done", "done", "failed"]
    assert reports[0]["slide"] < 0.001
    assert reports[0]["frames"][1] == pytest.approx(344 / 5, abs=2)
    (clips / "broken.fbx").unlink()
    Path(reports[1]["outputs"][0]).unlink()
    assert [report["status"] for report in surefoot(tmp_path, *command)] == ["skipped", "done"]


def test_an_input_is_never_overwritten(tmp_path, hero):
    before = hero.read_bytes()
    (tmp_path / "link.blend").symlink_to(hero)
    for output in (hero, "link.blend"):
        assert "never overwritten" in surefoot(tmp_path, "jump", hero, "-o", output, status=1)
    assert hero.read_bytes() == before


def test_nor_is_one_overwritten_by_a_file_beside_the_output(tmp_path):
    (tmp_path / "hero.gltf").write_text('{"buffers": [{"uri": "my%20hero.bin"}]}')
    for name in ("my hero.bin", "game.controller.json"):
        (tmp_path / name).write_text("mine")
    for flags in (("-o", "my hero.gltf"), ("-o", "game.glb", "--controller", "game.controller.json")):
        assert "never overwritten" in surefoot(tmp_path, "export", "hero.gltf", *flags, status=1)


def test_mistakes_get_a_message_and_an_exit_code(tmp_path):
    assert "no file" in surefoot(tmp_path, "jump", "gone.glb", status=1)
    assert "above zero" in surefoot(tmp_path, "jump", "a.glb", "--height", "nan", status=2)
    assert "frames of" in surefoot(tmp_path, "jump", "a.glb", "--frame", 99999999999, status=2)
    assert "frames of" in surefoot(tmp_path, "go-to", "a.glb", "--target", "A", "--frame", 10**11, status=2)
    assert list(tmp_path.iterdir()) == []


def test_a_file_that_is_not_our_own_output_for_that_input_is_kept(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        shutil.copy(corpus.path("cesium"), tmp_path / folder / "hero.glb")
    output = tmp_path / "hero.jump.blend"

    def run(folder, *flags):
        (report,) = surefoot(tmp_path, "jump", f"{folder}/hero.glb", *flags, "--json")
        return " ".join(report["messages"])

    output.write_text("mine")
    assert "hero.jump.backup1.blend" in run("a")
    assert "backup" not in run("a", "--force")
    first = output.read_bytes()
    assert "hero.jump.backup2.blend" in run("b")
    assert [file.read_bytes() for file in sorted(tmp_path.glob("*backup*"))] == [b"mine", first]


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the processes from /proc")
def test_workers_end_with_a_batch_that_is_terminated(tmp_path):
    files = [shutil.copy(corpus.path("knight"), tmp_path / f"{name}.glb") for name in "ab"]
    command = [sys.executable, "-m", "surefoot.cli", "jump", *files, "--jobs", "1"]
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "addon")}
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as batch:
        lists = Path(f"/proc/{batch.pid}/task")
        while not (workers := "".join(file.read_text() for file in lists.glob("*/children")).split()):
            assert batch.poll() is None
            time.sleep(0.02)
        batch.terminate()
    worker = Path(f"/proc/{workers[0]}/cmdline")
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        while worker.read_bytes():
            time.sleep(0.02)
    assert not list(tmp_path.glob("*.blend"))


def test_scene_bakes_all_characters_together(tmp_path):
    rig = shots.ready("sample")
    for name, y in (("A", 2.0), ("B", -2.0)):
        company.send(rig, name, (5, y, 0), (5, -y, 0))
    company.activate(None)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"), copy=True)
    (report,) = surefoot(tmp_path, "scene", "shot.blend", "--json")
    bpy.ops.wm.open_mainfile(filepath=report["outputs"][0])
    rigs = [bpy.data.objects[name] for name in report["characters"]]
    assert len(rigs) == 2
    assert company.deepest_overlap(company.tracks(rigs, shots.baked_frames(rigs[0])), rigs[0]) < 0.0
