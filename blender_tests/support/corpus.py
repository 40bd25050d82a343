"""Real rigs, clips and levels. They are other people's work, so they live outside the repository."""

import contextlib
import io
import os
import tempfile
from pathlib import Path

import bpy
import pytest

FOLDER = Path(os.environ.get("SUREFOOT_CORPUS", Path(__file__).resolve().parents[3] / "shared" / "corpus"))

CHARACTERS = {
    "quaternius": "quaternius-ual/AnimationLibrary_Godot_Standard.gltf",
    "knight": "kaykit-knight/Knight.glb",
    "sinbad": "sinbad/Sinbad3Roots.glb",
    "robot": "robot-expressive/RobotExpressive.glb",
    "robot-ik": "robot-expressive/robot.blend",
    "unreal": "unreal-named/human-male.glb",
    "cesium": "cesium/rigged_figure.glb",
    "fox": "fox/Fox.glb",
    "cmu": "cmu/02_01.bvh",
    "daz": "cmu/05_20-daz.bvh",
    "cmu-fbx": "cmu/07_01_cmu.fbx",
    "ozz": "ozz-pab-fbx/locomotions.fbx",
}
STYLISED = {
    "platformer": "stylised/kenney_platformer.glb",
    "soldier": "stylised/kenney_soldier.glb",
    "godot": "stylised/godot_player.glb",
    "guy": "stylised/raylib_guy.blend",
    "horse": "stylised/m2m_horse.glb",
    "bird": "stylised/m2m_bird.glb",
    "man": "stylised/q_man.fbx",
    "raptor": "stylised/q_raptor.fbx",
    "spider": "stylised/q_spider.fbx",
}
"""Game characters with unusual bodies. The platformer has no armature."""


def missing(reason):
    """Skips a test that lacks something from outside; in CI that is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def path(name):
    file = FOLDER / (CHARACTERS | STYLISED).get(name, name)
    if not file.exists():
        missing(f"the corpus has no {name}; set SUREFOOT_CORPUS to its folder")
    return file


def load(name):
    """Imports a file as a user would, with the importer's defaults. Returns the new objects."""
    file = path(name)
    before = set(bpy.data.objects)
    with contextlib.redirect_stdout(io.StringIO()):
        if file.suffix == ".bvh":
            bpy.ops.import_anim.bvh(filepath=str(file))
        elif file.suffix == ".fbx":
            bpy.ops.import_scene.fbx(filepath=str(file))
        else:
            bpy.ops.import_scene.gltf(filepath=str(file))
    return [found for found in bpy.data.objects if found not in before]


def character(name, fps=24):
    """A new file that holds just this character, active, in a scene of `fps`.

    Returns its armature, or one of its empties if it has none.
    """
    file = path(name)
    if file.suffix != ".blend":
        file = imported(name, fps)
    bpy.ops.wm.open_mainfile(filepath=str(file), load_ui=False)
    bpy.context.scene.render.fps = fps
    rig = min(bpy.data.objects, key=lambda found: (found.type != "ARMATURE", found.type != "EMPTY"))
    bpy.context.view_layer.objects.active = rig
    bpy.context.view_layer.update()
    return rig


def append(file):
    """Brings the objects and actions of an `imported` file into the scene. Returns the objects."""
    with bpy.data.libraries.load(str(file)) as (source, loaded):
        loaded.objects, loaded.actions = source.objects, source.actions
    for found in loaded.objects:
        if found.name.partition(".")[0] != "Icosphere":  # The glTF importer's hidden shape for bones.
            bpy.context.scene.collection.objects.link(found)
    bpy.context.view_layer.update()
    return loaded.objects


def cached(stamp):
    """Where this Blender keeps a file that takes long to make, and does not depend on the add-on."""
    folder = Path(tempfile.gettempdir()) / "surefoot-corpus"
    folder.mkdir(exist_ok=True)
    return folder / f"{'-'.join(map(str, (*bpy.app.version, *stamp)))}.blend"


def imported(name, fps):
    """Importing takes seconds, so each Blender keeps the result of its own importer."""
    file = cached((Path(name).name, fps, path(name).stat().st_size))
    if not file.exists():
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.context.scene.render.fps = fps
        load(name)
        for action in bpy.data.actions:
            action.use_fake_user = True
        partial = file.with_suffix(f".{os.getpid()}.blend")
        bpy.ops.wm.save_as_mainfile(filepath=str(partial), copy=True)
        partial.replace(file)
    return file
