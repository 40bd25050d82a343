"""Key reduction, judged by what Blender plays."""

import bpy
import numpy as np
import pytest

from blender_tests.support import layering, readback, rigs, shots
from blender_tests.support.straying import errors_mm, life_size, played
from surefoot.engine.errors import SurefootError
from surefoot.scene.actions.read import key_values
from surefoot.scene.actions.slots import HAS_SLOTS, CurveMaker, all_curves, assign, frame_span
from surefoot.scene.actions.write import write_keys
from surefoot.scene.data.store import current_record
from surefoot.scene.refine.reduction import count_keys, reduce_action

FRAMES = np.arange(1, 81)


def waves(seed, centre, size):
    chance = np.random.default_rng(seed)
    speeds, phases = chance.uniform(0.03, 0.15, len(centre)), chance.uniform(0.0, 6.0, len(centre))
    return np.array(centre) + size * np.sin(FRAMES[:, None] * speeds + phases)


def swaying(more=None):
    """A chain with a bone in each rotation mode, on an object that travels."""
    rig = rigs.snake(4)
    first, second, third, last = rig.pose.bones
    second.rotation_mode, third.rotation_mode = "ZXY", "AXIS_ANGLE"
    third.name = 'odd "name"'
    curves = {
        "location": waves(0, (0, 0, 0), 2.0),
        "rotation_euler": waves(1, (0, 0, 0), 1.0),
        first.path_from_id("rotation_quaternion"): waves(2, (1, 0, 0, 0), 0.3),
        second.path_from_id("rotation_euler"): waves(3, (0, 0, 0), 0.8),
        second.path_from_id("scale"): waves(4, (1, 1, 1), 0.2),
        third.path_from_id("rotation_axis_angle"): waves(5, (0.8, 0, 1, 0), 0.4),
        last.path_from_id("location"): waves(6, (0, 0, 0), 0.05),
    }
    return rig, layering.action("Sway", rig, curves | (more(rig) if more else {}), FRAMES)


def checked(rig, action, tolerance, quantise=False):
    original = played(rig, action)
    reduced = reduce_action(rig, action, bpy.context.scene, tolerance, quantise)
    error = errors_mm(original, played(rig, reduced.action)).max()
    assert error <= tolerance
    assert reduced.error_mm == pytest.approx(error, abs=0.02)
    return reduced


def curve_of(action, path):
    return next((curve for curve in all_curves(action) if curve.data_path == path), None)


@pytest.mark.parametrize(("tolerance", "ratio"), [(1.0, 4), (5.0, 8)])
def test_a_captured_run_loses_most_of_its_keys(tolerance, ratio):
    rig = life_size("02_03.bvh")
    reduced = checked(rig, rig.animation_data.action, tolerance)
    assert reduced.keys_before >= ratio * reduced.keys_after


@pytest.mark.parametrize("metres", [1.0, 0.1])
def test_every_kind_of_channel_holds_under_a_scaled_parent(scene, metres):
    scene.unit_settings.scale_length = metres
    rig, action = swaying()
    rig.parent = shots.empty("Carrier", (1, 2, 3))
    rig.parent.scale, rig.parent.rotation_euler = (3, 3, 3), (1, 0, 2)
    reduced = checked(rig, action, 1.0)
    assert reduced.error_mm > 0.5
    assert reduced.keys_before > 5 * reduced.keys_after


def test_keys_are_on_whole_frames_and_survive_an_edit_elsewhere(scene):
    rig, action = swaying()
    for curve in all_curves(checked(rig, action, 1.0).action):
        keys, left, right = (key_values(curve, name) for name in ("co", "handle_left", "handle_right"))
        assert (keys[:, 0] % 1 == 0).all()
        assert {key.handle_left_type for key in curve.keyframe_points} == {"ALIGNED"}
        slopes = [(side - keys)[:, 1] / (side - keys)[:, 0] for side in (left, right)]
        assert np.allclose(*slopes, atol=1e-4)
        curve.update()
        assert np.allclose(key_values(curve, "handle_right"), right, atol=1e-4)


def test_quantised_keys_lie_on_16_bit_levels(scene):
    rig, action = swaying()
    values = key_values(curve_of(checked(rig, action, 0.5, quantise=True).action, "location"))[:, 1]
    levels = (values.astype(float) - values.min()) / np.ptp(values.astype(float)) * 65535
    assert len(levels) > 3
    assert np.abs(levels - levels.round()).max() < 0.02


def test_constants_steps_and_properties(scene):
    def more(rig):
        rig["count"], rig["glow"] = 0, 0.0
        first, last = rig.pose.bones[0], rig.pose.bones[-1]
        return {
            '["count"]': FRAMES // 30,
            '["glow"]': waves(7, (0,), 5.0),
            first.path_from_id("location"): np.zeros((80, 3)),
            last.path_from_id("scale"): np.full((80, 3), 2.0),
        }

    rig, action = swaying(more)
    reduced = checked(rig, action, 1.0).action
    assert curve_of(reduced, rig.pose.bones[0].path_from_id("location")) is None
    assert key_values(curve_of(reduced, rig.pose.bones[-1].path_from_id("scale"))).tolist() == [[1, 2]]
    count, glow = curve_of(reduced, '["count"]'), curve_of(reduced, '["glow"]')
    assert len(count.keyframe_points) == 3
    assert [count.evaluate(frame) for frame in FRAMES] == list(FRAMES // 30)
    assert len(glow.keyframe_points) < 12
    assert np.allclose([glow.evaluate(frame) for frame in FRAMES], waves(7, (0,), 5.0)[:, 0], atol=0.01)


def test_the_tolerance_holds_through_ik(scene):
    rig = rigs.armature(
        "Leg",
        [
            ("thigh", None, (0, 0, 1), (0, -0.05, 0.5)),
            ("shin", "thigh", (0, -0.05, 0.5), (0, 0, 0)),
            ("goal", None, (0, 0, 0), (0, 0.1, 0)),
        ],
    )
    reach = rig.pose.bones["shin"].constraints.new("IK")
    reach.target, reach.subtarget = rig, "goal"
    action = layering.action(
        "Step", rig, {'pose.bones["goal"].location': waves(8, (0, 0, 0.1), 0.09)}, FRAMES
    )
    reduced = checked(rig, action, 1.0)
    assert reduced.keys_before > 3 * reduced.keys_after
    assert len(bpy.data.scenes) == 1


def test_a_sparse_action_never_gains_keys(scene):
    rig = rigs.snake(2)
    action = layering.action("Corner", rig, {"location": [(0, 0, 0), (1, 2, 0), (0, 0, 0)]}, (1, 20, 60))
    reduced = checked(rig, action, 1.0)
    assert reduced.keys_after == reduced.keys_before


def test_the_operator_keeps_the_original(scene):
    rig, action = swaying()
    assign(rig, action)
    keys = readback.keys_of(action)
    bpy.ops.surefoot.reduce_keys(tolerance=2.0)
    assert rig.animation_data.action.name == "Sway Reduced"
    assert frame_span(rig.animation_data.action) == frame_span(action)
    assert action.users and readback.keys_of(action) == keys


@pytest.mark.skipif(not HAS_SLOTS, reason="this Blender has no slots")
def test_the_slot_that_plays_is_the_one_reduced(scene):
    rig, action = swaying()
    write_keys(CurveMaker(action, rig).new("location", 0, ""), FRAMES, 0.1 * FRAMES)
    assign(rig, action, action.slots[1])
    bpy.ops.surefoot.reduce_keys()
    assert readback.travel(rig, [40])[0, 0] == pytest.approx(4.0, abs=1e-3)
    assert len(all_curves(rig.animation_data.action)[-1].keyframe_points) == 2


def test_bad_input_is_explained_and_leaves_nothing(scene):
    rig, action = swaying(lambda rig: {"location": waves(0, (0, 0, 0), 500.0)})
    with pytest.raises(RuntimeError, match="no active action"):
        bpy.ops.surefoot.reduce_keys()
    with pytest.raises(SurefootError, match="at least"):
        reduce_action(rig, action, scene, 0.0)
    with pytest.raises(SurefootError, match="quantisation off"):
        reduce_action(rig, action, scene, 1.0, quantise=True)
    assert list(bpy.data.actions) == [action]


def test_a_reduced_bake_keeps_its_plants():
    rig = shots.ready("sample", 30)
    bpy.ops.surefoot.simulate_jump()
    dense, keys = played(rig, current_record(rig).bake), count_keys(all_curves(current_record(rig).bake))
    output = rig.surefoot.controller.output
    output.reduce_keys, output.tolerance = True, 4.0
    bpy.ops.surefoot.simulate()
    errors = errors_mm(dense, played(rig, current_record(rig).bake))
    assert count_keys(all_curves(current_record(rig).bake)) < keys / 2
    bpy.ops.surefoot.simulate()
    assert not any("edited" in action.name for action in bpy.data.actions)
    assert 2.0 < errors.max() <= 4.0
    for ball in map(rig.pose.bones.find, shots.balls(rig)):
        still = np.linalg.norm(np.diff(dense[:, ball, :3, 3], axis=0), axis=-1) < 1e-5
        assert still.sum() > 5
        assert errors[1:, ball][still].max() < 1.1
