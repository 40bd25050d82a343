"""The avoidance solver against RVO2, and the neighbour search against trying every pair."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from blender_tests.support.corpus import missing
from surefoot.engine.maths.neighbours import close_pairs
from surefoot.engine.runtime.simulation.orca import best_velocities, dot, escape

COUNT, RADIUS, HORIZON, STEP, TOP = 10, 0.3, 2.0, 0.25, 2.0


def scattered(rng, count, size):
    return size * (rng.uniform(-1, 1, count) + 1j * rng.uniform(-1, 1, count))


def reference(places, velocities, wishes):
    try:
        import pyrvo
    except ImportError:
        missing("pyrvo is not installed")
    simulator = pyrvo.RVOSimulator(STEP, 100.0, COUNT, HORIZON, HORIZON, RADIUS, TOP)
    for place, velocity, wish in zip(places, velocities, wishes, strict=True):
        number = simulator.add_agent((place.real, place.imag))
        simulator.set_agent_velocity(number, (velocity.real, velocity.imag))
        simulator.set_agent_pref_velocity(number, (wish.real, wish.imag))
    simulator.do_step()
    return np.array([complex(*simulator.get_agent_velocity(number).to_tuple()) for number in range(COUNT)])


@pytest.mark.oracle
@pytest.mark.parametrize("size", [4.0, 1.5])
def test_velocities_agree_with_rvo2(size):
    """The smaller square has overlaps, and agents for whom no velocity is permitted."""
    first, second = np.nonzero(~np.eye(COUNT, dtype=bool))
    for seed in range(100):
        rng = np.random.default_rng(seed)
        places, velocities, wishes = (scattered(rng, COUNT, extent) for extent in (size, 1.0, 1.6))
        ways, depths = escape(
            places[second] - places[first], velocities[first] - velocities[second], 2 * RADIUS, HORIZON, STEP
        )
        bounds = dot(velocities[first], ways) + 0.5 * depths
        ours = best_velocities(
            wishes, np.full(COUNT, TOP), ways.reshape(COUNT, -1), bounds.reshape(COUNT, -1), rounds=30
        )
        assert np.abs(ours - reference(places, velocities, wishes)).max() < 2e-3, seed


@given(st.integers(0, 999), st.integers(2, 300), st.floats(0.1, 5.0))
def test_close_pairs_are_all_and_only_those_within_reach(seed, count, reach):
    points = scattered(np.random.default_rng(seed), count, 10.0)
    near = (np.abs(points[:, None] - points) < reach) & ~np.eye(count, dtype=bool)
    assert sorted(zip(*close_pairs(points, reach), strict=True)) == list(zip(*np.nonzero(near), strict=True))
