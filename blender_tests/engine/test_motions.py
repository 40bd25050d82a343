"""The weights of blend spaces."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from surefoot.engine.clips.blend_space import BlendSpace
from surefoot.engine.model.motions import Motion, Sample, Space

places = st.tuples(st.integers(-5, 5), st.integers(-5, 5))
points = st.tuples(st.floats(-8, 8), st.floats(-8, 8))


def space(kind, *spots):
    return BlendSpace(Motion(space=kind, samples=tuple(Sample("clip", x=x, y=y) for x, y in spots)))


@given(st.sampled_from(Space), st.lists(places, min_size=1, max_size=9), points)
def test_at_most_three_weights_add_up_to_one(kind, spots, point):
    weights = [weight for _, weight in space(kind, *spots).weights(point)]
    assert len(weights) <= 3
    assert min(weights) > -1e-8
    assert sum(weights) == pytest.approx(1.0)


@given(st.lists(places, min_size=3, max_size=9, unique=True), st.floats(0, 1), st.floats(0, 1))
def test_inside_the_samples_the_blend_is_at_the_point(spots, first, second):
    a, b, c = np.array(spots[:3], dtype=float)
    point = (a + (b - a) * first) * (1 - second) + c * second
    blend = sum(weight * np.array(spots[n]) for n, weight in space(Space.PLANE, *spots).weights(tuple(point)))
    assert blend == pytest.approx(point, abs=1e-5)


def test_outside_it_takes_the_nearest_edge():
    weights = dict(space(Space.PLANE, (0, 0), (2, 0), (1, 2)).weights((0.5, -3.0)))
    assert weights == pytest.approx({0: 0.75, 1: 0.25})


def test_a_line_holds_its_ends():
    line = space(Space.LINE, (4, 0), (1, 0), (2, 0))
    assert dict(line.weights((0.0, 0.0)))[1] == dict(line.weights((9.0, 0.0)))[0] == 1.0
    assert dict(line.weights((3.5, 0.0))) == pytest.approx({2: 0.25, 0: 0.75})
