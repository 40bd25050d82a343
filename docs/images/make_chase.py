"""Renders chase.png, the README's crowd: `uv run python docs/images/make_chase.py`."""

from pathlib import Path

import bpy  # isort: skip (Blender's other modules exist only once bpy is imported)

import surefoot
from surefoot.sample.chase import add_chase, render_chase

if __name__ == "__main__":
    bpy.ops.wm.read_factory_settings(use_empty=True)
    surefoot.register()
    try:
        render_chase(add_chase(), Path(__file__).resolve().with_name("chase.png"))
    finally:
        bpy.ops.wm.read_homefile(use_empty=True)
        surefoot.unregister()
