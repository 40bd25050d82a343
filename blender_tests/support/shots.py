"""Small scenes, and what an animator would look at afterwards."""

import json
import tempfile
from functools import cache
from pathlib import Path

import bpy
import numpy as np

from blender_tests.support import corpus, readback, rigs
from surefoot.engine.runtime.report import report_from_text
from surefoot.scene.actions.slots import assign, frame_span
from surefoot.scene.data.store import current_record, read_controller

_FILES = tempfile.TemporaryDirectory(prefix="surefoot-samples-")


def character(name, fps=24):
    """A new file with one character: a corpus rig, "rigify", or the "sample" without its course."""
    return (
        corpus.character(name, fps)
        if name in corpus.CHARACTERS | corpus.STYLISED
        else _opened(_built, name, fps)
    )


def ready(name, fps=24):
    """Set up, with nothing playing and no loose meshes about."""
    return _opened(_set_up, name, fps)


def _opened(make, name, fps):
    bpy.ops.wm.open_mainfile(filepath=_saved(make, name, fps), load_ui=False)
    bpy.context.view_layer.update()
    return bpy.context.view_layer.objects.active


@cache
def _saved(make, name, fps):
    """Making a character takes longer than most tests, so each run does that once."""
    make(name, fps)
    file = str(Path(_FILES.name) / f"{make.__name__}-{name}-{fps}.blend")
    bpy.ops.wm.save_as_mainfile(filepath=file, copy=True, compress=False)
    return file


def _built(name, fps):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.render.fps = fps
    if name != "sample":
        bpy.context.view_layer.objects.active = rigs.rigify_human()
        return
    bpy.ops.surefoot.add_sample()
    rig = bpy.context.object
    for found in list(bpy.data.objects):
        if found != rig and found.parent != rig:
            bpy.data.objects.remove(found)


def _set_up(name, fps):
    rig = character(name, fps)
    bpy.ops.surefoot.setup_character()
    for found in list(bpy.data.objects):
        if found.type == "MESH" and not found.parent and not found.find_armature():
            bpy.data.objects.remove(found)
    assign(rig, None)


def box(name, low, high):
    corners = [(x, y, z) for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (low[2], high[2])]
    return solid(name, corners)


def solid(name, corners):
    """A six-sided mesh from its eight corners, in the order of `box`."""
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(
        corners, [], [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    )
    return _linked(name, mesh)


def floor(size=60.0, height=0.0):
    return box("Floor", (-size, -size, height - 1.0), (size, size, height))


def empty(name, location):
    made = _linked(name, None)
    made.location = location
    return made


def _linked(name, data):
    made = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(made)
    return made


def jump_settings(rig):
    return rig.surefoot.controller.skills["jump"].jump


def report(rig):
    return report_from_text(current_record(rig).report)


def event_frames(rig, name):
    start, fps = current_record(rig).take.start.frame, bpy.context.scene.render.fps
    return [start + time * fps for time, kind, _, text in report(rig).log if (kind, text) == ("event", name)]


def baked_frames(rig):
    first, last = frame_span(current_record(rig).bake)
    return np.arange(first, last + 0.5)


def balls(rig):
    return [leg.tip or leg.end for leg in read_controller(rig).body.legs]


def leg_length(rig):
    legs, frame = read_controller(rig).body.legs, bpy.context.scene.frame_current
    joints = readback.limb_joints(rig, legs, [frame])[0, 0, :3]
    return np.linalg.norm(np.diff(joints, axis=0), axis=1).sum()


def flight_of(rig, number=0):
    """The apex above take-off and the acceleration, from the object's height on the frames in the air."""
    launch, landing = event_frames(rig, "launch")[number], event_frames(rig, "landing")[number]
    frames = np.arange(np.ceil(launch), np.floor(landing))
    seconds = (frames - launch) / bpy.context.scene.render.fps
    heights = readback.travel(rig, frames)[:, 2]
    curve = np.polyfit(seconds, heights, 2)
    assert np.abs(np.polyval(curve, seconds) - heights).max() < 2e-4
    ground, top = readback.travel(rig, [np.floor(launch), event_frames(rig, "apex")[number]])[:, 2]
    return top - ground, 2.0 * curve[0]


def take(keys, duration, **more):
    """Imports a take and bakes it. Each key is (time, {name: value})."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "shot.json"
        lines = [{"time": time, **values} for time, values in keys]
        file.write_text(json.dumps({"format": 1, "duration": duration, "keys": lines, **more}))
        bpy.ops.surefoot.import_take(filepath=str(file))
    bpy.ops.surefoot.simulate()


def states(rig, machine="Body"):
    return [text for _, kind, subject, text in report(rig).log if (kind, subject) == ("state", machine)]


def stairs(count=6, rise=0.2, tread=0.35, start=-1.5, width=3.0):
    """Going up toward −Y, to a long landing."""
    for step in range(count):
        box(f"Step {step}", (-width, -60.0, step * rise), (width, start - step * tread, (step + 1) * rise))
