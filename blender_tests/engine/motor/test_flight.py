"""The motor in the air, and on platforms."""

from math import hypot, radians, sin, tan, tau

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from surefoot.engine.motor.ballistics import flight_time, heights_gained, launch_speed, velocity_for_apex
from surefoot.engine.motor.motor import Ground, MoveCommand

from .scenes import (
    DT,
    FLOOR,
    REACH,
    Actor,
    box,
    go,
    placed,
    profile,
    slope,
    soles,
    stairs,
    with_mover,
    world,
)

STOP = MoveCommand(stop_on_landing=True)


def path(actor, times):
    return actor.motor.sample_path(actor.states, DT, np.asarray(times))


@pytest.mark.parametrize(
    ("launch", "gravity", "apex", "seconds"),
    [(5.7723, 9.8, 1.7, 1.178), (400 / 60, 9.81, 2.265, 1.359), (30, 90, 5, 0.667)],
)
def test_the_reference_jumps(launch, gravity, apex, seconds):
    actor = Actor(world(floor=FLOOR), gravity=gravity)
    assert actor.jump((0, 0, launch)) == approx(seconds, abs=5e-4)
    assert path(actor, [launch / gravity])[0][0, 2] == approx(apex, abs=5e-4)


@given(st.floats(0.01, 12), st.floats(-8, 8), st.floats(0.5, 3), st.sampled_from([0, 2, 6]))
def test_the_path_is_exact_between_ticks_from_launch_to_landing(up, forward, fall, terminal):
    actor = Actor(world(floor=FLOOR), fall_gravity=fall, terminal_speed=terminal)
    seconds, gravity = actor.jump((forward, 0, up), STOP), actor.motor.gravity
    assert seconds == approx(flight_time(up, 0, gravity), abs=1e-4 if up > 1 else DT)
    times = np.linspace(0, (len(actor.states) - 1) * DT, 500)
    flown = np.minimum(times, seconds)
    shown, _, free = path(actor, times)
    assert shown[:, 0] == approx(forward * flown, abs=1e-6)
    assert shown[:, 2] == approx(heights_gained(np.full(500, up), flown, gravity), abs=1e-4)
    assert (free == (times < seconds)).all()


@given(st.floats(1, 9), st.floats(-3, 3), st.sampled_from([slope(0), slope(25), stairs(0.2, 0.6, 20)]))
def test_an_arc_aimed_at_a_standing_place_lands_on_it(x, y, mesh):
    actor = Actor(world(ground=mesh), (-2, 0, 0))
    goal = actor.motor.standing_at((x, y, 9), 0)
    actor.jump(velocity_for_apex(actor.state.position, goal, goal[2] + 12, actor.motor.gravity), STOP)
    assert actor.state.position == approx(goal, abs=1e-3)


def test_it_lands_on_a_platform_and_names_it():
    actor = Actor(world(floor=FLOOR, ledge=box((3, -1, 0), (5, 1, 1.2))))
    goal = actor.motor.standing_at(actor.motor.world.top_of("ledge", 0), 0)
    actor.jump(velocity_for_apex(actor.state.position, goal, 2, actor.motor.gravity), STOP)
    assert actor.state.soles == approx((4, 0, 1.2), abs=1e-5)
    assert actor.state.support == "ledge"
    assert actor.motor.standing_at((99, 0, 0), 0) is None


def test_a_jump_from_a_slope_is_a_parabola_and_the_soles_settle_after_it():
    actor = Actor(world(ramp=slope(40)), (1, 0, tan(radians(40))))
    actor.jump((-4, 0, 4), STOP)
    assert np.diff(soles(actor.states[:-1])[:, 2], 2) / DT**2 == approx(-9.81)
    assert actor.run(1.5)[-1].soles[2] == approx(0, abs=1e-5)


@pytest.mark.parametrize("drive", [MoveCommand(), MoveCommand(velocity=(9, 0)), go(9)])
def test_pushing_into_a_wall_never_holds_it_up(drive):
    actor = Actor(world(floor=FLOOR, wall=box((1, -9, 0), (2, 9, 9))))
    assert actor.jump((5, 0, 5), drive) == approx(10 / 9.81, abs=DT)
    assert actor.state.soles[0] == approx(1 - REACH, abs=1e-3)
    assert {state.blocker for state in actor.states} == {"", "wall"}


def test_a_ceiling_ends_the_rise():
    actor = Actor(world(floor=FLOOR, roof=box((-9, -9, 2.3), (9, 9, 3))))
    actor.jump((1, 0, 8))
    bump = next(state for state in actor.states if state.blocker == "roof")
    assert bump.velocity == approx((1, 0, 0))
    assert soles(actor.states)[:, 2].max() == approx(0.5 - 2 * 0.018, abs=1e-3)


def test_thin_floors_and_walls_stop_it_at_200_metres_a_second():
    scene = world(floor=box((-50, -9, -0.01), (50, 9, 0)), wall=box((10, -9, 0), (10.01, 9, 30)))
    assert Actor(scene, (0, 0, 20), (0, 0, -200)).run(0.5)[-1].soles == approx((0, 0, 0), abs=1e-4)
    assert Actor(scene, (0, 0, 20), (200, 0, 0)).run(0.5)[-1].soles[0] == approx(10 - REACH, abs=1e-3)


def test_it_falls_for_ever_off_the_edge_of_the_world():
    actor = Actor(world(island=box((-1, -1, -1), (1, 1, 0))))
    actor.step(MoveCommand(launch=(5, 0, 3)))
    assert all(state.ground is Ground.AIRBORNE for state in actor.run(15))


@pytest.mark.parametrize("variable", [False, True])
def test_releasing_the_button_cuts_only_a_variable_jump(variable):
    actor = Actor(world(floor=FLOOR), variable_jump=variable)
    actor.jump((0, 0, launch_speed(2, actor.motor.gravity)), MoveCommand(cut_rise=True))
    assert soles(actor.states)[:, 2].max() == approx(0.42 if variable else 2, abs=0.01)


def test_air_control_and_air_turn_are_shares_of_the_ground_s():
    actor = Actor(world(floor=FLOOR), (0, 0, 20), air_control=0.25, air_turn=0.1)
    state = actor.run(0.5, MoveCommand(velocity=(9, 0), yaw=3))[-1]
    assert state.velocity[0] == approx(0.25 * 18 * 0.5)
    assert state.yaw == approx(0.1 * radians(540) * 0.5)
    assert actor.step(MoveCommand(launch=(0, 1, 3))).velocity == approx((0, 1, 3 - 9.81 * DT))


DECK = box((-3, -3, -0.2), (3, 3, 0))


def test_a_lift_carries_it_at_a_constant_offset():
    def height(time):
        return float(np.interp(time, [0, 1, 2, 2.5], [0, 4, 4, -3]))

    actor = Actor(with_mover(world(), "lift", DECK, lambda time: placed((0, 0, height(time)))))
    actor.run(3)
    heights = [height(tick * DT) for tick in range(len(actor.states))]
    assert all(state.support == "lift" for state in actor.states)
    assert soles(actor.states)[:, 2] == approx(heights, abs=1e-6)
    assert [state.carry[2] for state in actor.states] == approx(heights)
    assert actor.states[30].velocity == approx((0, 0, 0))
    assert actor.states[30].platform_velocity == approx((0, 0, 4))


def test_ten_turns_of_a_turntable_keep_the_radius():
    scene = with_mover(world(), "table", DECK, lambda time: placed((5, 0, 0), yaw=tau * time / 2))
    actor = Actor(scene, (7, 0, 0))
    for state in actor.run(20)[::7]:
        assert hypot(state.soles[0] - 5, state.soles[1]) == approx(2, abs=1e-6)
        at_rest = np.linalg.inv(placed(state.carry[:3], state.carry[3])) @ (*state.soles, 1)
        assert at_rest[:3] == approx((7, 0, 0), abs=1e-6)
    assert actor.state.yaw == approx(10 * tau)


def test_a_wall_blocks_it_while_the_platform_passes_under():
    still = world(wall=box((1, -9, 0.1), (2, 9, 3)))
    states = Actor(with_mover(still, "belt", DECK, lambda time: placed((time, 0, 0)))).run(3)
    assert states[-1].soles == approx((1 - REACH, 0, 0), abs=1e-3)
    assert states[-1].blocker == "wall"


def test_a_moving_wall_pushes_it():
    wall = box((-2, -3, 0), (-1, 3, 3))
    states = Actor(with_mover(world(floor=FLOOR), "ram", wall, lambda time: placed((3 * time, 0, 0)))).run(2)
    assert states[-1].soles == approx((5 + REACH, 0, 0), abs=1e-3)


def test_it_lands_on_a_moving_platform_and_rides_it():
    scene = with_mover(world(), "lift", DECK, lambda time: placed((time, 0, sin(time))))
    actor = Actor(scene, (0, 0, 2))
    before = actor.run(1.5)[-1]
    after = actor.run(1)[-1]
    assert after.soles == approx((before.soles[0] + 1, 0, sin(2.5)), abs=1e-4)


def test_walking_off_a_platform_keeps_its_speed():
    scene = with_mover(world(), "belt", DECK, lambda time: placed((0, 2 * time, 0)))
    actor = Actor(scene, (2.5, 0, 0))
    while actor.state.grounded:
        actor.step(go(3))
    assert actor.state.velocity == approx((3, 2, 0))


def test_a_seesaw_keeps_it_on_its_surface():
    def tilt(time):
        angle, matrix = 0.4 * sin(2 * time), np.eye(4)
        matrix[::2, ::2] = [[np.cos(angle), -sin(angle)], [sin(angle), np.cos(angle)]]
        return matrix

    actor = Actor(with_mover(world(low=profile((-9, -9), (9, -9))), "seesaw", DECK, tilt), (2, 0, 0))
    for tick, state in enumerate(actor.run(4), 1):
        on_deck = np.linalg.inv(tilt(tick * DT)) @ (*state.soles, 1)
        assert on_deck[:3] == approx((2, 0, 0), abs=2e-3)
