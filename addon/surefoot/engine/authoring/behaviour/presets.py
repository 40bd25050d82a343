"""The behaviours that need only a target or a route. They are ordinary trees, open to change."""

from collections.abc import Callable
from dataclasses import replace
from math import tau
from typing import NamedTuple

from ...anatomy.size import HUMAN_LEG
from ...model.behaviour.choices import Comparison, NodeType, Sense, ValueType
from ...model.behaviour.graph import Behaviour, BehaviourTree, Senses, Variable
from ...schema import Choice, resized
from .drafts import Draft, draft_tree

SEARCH = "Search"
N = NodeType


class BehaviourPreset(Choice):
    GUARD = (
        0,
        "Guard",
        "Stands at its post, chases the target once it sees or hears it, searches, and goes back",
    )
    PATROL = (
        1,
        "Patrol",
        "Walks a curve, to an object and back, or round its post. It chases a target character",
    )
    WANDER = 2, "Wander", "Strolls about near where it starts, and looks at the target when that comes close"
    FLEE = 3, "Flee", "Runs for cover from the target"
    FIGHT = 4, "Fight", "Closes in on the target and attacks, until one of them is dead"
    COMPANION = 5, "Companion", "Keeps near the target, and runs to catch up"


class PresetSetting(NamedTuple):
    """What a preset is fitted to."""

    leg: float
    reach: float
    """How far from its own middle the character hits."""
    attacks: tuple[str, ...]
    target: str = ""
    curve: str = ""
    waypoint: str = ""
    """An object to patrol to."""

    def metres(self, distance: float) -> float:
        return round(distance * self.leg / HUMAN_LEG, 3)


def preset_behaviour(preset: BehaviourPreset, fit: PresetSetting) -> Behaviour:
    body = _BODIES[preset](fit)
    trees = [draft_tree(preset.label, body)]
    if any(node.tree == SEARCH for node in trees[0].nodes):
        trees.append(_search_tree(fit))
    senses = resized(Senses(), fit.leg / HUMAN_LEG)
    if preset not in (BehaviourPreset.GUARD, BehaviourPreset.PATROL):
        senses = replace(senses, cone=tau)
    return Behaviour(target=fit.target, senses=senses, trees=tuple(trees))


def _sense(sense: Sense) -> Draft:
    return Draft(N.SENSE, sense=sense)


def _steps(*children: Draft, label: str = "") -> Draft:
    return Draft(N.SEQUENCE, *children, label=label)


def _first_of(*children: Draft) -> Draft:
    """The first child that can run, checked anew at each decision."""
    return Draft(N.SELECTOR, *children, memory=False)


def _pause(shortest: float, longest: float) -> Draft:
    return Draft(N.WAIT, Seconds=Draft(N.CHANCE, From=shortest, To=longest))


def _look_about(times: float) -> Draft:
    return Draft(N.LOOP, _steps(Draft(N.GLANCE), _pause(0.7, 1.6)), Times=times, label="Look About")


def _while(label: str, holds: Draft, *children: Draft) -> Draft:
    return Draft(N.CONDITION, _steps(*children), If=holds, label=label)


def _within(distance: float) -> Draft:
    return Draft(N.COMPARE, comparison=Comparison.LESS, A=_sense(Sense.TARGET_DISTANCE), B=distance)


def _or_else(child: Draft) -> Draft:
    """Goes on after a moment where the child fails, as when there is no way to a place."""
    return Draft(N.SELECTOR, child, _pause(0.5, 1.0))


def _watchful(fit: PresetSetting, routine: Draft) -> Draft:
    follow = Draft(N.FOLLOW, Place=_sense(Sense.TARGET), Distance=fit.metres(1.1), Run=True)
    chase = _while("Chase", _sense(Sense.SEES), Draft(N.LOOK, Place=_sense(Sense.TARGET)), _or_else(follow))
    last_known = _sense(Sense.LAST_KNOWN)
    search = _while(
        "Investigate",
        _sense(Sense.REMEMBERS),
        Draft(N.LOOK, Place=last_known),
        _or_else(Draft(N.GO_TO, Place=last_known, Run=True)),
        Draft(N.SUBTREE, tree=SEARCH, label=SEARCH, Around=last_known, Radius=fit.metres(2.5)),
        Draft(N.FORGET),
    )
    return _first_of(chase, search, routine)


def _search_tree(fit: PresetSetting) -> BehaviourTree:
    around, radius = (Draft(N.VARIABLE, variable=name) for name in ("Around", "Radius"))
    body = _steps(
        _look_about(1), Draft(N.LOOK), _or_else(Draft(N.WANDER, Place=around, Radius=radius)), _look_about(1)
    )
    variables = (
        Variable("Around", ValueType.PLACE),
        Variable("Radius", ValueType.NUMBER, number=fit.metres(2.5)),
    )
    return draft_tree(SEARCH, body, variables)


def _guard(fit: PresetSetting) -> Draft:
    post = _steps(
        Draft(N.LOOK),
        _or_else(Draft(N.GO_TO, Place=_sense(Sense.POST))),
        Draft(N.FACE, Place=_sense(Sense.POST_VIEW)),
        Draft(N.LOOP, _steps(_pause(1.5, 3.5), _look_about(1), Draft(N.LOOK))),
        label="Keep Post",
    )
    return _watchful(fit, post)


def _patrol(fit: PresetSetting) -> Draft:
    def leg_of(way: Draft) -> list[Draft]:
        return [Draft(N.LOOK), _or_else(way), _look_about(1)]

    if fit.curve:
        legs = leg_of(Draft(N.PATROL, curve=fit.curve))
    elif fit.waypoint:
        legs = [
            *leg_of(Draft(N.GO_TO, Place=fit.waypoint)),
            *leg_of(Draft(N.GO_TO, Place=_sense(Sense.POST))),
        ]
    else:
        legs = leg_of(Draft(N.WANDER, Place=_sense(Sense.POST), Radius=fit.metres(6.0)))
    rounds = _steps(*legs, label="Make Rounds")
    return _watchful(fit, rounds) if fit.target else rounds


def _wander(fit: PresetSetting) -> Draft:
    stroll = _steps(
        _or_else(Draft(N.WANDER, Place=_sense(Sense.POST), Radius=fit.metres(6.0))),
        Draft(N.RANDOM, _pause(0.2, 1.5), _steps(_look_about(1), Draft(N.LOOK))),
        label="Stroll",
    )
    if not fit.target:
        return stroll
    notice = _while(
        "Notice",
        _within(fit.metres(3.0)),
        Draft(N.LOOK, Place=_sense(Sense.TARGET)),
        _pause(1.0, 2.0),
        Draft(N.LOOK),
    )
    return Draft(N.PARALLEL, stroll, Draft(N.LOOP, _or_else(notice)), any_child=True)


def _flee(fit: PresetSetting) -> Draft:
    threat = _sense(Sense.LAST_KNOWN)
    danger = Draft(N.COMPARE, comparison=Comparison.GREATER, A=_sense(Sense.THREAT), B=0.4)
    run = _steps(
        Draft(N.CONDITION, If=danger),
        Draft(N.LOOK),
        Draft(N.TIME_LIMIT, Draft(N.GO_TO, Place=_sense(Sense.COVER), Run=True), Seconds=4.0),
        label="Run for Cover",
    )
    wary = _while(
        "Keep an Eye Out",
        _sense(Sense.REMEMBERS),
        Draft(N.LOOK, Place=threat),
        _pause(0.4, 0.8),
        Draft(N.FACE, Place=threat),
    )
    return _first_of(run, wary, _steps(Draft(N.LOOK), _pause(1.0, 3.0), _look_about(1), label="Rest"))


def _fight(fit: PresetSetting) -> Draft:
    foe = _sense(Sense.TARGET)
    blows = Draft(N.RANDOM, *(Draft(N.SKILL, skill=name, label=name) for name in fit.attacks))
    strike = _steps(
        Draft(N.CONDITION, If=_within(fit.reach)),
        Draft(N.FACE, Place=foe),
        _pause(0.0, 0.7),
        _or_else(blows),
        _pause(0.1, 0.6),
        label="Strike",
    )
    far = Draft(N.COMPARE, comparison=Comparison.GREATER, A=_sense(Sense.TARGET_DISTANCE), B=fit.metres(6.0))
    close_in = _or_else(
        Draft(N.GO_TO, Place=foe, Distance=round(0.85 * fit.reach, 3), Run=far, label="Close In")
    )
    fight = _while("Fight", _sense(Sense.TARGET_ALIVE), Draft(N.LOOK, Place=foe), _first_of(strike, close_in))
    return _first_of(
        fight, _steps(_pause(1.0, 2.0), Draft(N.LOOK), _pause(2.0, 4.0), _look_about(1), label="Rest")
    )


def _companion(fit: PresetSetting) -> Draft:
    friend = _sense(Sense.TARGET)
    keep_up = _or_else(Draft(N.FOLLOW, Place=friend, Distance=fit.metres(1.8)))
    glances = Draft(N.LOOP, _steps(Draft(N.LOOK, Place=friend), _pause(1.5, 3.5), _look_about(1)))
    return Draft(N.PARALLEL, keep_up, glances, any_child=True)


_BODIES: dict[BehaviourPreset, Callable[[PresetSetting], Draft]] = {
    BehaviourPreset.GUARD: _guard,
    BehaviourPreset.PATROL: _patrol,
    BehaviourPreset.WANDER: _wander,
    BehaviourPreset.FLEE: _flee,
    BehaviourPreset.FIGHT: _fight,
    BehaviourPreset.COMPANION: _companion,
}
