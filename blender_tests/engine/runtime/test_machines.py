from dataclasses import replace

import pytest

from blender_tests.engine.runtime.plays import ON_LEDGE, ask, hold, loop, move, once, tap
from surefoot.engine.authoring.clip_names import Role
from surefoot.engine.authoring.defaults import LOWER_BODY, default_skills
from surefoot.engine.clock import TICK
from surefoot.engine.model import conditions
from surefoot.engine.model.conditions import Condition, Subject
from surefoot.engine.model.machines import Machine, State, Transition
from surefoot.engine.model.skills import Event

ABOVE, BELOW, OFF = conditions.Test.ABOVE, conditions.Test.BELOW, conditions.Test.OFF
GO = (Condition(name="run"),)
A, B, C = loop("a"), loop("b"), loop("c")


def machine(play, ways, keys, seconds, skills=(A, B, C)):
    states = (State("A", "a", ("early",)), State("B", "b", ("early",)), State("C", "c"))
    return play(keys, seconds, skills=skills, machines=(Machine("Body", states, tuple(ways)),))


def test_the_default_controller_goes_through_its_states(play):
    keys = [move(0.5), hold(3, "run"), *tap(4, "jump"), *tap(6, "hit"), move(6, 0, 0), hold(8, "attack")]
    done = play([*keys, hold(11, "die")], 12, at=ON_LEDGE)
    assert " ".join(done.states()) == "IDLE MOVE FALL MOVE RUN JUMP RUN HIT IDLE DEAD"
    assert (done.states("Arms"), done.refusals) == (["READY", "ATTACK", "READY"], [])


def test_a_state_with_no_clip_plays_its_nearest_relatives():
    def plays(clips):
        return {skill.name: skill.plays for skill in default_skills(clips, (), 1.0)}

    assert plays({Role.WALK: "Stroll"})["run"] == plays({Role.WALK: "Stroll"})["walk"] != ""
    assert plays({Role.IDLE: "Stand", Role.HIT: "Ouch"})["die"] == "Ouch"
    assert plays({Role.IDLE: "Stand"})["die"] == "Stand"


@pytest.mark.parametrize("arms", ["attack", "equip"])
def test_the_arms_work_beside_a_run_and_a_jump(play, arms):
    running = play([move(0), hold(0, "run"), hold(0.5, arms)], 0.6)
    flying = play([hold(0, "jump"), hold(0.5, arms)], 0.6)
    assert (running.running, flying.running) == (["run", arms], ["jump", arms])
    assert [place.state for place in flying.state.machines] == ["JUMP", arms.upper()]


def test_a_change_leaves_remembers_and_enters_and_the_old_loop_never_blocks_it(play):
    skills = (loop("a", priority=9, locks_types=("b",)), B, C)
    done = machine(play, [Transition("A", "B", GO, fade=0.4)], [hold(1, "run")], 2, skills)
    (place,) = done.state.machines
    assert (place.previous, place.state, done.running) == ("A", "B", ["b"])
    assert done.runs("a")[0].end == done.runs("b")[0].start == place.entered == 1.0
    assert done.trace.transitions[LOWER_BODY][-1].fade == 0.4


def test_the_old_loop_goes_on_if_the_newcomer_overlaps_it(play):
    done = machine(play, [Transition("A", "B", GO)], [hold(1, "run")], 2, (A, loop("b", overlaps=("a",)), C))
    assert done.running == ["a", "b"]


def test_coming_back_to_a_loop_that_went_on_takes_it_up_again(play):
    ways = [Transition("A", "B", GO), Transition("B", "A", (Condition(Subject.SKILL_FINISHED),))]
    done = machine(play, ways, tap(1, "run"), 3, (A, once("b", overlaps=("a",)), C))
    assert (done.states(), len(done.runs("a")), done.running, done.refusals) == (
        ["A", "B", "A"],
        1,
        ["a"],
        [],
    )


def test_changing_to_the_current_state_does_nothing(play):
    done = machine(play, [Transition("A", "A"), Transition("", "A")], [], 1)
    assert (done.states(), len(done.trace.skills)) == (["A"], 1)


def test_a_stopped_loop_is_asked_for_again_without_logging(play):
    done = machine(play, [], [ask(1, "other")], 3, (A, B, C, once("other", priority=1)))
    assert [run.start for run in done.runs("a")] == pytest.approx([0, 2])
    assert (done.states(), done.refusals) == (["A"], [])


def test_the_first_transition_that_is_admitted_fires(play):
    ways = [Transition("A", "C", GO), Transition("A", "B", GO)]
    assert machine(play, ways, [hold(0, "run")], 1).states() == ["A", "C"]
    shy = replace(C, conditions=(Condition(name="attack"),))
    assert machine(play, ways, [hold(0, "run")], 1, (A, B, shy)).states() == ["A", "B"]
    waiting = machine(play, ways[:1], [hold(0, "run"), hold(1, "attack")], 2, (A, B, shy))
    assert (waiting.times("C"), len(waiting.refusals)) == ([1.0], 1)


def test_a_transition_waits_for_its_exit_time(play):
    done = machine(play, [Transition("A", "B", GO, exit_time=1.5)], [hold(0, "run")], 3)
    assert done.times("B") == pytest.approx([1.5])


@pytest.mark.parametrize(("source", "states"), [("early", "ABC"), ("", "ABCB"), ("C", "A")])
def test_a_transition_starts_from_a_group_or_any_state(play, source, states):
    ways = [
        Transition(source, to, (Condition(Subject.PRESSED, key),)) for to, key in (("B", "hit"), ("C", "die"))
    ]
    done = machine(play, ways, [*tap(0.1, "hit"), *tap(0.2, "die"), *tap(0.3, "hit")], 1)
    assert "".join(done.states()) == states


@pytest.mark.parametrize(
    ("condition", "time"),
    [
        (Condition(name="turn", test=BELOW, value=-1.0), 0.2),
        (Condition(Subject.PRESSED, "move"), 0.5),
        (Condition(Subject.SPEED, test=ABOVE, value=0.01), 0.5),
        (Condition(Subject.TIME_IN_STATE, test=ABOVE, value=0.75), 0.75),
        (Condition(Subject.SKILL_FINISHED), 1.0),
        (Condition(Subject.EVENT, "swing"), 0.3),
        (Condition(Subject.SKILL_RUNNING, "a", OFF), 1.0),
        (Condition(Subject.GROUNDED, test=OFF), 2.0),
        (Condition(Subject.VERTICAL_SPEED, test=ABOVE, value=1.0), 2.0),
        (Condition(Subject.TIME_IN_AIR, test=ABOVE, value=0.25), 2.25),
    ],
    ids=str,
)
def test_each_condition_holds_when_it_should(play, condition, time):
    jump = next(skill for skill in play.controller.skills if skill.name == "jump")
    jump = replace(jump, jump=replace(jump.jump, launch_at_lift=False, launch_time=0.0))
    skills = (once("a", events=(Event("swing", 0.3),)), once("b", overlaps=("*",)), C, jump)
    keys = [hold(0.2, "turn", -2.0), move(0.5), ask(2, "jump")]
    done = machine(play, [Transition("A", "B", (condition,))], keys, 3, skills)
    assert done.times("B") == pytest.approx([time], abs=1.01 * TICK)
