from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blender_tests.engine.runtime.plays import AT_WALL, ON_LEDGE, ask, hold, loop, move, once, tap
from surefoot.engine.animation.clip_samples import clip_samples
from surefoot.engine.authoring.defaults import LOWER_BODY, UPPER_BODY
from surefoot.engine.clock import TICK
from surefoot.engine.errors import SurefootError
from surefoot.engine.model.conditions import Condition
from surefoot.engine.model.skills import Event, Skill, resolve_skills
from surefoot.engine.motor.settings import Feel
from surefoot.engine.runtime.trace import LogKind

ON_FOOT = ("idle", "wait", "walk", "run")
LUOYING = (
    *(loop(name, overlaps=("skin",), interrupts=ON_FOOT) for name in ON_FOOT),
    once("skin", overlaps=(*ON_FOOT, "jump", "skin")),
    once("attack", priority=10),
    once("defend", priority=20),
    once("jump", priority=30, overlaps=("skin", "walk", "run"), interrupts=("idle", "wait")),
    once("hurt", priority=40),
    once("dead", priority=60),
)
ALL = ("*",)


def alone(play, skills, keys, seconds):
    """With no state machine."""
    return play(keys, seconds, skills=tuple(skills), machines=())


@pytest.mark.parametrize(
    ("running", "asked", "result"),
    [
        ("walk", "run", "run"),
        ("walk", "jump", "walk jump"),
        ("wait", "jump", "jump"),
        ("jump", "walk", None),
        ("jump", "attack", None),
        ("jump", "jump", None),
        ("jump", "skin", "jump skin"),
        ("walk jump", "hurt", "hurt"),
        ("attack", "jump", "jump"),
        ("walk", "attack", "attack"),
        ("attack", "attack", None),
    ],
)
def test_luoyings_table(play, running, asked, result):
    done = alone(play, LUOYING, [*(ask(0.0, name) for name in running.split()), ask(0.1, asked)], 0.2)
    assert done.running == (result or running).split()
    assert len(done.refusals) == (result is None)


@pytest.mark.parametrize(
    ("passed", "reason"), list(enumerate(["dead", "locked", "it needs", "cooling down", "priority", None]))
)
def test_the_first_check_that_fails_is_the_reason(play, passed, reason):
    guard = loop(
        "guard", forced=True, fatal=passed < 1, locks_types=("cast",) * (passed < 2), priority=int(passed < 5)
    )
    cast = once("cast", conditions=(Condition(name="run"),), cooldown=5.0 * (passed < 4), priority=1)
    keys = [hold(0, "run"), ask(0, "cast"), ask(0.1, "guard"), hold(0.2, "run", passed > 2), ask(0.3, "cast")]
    done = alone(play, [guard, cast], keys, 0.4)
    assert [reason in text for text in done.refusals] == [True] * bool(reason)
    forced = alone(play, [guard, replace(cast, forced=True)], keys, 0.4)
    assert (forced.running, forced.refusals) == (["cast"], [])


def test_every_running_skill_must_be_listed_and_only_the_newcomers_lists_count(play):
    old = [loop(name, priority=5, overlaps=ALL, interrupts=ALL) for name in "ab"]
    keys = [ask(0, "a"), ask(0, "b"), ask(0.1, "c")]
    assert alone(play, [*old, once("c", overlaps=("a",))], keys, 0.2).running == ["a", "b"]
    assert alone(play, [*old, once("c", overlaps=("a",), interrupts=("b",))], keys, 0.2).running == ["a", "c"]
    assert alone(play, [*old, once("c", priority=6)], keys, 0.2).running == ["c"]


def test_a_cooldown_runs_from_the_last_start(play):
    done = alone(play, [once("a", cooldown=2.0)], [ask(time, "a") for time in (0, 2 - TICK, 2, 3.5)], 4)
    assert [run.start for run in done.runs("a")] == pytest.approx([0, 2])
    assert len(done.refusals) == 2


def test_duration_and_speed_set_the_length(play):
    done = alone(play, [once("a", duration=3.0, speed=2.0, input="attack")], [hold(0.5, "attack")], 5)
    assert [(run.start, run.end) for run in done.runs("a")] == [pytest.approx((0.5, 2.0))]


def test_a_stopped_skill_ends_once_and_takes_its_locks_with_it(play):
    guard = once("guard", locks_types=("b",), locks_layers=ALL, events=(Event("late", 0.9),))
    skills = [guard, once("stop", priority=1), once("b", priority=2)]
    done = alone(play, skills, [ask(0, "guard"), ask(0.1, "b"), ask(0.2, "stop"), ask(0.3, "b")], 2)
    assert [run.end for run in done.trace.skills] == pytest.approx([0.2, 0.3, 1.3])
    assert (len(done.refusals), done.times("late")) == (1, [])
    assert done.shown(UPPER_BODY) == [None, "guard", "stop", "b", None]


@pytest.mark.parametrize(
    ("locks", "upper"), [((), ["a", "b", "a", None]), ((UPPER_BODY,), ["a", None]), (ALL, ["a", None])]
)
def test_a_layer_shows_the_last_claim_unless_it_is_locked(play, locks, upper):
    skills = [once("a", layers=(UPPER_BODY,), locks_layers=locks), once("b", overlaps=ALL, duration=0.5)]
    done = alone(play, skills, [ask(0, "a"), ask(0.1, "b")], 2)
    assert (done.shown(UPPER_BODY), done.shown(LOWER_BODY)) == ([None, *upper], [None, "b", None])


def test_a_lock_on_a_layer_that_its_owner_does_not_play_keeps_newcomers_off(play):
    locker = once("locker", layers=(LOWER_BODY,), locks_layers=(UPPER_BODY,), overlaps=ALL)
    skills = [loop("old"), locker, loop("new", overlaps=ALL)]
    done = alone(play, skills, [ask(0, "old"), ask(0.1, "locker"), ask(0.2, "new")], 2)
    assert done.shown(UPPER_BODY) == [None, "old", "new"]
    assert done.trace.transitions[UPPER_BODY][-1].start == pytest.approx(1.1)


def test_the_arms_rejoin_the_run_in_step_with_the_legs(play):
    done = play([move(0), hold(0, "run"), hold(1, "attack")], 4)
    legs, arms = (done.trace.transitions[layer][-1].instance for layer in (LOWER_BODY, UPPER_BODY))
    assert done.shown(UPPER_BODY)[-3:] == ["run", "attack", "run"] and "attack" not in done.shown(LOWER_BODY)
    assert done.runs("run") == [legs] == [arms]


def test_a_skill_ending_in_the_air_does_not_restart_the_air_clip(play):
    def air_times(*keys):
        done = play([hold(0, "jump"), *keys], 1.0, edits={"attack": {"duration": 0.2}})
        assert not done.state.motor.grounded
        shown = done.trace.transitions[UPPER_BODY][-1].instance
        air = clip_samples(done.agent.character, done.trace, shown, np.array([0.9, 1.0]))[1]
        return air.times.tolist(), len(done.runs("attack"))

    assert air_times(hold(0.5, "attack")) == (air_times()[0], 1)


@pytest.mark.parametrize("duration", [1.0, TICK / 3])
def test_events_fire_once_and_in_order(play, duration):
    events = (Event("c", 1.0), Event("a", 0.0), Event("b", 0.5))
    done = alone(play, [once("a", events=events, duration=duration)], [ask(0, "a")], 3)
    fired = done.log(LogKind.EVENT)
    assert [entry.text for entry in fired] == ["a", "b", "c"]
    assert [entry.time for entry in fired] == pytest.approx([0, duration / 2, duration], abs=1.01 * TICK)


@pytest.mark.parametrize("duration", [0.5, TICK / 3])
def test_loops_fire_and_report_on_every_pass(play, duration):
    events = (Event("b", 0.75), Event("a", 0.25))
    done = alone(play, [loop("a", events=events, duration=duration)], [ask(0, "a")], 2)
    passes = round(2 / duration)
    assert [entry.text for entry in done.log(LogKind.EVENT)] == ["a", "b"] * passes
    assert [entry.text for entry in done.log(LogKind.LOOP)] == [f"pass {n + 1}" for n in range(passes)]


def test_a_skill_inherits_what_it_leaves_at_the_default(play):
    skills = [
        Skill("child", extends="parent", duration=0.5, own=("cooldown",)),
        Skill("parent", extends="base", speed=2.0),
        once("base", cooldown=9.0, input="attack"),
    ]
    done = alone(play, skills, [ask(0, "child"), ask(1, "child"), hold(2, "attack")], 4)
    assert [run.end - run.start for run in done.runs("child")] == pytest.approx([0.25, 0.25])
    assert (len(done.runs("base")), done.refusals) == (1, [])


@pytest.mark.parametrize(("parent", "message"), [("a", "circle"), ("gone", "does not exist")])
def test_broken_inheritance_is_named(parent, message):
    with pytest.raises(SurefootError, match=message):
        resolve_skills([Skill("a", extends="b"), Skill("b", extends=parent)])


def test_the_lowest_move_and_turn_factors_count(play):
    skills = [loop("a", move_factor=0.5), loop("b", move_factor=0.8, turn_factor=0.1, overlaps=ALL)]
    motor = play.controller.motor
    keys = [ask(0, "a"), ask(0, "b"), move(0, 1, 0)]
    done = play(keys, 1, skills=tuple(skills), machines=(), motor={"feel": Feel.SNAPPY})
    assert np.linalg.norm(done.state.motor.velocity) == pytest.approx(0.5 * motor.walk_speed)
    assert abs(done.state.motor.yaw) == pytest.approx(0.1 * motor.turn_speed)


def test_the_dead_do_nothing(play):
    done = play([hold(0, "die"), move(0.5, 1, 1), hold(1, "jump"), hold(1, "attack"), hold(1, "hit")], 5)
    assert (done.running, done.states()) == (["die"], ["IDLE", "DEAD"])
    assert np.ptp(done.soles, axis=0).max() < 1e-6 and done.state.motor.yaw == 0
    assert set(done.refusals) == {"the character is dead"}


def test_root_motion_moves_the_character_and_collides(play):
    free = play([ask(0, "roll")], 3)
    clip = free.agent.character.library.clip(free.runs("roll")[0].skill.clip, cyclic=False)
    assert free.soles[-1, 1] == pytest.approx(clip.travel[-1, 1] - clip.travel[0, 1], abs=0.05)
    assert free.soles[-1, 1] < -1.0
    blocked = play([ask(0, "roll")], 3, at=AT_WALL)
    assert blocked.soles[:, 1].min() == pytest.approx(-1.0 + play.controller.motor.radius, abs=0.03)
    assert np.abs(play([ask(0, "roll")], 3, edits={"roll": {"root_motion": False}}).soles).max() < 1e-4


@settings(max_examples=25)
@given(tick=st.integers(0, 360))
def test_it_resumes_from_any_tick_with_the_same_result(play, tick):
    keys = [move(0), *tap(0.4, "attack"), hold(0.7, "run"), *tap(1.2, "jump"), *tap(2.4, "jump")]
    keys += [*tap(2.9, "hit"), ask(4, "roll"), move(4.5, 1, 0), hold(5.5, "die")]

    def result(done):
        spans = [(run.skill.name, run.start, run.end, run.passes) for run in done.trace.skills]
        return done.soles.tolist(), done.trace.log, done.trace.strides, spans, done.shown(UPPER_BODY)

    whole = play(keys, tick * TICK, at=ON_LEDGE)
    whole.agent.retune(whole.agent.character)
    assert result(whole.until(6)) == result(play(keys, 6, at=ON_LEDGE))
