"""Rotations against mathutils, smoothing, and edits of a pose."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mathutils import Euler, Quaternion, Vector

from surefoot.engine.maths import rotations
from surefoot.engine.maths.arrays import blurred, envelope, length, unit
from surefoot.engine.pose import editing
from surefoot.engine.pose.kinematics import forward, head
from surefoot.engine.pose.poses import Poses
from surefoot.engine.pose.skeleton import OBJECT, Bone, Skeleton

X, Y, Z = np.eye(3)
ORDERS = ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"]


def arrays(size, low, high):
    return st.lists(st.floats(low, high), min_size=size, max_size=size).map(np.array)


def units(size):
    return arrays(size, -1, 1).filter(lambda values: length(values) > 0.1).map(unit)


vectors, directions, turns, orders = arrays(3, -5, 5), units(3), units(4), st.sampled_from(ORDERS)
curves = st.lists(st.floats(-9, 9), min_size=1, max_size=30).map(np.array)
seeds = st.integers(0, 2**32 - 1)


def assert_same(a, b, within=1e-5):
    assert rotations.aligned(a, np.array(b)) == pytest.approx(np.array(b), abs=within)


@given(turns, turns, vectors)
def test_products_and_matrices_agree_with_mathutils(a, b, vector):
    assert_same(rotations.multiply(a, b), Quaternion(a) @ Quaternion(b))
    assert_same(rotations.inverse(a), Quaternion(a).inverted())
    assert rotations.rotate(a, vector) == pytest.approx(np.array(Quaternion(a) @ Vector(vector)), abs=1e-5)
    assert rotations.to_matrix(a) == pytest.approx(np.array(Quaternion(a).to_matrix()), abs=1e-5)


@given(turns, arrays(3, 0.01, 100), st.sampled_from([1, -1]))
def test_a_matrix_gives_its_rotation_whatever_its_scale(turn, scale, sign):
    assert_same(rotations.from_matrix(rotations.to_matrix(turn) * scale * sign), turn, 1e-9)


@given(turns)
def test_a_rotation_vector_goes_the_short_way(turn):
    vector = rotations.to_vector(turn)
    assert length(vector) <= np.pi + 1e-9
    assert_same(turn, Quaternion(vector))
    assert_same(rotations.from_vector(vector), turn, 1e-9)


@given(directions, directions)
def test_between_is_the_shortest_turn(start, end):
    turn = rotations.between(start, 3.0 * end)
    assert rotations.rotate(turn, start) == pytest.approx(end, abs=1e-5)
    assert np.cos(length(rotations.to_vector(turn))) == pytest.approx(start @ end, abs=1e-6)


@given(directions, directions, st.integers(2, 17))
def test_between_opposite_or_nearly_opposite_directions(start, nudge, digits):
    end = unit(nudge * 10.0**-digits - start)
    assert rotations.rotate(rotations.between(start, end), start) == pytest.approx(end, abs=1e-5)


def test_zero_gives_no_rotation():
    zero = np.zeros(3)
    for turn in (rotations.between(zero, X), rotations.between(X, zero), rotations.normalized(np.zeros(4))):
        assert turn == pytest.approx(rotations.IDENTITY)
    assert_same(rotations.from_axis_angle(np.array([np.pi, *zero])), rotations.IDENTITY)


@given(turns, turns)
def test_half_a_mix_is_half_a_slerp(a, b):
    if abs(a @ b) < 1e-3:  # Half a turn apart, both ways are as short.
        b = unit(a + b)
    assert_same(rotations.mix(a, b, np.array(0.5)), Quaternion(a).slerp(Quaternion(b), 0.5), 1e-4)


@given(arrays(3, -9, 9), orders)
def test_euler_angles_agree_with_mathutils_and_come_back(angles, order):
    turn = rotations.from_euler(angles, order)
    assert_same(turn, Euler(angles, order).to_quaternion())
    assert rotations.to_euler(turn[None], order, angles)[0] == pytest.approx(angles, abs=1e-4)


@given(arrays(3, -3, 3), orders, st.sampled_from([1, -1]), st.sampled_from([1, 5]), st.integers(60, 61))
def test_euler_angles_stay_smooth_through_gimbal_lock(start, order, sign, held, count):
    """With 61 samples some are exactly at the lock, and the middle one of those is `held`."""
    middle = np.linspace(0.0, 3.0 * np.pi, count)
    middle = np.insert(middle, 30, [middle[30]] * (held - 1))
    angles = np.tile(start, (len(middle), 1))
    angles[:, "XYZ".index(order[1])] = sign * middle
    found = rotations.to_euler(rotations.from_euler(angles, order), order, angles[0])
    assert found == pytest.approx(angles, abs=1e-4)


@given(seeds, orders)
def test_any_motion_survives_euler_angles_and_axis_angle(seed, order):
    chance = np.random.default_rng(seed)
    motion = rotations.from_vector(np.cumsum(chance.normal(0, 0.3, (50, 3)), axis=0))
    motion *= chance.choice([1, -1], (50, 1))
    angles = rotations.to_euler(motion, order, np.zeros(3))
    assert_same(rotations.from_euler(angles, order), motion, 1e-6)
    assert np.abs(np.diff(angles, axis=0)).max() <= np.pi
    assert_same(rotations.from_axis_angle(rotations.to_axis_angle(motion, np.array([0.0, *Y]))), motion, 1e-9)
    steady = rotations.continuous(motion)
    assert (steady[1:] * steady[:-1]).sum(axis=1).min() >= 0.0


@given(directions, st.integers(-30, 30))
def test_axis_angle_keeps_its_axis_through_zero_and_whole_turns(axis, first):
    angles = (first + np.arange(60)) * np.pi / 8
    values = np.column_stack([angles, np.tile(axis, (60, 1))])
    motion = rotations.aligned(rotations.from_axis_angle(values), rotations.IDENTITY)
    assert_same(motion[3], Quaternion(axis, angles[3]))
    assert rotations.to_axis_angle(motion, values[0]) == pytest.approx(values, abs=1e-6)


@given(curves, st.integers(0, 40))
def test_blurring_keeps_the_ends_and_straight_lines(values, radius):
    assert blurred(values, radius)[[0, -1]] == pytest.approx(values[[0, -1]], abs=1e-9)
    line = np.linspace((values[0], 1.0), (values[-1], 2.0), len(values))
    assert blurred(line, radius) == pytest.approx(line, abs=1e-9)


@given(curves, st.integers(0, 40))
def test_an_envelope_lies_between_the_values_and_their_peak(values, radius):
    found = envelope(values, radius)
    assert (found >= values - 1e-9).all() and found.max() <= values.max() + 1e-9


@given(st.integers(1, 9))
def test_a_spike_is_spread_only_so_far(radius):
    spike = np.eye(41)[20]
    assert np.count_nonzero(blurred(spike, radius)) == 2 * radius + 1
    assert blurred(spike, radius).sum() == pytest.approx(1.0)
    assert np.count_nonzero(envelope(spike, radius)) == 4 * radius + 1
    assert np.abs(np.diff(envelope(spike, radius))).max() <= 1.0 / (radius + 1) + 1e-9


def posed_chain(seed, mirrored=False, local_location=True):
    """Three bones in a row under the object, at random, each with a uniform scale."""
    chance = np.random.default_rng(seed)
    bones = [Bone("", -1, np.eye(4))]
    for parent in range(3):
        rest = np.eye(4)
        rest[:3, :3], rest[:3, 3] = rotations.to_matrix(unit(chance.normal(size=4))), chance.normal(size=3)
        bones.append(Bone(f"bone{parent}", parent, rest, local_location=local_location))
    scale = np.repeat(chance.uniform(0.5, 2.0, (2, 4, 1)), 3, axis=2)
    if mirrored:
        scale *= chance.choice([1, -1], (1, 4, 3))
    poses = Poses(chance.normal(size=(2, 4, 3)), unit(chance.normal(size=(2, 4, 4))), scale, np.zeros((2, 0)))
    skeleton = Skeleton(tuple(bones))
    return skeleton, poses, forward(skeleton, poses, [3])


def assert_turned(before, after, turn):
    assert after[:, :3, :3] == pytest.approx(rotations.to_matrix(turn) @ before[:, :3, :3], abs=1e-8)


@given(seeds, st.booleans(), st.integers(0, 3), turns)
def test_a_bone_turns_about_its_head_in_the_world(seed, mirrored, bone, turn):
    skeleton, poses, before = posed_chain(seed, mirrored)
    editing.turn_bone(poses, before, bone, turn)
    after = forward(skeleton, poses, [3])
    assert_turned(before[bone], after[bone], turn)
    assert head(after, bone) == pytest.approx(head(before, bone))


@given(seeds, st.booleans(), turns, turns)
def test_each_bone_of_a_chain_gets_its_whole_turn(seed, mirrored, upper, lower):
    skeleton, poses, before = posed_chain(seed, mirrored)
    editing.turn_chain(poses, before, [(1, upper), (3, lower)])
    after = forward(skeleton, poses, [3])
    assert_turned(before[1], after[1], upper)
    assert_turned(before[3], after[3], lower)


@given(seeds, st.booleans(), st.booleans(), st.integers(0, 3), vectors)
def test_a_bone_moves_by_a_world_offset(seed, mirrored, local_location, bone, offset):
    skeleton, poses, before = posed_chain(seed, mirrored, local_location)
    editing.move_bone(skeleton, poses, before, bone, offset)
    assert head(forward(skeleton, poses, [3]), bone) == pytest.approx(head(before, bone) + offset, abs=1e-8)


def test_a_bone_under_a_collapsed_parent_stays():
    skeleton, poses, _ = posed_chain(0)
    poses.scale[:, 1] = 0.0
    before = poses.location.copy()
    editing.move_bone(skeleton, poses, forward(skeleton, poses, [3]), 2, X)
    assert poses.location == pytest.approx(before)


@given(seeds, st.booleans(), vectors, turns)
def test_the_object_moves_alone_or_carries_all(seed, mirrored, location, turn):
    skeleton, poses, before = posed_chain(seed, mirrored)
    editing.move_object_alone(skeleton, poses, location, turn)
    assert poses.location[0, OBJECT] == pytest.approx(location)
    assert forward(skeleton, poses, [3])[3] == pytest.approx(before[3], abs=1e-8)
    poses.carry(location, turn)
    after = forward(skeleton, poses, [3])
    assert_turned(before[3], after[3], turn)
    assert head(after, 3) == pytest.approx(rotations.rotate(turn, head(before, 3)) + location, abs=1e-8)


@given(st.integers(0, 2**32 - 1), st.sampled_from([(300,), (60, 5)]))
def test_long_arrays_give_what_short_ones_do(seed, shape):
    a, b = rotations.normalized(np.random.default_rng(seed).normal(size=(2, *shape, 4)))
    for work in (rotations.multiply, lambda a, b: rotations.rotate(a, b[..., 1:])):
        for first, second in ((a, b), (a, b[:1]), (a[:1], b)):
            apart = [work(*pair) for pair in zip(*np.broadcast_arrays(first, second), strict=True)]
            assert np.abs(work(first, second) - apart).max() < 1e-12
