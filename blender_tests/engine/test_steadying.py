"""The path that Steady Gaits gives the hips, for any idle and any walk."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from surefoot.engine.clips import steadying

TURNS = np.linspace(0.0, 2.0 * np.pi, 40, endpoint=False)
bounces, sways = st.floats(0.0, 0.3), st.floats(0.0, 0.2)


def hips(height, bounce, sway=0.0):
    return np.column_stack([sway * np.sin(TURNS), 0.0 * TURNS, height + 0.5 * bounce * np.cos(2.0 * TURNS)])


@given(st.floats(0.8, 1.2), bounces, sways, st.floats(0.0, 0.08))
def test_a_walk_ends_up_near_its_idle_and_keeps_some_bounce(height, bounce, sway, breath):
    walk, idle = hips(height, bounce, sway), hips(1.0, breath)
    steady = walk + steadying.hip_shifts(walk, idle, walks=True, upright=False)
    assert np.ptp([*steady[:, 2], *idle[:, 2]]) < steadying.DIP + 1e-9
    assert min(bounce, steadying.LEAST_BOUNCE) - 1e-9 < np.ptp(steady[:, 2]) < bounce + 1e-9
    assert np.abs(steady[:, 0]).max() == pytest.approx(min(sway, steadying.SWAY), abs=1e-9)


@given(st.floats(1.0, 1.2), st.floats(0.0, 0.08))
def test_an_upright_walk_is_not_pressed_down_to_a_crouched_idle(height, bounce):
    walk = hips(height, bounce)
    assert (
        steadying.hip_shifts(walk, hips(1.0, 0.0), walks=True, upright=True).min() > -steadying.SINKING - 1e-9
    )


@given(bounces)
def test_a_run_and_a_crouching_walk_keep_their_height(bounce):
    assert not steadying.hip_shifts(hips(1.1, bounce), hips(1.0, 0.0), walks=False, upright=True).any()
    assert not steadying.hip_shifts(hips(0.6, bounce), hips(1.0, 0.0), walks=True, upright=True).any()
