"""Starts Blender: in this process, or in another."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from .. import register, unregister
from ..engine.errors import SurefootError


@contextmanager
def blender_module(in_blender: bool) -> Iterator[None]:
    """An empty file, with the add-on registered."""
    try:
        import bpy
    except ImportError as error:
        raise SurefootError(
            f"Cannot load Blender's bpy module: {error}. On Debian or Ubuntu it needs: apt-get install "
            "libgl1 libgomp1 libsm6 libxfixes3 libxi6 libxkbcommon0 libxrender1 libxxf86vm1"
        ) from error
    if in_blender:
        bpy.ops.wm.read_homefile(use_empty=True)
        yield
        return
    bpy.ops.wm.read_factory_settings(use_empty=True)
    register()
    try:
        yield
    finally:
        # Blender 4.5 hangs at exit while an add-on is registered.
        bpy.ops.wm.read_homefile(use_empty=True)
        unregister()


def own_command(in_blender: bool) -> list[str]:
    """What runs this command line again."""
    if not in_blender:
        return [sys.executable, "-m", __package__]
    import bpy

    return [bpy.app.binary_path, "-b", "-c", "surefoot"]
