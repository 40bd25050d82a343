import bpy
import numpy as np
import pytest

from blender_tests.support import rigs, shots
from surefoot.scene.bake.preview import Previewer


def preview(previewer, rig):
    bpy.context.view_layer.update()
    return previewer.preview(rig, bpy.context.scene, bpy.context.view_layer)


def test_a_preview_names_a_renamed_bone():
    rig, previewer = shots.ready("sample"), Previewer()
    assert preview(previewer, rig).lands
    rig.data.bones["shin.L"].name = "Knee"
    assert "shin.L" in preview(previewer, rig).problem


def test_a_preview_outlives_a_deleted_mesh_with_shape_keys():
    rig, previewer = shots.ready("robot"), Previewer()
    before = preview(previewer, rig)
    bpy.data.batch_remove([one for one in bpy.data.objects if one.type == "MESH" and one.data.shape_keys])
    assert np.ptp(preview(previewer, rig).arc[:, 2]) == pytest.approx(np.ptp(before.arc[:, 2]), abs=1e-3)


def test_a_preview_leaves_the_pose_of_a_control_rig_alone(scene):
    rig = rigs.rigify_human(basic=True)
    bpy.ops.surefoot.simulate_jump()
    rig.pose.bones["hand_ik.L"].location.x = 0.3
    before, armatures = [holder.location[:] for holder in (rig, *rig.pose.bones)], set(bpy.data.armatures)
    assert preview(Previewer(), rig).lands
    assert [holder.location[:] for holder in (rig, *rig.pose.bones)] == before
    assert set(bpy.data.armatures) == armatures
