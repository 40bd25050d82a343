"""Short ways to write a take's keys, and to look at what the simulation made of them."""

import numpy as np

from surefoot.engine.clock import TICK
from surefoot.engine.model.skills import Repeat, Skill
from surefoot.engine.model.take import Key, KeyKind
from surefoot.engine.runtime.simulation import Simulation
from surefoot.engine.runtime.trace import LogKind

AT_WALL, ON_LEDGE = (20.0, 0.0, 0.0), (40.0, 0.0, 1.0)


def ask(time, skill):
    return Key(time, KeyKind.SKILL, skill)


def hold(time, name, value=1.0):
    return Key(time, name=name, value=value)


def tap(time, name):
    return hold(time, name), hold(time + TICK, name, 0.0)


def move(time, right=0.0, forward=1.0):
    return Key(time, name="move", right=right, forward=forward)


def once(name, **settings):
    """Lasts a second, and is of the type that its name says."""
    return Skill(name, **{"clip": "Idle", "duration": 1.0, "types": (name,), **settings})


def loop(name, **settings):
    return once(name, repeat=Repeat.LOOP, **settings)


class Play:
    def __init__(self, agent):
        self.agent, self.simulation = agent, Simulation([agent])
        self.state, self.trace = agent.state, agent.trace

    def until(self, seconds):
        list(self.simulation.run(seconds))
        return self

    @property
    def running(self):
        return [run.skill.name for run in self.state.skills.running]

    @property
    def refusals(self):
        return [entry.text for entry in self.log(LogKind.REFUSED)]

    @property
    def soles(self):
        return np.array([state.soles for state in self.trace.path])

    def log(self, kind):
        return [entry for entry in self.trace.log if entry.kind is kind]

    def times(self, text):
        """When that event fired, or that state began."""
        return [entry.time for entry in self.trace.log if entry.text == text]

    def states(self, machine="Body"):
        return [entry.text for entry in self.log(LogKind.STATE) if entry.subject == machine]

    def runs(self, skill):
        return [run for run in self.trace.skills if run.skill.name == skill]

    def shown(self, layer):
        return [showing.instance and showing.instance.skill.name for showing in self.trace.transitions[layer]]
