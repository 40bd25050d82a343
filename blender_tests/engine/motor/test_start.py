"""Where a take begins: on the ground, near it, or inside something."""

from math import nan, radians, tan

import pytest
from pytest import approx

from surefoot.engine.collision.world import World
from surefoot.engine.errors import SurefootError
from surefoot.engine.motor.settings import sized

from .scenes import FLOOR, REACH, Actor, box, profile, slope, stairs, world

CUBE = box((-1, -1, -1), (1, 1, 1))


def of_height(height):
    return sized(height, height / 6, height * 0.46)


@pytest.mark.parametrize(
    ("mesh", "spot"),
    [
        (FLOOR, (1, 2, 0)),
        (slope(40), (2, 0, 2 * tan(radians(40)))),
        (slope(40), (-0.05, 0, 0)),
        (stairs(0.3, 0.3), (0.75, 0, 0.9)),
        (stairs(0.4, 0.8), (0.7, 0, 0.4)),
    ],
)
def test_standing_on_the_ground_it_is_not_moved(mesh, spot):
    actor = Actor(world(ground=mesh), spot)
    assert actor.messages == []
    actor.run(0.5)
    for state in actor.states:
        assert state.grounded
        assert state.soles == approx(spot, abs=1e-9)


@pytest.mark.parametrize("height", [-0.35, -0.01, 0.01, 0.3])
def test_near_the_ground_it_is_snapped(height):
    actor = Actor(world(floor=FLOOR), (0, 0, height))
    assert actor.state.soles == approx((0, 0, 0))
    assert actor.state.grounded
    assert actor.messages == []


def test_high_up_or_in_mid_jump_it_is_left_in_the_air():
    for height, up_speed in ((2, 0), (0.2, 3)):
        state = Actor(world(floor=FLOOR), (0, 0, height), (1, 0, up_speed)).state
        assert state.soles == approx((0, 0, height))
        assert state.velocity == (1, 0, up_speed)
        assert not state.grounded


def test_a_little_inside_a_wall_it_is_pushed_out():
    actor = Actor(world(floor=FLOOR, wall=box((0.1, -9, 0), (3, 9, 3))))
    assert actor.state.soles == approx((0.1 - REACH, 0, 0), abs=1e-3)
    assert actor.state.grounded
    assert actor.messages == []


@pytest.mark.parametrize("height", [0.02, 0.5, 0.95, 1.2, 1.8, 2.3])
def test_the_default_cube_is_left_out_and_named(height):
    actor = Actor(world(Cube=CUBE), settings=of_height(height))
    (message,) = actor.messages
    assert '"Cube"' in message
    assert actor.state.soles == approx((0, 0, 0))
    assert actor.jump((0, 0, 6)) == approx(12 / 9.81, abs=1e-4)


def test_a_plane_through_the_hips_is_left_out():
    actor = Actor(world(Plane=FLOOR), (0, 0, -0.9))
    assert '"Plane"' in actor.messages[0]
    assert actor.run(1)[-1].soles == approx((0, 0, -0.9))


def test_a_small_character_on_a_floor_inside_a_cube_keeps_the_floor():
    actor = Actor(world(Cube=CUBE, floor=FLOOR), settings=of_height(0.6))
    assert len(actor.messages) == 1
    assert actor.state.support == "floor"


@pytest.mark.parametrize(
    ("meshes", "height"),
    [
        ({"room": box((-3, -3, 0), (3, 3, 3))}, 0),
        ({"room": box((-20, -20, 0), (20, 20, 20))}, 2),
        ({"dome": box((-90, -90, -90), (90, 90, 90)), "floor": FLOOR}, 0),
    ],
)
def test_a_room_or_a_sky_dome_stays(meshes, height):
    actor = Actor(world(**meshes), (0, 0, height))
    assert actor.messages == []
    assert actor.run(1)[-1].soles == approx((0, 0, 0), abs=1e-6)


def test_with_no_headroom_the_ceiling_is_named_and_not_the_floor():
    actor = Actor(world(floor=FLOOR, roof=profile((-9, 1.7), (9, 1.7))))
    assert len(actor.messages) == 1
    assert '"roof"' in actor.messages[0]


def test_the_endless_floor_comes_only_with_nothing_below():
    aside = world(far=box((5, 5, 0), (6, 6, 1)))
    assert Actor(aside, (0, 0, 3)).motor.world.floor == 3
    assert Actor(aside, (5.5, 5.5, 3)).motor.world.floor is None
    assert Actor(World(), (0, 0, 3)).state.grounded


@pytest.mark.parametrize(("gravity", "scale"), [(0, 1), (-9.81, 1), (9.81, 0), (nan, 1)])
def test_no_gravity_is_refused(gravity, scale):
    with pytest.raises(SurefootError, match="Gravity"):
        Actor(World(), gravity=gravity, gravity_scale=scale)
