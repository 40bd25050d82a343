import bpy
import numpy as np
import pytest
from mathutils import Vector

from surefoot.sample import add_sample
from surefoot.sample.clips import CLIPS

from ..support import readback


def ground_under(point):
    depsgraph = bpy.context.evaluated_depsgraph_get()
    _, place, _, _, found, _ = bpy.context.scene.ray_cast(depsgraph, point + Vector((0, 0, 5)), (0, 0, -1))
    return found.name, round(place.z, 4)


def test_the_mannequin_is_life_size_and_fully_skinned(scene):
    rig = add_sample(bpy.context)
    (body,) = rig.children
    heights = [vertex.co.z for vertex in body.data.vertices]
    assert (min(heights), max(heights)) == pytest.approx((0.0, 1.8), abs=0.003)
    assert np.allclose([sum(group.weight for group in vertex.groups) for vertex in body.data.vertices], 1.0)
    assert {group.name for group in body.vertex_groups} <= set(rig.data.bones.keys())
    assert bpy.context.object == rig
    assert bpy.context.selected_objects == [rig]


def test_the_ledge_is_ahead(scene):
    rig = add_sample(bpy.context)
    assert ground_under(rig.location + Vector((0, -1, 0))) == ("Floor", 0.0)
    assert ground_under(rig.location + Vector((0, -2, 0))) == ("Ledge", 0.6)


def test_samples_keep_clear_of_what_is_there_even_from_edit_mode(scene):
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    bpy.ops.object.mode_set(mode="EDIT")
    first = add_sample(bpy.context)
    keys = readback.all_keys()
    add_sample(bpy.context)
    spans = [
        [(found.matrix_world @ Vector(corner)).x for corner in found.bound_box]
        for found in (cube, bpy.data.objects["Floor"], bpy.data.objects["Floor.001"])
    ]
    assert max(spans[0]) < min(spans[1]) < first.location.x < max(spans[1]) < min(spans[2])
    assert keys.items() <= readback.all_keys().items()
    assert list(scene.collection.objects) == [cube]


@pytest.mark.parametrize("fps", [24, 25, 60])
def test_clips_last_as_long_at_any_frame_rate(scene, fps):
    scene.render.fps = fps
    add_sample(bpy.context)
    for name, score in CLIPS.items():
        action = bpy.data.actions[name]
        assert np.ptp(action.frame_range) / fps == pytest.approx(score.duration, abs=1e-4)
        assert action.use_fake_user
