import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from surefoot.engine.motor.ballistics import (
    Gravity,
    Unreachable,
    advance,
    flight_time,
    launch_speed,
    velocity_for_apex,
    velocity_for_time,
)

EARTH = Gravity(9.8, 9.8, 0)
gravities = st.builds(Gravity, st.floats(1, 90), st.floats(1, 90), st.just(0.0) | st.floats(3, 50))
points = st.tuples(*[st.floats(-9, 9)] * 3)


def end_of(start, velocity, seconds, gravity):
    rise = advance(velocity[2], seconds, gravity)[0]
    return start[0] + velocity[0] * seconds, start[1] + velocity[1] * seconds, start[2] + rise


def test_the_reference_jump():
    assert launch_speed(1.7, EARTH) == approx(5.772, abs=5e-4)
    assert flight_time(5.7723, 0, EARTH) == approx(1.178, abs=5e-4)


def test_a_fall_stops_gaining_at_the_terminal_speed():
    assert advance(0, 3, Gravity(5, 10, 10)) == approx((-25, -10))


@given(st.floats(-60, 60), st.floats(0, 3), st.floats(0, 3), gravities)
def test_two_advances_are_one(speed, first, second, gravity):
    rise, later = advance(speed, first, gravity)
    more, last = advance(later, second, gravity)
    whole = advance(speed, first + second, gravity)
    assert (rise + more, last) == approx(whole, abs=1e-6)


@given(points, points, st.floats(0.01, 9), gravities)
def test_an_arc_by_apex_peaks_there_and_ends_at_the_goal(start, goal, spare, gravity):
    apex = max(goal[2] - start[2], 0) + spare
    velocity = velocity_for_apex(start, goal, apex, gravity)
    assert advance(velocity[2], velocity[2] / gravity.rise, gravity)[0] == approx(apex)
    seconds = flight_time(velocity[2], goal[2] - start[2], gravity)
    assert end_of(start, velocity, seconds, gravity) == approx(goal, abs=1e-6)


@given(points, points, st.floats(0.1, 5), gravities)
def test_an_arc_by_time_ends_at_the_goal(start, goal, seconds, gravity):
    if gravity.terminal and start[2] - goal[2] > gravity.terminal * seconds:
        with pytest.raises(Unreachable, match="terminal"):
            velocity_for_time(start, goal, seconds, gravity)
    else:
        velocity = velocity_for_time(start, goal, seconds, gravity)
        assert end_of(start, velocity, seconds, gravity) == approx(goal, abs=1e-6)


def test_a_goal_above_the_apex_or_with_no_time_is_unreachable():
    with pytest.raises(Unreachable, match=r"2\.4 m up and the jump height is 1\.7 m"):
        velocity_for_apex((0, 0, 0), (1, 0, 2.4), 1.7, EARTH)
    with pytest.raises(Unreachable, match="no time"):
        velocity_for_time((0, 0, 0), (1, 0, 0), 0, EARTH)
