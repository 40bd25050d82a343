"""The motor on the ground: seams, slopes, steps, ledges and corners."""

import pickle
from math import cos, pi, radians, sin, tan

import numpy as np
import pytest
from pytest import approx

from surefoot.engine.collision.shapes import Collider, Shape
from surefoot.engine.collision.world import World
from surefoot.engine.motor.motor import Ground, MoveCommand
from surefoot.engine.motor.settings import sized

from .scenes import (
    DT,
    FLOOR,
    HUMAN,
    REACH,
    Actor,
    box,
    go,
    placed,
    positions,
    profile,
    slope,
    soles,
    speeds,
    stairs,
    world,
)

SEAM = {"left": box((-5, -5, -1), (0, 5, 0)), "right": box((0, -5, -1), (5, 5, 0))}


def grounded(states):
    return all(state.ground is Ground.GROUNDED for state in states)


def test_standing_on_a_seam_does_not_drift():
    states = Actor(world(**SEAM)).run(2)
    assert grounded(states)
    assert soles(states) == approx(0, abs=1e-12)


def test_walking_over_a_seam_does_not_snag():
    states = Actor(world(**SEAM), (-2, 0, 0)).run(3, go(1.4))
    assert grounded(states)
    assert speeds(states) == approx(1.4)
    assert soles(states)[:, 2] == approx(0, abs=1e-6)


def test_sliding_along_flush_wall_pieces_does_not_snag():
    pieces = {f"wall{i}": box((i, 1, 0), (i + 1, 2, 3)) for i in range(10)}
    states = Actor(world(floor=FLOOR, **pieces), (0.5, 0.6, 0)).run(4, go(2, 2))[10:]
    assert np.diff(positions(states)[:, 0]) / DT == approx(2, abs=1e-3)
    assert positions(states)[:, 1] == approx(1 - REACH, abs=1e-3)
    assert states[-1].blocker == "wall8"


@pytest.mark.parametrize("degrees", [10, 30, 45])
@pytest.mark.parametrize("speed", [0.3, 1.4, 10])
def test_a_ramp_meeting_a_flat_does_not_stall_and_the_soles_stay_on_both(degrees, speed):
    actor = Actor(world(ramp=slope(degrees)), (-1, 0, 0))
    actor.run(3 / speed, go(speed))
    actor.run(3 / speed, go(-speed))
    path = soles(actor.states)
    assert grounded(actor.states)
    assert speeds(actor.states) == approx(speed)
    assert path[:, 2] == approx(np.maximum(path[:, 0], 0) * tan(radians(degrees)), abs=1e-3)


def test_running_off_a_wedge_leaves_cleanly():
    actor = Actor(world(wedge=profile((-9, 0), (0, 0), (4, 2), (4, 0), (30, 0))), (-1, 0, 0))
    states = actor.run(3, go(5))
    flags = np.array([state.grounded for state in states])
    assert np.count_nonzero(np.diff(flags)) == 2
    assert speeds(states) == approx(5)
    assert not any(state.blocker for state in states)


@pytest.mark.parametrize("overhang", [0.0, 0.1, 0.19])
def test_standing_at_a_ledge_is_steady(overhang):
    actor = Actor(world(ledge=box((-5, -5, -3), (0, 5, 0))), (overhang - 1, 0, 0))
    actor.run(1, go(1))
    actor.run(2, go(0))
    assert grounded(actor.states)
    assert soles(actor.states)[:, 2] == approx(0, abs=1e-6)
    assert actor.state.soles[0] == approx(overhang)


@pytest.mark.parametrize("below", [-3.0, None])
def test_a_start_just_past_a_ledge_is_still(below):
    low = {"low": profile((-9, below), (9, below))} if below else {}
    actor = Actor(world(ledge=box((-5, -5, -3), (0, 5, 0)), **low), (0.15, 0, 0))
    actor.run(1)
    assert grounded(actor.states)
    assert soles(actor.states)[:, 2] == approx(0, abs=1e-6)


@pytest.mark.parametrize("push", [(2, 0.3), (1, 1), (0.6, 2), (5, 1)])
def test_sliding_along_turned_flush_boxes_keeps_its_speed(push):
    turn = np.array([[cos(0.4), -sin(0.4), 0], [sin(0.4), cos(0.4), 0], [0, 0, 1]])
    walls = {f"wall{i}": box((i, 1, 0), (i + 1, 2, 3)) for i in range(12)}
    walls = {name: (np.array(corners) @ turn.T, faces) for name, (corners, faces) in walls.items()}
    actor = Actor(world(floor=FLOOR, **walls), tuple(turn @ (0.5, 0.65, 0)))
    states = actor.run(2, go(*(turn @ (*push, 0))[:2]))[40:]
    assert np.diff((positions(states) @ turn)[:, 0]) / DT == approx(push[0], rel=0.005)


def test_beyond_the_ground_check_radius_it_falls():
    actor = Actor(world(ledge=box((-5, -5, -3), (0, 5, 0)), low=profile((-9, -3), (9, -3))), (-0.77, 0, 0))
    actor.run(1, go(1))
    actor.run(3)
    assert actor.state.support == "low"


@pytest.mark.parametrize("degrees", [47, 60, 80])
@pytest.mark.parametrize("drive", [go(4), go(3, 1), MoveCommand(velocity=(4, 0))])
def test_pushing_into_the_foot_of_a_steep_slope_is_steady(degrees, drive):
    states = Actor(world(bank=slope(degrees)), (-1, 0, 0)).run(2, drive)
    assert grounded(states)
    assert positions(states)[:, 2] == approx(HUMAN.skin_width, abs=1e-4)
    assert np.ptp(positions(states)[60:, 0]) < 1e-4
    assert positions(states)[-1, 1] == approx(2 * drive.velocity[1], abs=0.01)


def test_it_does_not_creep_on_a_walkable_slope():
    spot = (5, 0, 5 * tan(radians(40)))
    assert soles(Actor(world(ramp=slope(40)), spot).run(2)) - spot == approx(0, abs=1e-9)


@pytest.mark.parametrize("drive", [MoveCommand(), MoveCommand(velocity=(9, 0)), go(9)])
def test_it_slides_down_a_steeper_slope_whatever_it_tries(drive):
    actor = Actor(world(bank=slope(50)), (3, 0, 3 * tan(radians(50))), air_control=1.0)
    states = actor.run(2, drive)
    assert states[30].ground is Ground.STEEP
    assert actor.state.ground is Ground.GROUNDED
    assert actor.state.soles[2] == approx(0, abs=1e-3)


def test_running_down_45_degrees_is_grounded_every_tick():
    actor = Actor(world(hill=profile((-9, 10), (0, 10), (10, 0), (30, 0))), (-2, 0, 10))
    states = actor.run(2, go(10))
    assert grounded(states)
    assert speeds(states) == approx(10)


@pytest.mark.parametrize(("riser", "tread"), [(0.3, 0.3), (0.18, 0.27), (0.4, 0.8), (0.1, 0.12)])
@pytest.mark.parametrize("speed", [0.5, 1.4, 4.5])
def test_stairs_up_and_down_are_grounded_and_smooth(riser, tread, speed):
    actor = Actor(world(stairs=stairs(riser, tread)), (-1, 0, 0))
    for direction, end in ((1, 10 * riser), (-1, 0)):
        states = actor.run((10 * tread + 2) / speed, go(direction * speed))
        assert speeds(states) == approx(speed)
        rising = direction * np.diff(soles(states)[:, 2]) / DT
        assert rising.min() > -1e-3, "it hopped"
        assert np.abs(np.diff(rising)).max() < 0.1 * riser / DT
        assert actor.run(1.5)[-1].soles[2] == approx(end, abs=1e-4)
    assert grounded(actor.states)


def test_stopping_on_stairs_puts_the_soles_on_the_tread_below():
    actor = Actor(world(stairs=stairs(0.3, 0.5)), (-1, 0, 0))
    actor.run(1.9, go(1))
    assert actor.run(2, go(0))[-1].soles == approx((0.9, 0, 0.6), abs=1e-4)


def test_risers_with_narrow_treads_are_not_climbable():
    states = Actor(world(ladder=stairs(0.3, 0.05)), (-1, 0, 0)).run(3, go(3))
    assert grounded(states)
    assert soles(states)[:, 2] == approx(0, abs=1e-4)


def test_a_bevelled_kerb_is_a_step():
    actor = Actor(world(kerb=profile((-9, 0), (0, 0), (0.15, 0.3), (9, 0.3))), (-1, 0, 0))
    assert grounded(actor.run(3, go(1)))
    assert actor.state.soles == approx((2, 0, 0.3), abs=1e-4)


def test_a_step_under_a_low_ceiling_is_a_wall():
    scene = world(step=stairs(0.3, 1, 1), roof=box((-3, -9, 2), (5, 9, 3)))
    states = Actor(scene, (-1, 0, 0)).run(2, go(2, 1))
    assert states[-1].soles[0] < 0
    assert states[-1].soles[1] == approx(2, abs=0.1)


@pytest.mark.parametrize("height", [HUMAN.step_height + 0.01, 3])
@pytest.mark.parametrize("degrees", [2, 20, 60, 90])
def test_grazing_a_wall_is_never_faster_than_asked(height, degrees):
    scene = world(floor=FLOOR, wall=box((0, 0, 0), (3, 5, height)))
    angle = radians(degrees)
    states = Actor(scene, (0.5, -0.33, 0)).run(2, go(6 * cos(angle), 6 * sin(angle)))
    assert speeds(states).max() <= 6 + 1e-9
    assert soles(states)[:, 2] == approx(0, abs=1e-4)
    assert any(state.blocker == "wall" for state in states)


def funnel():
    rim = [(3 * cos(i * pi / 4), 3 * sin(i * pi / 4), 6) for i in range(8)]
    return [*rim, (0, 0, 0)], [(i, (i + 1) % 8, 8) for i in range(8)]


@pytest.mark.parametrize(
    "mesh", [profile((-3, 6), (0, 0), (3, 6)), profile((-3, 4), (0, 0), (0, 6)), funnel()]
)
def test_in_a_crease_it_is_still_and_supported_and_can_jump_out(mesh):
    actor = Actor(world(pit=mesh), (-0.8, 0.1, 3))
    actor.run(4)
    resting = actor.run(1)
    assert all(state.ground is Ground.WEDGED and state.support == "pit" for state in resting)
    assert np.ptp(soles(resting), axis=0) == approx(0, abs=1e-6)
    assert all(state.grounded for state in actor.run(0.5, go(1)))
    actor.step(MoveCommand(launch=(0, 0, 5)))
    assert actor.run(0.4)[-1].position[2] > resting[-1].position[2] + 1


def test_it_walks_along_a_crease():
    actor = Actor(world(pit=profile((-3, 6), (0, 0), (3, 6))), (0, 0, 1))
    actor.run(1)
    states = actor.run(2, go(0, 2))
    assert all(state.grounded for state in states)
    assert speeds(states) == approx(2, abs=1e-3)


def test_in_an_acute_corner_it_is_still_and_can_jump():
    walls = [(0, 0, 0), (0, 0, 3), (-9, 1.5, 0), (-9, 1.5, 3), (-9, -1.5, 0), (-9, -1.5, 3)]
    actor = Actor(world(floor=FLOOR, corner=(walls, [(0, 1, 3, 2), (0, 1, 5, 4)])), (-5, 0.2, 0))
    states = actor.run(3, go(4))
    assert grounded(states)
    assert np.ptp(soles(states[-60:]), axis=0) == approx(0, abs=1e-6)
    assert actor.jump((0, 0, 4), go(4)) == approx(8 / 9.81, abs=DT)


def test_a_thin_wall_stops_it_at_200_metres_a_second():
    states = Actor(world(floor=FLOOR, wall=box((10, -9, 0), (10.01, 9, 3)))).run(0.5, go(200))
    assert states[-1].soles[0] == approx(10 - REACH, abs=1e-3)


def test_flipped_mirrored_open_and_zero_area_faces_collide_as_they_look():
    corners, faces = stairs(0.3, 1, 2)
    faces = [face[::-1] for face in faces] + [(0, 0, 1), (0, 2, 2)]
    mirrored = Collider("odd", Shape.from_faces(corners, faces), placed(scale=(-2, 1, 0.5)))
    actor = Actor(World([mirrored]), (1, 0, 0))
    assert grounded(actor.run(4, go(-2)))
    assert actor.state.soles == approx((-7, 0, 0.3), abs=1e-4)


@pytest.mark.parametrize("in_the_mesh", [False, True])
def test_a_kilometre_out_it_is_still_at_rest(in_the_mesh):
    far = np.array([1000.0, -1000.0, 1000.0])
    corners, faces = slope(20)
    shape = Shape.from_faces(np.array(corners) + far * in_the_mesh, faces)
    actor = Actor(World([Collider("far", shape, placed(far * (not in_the_mesh)))]), far - (1, 0, 0))
    assert speeds(actor.run(3, go(1))) == approx(1)
    resting = actor.run(2, go(0))
    assert grounded(actor.states)
    assert soles(resting) - far - (2, 0, 2 * tan(radians(20))) == approx(0, abs=1e-4)
    assert np.ptp(soles(resting), axis=0) == approx(0, abs=1e-9)


def test_a_diagonal_is_as_fast_as_a_straight_line_from_the_first_tick():
    straight = Actor(world(floor=FLOOR)).run(1, MoveCommand(velocity=(4, 0)))
    diagonal = Actor(world(floor=FLOOR)).run(1, MoveCommand(velocity=(8**0.5, 8**0.5)))
    assert speeds(diagonal) == approx(speeds(straight))


@pytest.mark.parametrize("scale", [0.02 / 1.8, 1, 200 / 1.8])
def test_any_size_climbs_its_own_stairs_and_stops_in_a_quarter_second(scale):
    settings = sized(1.8 * scale, 0.3 * scale, 0.83 * scale)
    flight = Collider("stairs", Shape.from_faces(*stairs(0.4, 0.8)), placed(scale=(scale,) * 3))
    actor = Actor(World([flight]), (-scale, 0, 0), settings=settings)
    assert grounded(actor.run(3, MoveCommand(velocity=(settings.run_speed, 0))))
    assert actor.state.soles[2] == approx(4 * scale, rel=1e-3)
    assert sum(state.velocity[0] > 1e-9 for state in actor.run(1)) == 14


def test_it_turns_the_short_way_at_its_turn_speed_and_never_wraps():
    actor = Actor(world(floor=FLOOR))
    assert actor.step(MoveCommand(yaw=2 * pi - 1, turn_factor=0.5)).yaw == approx(-HUMAN.turn_speed * DT / 2)
    for quarter in range(1, 9):
        actor.run(0.5, MoveCommand(yaw=quarter % 4 * pi / 2))
    assert actor.state.yaw == approx(4 * pi)


def test_moves_under_the_minimum_are_ignored():
    actor = Actor(world(floor=FLOOR), minimum_move=0.01)
    assert actor.run(1, go(0.5))[-1].soles[0] == 0
    assert actor.run(1, go(1))[-1].soles[0] == approx(1)


def test_the_centre_moves_the_capsule_and_not_the_soles():
    actor = Actor(world(floor=FLOOR, wall=box((-9, -3, 0), (9, -2, 3))), centre=(0, -0.5, 0))
    assert actor.state.soles == approx((0, 0, 0))
    assert actor.run(2, go(0, -2))[-1].soles[1] == approx(-1.5 + REACH, abs=1e-3)


def test_a_pickled_state_resumes_the_same_on_a_new_motor():
    actor = Actor(world(stairs=stairs(0.3, 0.3)), (-1, 0, 0))
    saved = pickle.dumps(actor.run(1, go(2))[-1])
    other = Actor(world(stairs=stairs(0.3, 0.3)), (-1, 0, 0))
    other.states = [pickle.loads(saved)]
    assert other.run(1, go(2, 1)) == actor.run(1, go(2, 1))
