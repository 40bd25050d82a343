"""The menus of settings that name something in the controller."""

from collections.abc import Callable, Iterable
from typing import Any

from ...engine.model.conditions import Subject
from ...engine.model.controller import BUILT_IN_INPUTS
from ...engine.model.jump import JUMP_EVENTS
from ...engine.model.motions import SIGNALS
from ...engine.schema import Link


def _names(items: Iterable[Any]) -> list[str]:
    return [item.name for item in items]


def _inputs(controller: Any, _: Any = None) -> list[str]:
    return [*BUILT_IN_INPUTS, *_names(controller.inputs)]


def _states(controller: Any, _: Any) -> list[str]:
    states = controller.machines[min(controller.machines_index, len(controller.machines) - 1)].states
    groups = (group.strip() for state in states for group in state.groups.split(","))
    return [*_names(states), *dict.fromkeys(filter(None, groups))]


def _subjects(controller: Any, group: Any) -> list[str]:
    """What a condition's or a key's name may be depends on the menu beside it."""
    subject = getattr(group, "subject", "")
    if subject == Subject.EVENT.name:
        return [
            *JUMP_EVENTS,
            *dict.fromkeys(name for skill in controller.skills for name in _names(skill.events)),
        ]
    wants_skill = subject == Subject.SKILL_RUNNING.name or getattr(group, "kind", "") == "SKILL"
    return _names(controller.skills) if wants_skill else _inputs(controller)


SOURCES: dict[Link, Callable[[Any, Any], list[str]]] = {
    Link.INPUT: _inputs,
    Link.SKILL: lambda controller, _: _names(controller.skills),
    Link.LAYER: lambda controller, _: _names(controller.layers),
    Link.MOTION: lambda controller, _: _names(controller.motions),
    Link.SIGNAL: lambda controller, _: [*SIGNALS, *_inputs(controller)],
    Link.STATE: _states,
    Link.SUBJECT: _subjects,
}


def searcher(link: Link) -> Callable[[Any, Any, str], list[str]]:
    def search(group: Any, context: Any, text: str) -> list[str]:
        rig = group.id_data if hasattr(group.id_data, "surefoot") else context.object
        return SOURCES[link](rig.surefoot.controller, group) if hasattr(rig, "surefoot") else []

    return search
