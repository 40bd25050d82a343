import bpy
import numpy as np
import pytest

from surefoot.engine.errors import SurefootError
from surefoot.sample import add_sample
from surefoot.scene.actions.slots import assign
from surefoot.scene.render.contact_sheet import render_strip

QUICK = {"height": 48, "samples": 1}


@pytest.fixture
def rig(scene):
    rig = add_sample(bpy.context)
    assign(rig, bpy.data.actions["Roll"])
    return rig


def orange_columns(path):
    """For each of two tiles, how far across it the character's pixels are."""
    image = bpy.data.images.load(str(path))
    pixels = np.array(image.pixels[:]).reshape(image.size[1], image.size[0], 4)
    tiles = np.hsplit(pixels[..., 0] > pixels[..., 2] + 0.15, 2)
    return [np.nonzero(tile)[1] / tile.shape[1] for tile in tiles]


def state(scene):
    kinds = ("objects", "scenes", "cameras", "lights", "worlds", "meshes", "curves", "materials")
    counts = [len(getattr(bpy.data, kind)) for kind in kinds]
    return counts, scene.frame_current, scene.render.engine, bpy.context.object.pose.bones["root"].head[:]


@pytest.mark.parametrize("scale", [0.01, 100.0])
def test_tiles_show_their_own_frames_at_any_size(rig, tmp_path, scale):
    rig.scale = (scale,) * 3
    bpy.data.batch_remove([found for found in bpy.data.objects if found not in (rig, *rig.children)])
    render_strip(rig, [1, 33], tmp_path / "strip.png", **QUICK)
    start, end = orange_columns(tmp_path / "strip.png")
    assert start.mean() < 0.3 and end.mean() > 0.7


def test_a_rig_with_no_mesh_is_drawn_and_followed(rig, tmp_path):
    bpy.data.batch_remove([found for found in bpy.data.objects if found != rig])
    render_strip(rig, [1, 33], tmp_path / "strip.png", follow=True, height=96, samples=2)
    assert [tile.mean() for tile in orange_columns(tmp_path / "strip.png")] == pytest.approx(
        [0.5] * 2, abs=0.1
    )


def test_the_scene_stays_as_it_was(scene, rig, tmp_path):
    scene.frame_set(9)
    before = state(scene)
    render_strip(rig, [20], tmp_path / "strip.png", floor=0.0, **QUICK)
    assert state(scene) == before


def test_bad_requests_get_a_message(rig, tmp_path):
    with pytest.raises(SurefootError, match="at least one frame"):
        render_strip(rig, [], tmp_path / "strip.png")
    (tmp_path / "taken.png").mkdir()
    with pytest.raises(SurefootError, match="Cannot write"):
        render_strip(rig, [1], tmp_path / "taken.png", **QUICK)
