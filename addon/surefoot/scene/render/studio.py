"""A throwaway copy of the scene with its own camera and light, for pictures."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Object, Scene
from mathutils import Vector

from ...engine.anatomy.body import Side
from ...engine.maths.arrays import Array
from ..evaluation.scratch import ScratchScene
from ..timeline import returning

SKY = (0.78, 0.82, 0.88)
FLOOR_COLOUR = (0.3, 0.33, 0.38, 1.0)
STICK_RADIUS = 0.012
"""In sizes of the character."""
STICK_COLOURS = {
    Side.LEFT: (0.03, 0.2, 0.8, 1.0),
    Side.RIGHT: (0.9, 0.2, 0.03, 1.0),
    Side.CENTRE: (0.03, 0.03, 0.03, 1.0),
}
CAMERA_DISTANCE = 3.0
"""In widths of the view: far enough that the floor fills the bottom of the picture."""


class Studio(ScratchScene):
    """Shares the scene's objects, but has its own frame and render settings."""

    def __init__(self, scene: Scene, view: Sequence[float]) -> None:
        super().__init__(like=scene)
        self.facing = Vector(view).to_track_quat("Z", "Y")
        self.lens = self.own(bpy.data.cameras.new("Studio"))
        self.lens.type = "ORTHO"
        self.scene.camera = self.add(self.lens)
        self.scene.camera.rotation_euler = self.facing.to_euler()
        self.sticks = self.own(bpy.data.curves.new("Sticks", "CURVE"))
        self.sticks.dimensions = "3D"
        for colour in STICK_COLOURS.values():
            self.sticks.materials.append(self._material(colour))
        self.add(self.sticks)
        self._light()

    def add(self, data: ID) -> Object:
        return self.add_object(data.name, data)

    def aim(self, centre: Vector, span: float) -> None:
        """Looks at `centre`, taking in `span` along the picture's longer side."""
        distance = CAMERA_DISTANCE * span
        self.scene.camera.location = centre + self.facing @ Vector((0.0, 0.0, distance))
        self.lens.ortho_scale = span
        self.lens.clip_start, self.lens.clip_end = 0.01 * distance, 100.0 * distance

    def add_floor(self, centre: Vector, reach: float) -> Object:
        mesh = self.own(bpy.data.meshes.new("Floor"))
        corners = [(-reach, -reach, 0), (reach, -reach, 0), (reach, reach, 0), (-reach, reach, 0)]
        mesh.from_pydata(corners, [], [(0, 1, 2, 3)])
        mesh.materials.append(self._material(FLOOR_COLOUR))
        floor = self.add(mesh)
        floor.location = centre
        return floor

    def draw_sticks(self, ends: Array, sides: Sequence[Side]) -> None:
        """Shows rods between pairs of world points, in place of the last ones."""
        self.sticks.splines.clear()
        self.sticks.bevel_depth = STICK_RADIUS * np.ptp(ends.reshape(-1, 3), axis=0).max()
        for pair, side in zip(ends, sides, strict=True):
            rod = self.sticks.splines.new("POLY")
            rod.material_index = list(STICK_COLOURS).index(side)
            rod.points.add(1)
            for point, end in zip(rod.points, pair, strict=True):
                point.co = (*end, 1.0)

    def render(self, path: Path) -> None:
        self.scene.render.filepath = str(path)
        context: Any = bpy.context
        # The operator's own `scene` option would render the current scene's frame.
        with context.temp_override(scene=self.scene, view_layer=self.view_layer):
            bpy.ops.render.render(write_still=True)

    def _material(self, colour: tuple[float, ...]) -> Any:
        material = self.own(bpy.data.materials.new("Studio"))
        paint(material, colour)
        return material

    def _light(self) -> None:
        sun = self.own(bpy.data.lights.new("Sun", "SUN"))
        sun.energy, sun.angle, sun.color = 2.2, 0.15, (1.0, 0.95, 0.88)
        over_the_shoulder = self.facing @ Vector((0.7, 0.0, 0.6)) + Vector((0.0, 0.0, 1.0))
        self.add(sun).rotation_euler = over_the_shoulder.to_track_quat("Z", "Y").to_euler()
        self.scene.world = self.own(bpy.data.worlds.new("Sky"))
        background = _node(self.scene.world, "BACKGROUND")
        background.inputs["Color"].default_value = (*SKY, 1.0)
        background.inputs["Strength"].default_value = 0.7


@contextmanager
def open_studio(view: Sequence[float], samples: int) -> Iterator[Studio]:
    """Sees the current scene from the world direction `view`, with Cycles, which needs no screen."""
    scene = bpy.context.scene
    assert scene
    with returning(scene), Studio(scene, view) as made:
        _render_plainly(made.scene, samples)
        yield made


def paint(material: Any, colour: tuple[float, ...], roughness: float = 0.6) -> None:
    """Gives a new material one colour, in renders and in the solid viewport."""
    material.diffuse_color, material.roughness = colour, roughness
    shader = _node(material, "BSDF_PRINCIPLED")
    shader.inputs["Base Color"].default_value = colour
    shader.inputs["Roughness"].default_value = roughness


def _node(owner: Any, kind: str) -> Any:
    # Before Blender 5, new materials and worlds have no nodes. Node names follow the user's language.
    if owner.node_tree is None:
        owner.use_nodes = True
    return next(node for node in owner.node_tree.nodes if node.type == kind)


def _render_plainly(scene: Any, samples: int) -> None:
    render = scene.render
    render.engine = "CYCLES"
    render.resolution_percentage = 100
    render.use_border = render.use_compositing = render.use_sequencer = render.use_motion_blur = False
    render.film_transparent = False
    render.use_stamp_filename = False  # The picture would carry the .blend's path.
    if hasattr(render.image_settings, "media_type"):
        render.image_settings.media_type = "IMAGE"
    render.image_settings.file_format = "PNG"
    render.image_settings.color_depth = "8"
    for marker in scene.timeline_markers:
        marker.camera = None
    scene.view_settings.view_transform = "Standard"
    scene.cycles.device = "CPU"
    scene.cycles.samples = samples
    scene.cycles.max_bounces = 3
    scene.cycles.use_denoising = False
