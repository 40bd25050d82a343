"""Splines, and thinning them in a corridor."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from surefoot.engine.reduction.splines import Segments, Splines
from surefoot.engine.reduction.thinning import Corridor, thin

walks = st.builds(
    lambda seed, frames: np.random.default_rng(seed).normal(size=(3, frames)).cumsum(axis=1),
    st.integers(0, 999),
    st.integers(2, 60),
)


def thinned(values, slack):
    splines = Splines.through(values)
    corridor = Corridor(values - slack, values + slack, values, np.ones(values.shape))
    thin(splines, list(range(len(values))), corridor)
    return splines


def from_keys_alone(splines):
    keys = np.flatnonzero(splines.keyed)
    values, slopes = splines.values.ravel()[keys], splines.slopes.ravel()[keys]
    return np.append(Segments(keys).evaluate(values, slopes)[0], values[-1]).reshape(splines.keyed.shape)


@given(walks, st.floats(0.0, 5.0))
def test_thinned_curves_stay_in_the_corridor_and_keep_their_ends(values, slack):
    played = from_keys_alone(thinned(values, slack))
    assert np.abs(played - values).max() <= slack + 1e-9
    assert np.allclose(played[:, [0, -1]], values[:, [0, -1]], atol=1e-12)


@given(walks)
def test_restoring_a_frame_changes_no_other(values):
    splines, where = thinned(values, 2.0), values > 1.0
    expected = np.where(where, values, splines.values)
    splines.restore(Splines.through(values), where)
    assert np.allclose(from_keys_alone(splines), expected)


def test_a_cubic_needs_only_its_ends():
    assert thinned(np.linspace(-1.0, 1.0, 200)[None] ** 3, 1e-3).keyed.sum() == 2
