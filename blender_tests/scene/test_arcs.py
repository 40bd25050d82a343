"""Fix Arc, on jumps that are keyed by hand."""

import bpy
import numpy as np
import pytest

from blender_tests.support import corpus, readback, rigs, shots, weight
from surefoot.scene.actions.slots import all_curves, assign
from surefoot.ui.weight import overlay

FLIGHT = np.arange(10, 31)
ALL = np.arange(1, 41)


def keyed_jump(rig):
    """It rises evenly, hangs, and drops, while the object is all that moves."""
    assign(rig, None)
    home = np.array(rig.location)
    way = rig.parent.matrix_world.inverted().to_3x3() if rig.parent else np.eye(3)
    for frame, ahead, up in [(1, 0, 0), (10, 0, 0), (16, 0.9, 0.8), (24, 1.1, 0.8), (30, 2, 0), (40, 2, 0)]:
        rig.location = home + np.array(way) @ (0.0, -ahead, up)
        rig.keyframe_insert("location", frame=frame)
    for curve in all_curves(rig.animation_data.action):
        for key in curve.keyframe_points:
            key.interpolation = "LINEAR"
    bpy.context.scene.frame_end = 40
    return rig


def biped():
    bpy.ops.wm.read_homefile(use_empty=True)
    rig = bpy.context.view_layer.objects.active = rigs.biped()
    return keyed_jump(rig)


def off_arc(centre):
    return weight.off_arc(centre[FLIGHT - 1], 24, 9.81)


@pytest.mark.parametrize(
    ("name", "frames"),
    [("cesium", {}), ("robot-ik", {"start": 10, "end": 30}), ("unreal", {"start": 4, "end": 36})],
)
def test_a_keyed_jump_becomes_ballistic(name, frames):
    rig = keyed_jump(corpus.character(name))
    keys, before = readback.all_keys(), weight.centre_of_mass(rig, ALL)
    assert bpy.ops.surefoot.fix_arc(**frames) == {"FINISHED"}
    after, outside = weight.centre_of_mass(rig, ALL), (FLIGHT[0] >= ALL) | (FLIGHT[-1] <= ALL)
    assert off_arc(before) > 0.1
    assert off_arc(after) < 0.002
    assert np.abs(after - before)[outside].max() < 1e-4
    assert keys.items() <= readback.all_keys().items()
    (shown,) = overlay.shown(rig)
    assert np.abs(shown.arc - after[FLIGHT - 1]).max() < 0.03


def test_fixing_again_replaces_and_removing_restores():
    rig = biped()
    own, before = rig.animation_data.action, weight.centre_of_mass(rig, ALL)
    bpy.ops.surefoot.fix_arc()
    once, actions = weight.centre_of_mass(rig, ALL), len(bpy.data.actions)
    readback.go_to(14)
    bpy.ops.surefoot.fix_arc(start=10, end=30)
    assert np.abs(weight.centre_of_mass(rig, ALL) - once).max() < 1e-5
    assert (len(bpy.data.actions), len(rig.surefoot.arcs.fixes)) == (actions, 1)
    readback.go_to(14)
    bpy.ops.surefoot.remove_arc(index=0)
    assert (rig.animation_data.action, len(rig.animation_data.nla_tracks)) == (own, 0)
    assert np.abs(weight.centre_of_mass(rig, ALL) - before).max() < 1e-5


def test_keep_spin_makes_a_keyed_flip_steady():
    rig = biped()
    rig.rotation_mode = "XYZ"
    for frame, turn in [(10, 0.0), (18, 0.2), (23, 0.8), (30, 1.0)]:
        rig.rotation_euler.x = 2.0 * np.pi * turn
        rig.keyframe_insert("rotation_euler", frame=frame)

    def rates():
        ups = readback.matrices(rig, [rig.pose.bones[0].name], FLIGHT)[:, 0, :3, :3]
        return np.arccos((np.einsum("fij,fij->f", ups[1:], ups[:-1]) - 1.0) / 2.0)

    assert np.ptp(rates()) > 0.5
    bpy.ops.surefoot.fix_arc(angular_momentum=True)
    assert rates() == pytest.approx(2.0 * np.pi / 20, rel=0.02)
    assert off_arc(weight.centre_of_mass(rig, ALL)) < 0.002


@pytest.mark.parametrize(
    ("frames", "message"),
    [((31, 40), "does not leave the ground"), ((30, 10), "end it later"), ((1, 10**6), "shorten the range")],
)
def test_a_refusal_keeps_the_fix_before(frames, message):
    rig = biped()
    bpy.ops.surefoot.fix_arc()
    keys = readback.all_keys()
    with pytest.raises(RuntimeError, match=message):
        bpy.ops.surefoot.fix_arc(start=frames[0], end=frames[1])
    assert readback.all_keys() == keys
    assert off_arc(weight.centre_of_mass(rig, ALL)) < 0.002


def test_a_jump_as_authored_is_fixed_again_after_each_bake():
    rig = shots.ready("sample")
    shots.jump_settings(rig).as_authored = True
    bpy.ops.surefoot.simulate_jump(height=1.0)
    assert weight.weigh_bake(rig).off_arc > weight.OFF_ARC
    bpy.ops.surefoot.fix_arc()
    bpy.ops.surefoot.simulate()
    assert weight.weigh_bake(rig).off_arc < weight.OFF_ARC
