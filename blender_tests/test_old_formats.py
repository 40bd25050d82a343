"""What a release stored opens and bakes as it did, in this format and in the next."""

import ast
import hashlib
import shutil
import subprocess
import sys

import bpy
import numpy as np
import pytest

from surefoot.engine.model.controller import FORMAT, Controller
from surefoot.engine.model.pins import Pinning
from surefoot.engine.model.retargeting import Retargeting
from surefoot.engine.model.take import Take
from surefoot.engine.model.upgrades import STEPS
from surefoot.engine.motor.settings import Feel
from surefoot.engine.schema import Kind, setting, settings_of
from surefoot.formats.controller_file import read_controller_file
from surefoot.scene.data.store import read_controller

from .support import readback, shots
from .test_shipping import ROOT

FIXTURES = ROOT / "blender_tests" / "fixtures"
FROZEN = {
    "format_1.blend": "958d1bc5e2ec6ea696536f094252ac186100e19eb836d30d1e67efb300295a71",
    "format_1.controller.json": "f38744a0757f95f96172b4f3a6d75849d85ae54ed2cc6ace072444829d9eb1d3",
    "format_1.take.json": "9ebe6ad13f3c7ed78493603def31a9a62bd4d4f4206111618f20992ecb8db776",
    "format_2.blend": "4643462c2d0fd8cdc47f48f0b7ff969afa11d3859a479bdbade5b6744179af36",
    "format_2.controller.json": "4097bc70e418de10470f7a71c7edde1c3839d6fd8ba503e9c66900e4633fbcef",
    "format_2.take.json": "7ca44ea1fb73098a71b316863e12a22be12cfa33c14c0a7775e4c6df39ecac74",
    "format_3.blend": "17e8a45afa47a681749358d7552707917f6ae1c4e36e16462da3672ccfadc01a",
    "format_3.controller.json": "944d37947e51b4b8ff1528d18acc425eb823e09d71ae37da3dcfbcc73f150e4c",
    "format_3.take.json": "f9e24159fac51d77ad16582a0509ccdfc67318db0f4e2dd371bd97e41dd8af9e",
    "format_4.blend": "4d9f3ecd55cb0a7fd52e77baab0eb5a9d16742ac39d88e4fce43ad693970cace",
    "format_4.controller.json": "fbe67e42a80b281bf6343b706406afe81c17fb22a953e19a53c74e2df35f9980",
    "format_4.take.json": "84221e05410e73aa81547bac049f8f061e8ebd2346d00f13d67d2c81020a1257",
}
NEXT = FORMAT + 1
NEW_SETTING = f'    gentle: bool = setting(True, "Gentle", "For a test", since={NEXT}, before=False)\n'
NEW_STEP = f"""
from dataclasses import replace
from .camera import CameraSettings
STEPS += (UpgradeStep({NEXT}, CameraSettings, lambda old: replace(old, upgrades=old.upgrades + 1)),)
"""
CHANGED_CLASSES = {
    "motor/settings.py": ["MotorSettings"],
    "model/controller.py": ["Controller"],
    "model/skills.py": ["Skill"],
    "model/take.py": ["Take", "Key"],
    "model/pins.py": ["FramePin"],
    "model/retargeting.py": ["Pair", "Retargeting"],
}


@pytest.mark.parametrize("name", FROZEN)
def test_released_fixtures_are_frozen(name):
    assert hashlib.sha256((FIXTURES / name).read_bytes()).hexdigest() == FROZEN[name]


@pytest.mark.parametrize("take", [0, 1])
@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_released_file_bakes_again_with_no_warning_and_no_spare_action(number, take):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / f"format_{number}.blend"), load_ui=False)
    rig, actions = bpy.context.object, sorted(bpy.data.actions.keys())
    rig.surefoot.takes_index = take
    record = rig.surefoot.takes[take]
    frames, saved = shots.baked_frames(rig), readback.keys_of(record.bake)
    bpy.ops.surefoot.simulate()
    assert shots.report(rig).messages == []
    assert sorted(bpy.data.actions.keys()) == actions
    assert list(shots.baked_frames(rig)) == list(frames)
    path = readback.travel(rig, frames)
    assert np.ptp(path, axis=0).max() > 0.5
    for axis in range(3):
        assert path[:, axis] == pytest.approx(
            np.interp(frames, *np.array(saved["location", axis]).T), abs=0.01
        )


def test_an_upgraded_file_keeps_its_data_when_it_is_saved(tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "format_1.blend"), load_ui=False)
    controller = read_controller(bpy.context.object)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"), load_ui=False)
    assert (read_controller(bpy.context.object), controller.jump) == (controller, "leap")
    assert [record.bake.name for record in bpy.context.object.surefoot.takes] == [
        "Biped Take 1",
        "Biped shot",
    ]


@pytest.mark.parametrize(("number", "resumes", "seconds"), [(1, False, 1.4), (2, False, 1.4), (3, True, 2.4)])
def test_a_released_character_gets_up_as_it_did(number, resumes, seconds):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / f"format_{number}.blend"), load_ui=False)
    in_file = read_controller_file(FIXTURES / f"format_{number}.controller.json").controller
    for physics in (read_controller(bpy.context.object).physics, in_file.physics):
        assert (physics.resume, physics.get_up_time) == (resumes, seconds)


@pytest.mark.parametrize(
    ("number", "feel", "steady"),
    [(1, Feel.SNAPPY, True), (2, Feel.NATURAL, False), (3, Feel.NATURAL, False), (4, Feel.NATURAL, True)],
)
def test_a_released_character_walks_as_it_did(number, feel, steady):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / f"format_{number}.blend"), load_ui=False)
    in_file = read_controller_file(FIXTURES / f"format_{number}.controller.json").controller
    for motor in (read_controller(bpy.context.object).motor, in_file.motor):
        assert (motor.feel, motor.steady_gaits) == (feel, steady)


def every_setting(group):
    for entry in settings_of(group):
        yield entry
        if entry.kind in (Kind.GROUP, Kind.LIST):
            yield from every_setting(entry.type)


def test_the_format_was_raised_for_every_upgrade():
    entries = [entry for group in (Controller, Take, Pinning, Retargeting) for entry in every_setting(group)]
    assert max(upgrade.since for upgrade in (*STEPS, *(entry.spec for entry in entries))) <= FORMAT


@pytest.mark.parametrize("half", [{"since": 2}, {"before": False}])
def test_half_an_upgrade_cannot_be_declared(half):
    with pytest.raises(TypeError, match="both"):
        setting(True, "Gentle", "", **half)


def add_setting(file, class_name, line):
    lines = file.read_text(encoding="utf-8").splitlines(keepends=True)
    body = next(
        node.body for node in ast.parse("".join(lines)).body if getattr(node, "name", "") == class_name
    )
    lines.insert(max(node.end_lineno for node in body if isinstance(node, ast.AnnAssign)), line)
    file.write_text("".join(lines), encoding="utf-8")


@pytest.mark.spawns
def test_the_next_format_needs_only_its_number_and_its_settings(tmp_path):
    """Makes that change to a copy of the add-on, and runs next_format.py on it."""
    engine = shutil.copytree(ROOT / "addon" / "surefoot", tmp_path / "surefoot") / "engine"
    controller, upgrades = engine / "model" / "controller.py", engine / "model" / "upgrades.py"
    controller.write_bytes(controller.read_bytes().replace(b"FORMAT = %d" % FORMAT, b"FORMAT = %d" % NEXT))
    for file, names in CHANGED_CLASSES.items():
        for name in names:
            add_setting(engine / file, name, NEW_SETTING)
    add_setting(
        engine / "model" / "camera.py", "CameraSettings", '    upgrades: int = setting(0, "Count", "")\n'
    )
    upgrades.write_bytes(upgrades.read_bytes() + NEW_STEP.encode())
    options = [
        "-q",
        "-p",
        "no:cacheprovider",
        "-o",
        f"pythonpath='{tmp_path}' .",
        "--basetemp",
        tmp_path / "run",
    ]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *options, "blender_tests/next_format.py"],
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=180,
    )
    assert done.returncode == 0, done.stdout + done.stderr
