"""Renders frames of a character's motion side by side into one picture."""

import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Vector

from ...engine.anatomy.sticks import Stick
from ...engine.errors import SurefootError
from ...engine.maths.arrays import Array, transform
from ..rig.sticks import find_sticks, stick_ends
from ..timeline import go_to
from .studio import Studio, open_studio

THREE_QUARTER = (-1.0, -0.45, 0.25)
"""A character that faces −Y looks to the right from here."""
MARGIN = 1.15
GUTTER = 2
NARROWEST, FLATTEST = 0.6, 0.4
"""A tile's least width in heights, and its least height in widths."""
FLOOR_REACH = 100.0
"""In heights of the view."""


def render_strip(
    rig: Object,
    frames: Iterable[float],
    filepath: str | Path,
    *,
    view: Sequence[float] = THREE_QUARTER,
    follow: bool = False,
    floor: float | None = None,
    columns: int = 6,
    height: int = 320,
    samples: int = 12,
) -> None:
    """Writes a PNG with one tile per frame, `height` pixels high, in rows. The scene stays as it was.

    `view` is the world direction from the character to the camera. The camera takes in the whole
    motion, or with `follow` moves along with it. `floor` is the height of an extra ground plane.
    A rig with no mesh is drawn as sticks: blue on its left, orange on its right.
    """
    frames = list(frames)
    if not frames:
        raise SurefootError("There is nothing to render: give at least one frame")
    meshes = _meshes(rig)
    sticks = [] if meshes else find_sticks(rig)
    with open_studio(view, samples) as studio, tempfile.TemporaryDirectory() as folder:
        outlines = np.array([_outline(studio, rig, meshes, sticks, frame) for frame in frames])
        centres, (wide, tall) = _framing(outlines, np.array(studio.facing.to_matrix()), follow)
        studio.scene.render.resolution_x = round(height * wide / tall)
        studio.scene.render.resolution_y = height
        if floor is not None:
            studio.add_floor(Vector((*centres[0, :2], floor)), FLOOR_REACH * tall)
        tiles = []
        for frame, centre in zip(frames, centres, strict=True):
            go_to(studio.scene, frame)
            studio.aim(Vector(centre), max(wide, tall))
            if sticks:
                studio.draw_sticks(
                    stick_ends(studio.evaluated(rig), sticks), [stick.side for stick in sticks]
                )
            studio.render(Path(folder) / "tile.png")
            tiles.append(_read_pixels(Path(folder) / "tile.png"))
    write_pixels(_in_rows(tiles, min(columns, len(tiles))), Path(filepath))


def _meshes(rig: Object) -> list[Object]:
    """The meshes that the rig's bones move."""
    return [
        found
        for found in bpy.data.objects
        if found.type == "MESH"
        and not found.hide_render
        and (found.find_armature() == rig or (found.parent == rig and found.parent_type == "BONE"))
    ]


def _outline(studio: Studio, rig: Object, meshes: list[Object], sticks: list[Stick], frame: float) -> Array:
    """World points that span the character on a frame."""
    go_to(studio.scene, frame)
    if sticks:
        return stick_ends(studio.evaluated(rig), sticks).reshape(-1, 3)
    posed = [studio.evaluated(mesh) for mesh in meshes]
    return np.concatenate([transform(np.array(m.matrix_world), np.array(m.bound_box)) for m in posed])


def _framing(outlines: Array, axes: Array, follow: bool) -> tuple[Array, tuple[float, float]]:
    """Where the camera looks on each frame, and the width and height that it must take in."""
    travel = np.zeros((len(outlines), 3))
    if follow:
        travel[:, :2] = outlines.mean(axis=1)[:, :2]
    seen = ((outlines - travel[:, None]) @ axes).reshape(-1, 3)
    wide, tall, _ = MARGIN * np.ptp(seen, axis=0)
    middle = axes @ (seen.min(axis=0) + seen.max(axis=0)) / 2.0
    return travel + middle, (max(wide, NARROWEST * tall), max(tall, FLATTEST * wide))


def _in_rows(tiles: list[Array], columns: int) -> Array:
    tiles = tiles + [np.ones_like(tiles[0])] * (-len(tiles) % columns)
    edge = ((GUTTER, GUTTER), (GUTTER, GUTTER), (0, 0))
    tiles = [np.pad(tile, edge, constant_values=1.0) for tile in tiles]
    rows = [np.hstack(tiles[first : first + columns]) for first in range(0, len(tiles), columns)]
    # Blender's images start at the bottom.
    return np.vstack(rows[::-1])


def _read_pixels(path: Path) -> Array:
    image: Any = bpy.data.images.load(str(path))
    pixels = np.array(image.pixels[:], dtype=np.float32).reshape(image.size[1], image.size[0], 4)
    bpy.data.images.remove(image)
    return pixels


def write_pixels(pixels: Array, path: Path) -> None:
    image: Any = bpy.data.images.new("Strip", pixels.shape[1], pixels.shape[0])
    try:
        image.pixels = pixels.ravel().tolist()
        image.file_format = "PNG"
        image.save(filepath=str(path.resolve()))
    except RuntimeError as error:
        raise SurefootError(f'Cannot write "{path}": choose a folder that can be written to') from error
    finally:
        bpy.data.images.remove(image)
