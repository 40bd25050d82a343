"""Orders in a take: how they queue, end each other and give way to the stick."""

import math

import pytest

from blender_tests.engine.runtime.plays import move
from surefoot.engine.model.orders import Order, OrderKind
from surefoot.engine.model.take import Key, KeyKind


def face(time, **settings):
    return Key(time, KeyKind.ORDER, order=Order(OrderKind.FACE, **settings))


@pytest.mark.parametrize("angle", [0.5, -math.pi, 1.5 * math.pi])
def test_face_turns_on_the_spot_the_way_that_it_is_told(play, angle):
    done = play([face(0.1, angle=angle)], 5)
    assert done.state.motor.yaw == pytest.approx(angle, abs=0.01)
    assert abs(done.soles).max() < 1e-6


def test_face_stops_before_it_turns(play):
    done = play([move(0), face(1.5, position=(50, 0, 0))], 6)
    turning = [state for state in done.trace.path if abs(state.yaw) > 1e-3]
    assert max(math.hypot(*state.velocity) for state in turning) < 0.05
    x, y, _ = done.state.motor.soles
    assert done.state.motor.yaw == pytest.approx(math.atan2(50 - x, y), abs=0.01)


def test_an_order_that_waits_follows_the_one_before(play):
    assert play([face(0, angle=1), face(0, angle=1, wait=True)], 5).state.motor.yaw == pytest.approx(
        2, abs=0.01
    )
    assert play([face(0, angle=1), face(0, angle=-1)], 5).state.motor.yaw == pytest.approx(-1, abs=0.01)


def test_the_stick_takes_over_from_an_order(play):
    assert play([face(0, angle=3), move(0.2)], 4).state.motor.soles[1] < -3
