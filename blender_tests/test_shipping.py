"""What a user receives: the zip, the wheel and the demo command, each tried outside the checkout."""

import os
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import bpy
import pytest

from .support import corpus, readback

pytestmark = pytest.mark.spawns

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = ROOT / "addon" / "surefoot"
VERSION = tomllib.loads((PACKAGE / "blender_manifest.toml").read_text())["version"]

INSTALL_AND_JUMP = """
import sys
import bpy

bpy.ops.extensions.package_install_files(filepath=sys.argv[1], repo="user_default", enable_on_install=True)
try:
    assert "bl_ext.user_default.surefoot" in sys.modules
    bpy.ops.surefoot.add_sample()
    bpy.ops.surefoot.simulate_jump(height=1.0, target="Ledge")
    assert "surefoot" not in sys.modules
    bpy.ops.wm.save_as_mainfile(filepath=sys.argv[2])
finally:
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.preferences.addon_disable(module="bl_ext.user_default.surefoot")
"""


def run(*command, folder, status=0, **variables):
    environment = {**os.environ, "BLENDER_USER_RESOURCES": str(folder / "blender"), **variables}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=180)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def assert_jumps_onto_the_ledge(blend):
    bpy.ops.wm.open_mainfile(filepath=str(blend), load_ui=False)
    rig, ledge = bpy.data.objects["Mannequin"], bpy.data.objects["Ledge"]
    first, last = map(round, rig.animation_data.action.frame_range)
    path = readback.travel(rig, range(first, last + 1))
    assert path[:, 2].max() == pytest.approx(1.0, abs=0.01)
    assert path[-1] == pytest.approx(list(ledge.location), abs=0.01)


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, ROOT / "build.py", folder, folder=folder)
    return folder / f"surefoot-{VERSION}.zip"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder with the built wheel installed in it. The tests' own bpy serves it."""
    folder = tmp_path_factory.mktemp("wheel")
    uv = (sys.executable, "-m", "uv")
    run(*uv, "build", "--wheel", "--python", sys.executable, "--out-dir", folder, ROOT, folder=folder)
    wheel = folder / f"surefoot-{VERSION}-py3-none-any.whl"
    run(*uv, "pip", "install", "--python", sys.executable, "--no-deps", "--target=site", wheel, folder=folder)
    return folder / "site"


def test_the_zip_holds_the_source_the_manifest_and_the_licence(archive):
    with zipfile.ZipFile(archive) as opened:
        names = {name for name in opened.namelist() if not name.endswith("/")}
        manifest = tomllib.loads(opened.read("blender_manifest.toml").decode())
    files = [file for file in PACKAGE.rglob("*") if file.is_file() and "__pycache__" not in file.parts]
    assert names == {"LICENSE", *(file.relative_to(PACKAGE).as_posix() for file in files)}
    assert manifest["license"] == ["SPDX:GPL-3.0-or-later"]
    assert manifest["blender_version_min"] == "4.2.0"
    assert "files" in manifest["permissions"]


def test_a_python_without_bpy_builds_with_the_executable(tmp_path):
    if not os.environ.get("BLENDER"):
        corpus.missing("set BLENDER to a Blender executable")
    run(sys.executable, "-S", ROOT / "build.py", tmp_path, folder=tmp_path)
    assert zipfile.is_zipfile(tmp_path / f"surefoot-{VERSION}.zip")


def test_the_installed_zip_bakes_a_jump(archive, tmp_path):
    run(sys.executable, "-c", INSTALL_AND_JUMP, archive, tmp_path / "jump.blend", folder=tmp_path)
    assert_jumps_onto_the_ledge(tmp_path / "jump.blend")


def test_the_wheel_runs_the_demo(site, tmp_path):
    done = run(site / "bin" / "surefoot", "demo", folder=tmp_path, PYTHONPATH=str(site))
    assert "surefoot-demo.png" in done.stdout
    assert_jumps_onto_the_ledge(tmp_path / "surefoot-demo.blend")
    assert min(bpy.data.images.load(str(tmp_path / "surefoot-demo.png")).size) > 900
    assert bpy.data.images.load(str(tmp_path / "surefoot-demo.chase.png")).size[0] == 600


def test_a_demo_that_cannot_write_says_so(site, tmp_path):
    (tmp_path / "surefoot-demo.blend").mkdir()
    done = run(site / "bin" / "surefoot", "demo", folder=tmp_path, status=1, PYTHONPATH=str(site))
    assert "surefoot: " in done.stderr
    assert "Traceback" not in done.stderr
