"""The two-bone solver, edge case by edge case."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from mathutils import Vector

from surefoot.engine.ik.two_bone import solve_one_limb, solve_two_bone
from surefoot.engine.maths import rotations
from surefoot.engine.maths.arrays import cross, length, rejection, unit

from .test_rotations import X, Y, Z, assert_same, directions, turns, vectors

ORIGIN = np.zeros(3)
BENT = (ORIGIN, np.array([0.0, -0.6, -0.8]), np.array([0.0, 0.0, -1.6]))
STRAIGHT = (ORIGIN, -Z, -2.0 * Z)

bones = st.builds(np.multiply, directions, st.floats(0.2, 2.0))
limbs = st.builds(lambda *parts: tuple(np.cumsum(parts, axis=0)), vectors, bones, bones)


def solved(limb, target, pole, softness=0.0):
    """Where the middle joint and the end go."""
    root, middle, end = limb
    upper, lower = solve_two_bone(*limb, target, pole, softness)
    assert length(upper) == pytest.approx(1.0) and length(lower) == pytest.approx(1.0)
    knee = root + rotations.rotate(upper, middle - root)
    return knee, knee + rotations.rotate(lower, end - middle)


def span(limb):
    upper, lower = length(np.diff(limb, axis=0))
    return abs(upper - lower), upper + lower


@given(limbs, directions, st.floats(0, 1), directions, st.sampled_from([1e-3, 1.0, 1e3]))
def test_a_target_in_reach_is_hit_at_any_size(limb, direction, share, pole, size):
    limb = size * np.array(limb)
    target = limb[0] + direction * np.interp(share, (0, 1), span(limb))
    assert solved(limb, target, pole)[1] == pytest.approx(target, abs=1e-5 * size)


@given(limbs, directions, st.floats(0.1, 0.9), directions)
def test_the_knee_goes_to_the_side_of_the_pole(limb, direction, share, pole):
    assume(length(cross(pole, direction)) > 0.01)
    knee, _ = solved(limb, limb[0] + direction * np.interp(share, (0, 1), span(limb)), pole)
    side = unit(rejection(knee - limb[0], direction))
    assert side == pytest.approx(unit(rejection(pole, direction)), abs=1e-4)


@given(limbs, directions, st.floats(1, 100), directions)
def test_a_target_too_far_is_pointed_at(limb, direction, times, pole):
    full = span(limb)[1] * direction
    assert solved(limb, limb[0] + times * full, pole)[1] == pytest.approx(limb[0] + full, abs=1e-5)


def test_a_target_too_near_folds_the_limb():
    assert solved((ORIGIN, -Z, -Z + 0.4 * Y), 0.1 * X, Y)[1] == pytest.approx(0.6 * X, abs=1e-5)


def test_a_target_on_the_root():
    assert solved(BENT, ORIGIN, -Y)[1] == pytest.approx(ORIGIN, abs=1e-5)


@given(turns, st.floats(0, 0.5))
def test_a_limb_on_target_does_not_turn(turn, softness):
    limb = rotations.rotate(turn, np.array(BENT))
    for found in solve_two_bone(*limb, limb[2], limb[1], softness):
        assert_same(found, rotations.IDENTITY, 1e-7)


@pytest.mark.parametrize("pole", [ORIGIN, Z, -Z], ids=["zero", "behind", "ahead"])
def test_a_pole_that_says_nothing_keeps_the_bend(pole):
    assert solved(BENT, -1.2 * Z, pole)[0] == pytest.approx((0.0, -0.8, -0.6))
    assert solved(STRAIGHT, -1.2 * Z, pole)[1] == pytest.approx(-1.2 * Z)


def test_a_straight_limb_bends_without_rolling():
    for found in solve_two_bone(*STRAIGHT, -1.2 * Z, Y):
        assert rotations.rotate(found, X) == pytest.approx(X)


def test_a_limb_folded_flat_opens():
    assert solved((ORIGIN, -Z, ORIGIN), 1.5 * X, Y)[1] == pytest.approx(1.5 * X)


@given(directions, st.floats(0.3, 1.9), directions)
def test_a_bent_knee_stays_a_hinge(direction, distance, pole):
    upper, lower = solve_two_bone(*BENT, distance * direction, pole)
    assert rotations.rotate(upper, X) == pytest.approx(rotations.rotate(lower, X), abs=1e-5)


@pytest.mark.parametrize("middle", [ORIGIN, -Z], ids=["upper", "lower"])
def test_a_zero_length_bone(middle):
    assert solved((ORIGIN, middle, -Z), 3.0 * X, Y)[1] == pytest.approx(X, abs=1e-5)


def test_a_limb_of_no_length_does_not_turn():
    for found in solve_two_bone(ORIGIN, ORIGIN, ORIGIN, X, Y):
        assert_same(found, rotations.IDENTITY)


def test_softness_keeps_the_knee_from_snapping():
    targets = np.linspace(1.6, 2.3, 200)[:, None] * -Z
    (hard, _), (soft, ends) = (solved(BENT, targets, -Y, softness) for softness in (0.0, 0.05))
    assert length(np.diff(soft, axis=0)).max() < 0.3 * length(np.diff(hard, axis=0)).max()
    assert (np.diff(length(ends)) > 0.0).all() and length(ends).max() < 2.0
    assert ends[:80] == pytest.approx(targets[:80])


@given(vectors, st.sampled_from([0.0, 0.1]))
def test_one_limb_is_solved_like_many(target, softness):
    assume(length(target) > 0.1 and unit(target)[2] < 0.9)
    pole = rotations.rotate(rotations.between(-Z, target), -Y)
    thigh, shin = map(Vector, np.diff(BENT, axis=0))
    upper, lower = solve_one_limb(thigh, shin, Vector(target), Vector(-Y), softness)
    joints = np.array([upper @ thigh, upper @ thigh + lower @ shin])
    assert joints == pytest.approx(np.array(solved(BENT, target, pole, softness)), abs=1e-3)
