"""Lines, and the pace along them."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from blender_tests.support.paths import gaps
from surefoot.engine.navigation.line import Agility, distances_along, make_line, nearest_along
from surefoot.engine.navigation.pace import paced, timetable

HUMAN = Agility(cut=0.006, turning_room=0.6, easing=4.5, grip=18.0, turn_speed=4.7, crawl=0.15)
DT = 1 / 60
COORDINATES = st.integers(-40, 40).map(lambda number: number / 8)
POINTS = st.lists(st.tuples(COORDINATES, COORDINATES), min_size=2, max_size=7).map(np.array)


@given(POINTS, st.floats(0.4, 6.0))
def test_any_poly_line_is_followed_closely_and_smoothly(points, cruise):
    assume(distances_along(points)[-1] > 0.0)
    line = make_line(points, HUMAN)
    pace = paced(line, (0.0, line.length), 0.0, cruise, 0.0, HUMAN.easing)
    rows = timetable(line, pace, line.yaw_at(0.0), None, HUMAN, DT)
    assert gaps(rows, points).max() <= HUMAN.cut
    assert gaps(points, line.points).max() <= 1.01 * HUMAN.cut
    assert rows[-1, :2] == pytest.approx(points[-1], abs=1e-6)
    assert rows[:, 4].max() <= cruise + 1e-9
    assert np.abs(np.diff(rows[:, 4])).max() <= 1.001 * HUMAN.easing * DT
    assert np.linalg.norm(np.diff(rows[:, :2], 2, axis=0), axis=1).max() <= 1.5 * HUMAN.grip * DT**2
    assert np.abs(np.diff(rows[:, 2])).max() <= 1.2 * HUMAN.turn_speed * DT


def test_a_straight_line_takes_the_textbook_time():
    line = make_line(np.array([(0.0, 0.0), (10.0, 0.0)]), HUMAN)
    pace = paced(line, (0.0, 10.0), 0.0, 3.0, 0.0, HUMAN.easing)
    assert pace.duration == pytest.approx(10.0 / 3.0 + 3.0 / HUMAN.easing, abs=1e-3)


def test_a_spot_that_is_passed_twice_is_found_on_the_first_pass():
    there_and_back = np.array([(0.0, 0.0), (4.0, 0.0), (0.0, 0.001)])
    found = nearest_along(there_and_back, distances_along(there_and_back), np.array([1.0, 0.2]), 0.01)
    assert found == pytest.approx(1.0, abs=1e-3)


def test_a_turn_on_the_way_to_a_facing_ends_on_it():
    line = make_line(np.array([(0.0, 0.0), (0.0, -3.0)]), HUMAN)
    rows = timetable(line, paced(line, (0.0, 3.0), 0.0, 1.4, 0.0, HUMAN.easing), 3.0, -2.0, HUMAN, DT)
    assert rows[[0, 75, -1], 2] == pytest.approx((3.0, 0.0, -2.0), abs=0.01)
