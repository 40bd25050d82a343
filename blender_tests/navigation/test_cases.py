"""Levels in which other tools' navmeshes are known to fail. The capsule's radius is 0.3."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from surefoot.engine.collision.shapes import Collider, Shape
from surefoot.engine.collision.world import World
from surefoot.engine.motor.ballistics import Gravity
from surefoot.engine.motor.handling import handling_of
from surefoot.engine.motor.settings import MotorSettings
from surefoot.engine.navigation.leaps import Athlete
from surefoot.engine.navigation.navigator import Navigator

BODY = MotorSettings(radius=0.3, height=1.8, step_height=0.35, run_speed=4.0)
ATHLETE = Athlete(BODY, handling_of(BODY, 0.85), Gravity(9.81, 9.81), 1.0, 3.6)
FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
FLOOR = ((-20, -20, -1), (20, 20, 0))


def level(*boxes, matrix=None):
    """Each box is its lowest and its highest corner."""
    shapes = [
        Shape.from_faces([(x, y, z) for x in (a[0], b[0]) for y in (a[1], b[1]) for z in (a[2], b[2])], FACES)
        for a, b in boxes
    ]
    placed = np.eye(4) if matrix is None else matrix
    world = World([Collider(f"Box {number}", shape, placed) for number, shape in enumerate(shapes)])
    return Navigator(BODY, world, ATHLETE)


def why_not(navigator, start, goal, jumps=True):
    route = navigator.route(start, goal, jumps)
    assert not route.complete
    return navigator.why_not(route, goal, jumps, lambda length: f"{length:.1f}"), route.points[-1]


def test_nobody_is_placed_or_routed_inside_a_closed_box():
    navigator = level(FLOOR, ((-2, -2, 0), (2, 2, 3)))
    x, y, z = navigator.nearest((0.5, 0.0, 0.0))
    assert max(abs(x), abs(y)) > 2.29 or z > 2.9
    route = navigator.route((-5, 0, 0), (5, 0, 0), jumps=True)
    assert route.complete and route.length > 2 * math.hypot(3, 2.3) + 4 - 0.2


@pytest.mark.parametrize("out", [0.0, 5000.0])
def test_a_clear_line_is_straight_past_small_polygons_and_across_tiles(out):
    posts = [((x, x / 2 + 1.5, 0), (x + 0.2, x / 2 + 1.7, 2)) for x in range(-16, 16, 2)]
    matrix = np.eye(4)
    matrix[:2, 3] = out
    route = level(FLOOR, *posts, matrix=matrix).route((out - 18, out - 9, 0), (out + 18, out + 9, 0))
    assert route.complete and len(route.points) == 2


def test_it_goes_round_a_gap_that_is_narrower_than_the_body():
    route = level(FLOOR, ((-3, -1, 0), (-0.27, 1, 2)), ((0.27, -1, 0), (3, 1, 2))).route(
        (0, -4, 0), (0, 4, 0)
    )
    assert route.complete and max(abs(x) for x, _, _ in route.points) > 3.2


@settings(max_examples=25)
@given(st.floats(0.0, math.tau), st.floats(0.0, 1.0))
def test_it_goes_through_a_door_of_80_cm_at_any_angle(angle, shift):
    cos, sin = math.cos(angle), math.sin(angle)
    matrix = np.array([(cos, -sin, 0, 6 + shift), (sin, cos, 0, 6), (0, 0, 1, 0), (0, 0, 0, 1)])
    walls = ((-3, -0.1, 0), (-0.4, 0.1, 3)), ((0.4, -0.1, 0), (3, 0.1, 3))
    start, goal = (tuple(matrix[:3] @ (x, y, 0, 1)) for x, y in ((1, -2), (-2, 2)))
    assert level(((-3, -3, -1), (3, 3, 0)), *walls, matrix=matrix).route(start, goal).complete


def test_open_stairs_over_a_floor_are_climbed_across_a_tile_border():
    treads = [
        ((-3 + 0.3 * at, -1, 0.2 * at + 0.15), (-2.7 + 0.3 * at, 1, 0.2 * at + 0.2)) for at in range(20)
    ]
    navigator = level(FLOOR, *treads, ((3, -1, 3.9), (6, 1, 4)))
    route = navigator.route((4, 0, 0), (4, 0, 4), jumps=False)
    assert route.complete and min(x for x, _, _ in route.points) < -2.5
    assert route.points[-1][2] == pytest.approx(4.0, abs=0.01)
    assert not navigator.is_clear((-4, 0, 0), (4, 0, 0))


def test_stairs_with_treads_too_narrow_for_the_motor_are_no_way_up():
    treads = [((0.1 * at, -3, 0), (4, 3, 0.15 * at + 0.15)) for at in range(10)]
    assert not level(FLOOR, *treads).route((-2, 0, 0), (3, 0, 1.5)).complete


def test_a_low_fin_with_no_top_to_step_on_is_gone_round():
    route = level(FLOOR, ((0, -2, 0), (0, 2, 0.25))).route((-2, 0, 0), (2, 0, 0))
    assert route.complete and max(abs(y) for _, y, _ in route.points) > 2.2


@pytest.mark.parametrize("mirror", [(1, 1, 1), (-1, 1, 1), (1, 1, -1)])
def test_a_floor_of_separate_or_mirrored_tiles_has_no_holes(mirror):
    tiles = [((x, y, -0.1), (x + 0.995, y + 0.995, 0.1)) for x in range(-4, 4) for y in range(-4, 4)]
    navigator = level(*tiles, matrix=np.diag([*mirror, 1.0]))
    assert len(navigator.route((-3.5, -3.2, 0.1), (3.5, 3.1, 0.1)).points) == 2
    assert not navigator.walls((0, 0, 0.1), 3.0)


def test_a_huge_slab_is_built_only_where_it_is_walked_on():
    navigator = level(((-600, -1250, -1), (600, 1250, 0)), ((-1, -9, 0), (1, 9, 3)))
    assert navigator.route((-20, 0, 0), (20, 0, 0), jumps=True).complete
    assert len(navigator.mesh.tiles) < 60


def test_a_sealed_house_on_a_huge_slab_is_found_out_promptly():
    walls = [((x, -3, 0), (x + 0.2, 3, 3)) for x in (-3, 3)] + [
        ((-3, y, 0), (3.2, y + 0.2, 3)) for y in (-3, 3)
    ]
    navigator = level(((-600, -1250, -1), (600, 1250, 0)), *walls)
    text, nearest = why_not(navigator, (-10, 0, 0), (-2, 0, 0))
    assert '"Box 1" is in the way' in text
    assert nearest == pytest.approx((-3.3, 0, 0), abs=0.15)
    assert len(navigator.mesh.tiles) < 150


@pytest.mark.parametrize(
    ("other", "jumps", "said"),
    [
        (((4.5, -3, -1), (9, 3, 0)), True, "the gap is 4.5 and the jump reaches 3."),
        (((1.5, -3, -1), (9, 3, 0)), False, "there is a gap of 1.5; allow jumps"),
        (((0, -3, -1), (9, 3, 1.6)), True, "it is 1.6 up and the jump reaches 1.0"),
        (((0, -3, -6), (9, 3, -5)), True, "the drop is 5.0 and the deepest is 3.6"),
    ],
)
def test_where_there_is_no_route_it_says_why(other, jumps, said):
    text, nearest = why_not(level(((-9, -3, -1), (0, 3, 0)), other), (-5, 0, 0), (7, 0, other[1][2]), jumps)
    assert text.startswith(said)
    assert nearest[0] == pytest.approx(-0.3, abs=0.15)


@settings(max_examples=20)
@given(st.lists(st.tuples(*[st.floats(0.0, 1.0)] * 4), min_size=3, max_size=12))
def test_a_route_among_any_blocks_keeps_the_body_clear_of_them(blocks):
    boxes = [((2 + 7 * x, 1 + 9 * y, 0), (2.1 + 7 * x + w, 1.1 + 9 * y + 3 * d, 3)) for x, y, w, d in blocks]
    navigator = level(((0.5, 0.5, -1), (12, 12, 0)), *boxes)
    corners = np.array(navigator.route((1, 6, 0), (11.5, 6, 0)).points)
    for x, y, _ in np.linspace(corners[:-1], corners[1:], 60).reshape(-1, 3).tolist():
        assert navigator.world.clearance((x, y, 0.9), 1.0, 0.0) > 0.3 - 0.1
