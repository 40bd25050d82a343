"""Retargeting from sources that are awkward to read: odd rest poses, slots, parents and strips."""

import bpy
import numpy as np
import pytest

from blender_tests.support import corpus, readback
from blender_tests.support.retargets import assert_good, pair_up, played_frames, retargeted
from surefoot.engine.anatomy.stance import SQUARE
from surefoot.scene.rig.anatomy import find_body


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


@pytest.mark.parametrize("clip", ["B3_Walk", "B11_WalkTurnLeft135", "B22_SideStepLeft", "C02_RunToStand"])
def test_a_capture_whose_zero_pose_is_no_body(clip):
    rig, donor = pair_up("sample", f"accad/Male1_{clip}.bvh", fps=30)
    assert [arm.upper for arm in find_body(donor).arms] == ["LeftArm", "RightArm"]
    readback.go_to(60)
    result, theirs, ours = retargeted(rig, donor, any_heading=True)
    assert_good(result)
    left = (ours.legs[:30, 0, 0] - ours.legs[:30, 1, 0]).mean(axis=0)
    assert unit(left)[0] > np.cos(SQUARE)
    trunks = [unit(one.arms[:, :, 0].mean(axis=1) - one.centre)[:, 2] for one in (theirs, ours)]
    assert np.degrees(np.abs(np.diff(np.arccos(trunks), axis=0))).mean() < 4.0
    chest, head = readback.matrices(rig, ["upper_chest", "head"], played_frames(rig))[..., :3, 1].swapaxes(
        0, 1
    )
    assert min(chest[:, 2].mean(), head[:, 2].mean()) > 0.9


@pytest.mark.parametrize(
    ("capture", "frame"), [("accad/Male1_B3_Walk.bvh", 40), ("cmu/02_03.bvh", 40), ("cmu/02_03.bvh", 85)]
)
def test_a_skinless_fbx_that_rests_in_mid_stride(scene, tmp_path, capture, frame):
    corpus.load(capture)
    scene.frame_start, scene.frame_end = 2, 150
    readback.go_to(frame)
    file = str(tmp_path / "bare.fbx")
    bpy.ops.export_scene.fbx(
        filepath=file,
        bake_anim_use_all_actions=False,
        bake_anim_use_nla_strips=False,
        bake_anim_simplify_factor=0.0,
    )
    assert_good(retargeted(*pair_up("sample", file), any_heading=True)[0])
