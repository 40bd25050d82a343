"""Turning the add-on off leaves nothing of it in Blender."""

import gc
import os
import subprocess
import sys
from pathlib import Path

import bpy
import pytest

import surefoot
from blender_tests.support import shots
from surefoot.scene.bake.live import Live
from surefoot.scene.bake.preview import Previewer
from surefoot.ui.viewport import overlay

ROOT = Path(__file__).resolve().parents[1]


def is_ours(thing):
    return (getattr(thing, "__module__", None) or "").startswith("surefoot")


def descendants(kind):
    return [found for child in kind.__subclasses__() for found in (child, *descendants(child))]


def traces():
    """By kind, the names of what the add-on has in Blender."""
    kinds = descendants(bpy.types.bpy_struct)
    events = [listeners for listeners in bpy.app.handlers if isinstance(listeners, list)]
    functions = [found for found in gc.get_objects() if type(found) is type(traces) and is_ours(found)]
    added = [extra for kind in kinds for extra in getattr(vars(kind).get("draw"), "_draw_funcs", ())]
    holders = (bpy.types.Object, bpy.types.WindowManager, bpy.types.Scene, bpy.types.Action)
    return {
        "classes": [kind.__name__ for kind in kinds if is_ours(kind) and "bl_rna" in vars(kind)],
        "operators": dir(bpy.ops.surefoot),
        "handlers": [handler.__name__ for listeners in events for handler in listeners if is_ours(handler)],
        "timers": [function.__name__ for function in functions if bpy.app.timers.is_registered(function)],
        "menu entries": [extra.__name__ for extra in added if is_ours(extra)],
        "properties": [
            entry.identifier
            for kind in holders
            for entry in kind.bl_rna.properties
            if "surefoot" in entry.identifier
        ],
    }


def bake_preview_and_play():
    rig, context = shots.ready("sample"), bpy.context
    bpy.ops.surefoot.simulate_jump()
    assert Previewer().preview(rig, context.scene, context.view_layer).lands
    overlay.refresh_soon()
    live = Live(rig, context.scene, context.view_layer)
    live.advance(0.2)
    live.keep()


def test_unregister_leaves_nothing():
    bake_preview_and_play()
    before = traces()
    assert all(before[kind] for kind in before.keys() - {"menu entries"})
    surefoot.unregister()
    try:
        assert traces() == {kind: [] for kind in before}
    finally:
        surefoot.register()
    assert traces() == {**before, "timers": []}


@pytest.mark.spawns
@pytest.mark.skipif(bpy.app.version < (4, 3), reason="4.2 crashes at exit after any property with a callback")
@pytest.mark.parametrize("ending", ["surefoot.unregister()", "pass"])
def test_python_exits_by_itself_registered_or_not(ending):
    script = (
        "import bpy, surefoot; from blender_tests.test_unregister import bake_preview_and_play;"
        f"surefoot.register(); bake_preview_and_play(); {ending}"
    )
    paths = os.pathsep.join([str(ROOT / "addon"), str(ROOT)])
    ended = subprocess.run(
        [sys.executable, "-c", script],
        env={**os.environ, "PYTHONPATH": paths},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert ended.returncode == 0, ended.stderr
    assert "Traceback" not in ended.stderr
