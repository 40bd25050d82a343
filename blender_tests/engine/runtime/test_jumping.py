import math
from dataclasses import replace

import numpy as np
import pytest

from blender_tests.engine.runtime.plays import AT_WALL, ON_LEDGE, ask, hold, move, tap
from surefoot.engine.animation.clip_samples import clip_samples
from surefoot.engine.clock import TICK
from surefoot.engine.model.jump import AirLoop, Leap, Strength
from surefoot.engine.model.take import Key, KeyKind
from surefoot.engine.motor.settings import Feel
from surefoot.engine.runtime.trace import LogKind

GRAVITY = 9.81


def jump_with(play, **settings):
    jump = next(skill.jump for skill in play.controller.skills if skill.name == "jump")
    return {"jump": {"jump": replace(jump, **settings)}}


def leap(time, **settings):
    return Key(time, KeyKind.SKILL, "jump", leap=Leap(**settings), own=tuple(settings))


def test_the_phases_take_their_own_times_and_it_ends_in_idle(play):
    edits = jump_with(play, launch_at_lift=False, launch_time=0.3, take_off_time=0.5, landing_time=0.5)
    done = play([leap(0, height=1.7)], 4, edits=edits)
    (run,) = done.runs("jump")
    clips, flight = done.agent.character.library.jump(run.skill.jump), 2 * math.sqrt(2 * 1.7 / GRAVITY)
    times = [*done.times("launch"), *done.times("apex"), *done.times("landing")]
    assert times == pytest.approx([0.3, 0.3 + flight / 2, 0.3 + flight], abs=2e-3)
    assert run.flight.timing.take_off_end == pytest.approx(0.5)
    assert run.end - times[2] == pytest.approx(0.5 * (1 - clips.touch / clips.landing.duration), abs=TICK)
    assert (done.states(), done.running) == (["IDLE", "JUMP", "IDLE"], ["idle"])


@pytest.mark.parametrize(
    ("mode", "fractions"),
    [(AirLoop.LOOP, [0.25, 0.25]), (AirLoop.PING_PONG, [0.25, 0.75]), (AirLoop.HOLD, [0.25, 1.0])],
)
def test_the_air_clip_repeats_for_as_long_as_the_flight_takes(play, mode, fractions):
    done = play([leap(0, height=8.0)], 4, edits=jump_with(play, air_loop=mode, air_time=0.4))
    (run,) = done.runs("jump")
    start = max(run.flight.launch, run.flight.timing.take_off_end - run.skill.fade)
    air = clip_samples(done.agent.character, done.trace, run, start + 0.4 * np.array([0.25, 3.25]))[1]
    assert air.times / air.clip.duration == pytest.approx(fractions)
    assert air.weights[-1] == 1.0


@pytest.mark.parametrize("air_jumps", [0, 1, 2])
def test_it_jumps_in_the_air_only_as_often_as_allowed(play, air_jumps):
    done = play([ask(time, "jump") for time in (0, 0.8, 1.0, 1.2, 5)], 6, motor={"air_jumps": air_jumps})
    assert len(done.times("launch")) == 2 + air_jumps
    assert done.refusals == ["it is not on the ground"] * (3 - air_jumps)


def test_a_jump_that_never_lands_times_out_with_one_warning(play):
    done = play([ask(0, "jump")], 40, motor={"gravity_scale": 1e-4})
    (run,) = done.runs("jump")
    assert run.end - run.flight.launch == pytest.approx(15.0, abs=1.01 * TICK)
    assert ["never landed" in entry.text for entry in done.log(LogKind.WARNING)] == [True]


def test_intensity_multiplies_the_launch_and_gravity_is_scaled(play):
    done = play([leap(0, height=1.0, intensity=1.5)], 4, motor={"gravity_scale": 2.0})
    assert done.soles[:, 2].max() == pytest.approx(2.25, abs=2e-3)
    assert done.times("apex")[0] - done.times("launch")[0] == pytest.approx(
        1.5 / math.sqrt(GRAVITY), abs=1e-3
    )


def test_an_impulse_is_in_the_characters_frame(play):
    push = leap(2, strength=Strength.IMPULSE, impulse=(0.0, 120.0, 300.0), mass=60.0)
    done = play([move(0, 1, 0), move(1, 0, 0), push], 2.6)
    assert done.state.motor.velocity[:2] == pytest.approx((-2.0, 0.0), abs=1e-4)


@pytest.mark.parametrize("momentum", [0.0, 0.5, 1.0])
def test_momentum_carries_ground_velocity_into_the_air(play, momentum):
    done = play([move(0), leap(1, momentum=momentum)], 1.7, motor={"air_control": 0.0})
    assert not done.state.motor.grounded
    assert -done.state.motor.velocity[1] == pytest.approx(
        momentum * play.controller.motor.walk_speed, abs=1e-4
    )


@pytest.mark.parametrize("lets_go", [True, False])
def test_a_jump_to_a_target_ignores_momentum_and_steering(play, lets_go):
    keys = [move(0), leap(0.5, height=2.0, target="Ledge"), move(1, 1, 0), move(1.3, not lets_go, 0)]
    done = play(keys, 3, at=(32.0, 0.0, 0.0))
    landed = done.soles[math.ceil(done.times("landing")[0] / TICK)]
    assert landed == pytest.approx(ON_LEDGE, abs=0.1 if not lets_go else 0.01)
    assert (np.linalg.norm(done.soles[-1] - landed) < 1e-3) == lets_go


def test_pushing_into_a_wall_does_not_hold_it_up(play):
    done = play([move(0), leap(2, height=2.0)], 5, at=AT_WALL)
    flight = done.times("landing")[0] - done.times("launch")[0]
    assert flight == pytest.approx(2 * math.sqrt(4.0 / GRAVITY), abs=TICK)


def test_an_interrupted_jump_keeps_falling_and_the_next_is_as_usual(play):
    keys = [ask(0, "jump"), ask(4, "jump")]
    plain, hit = play(keys, 6), play([*keys, hold(0.8, "hit")], 6)
    assert hit.runs("jump")[0].end == pytest.approx(0.8)
    assert hit.times("launch")[0] < 0.8
    assert np.abs(hit.soles - plain.soles).max() < 1e-4


def test_a_jump_interrupted_before_its_launch_stays_on_the_ground(play):
    assert play([ask(0, "jump"), hold(TICK, "hit")], 2).soles[:, 2].max() < 1e-4


@pytest.mark.parametrize(("late", "jumps"), [(0.15, 1), (0.25, 0)])
def test_coyote_time(play, late, jumps):
    left = next(n for n, state in enumerate(play([move(0)], 4, at=ON_LEDGE).trace.path) if not state.grounded)
    motor = {"coyote_time": 0.2, "jump_buffer": 0.0}
    done = play([move(0), hold(left * TICK + late, "jump")], 5, at=ON_LEDGE, motor=motor)
    assert (len(done.times("launch")), len(done.refusals)) == (jumps, 1 - jumps)


@pytest.mark.parametrize(("early", "jumps"), [(0.1, 2), (0.3, 1)])
def test_jump_buffer(play, early, jumps):
    (landing,) = play(tap(0, "jump"), 3).times("landing")
    done = play([*tap(0, "jump"), *tap(landing - early, "jump")], 4, motor={"jump_buffer": 0.2})
    assert (len(done.times("launch")), len(done.refusals)) == (jumps, 2 - jumps)


def test_only_a_variable_jump_depends_on_how_long_the_button_is_held(play):
    def apex(held, variable):
        keys = [hold(0, "jump"), hold(launch + held, "jump", 0.0)]
        return play(keys, 3, motor={"variable_jump": variable}).soles[:, 2].max()

    (launch,) = play([hold(0, "jump")], 1).times("launch")
    assert apex(0.05, False) == apex(2, False) == apex(2, True)
    assert 0.0 < apex(0.05, True) < apex(0.2, True) < 0.95 * apex(2, True)


def test_stopping_or_turning_in_the_air_is_obeyed_on_landing(play):
    keys = [move(0), hold(0, "run"), hold(1, "jump")]
    stopped, turned = (play([*keys, move(1.5, right, 0)], 4, motor={"feel": Feel.SNAPPY}) for right in (0, 1))
    contact = math.ceil(stopped.times("landing")[0] / TICK)
    assert stopped.states()[-2:] == ["JUMP", "IDLE"] and np.ptp(stopped.soles[contact:], axis=0).max() < 1e-4
    assert turned.states()[-2:] == ["JUMP", "RUN"]
    assert turned.state.motor.velocity == pytest.approx((-play.controller.motor.run_speed, 0, 0), abs=1e-4)


def test_the_body_follows_the_move_unless_it_strafes(play):
    speed = play.controller.motor.walk_speed
    for strafe, yaw in ((False, -math.pi / 2), (True, 0.0)):
        state = play([move(0, 1, 0)], 1, motor={"strafe": strafe}).state.motor
        assert (state.yaw, *state.velocity) == pytest.approx((yaw, -speed, 0, 0), abs=1e-4)
    state = play(
        [hold(0, "turn", math.pi / 2), hold(1, "turn", 0), move(1)], 2, motor={"strafe": True}
    ).state.motor
    assert (state.yaw, *state.velocity) == pytest.approx((-math.pi / 2, -speed, 0, 0), abs=1e-4)
