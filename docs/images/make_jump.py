"""Renders jump.png, the README's picture: `uv run python docs/images/make_jump.py`."""

from pathlib import Path

import bpy  # isort: skip (Blender's other modules exist only once bpy is imported)

import numpy as np
from mathutils import Vector

import surefoot
from surefoot.sample import palette
from surefoot.scene.render.studio import Studio, open_studio

RUN_UP = 2.2
"""The mannequin starts this much farther from the ledge, so that its poses stand apart."""
VIEW = (-1.0, -0.22, 0.17)
SIZE = (1400, 600)


def bake_jump() -> bpy.types.Object:
    bpy.context.scene.render.fps = 60
    bpy.ops.surefoot.add_sample()
    rig = bpy.context.object
    rig.location.y += RUN_UP
    bpy.context.view_layer.update()
    bpy.ops.surefoot.simulate_jump(height=1.0, target="Ledge")
    return rig


def telling_frames(stage: Studio, rig: bpy.types.Object) -> list[int]:
    """The crouch, three moments of the flight and the landing."""
    first, last = map(round, rig.animation_data.action.frame_range)
    ahead, crouch = [], []
    for frame in range(first, last + 1):
        stage.scene.frame_set(frame)
        posed = stage.evaluated(rig)
        ahead.append(-posed.matrix_world.translation.y)
        crouch.append(posed.pose.bones["hips"].head.z)
    progress = (np.array(ahead) - ahead[0]) / (ahead[-1] - ahead[0])
    launch, *flight, landing = np.searchsorted(progress.round(4), [0.001, 0.13, 0.46, 0.78, 1.0])
    moments = [np.argmin(crouch[:launch]), *flight, landing + np.argmin(crouch[landing:])]
    return [first + int(moment) for moment in moments]


def add_statue(stage: Studio, body: bpy.types.Object, frame: int) -> None:
    stage.scene.frame_set(frame)
    posed = stage.evaluated(body)
    stage.add(stage.own(bpy.data.meshes.new_from_object(posed))).matrix_world = posed.matrix_world.copy()


def render(rig: bpy.types.Object, path: Path) -> None:
    (body,) = rig.children
    with open_studio(VIEW, samples=12) as stage:
        for frame in telling_frames(stage, rig):
            add_statue(stage, body, frame)
        for found in rig.users_collection[0].objects:
            found.hide_render = found.name != "Ledge"
        stage.add_floor(Vector(), 500.0).data.materials[0] = palette.material("Floor")
        stage.aim(Vector((0.0, -0.1, 1.28)), 7.6)
        stage.scene.render.resolution_x, stage.scene.render.resolution_y = SIZE
        stage.scene.render.dither_intensity = 0.0
        stage.scene.render.image_settings.color_mode = "RGB"
        stage.scene.render.image_settings.compression = 100
        stage.scene.cycles.use_denoising = True
        stage.render(path)


if __name__ == "__main__":
    bpy.ops.wm.read_factory_settings(use_empty=True)
    surefoot.register()
    try:
        render(bake_jump(), Path(__file__).resolve().with_name("jump.png"))
    finally:
        bpy.ops.wm.read_homefile(use_empty=True)
        surefoot.unregister()
