from math import inf, radians, sqrt, tan

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st
from mathutils import Euler, Matrix
from pytest import approx

from surefoot.engine.collision.shapes import Collider, Shape
from surefoot.engine.collision.world import World
from surefoot.engine.maths.geometry import Triangle

from .scenes import FLOOR, box, placed, profile, slope, with_mover, world

CUBE = box((-1, -1, -1), (1, 1, 1))
coordinates = st.integers(-300, 300).map(lambda number: number / 100)
points = st.tuples(coordinates, coordinates, coordinates)


def test_a_ray_gets_the_first_surface_with_its_normal_facing_back():
    scene = world(cube=CUBE).view(floor=-5)
    assert scene.raycast((0, 0, 4), (0, 0, -2), inf, 0) == ((0, 0, 1), (0, 0, 1), 3, "cube")
    assert scene.raycast((0, 0, 0), (0, 0, 1), 9, 0).normal == (0, 0, -1)
    assert scene.raycast((3, 0, 0), (0, 0, -1), 9, 0).point == (3, 0, -5)
    assert scene.raycast((0, 0, 4), (0, 0, -1), 2.9, 0) is None


def test_a_sphere_stops_at_a_face_or_an_edge():
    scene = world(cube=CUBE)
    assert scene.sweep_sphere((5, 0, 0), 0.5, (-1, 0, 0), 9, 0).distance == approx(3.5, abs=1e-5)
    assert scene.sweep_sphere((5, 0, 1.3), 0.5, (-1, 0, 0), 9, 0).normal == approx((0.8, 0, 0.6), abs=1e-4)
    assert scene.sweep_sphere((5, 0, 1.6), 0.5, (-1, 0, 0), 9, 0) is None
    assert scene.sweep_sphere((1.2, 0, 0), 0.5, (1, 0, 0), 9, 0).distance == 0


def test_ground_below_follows_slopes_and_movers():
    scene = with_mover(world(ramp=slope(30)), "lift", CUBE, lambda time: placed((-5, 0, time)))
    spots = np.array([(2, 0, 3), (-5, 0, 4), (-5, 0, 4), (99, 0, 1), (-1, 0, 9)])
    heights, normals = scene.ground_below(spots, 4, np.array([0, 2, 1, 0, 0]))
    assert heights == approx([2 * tan(radians(30)), 3, 2, np.nan, np.nan], nan_ok=True)
    assert normals[0] == approx((-0.5, 0, sqrt(0.75)))


def test_the_top_is_over_the_middle_or_else_the_nearest_footing():
    trench = profile((-4, 1), (-1, 1), (0.1, -9), (2, 2), (4, 2), width=2)
    scene = world(cube=CUBE, trench=trench, wall=profile((0, 0), (0, 3)))
    assert scene.top_of("cube", 0) == (0, 0, 1)
    x, _, z = scene.top_of("trench", 0)
    assert -4 < x < -1
    assert z == approx(1)
    assert scene.top_of("wall", 0) is None
    assert scene.top_of("unknown", 0) is None


@given(points, points, st.tuples(*[st.sampled_from([-2, -0.5, 0, 1, 3])] * 3), points)
def test_a_transformed_collider_is_as_near_as_its_transformed_vertices(shift, angles, scale, point):
    assume(scale.count(0) < 2)
    matrix = np.array(Matrix.LocRotScale(shift, Euler(angles), scale))
    moved = np.array(CUBE[0]) @ matrix[:3, :3].T + matrix[:3, 3]
    placed_cube = World([Collider("cube", Shape.from_faces(*CUBE), matrix)])
    assert placed_cube.clearance(point, 20, 0) == approx(
        world(cube=(moved, CUBE[1])).clearance(point, 20, 0), abs=1e-4
    )


@given(st.lists(points, min_size=2, max_size=8))
def test_the_broad_phase_misses_nothing(spots):
    tiles = {
        f"{x},{y}": box((x, y, -1), (x + 0.3, y + 0.3, x / 4 + 0.1)) for x in range(-3, 3) for y in range(3)
    }
    scene = world(**tiles)
    for spot in spots:
        nearest = min(world(tile=tile).clearance(spot, 0.8, 0) for tile in tiles.values())
        assert scene.clearance(spot, 0.8, 0) == approx(nearest, abs=1e-6)


@given(points, points, points, coordinates, coordinates)
def test_a_dropped_sphere_just_touches_its_triangle(a, b, c, x, y):
    assume(np.linalg.norm(np.cross(np.subtract(b, a), np.subtract(c, a))) > 0.01)
    triangle, scene = Triangle.of(a, b, c), world(one=([a, b, c], [(0, 1, 2)]))
    height = triangle.resting_height(x, y, 2.005)
    if height == -inf:
        assert all(scene.clearance((x, y, z), 9, 0) > 2.004 for z in np.linspace(-4, 4, 20))
    else:
        assert scene.clearance((x, y, height), 9, 0) == approx(2.005, abs=1e-4)
        assert scene.clearance((x, y, height + 0.05), 9, 0) > 2.005
        assert np.linalg.norm(np.subtract(triangle.closest((x, y, height)), (x, y, height))) == approx(2.005)


def test_a_name_can_be_left_out():
    scene = with_mover(world(floor=FLOOR), "lift", CUBE, lambda time: placed())
    assert scene.view(without={"lift"}).raycast((0, 0, 5), (0, 0, -1), 9, 0).name == "floor"
    assert scene.view(without={"floor"}).raycast((3, 0, 5), (0, 0, -1), 9, 0) is None
