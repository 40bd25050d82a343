"""Runs inside Blender: enables the add-on, and steps a scenario from a timer."""

import os
import runpy
import sys
import traceback
from pathlib import Path

import bpy

ROOT = Path(__file__).resolve().parents[2]
STEP = 0.01


def start(scenario, folder):
    sys.path[:0] = [str(ROOT / "addon"), str(ROOT)]
    import surefoot
    from blender_tests.window.user import User

    surefoot.register()
    preferences = bpy.context.preferences
    preferences.view.show_splash = preferences.view.show_tooltips = False
    preferences.view.smooth_view = 0
    user = User(Path(folder))
    user.draw_finely(False)
    steps = runpy.run_path(scenario)["scenario"](user)
    bpy.app.timers.register(lambda: step(steps), first_interval=0.2, persistent=True)


def step(steps):
    """Blender handles its events and redraws between two steps."""
    try:
        next(steps)
    except StopIteration:
        print("The scenario has ended")
        leave(0)
    except Exception:  # noqa: BLE001 (printed, and the process fails)
        traceback.print_exc()
        leave(1)
    return STEP


def leave(status):
    """Blender's own way of quitting takes no status."""
    sys.stdout.flush()
    os._exit(status)


start(*sys.argv[sys.argv.index("--") + 1 :])
