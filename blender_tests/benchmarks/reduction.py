"""Key reduction on the CMU clips at life size, against Blender's Decimate at the same error in the world."""

import bpy
import numpy as np

from blender_tests.support import corpus
from blender_tests.support.straying import errors_mm, life_size, played
from surefoot.scene.actions.slots import all_curves, assign
from surefoot.scene.refine.reduction import count_keys, reduce_action

from .timing import Result, timed

GOALS = {1.0: 4, 5.0: 8}
"""How many times fewer keys, for each tolerance in millimetres."""
COMPARED_FRAMES = 400
"""Decimate's margin is found by trial, which takes too long on longer clips."""
TRIALS = 7


def run():
    clips = (file.name for file in corpus.path("cmu/02_01.bvh").parent.iterdir() if file.suffix != ".txt")
    return [result for name in sorted(clips) for result in measure(name)]


def measure(name):
    rig = life_size(name)
    action = rig.animation_data.action
    original = played(rig, action)
    for tolerance, goal in GOALS.items():
        reduced, seconds = _reduced(rig, action, tolerance)
        error, ratio = errors_mm(original, played(rig, reduced.action)).max(), reduced[1] / reduced[2]
        what = f"Reduce {name} to {tolerance:g} mm"
        print(f"{what}: {reduced[1]} keys to {reduced[2]}, {ratio:.1f}x, {error:.3f} mm, {seconds:.1f} s")
        assert error <= tolerance and ratio >= goal
        if len(original) <= COMPARED_FRAMES:
            keys, error, baseline = _best_decimation(rig, action, original, tolerance)
            print(f"    Decimate: {keys} keys, {reduced[1] / keys:.1f}x, {error:.3f} mm, {baseline:.2f} s")
            yield Result(f"{what}, against one Decimate", seconds, baseline)


def _reduced(rig, action, tolerance):
    made = []
    seconds = timed(lambda: made.append(reduce_action(rig, action, bpy.context.scene, tolerance)))
    return made[0], seconds


def _best_decimation(rig, action, original, tolerance):
    """Keys, error and seconds at the widest margin that holds the tolerance; failing that, the narrowest."""
    low, high, trials = -6.0, 0.0, []
    for _ in range(TRIALS):
        middle, copy = 0.5 * (low + high), action.copy()
        seconds = _decimate(rig, copy, 10.0**middle)
        trials.append(
            (count_keys(all_curves(copy)), float(np.max(errors_mm(original, played(rig, copy)))), seconds)
        )
        low, high = (middle, high) if trials[-1][1] <= tolerance else (low, middle)
    return min((trial for trial in trials if trial[1] <= tolerance), default=trials[-1])


def _decimate(rig, action, margin):
    assign(rig, action)
    window = bpy.context.window_manager.windows[0]
    area = window.screen.areas[0]
    area.type = "GRAPH_EDITOR"
    area.spaces[0].dopesheet.show_only_selected = False
    region = next(region for region in area.regions if region.type == "WINDOW")
    with bpy.context.temp_override(window=window, area=area, region=region):
        bpy.ops.graph.select_all(action="SELECT")
        return timed(lambda: bpy.ops.graph.decimate(mode="ERROR", remove_error_margin=margin))
