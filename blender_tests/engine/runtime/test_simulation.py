"""Several agents on one clock, and what input sources hear back."""

import numpy as np
import pytest

from blender_tests.engine.runtime.plays import AT_WALL, ON_LEDGE, ask, hold, move, tap
from surefoot.engine.inputs.playback import make_agent
from surefoot.engine.jobs import finish
from surefoot.engine.model.take import Start, Take
from surefoot.engine.runtime.intent import Cause, Request, RequestStatus
from surefoot.engine.runtime.simulation import Simulation


def test_two_agents_in_one_simulation_go_as_each_does_alone(play):
    takes = (
        Take(start=Start(1.0, ON_LEDGE), keys=(move(0), hold(0.7, "run"), *tap(1.2, "jump"), ask(3, "roll"))),
        Take(start=Start(25.0, AT_WALL), keys=(move(0, 0.4, 1), ask(1.0, "jump"), move(1.8, -1, 0))),
    )
    together = [make_agent(play.character, take, play.query) for take in takes]
    finish(Simulation(together).run(5.0))
    for agent, take, seconds in zip(together, takes, (5.0, 4.0), strict=True):
        alone = make_agent(play.character, take, play.query)
        finish(Simulation([alone]).run(seconds))
        assert agent.trace.path == alone.trace.path
        assert agent.trace.log == alone.trace.log
        assert np.ptp([state.soles for state in agent.trace.path], axis=0).max() > 2.0


def test_a_request_says_what_came_of_it(play):
    standing = play([], 0.1)
    jump = Request(standing.agent.character.skills["jump"], point=(1.0, -1.5, 0.0))
    handle = standing.agent.request(jump)
    assert handle.status is RequestStatus.RUNNING
    again = standing.agent.request(jump)
    assert (again.status, again.refusal.cause) == (RequestStatus.REFUSED, Cause.TAKING_OFF)
    standing.until(3.0)
    assert handle.status is RequestStatus.DONE
    assert standing.state.motor.soles == pytest.approx(jump.point, abs=2e-3)
