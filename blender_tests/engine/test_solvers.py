"""The solvers, on random chains."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from surefoot.engine.ik import limits
from surefoot.engine.ik.ccd import solve_ccd
from surefoot.engine.ik.chains import Goal, Linkage, joint_toward
from surefoot.engine.ik.fabrik import solve_fabrik
from surefoot.engine.ik.solving import SOLVERS, solve
from surefoot.engine.maths import rotations
from surefoot.engine.maths.arrays import length, unit
from surefoot.engine.model.pins import Solver

FRAMES = 12
KINDS = [limits.FREE, limits.cone(0.9, 0.5), limits.hinge(-0.2, 2.0)]
seeds = st.integers(0, 2**32 - 1)
every_solver = pytest.mark.parametrize("solver", SOLVERS, ids=lambda solver: solver.name)


def chain(points, targets, kinds=None):
    points = np.broadcast_to(points, (len(targets), *np.shape(points)[-2:])).astype(float)
    kinds = kinds or [limits.FREE] * (points.shape[1] - 1)
    joints = [joint_toward(n - 1, points[:, n], points[:, n + 1], kind) for n, kind in enumerate(kinds)]
    return Linkage.of(joints, [Goal(len(joints) - 1, points[:, -1], np.array(targets, dtype=float))])


def reachable(linkage, chance):
    """With the targets where some angles within the limits put the tips."""
    angles = linkage.limit.held(chance.uniform(-1.2, 1.2, linkage.heads.shape))
    linkage.targets[:] = linkage.place(angles).tips
    return linkage


def random_chain(seed, count, limited):
    chance = np.random.default_rng(seed)
    bones = unit(chance.normal(size=(FRAMES, count + 1, 3))) * chance.uniform(0.4, 1.0, (count + 1, 1))
    points = np.cumsum(bones, axis=1) * 10.0 ** chance.uniform(-2, 2)
    kinds = [KINDS[kind] for kind in chance.integers(0, 3, count)] if limited else None
    return reachable(chain(points, points[:, -1], kinds), chance)


def bone_lengths(heads, tips):
    return length(np.diff(np.concatenate([heads, tips], axis=1), axis=1))


@every_solver
@settings(max_examples=20)
@given(seeds, st.integers(3, 7), st.booleans())
def test_reachable_targets_are_hit_with_lengths_and_limits_kept(solver, seed, count, limited):
    linkage = random_chain(seed, 2 if solver is Solver.TWO_BONE else count, limited)
    placed = linkage.place(solve(linkage, SOLVERS[solver]))
    lengths = bone_lengths(linkage.heads, linkage.tips)
    assert (length(placed.tips - linkage.targets)[:, 0] < 1e-3 * lengths.sum(axis=1)).all()
    assert np.allclose(bone_lengths(placed.heads, placed.tips), lengths)
    for joint in range(len(linkage.parents)):
        neutral = rotations.multiply(placed.inherited(joint - 1), linkage.neutral[:, joint])
        turned = rotations.multiply(placed.turns[:, joint], linkage.posed[:, joint])
        bend = rotations.multiply(rotations.inverse(neutral), turned)
        if linkage.high[0, joint, 0] == 0.9:
            assert (rotations.rotate(bend, limits.Y)[:, 1] > np.cos(0.9) - 1e-9).all()
        elif linkage.high[0, joint, 0] == 2.0:
            assert np.allclose(rotations.to_vector(bend)[:, 1:], 0.0)
            assert (np.abs(rotations.to_vector(bend)[:, 0] - 0.9) < 1.1 + 1e-9).all()


@pytest.mark.parametrize("sweeping", [solve_ccd, solve_fabrik])
@settings(max_examples=10)
@given(seeds)
def test_ccd_and_fabrik_get_there_by_themselves(sweeping, seed):
    arc = [(np.sin(0.4 * n), np.cos(0.4 * n) - 1.0, 0.0) for n in range(6)]
    linkage = chain(arc, 1.3 * unit(np.random.default_rng(seed).normal(size=(FRAMES, 3))))
    assert linkage.miss(sweeping(linkage, linkage.start(), sweeps=100)).max() < 1e-3


@settings(max_examples=15)
@given(seeds)
def test_two_goals_share_a_trunk(seed):
    points = np.array([(0, 0, 0), (0, 0, 1), (1, 0, 2), (2, 0.2, 2), (-1, 0, 2), (-2, 0.2, 2.0)])[:, None]
    points = points.repeat(FRAMES, axis=1)
    joints = [
        joint_toward(parent, head, head + limits.Y, KINDS[n < 2])
        for n, (parent, head) in enumerate(zip((-1, 0, 1, 2, 1, 4), points, strict=True))
    ]
    goals = [Goal(end, 1.4 * points[end], points[end]) for end in (3, 5)]
    linkage = reachable(Linkage.of(joints, goals), np.random.default_rng(seed))
    assert linkage.miss(solve(linkage, SOLVERS[Solver.JACOBIAN])).max() < 1e-3


@every_solver
def test_a_straight_chain_bends_for_a_target_on_its_line_and_points_at_one_too_far(solver):
    targets = [(0, 1.5, 0), (0, -1, 0), (0, 0, 0), (0, 2, 0), (9, 0, 0), (0, 9, 0)]
    linkage = chain([(0, 0, 0), (0, 1, 0), (0, 2, 0)], targets)
    tips = linkage.place(solve(linkage, SOLVERS[solver])).tips[:, 0]
    assert np.allclose(tips, [*targets[:4], (2, 0, 0), (0, 2, 0)], atol=2e-3)


@every_solver
@pytest.mark.parametrize("heights", [(0, 0, 0), (0, 0, 1), (0, 1, 1)])
def test_bones_of_no_length_give_no_nan(solver, heights):
    linkage = chain([(0, 0, z) for z in heights], [(1, 0, 0), (0, 0, 0), (0, 0, -5)], KINDS[1:])
    assert np.isfinite(linkage.place(solve(linkage, SOLVERS[solver], smoothing=1)).turns).all()


@every_solver
def test_a_target_that_glides_out_of_reach_and_back_jolts_no_joint(solver):
    count, along = 2 if solver is Solver.TWO_BONE else 5, np.linspace(0.0, 2.0 * np.pi, 120)
    arc = [(np.sin(turn), np.cos(turn) - 1.0, 0.0) for turn in np.linspace(0.0, 1.5, count + 1)]
    targets = np.column_stack([1.1 + 0.5 * np.sin(along), -0.5 + 0.3 * np.cos(along), 0.5 * np.sin(along)])
    linkage = chain(arc, targets, [limits.cone(1.5, 0.5)] * count)
    heads = linkage.place(solve(linkage, SOLVERS[solver], smoothing=3)).heads
    assert length(np.diff(heads, axis=0)).max() < 0.1 * linkage.size[0]


@given(seeds)
def test_angles_stand_for_the_rotation_that_they_came_from(seed):
    bends = unit(np.random.default_rng(seed).normal(size=(FRAMES, 4)))
    assert np.allclose(rotations.aligned(limits.from_angles(limits.to_angles(bends)), bends), bends)
