"""Meeting hands and torso clearance, read back through Blender's evaluation."""

import bpy
import numpy as np
import pytest
from mathutils.bvhtree import BVHTree

from blender_tests.support import corpus, readback, retargets
from surefoot.engine.maths import rotations
from surefoot.engine.maths.placement import FORWARD
from surefoot.engine.pose.editing import turn_bone
from surefoot.engine.pose.kinematics import head
from surefoot.engine.retarget.hands import arm_joints
from surefoot.engine.retarget.torso import clear_torso
from surefoot.scene.retarget.rigs import open_retarget_rig
from surefoot.scene.rig.anatomy import find_body
from surefoot.scene.rig.torsos import measure_torso

WALK, SWORD = "cmu/02_01.bvh", "cmu/02_07.bvh"
FRAMES = np.arange(3, 66)


def pair_up(target, clip):
    rig, source = retargets.pair_up(target, clip)
    action = source.animation_data.action
    action.use_frame_range, action.frame_start, action.frame_end = True, 1, 340
    rig.surefoot.retargeting.source_rate = 120
    return rig, source


def arms(rig, frames):
    """[frame, side, (shoulder, elbow, wrist), 3], in arms."""
    points = retargets.Motion(rig, frames).arms
    return points / np.linalg.norm(np.diff(points[0, 0], axis=0), axis=1).sum()


def retargeted(rig, source, meet=False, clear=False):
    rig.surefoot.retargeting.meet_hands, rig.surefoot.retargeting.clear_torso = meet, clear
    bpy.ops.surefoot.retarget(source=source.name)
    return arms(rig, FRAMES)


def gap(points):
    return points[:, 0, 2] - points[:, 1, 2]


def jolt(points):
    return np.linalg.norm(np.diff(points, 2, axis=0), axis=-1).max()


@pytest.mark.parametrize("target", ["sinbad", "knight", "quaternius", "rigify"])
def test_two_hands_stay_on_a_sword(target):
    rig, source = pair_up(target, SWORD)
    wanted = gap(arms(source, 1 + 5 * (FRAMES - 1)))
    holding = np.linalg.norm(wanted, axis=1) < 0.45
    plain, met = retargeted(rig, source), retargeted(rig, source, meet=True)
    assert holding.sum() > 30
    assert np.linalg.norm(gap(plain) - wanted, axis=1)[holding].mean() > 0.05
    assert np.linalg.norm(gap(met) - wanted, axis=1)[holding].max() < 0.02
    assert jolt(met) < 1.5 * jolt(plain)


@pytest.mark.parametrize("target", ["sinbad", "knight"])
def test_hands_that_pass_quickly_do_not_pop(target):
    rig, source = retargets.pair_up(target, "daz")
    rig.surefoot.retargeting.source_rate = 120
    results = []
    for meet in (False, True):
        retargeted(rig, source, meet, clear=meet)
        results.append(arms(rig, retargets.played_frames(rig)[2:]))
    plain, met = results
    assert np.abs(met - plain).max() > 0.05
    assert jolt(met) < 1.2 * jolt(plain)


def test_arms_that_neither_meet_nor_touch_the_body_keep_their_keys():
    rig, source = pair_up("quaternius", WALK)
    retargeted(rig, source)
    plain = readback.keys_of(rig.animation_data.action)
    retargeted(rig, source, meet=True, clear=True)
    assert readback.keys_of(rig.animation_data.action) == plain


def share_inside(rig, mesh):
    """Of the elbows and wrists, those with the mesh on all four sides of them."""
    names = [name for arm in find_body(rig).arms for name in (arm.lower, arm.end)]
    ways, inside = [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)], []
    for frame in FRAMES[::6]:
        points = readback.heads(rig, names, [frame])[0]
        posed = mesh.evaluated_get(bpy.context.evaluated_depsgraph_get())
        corners = [posed.matrix_world @ vertex.co for vertex in posed.data.vertices]
        tree = BVHTree.FromPolygons(corners, [face.vertices[:] for face in posed.data.polygons])
        inside += [all(tree.ray_cast(point, way)[0] for way in ways) for point in points]
    return np.mean(inside)


@pytest.mark.parametrize("clip", [WALK, SWORD])
def test_arms_come_out_of_a_barrel_of_a_body(clip):
    rig, source = pair_up("knight", clip)
    body = bpy.data.objects["Knight_Body"]
    plain = retargeted(rig, source, meet=True)
    assert share_inside(rig, body) > 0.2
    cleared = retargeted(rig, source, meet=True, clear=True)
    assert share_inside(rig, body) == 0.0
    assert jolt(cleared) < 1.5 * jolt(plain)


def test_hands_stay_together_while_they_clear_a_broad_chest():
    rig, source = pair_up("sinbad", SWORD)
    met, cleared = retargeted(rig, source, meet=True), retargeted(rig, source, meet=True, clear=True)
    holding = np.linalg.norm(gap(met), axis=1) < 0.45
    assert np.abs(cleared - met).max() > 0.05
    assert np.linalg.norm(gap(cleared) - gap(met), axis=1)[holding].mean() < 0.05


def test_a_rig_with_no_mesh_gets_a_torso_from_its_joints():
    rig, view_layer = corpus.character(WALK), bpy.context.view_layer
    with open_retarget_rig(rig, view_layer) as performer:
        figure = performer.role.rig
        torso, arm = measure_torso(rig, figure, view_layer), figure.arms[0]
        shoulder, wrist = head(figure.standing, arm.upper), head(figure.standing, arm.end)
        belly = figure.centre(figure.standing) + 0.03 * figure.leg * FORWARD
        poses = figure.reference.copy()
        turn_bone(poses, figure.standing, arm.upper, rotations.between(wrist - shoulder, belly - shoulder))
        before = head(arm_joints(figure, poses), arm.end)
        clear_torso(figure, poses, torso, 1.0)
        after = head(arm_joints(figure, poses), arm.end)
    assert np.linalg.norm((before - belly)[0, :2]) < 0.05 * figure.leg
    assert 0.1 * figure.leg < np.linalg.norm((after - belly)[0, :2]) < 0.3 * figure.leg
