"""Hits, health and death between agents."""

from dataclasses import replace
from math import pi

import numpy as np
import pytest

from blender_tests.engine.runtime.conftest import play  # noqa: F401
from blender_tests.engine.runtime.plays import ask, once
from surefoot.engine.clock import TICK
from surefoot.engine.inputs.playback import is_busy, make_agent
from surefoot.engine.inputs.together import play_together
from surefoot.engine.jobs import finish
from surefoot.engine.model.take import Start, Take
from surefoot.engine.runtime.character import Character


@pytest.fixture
def actor(play):  # noqa: F811
    def make(name, at, keys=(), facing=0.0, skills=(), take=None, **company):
        own = play.controller
        controller = replace(own, company=replace(own.company, **company), skills=(*own.skills, *skills))
        take = Take(start=Start(1.0, (*at, 0.0), facing), keys=tuple(keys), **take or {})
        return make_agent(Character(controller, play.character.library), take, play.query, name)

    return make


def run(*agents):
    return finish(play_together(agents, 24.0, is_busy))


def times(agent, event):
    return [entry.time for entry in agent.trace.log if entry.text == event]


def skills(agent):
    return [record.skill.name for record in agent.trace.skills]


def moved(agent):
    return np.subtract(agent.state.motor.soles, agent.trace.path[0].soles)


def test_an_attack_hits_those_in_reach_and_in_front(actor):
    attacker = actor("A", (0, 0), [ask(0.2, "attack")], team="red")
    ahead, behind, far = actor("B", (0.6, -0.8)), actor("C", (0, 1)), actor("D", (0, -2.5))
    friend = actor("E", (-0.5, -0.8), team="red")
    run(attacker, ahead, behind, far, friend)
    assert [one.state.health for one in (attacker, ahead, behind, far, friend)] == [100, 75, 100, 100, 100]
    assert times(ahead, "hit") == times(attacker, "strike") == times(ahead, "HIT")
    assert moved(ahead) == pytest.approx(np.array([0.6, -0.8, 0]) * 0.2 * attacker.presence.height, abs=5e-3)


@pytest.mark.parametrize(("facing", "reaction"), [(pi, "hit"), (0, "hit_back"), (pi / 2, "hit_left")])
def test_the_reaction_is_for_the_side_of_the_blow(actor, facing, reaction):
    sides = [once(name, priority=40) for name in ("hit_back", "hit_left", "hit_right")]
    victim = actor("B", (0, -1), facing=facing, skills=sides)
    run(actor("A", (0, 0), [ask(0, "attack")]), victim)
    assert skills(victim)[1] == reaction


def test_two_who_strike_at_once_both_die_and_stay_dead(actor):
    keys = [ask(0, "attack"), ask(2, "attack")]
    both = actor("A", (0, 0), keys, health=25), actor("B", (0, -1), keys, pi, health=25)
    run(*both)
    for one in both:
        assert len(times(one, "death")) == len(times(one, "strike")) == 1
        assert skills(one)[-1] == "die"


def test_a_jump_is_hit_in_mid_air(actor):
    alone, victim = (actor("B", (0, -1), [ask(0, "jump")]) for _ in range(2))
    lone = actor("A", (0, 0), [ask(0, "attack")])
    run(alone), run(lone)
    when = times(alone, "apex")[0] - times(lone, "strike")[0]
    run(actor("A", (0, 0), [ask(when, "attack")]), victim)
    tick = round(times(victim, "hit")[0] / TICK)
    before, after = victim.trace.path[tick : tick + 2]
    assert not before.grounded and after.velocity[1] < -1.0
    assert after.soles[2] == pytest.approx(alone.trace.path[tick + 1].soles[2], abs=1e-6)
    assert victim.state.motor.grounded and moved(victim)[1] < -0.3
    assert skills(victim)[-1] == "idle"


def test_a_fitted_take_goes_on_for_a_late_hit_and_a_played_one_ignores_it(actor):
    fitted = actor("B", (0.4, -0.9), take={"fit_length": True})
    played = actor("C", (-0.4, -0.9), take={"played": True})
    takes = run(actor("A", (0, 0), [ask(2, "attack")]), fitted, played)
    assert takes[1].take.duration > times(fitted, "hit")[0] + 0.3 > 2.3
    assert played.state.health == 100 and not moved(played).any()
