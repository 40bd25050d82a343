"""Blender's real executable."""

import os
import shutil
from pathlib import Path

from . import corpus

DEFAULT = Path(__file__).resolve().parents[3] / "shared" / "bin" / "blender"


def path():
    found = shutil.which(os.environ.get("BLENDER") or DEFAULT)
    if not found:
        corpus.missing("set BLENDER to a Blender executable")
    return Path(found).absolute()


def environment(folder):
    """Keeps its preferences and extensions in `folder`, and its windows off a Wayland desktop."""
    own = {"BLENDER_USER_RESOURCES": str(folder / "blender"), "PYTHONUNBUFFERED": "1", "WAYLAND_DISPLAY": ""}
    return {**os.environ, **own}
