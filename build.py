"""Writes dist/surefoot-<version>.zip with Blender's own builder, and validates it.

Blender comes from the bpy module, from $BLENDER or from PATH. With none of them, bpy is installed into .venv.
"""

import argparse
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent
UV_FOLDER = ROOT / ".venv-uv"


def extension_command() -> list[str] | None:
    """The start of a command line for Blender's extension tool, if there is a Blender."""
    module = importlib.util.find_spec("bpy")
    if module and module.origin:
        for script in Path(module.origin).parent.glob("*/scripts/addons_core/bl_pkg/cli/blender_ext.py"):
            return [sys.executable, str(script)]
    executable = os.environ.get("BLENDER") or shutil.which("blender")
    return [executable, "--factory-startup", "--command", "extension"] if executable else None


def build(extension: list[str], folder: Path) -> Path:
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch) / "surefoot"
        shutil.copytree(ROOT / "addon" / "surefoot", source, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(ROOT / "LICENSE", source)
        run(*extension, "build", "--source-dir", source, "--output-dir", scratch)
        (archive,) = Path(scratch).glob("*.zip")
        run(*extension, "validate", archive)
        folder.mkdir(parents=True, exist_ok=True)
        return Path(shutil.copy(archive, folder))


def build_with_installed_bpy(folder: Path) -> None:
    print("Found no Blender (set BLENDER to use yours). Installing the bpy module into .venv.", flush=True)
    run(sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--target", UV_FOLDER, "uv")
    run(UV_FOLDER / "bin" / "uv", "run", "--project", ROOT, "python", ROOT / "build.py", folder)


def run(*command: str | Path) -> None:
    try:
        subprocess.run(command, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The build failed: {error}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "dist", help="where the zip goes")
    folder = parser.parse_args().folder
    if extension := extension_command():
        print(f"Wrote {build(extension, folder)}")
    else:
        build_with_installed_bpy(folder)


if __name__ == "__main__":
    main()
