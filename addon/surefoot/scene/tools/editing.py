"""What the sidebar and the picture do to a controller. Whatever they add is valid and harmless."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from bpy.types import Object

from ...engine.authoring.check import Address
from ...engine.authoring.machine_edits import with_state, with_transition
from ...engine.authoring.moves import move_skill, with_input
from ...engine.diagrams.grid import Cell
from ...engine.diagrams.machine import kept_in_place
from ...engine.errors import SurefootError
from ...engine.model.behaviour.graph import BehaviourNode
from ...engine.model.conditions import Condition, Subject
from ...engine.model.controller import Input
from ...engine.model.machines import Machine, State, Transition
from ...engine.model.skills import Skill
from ...engine.model.take import Key, Take
from ..data import naming, properties
from ..data.lists import edit_list
from ..data.store import active_item, current_record, read_controller, readable_store


def add_item(rig: Object, owner: str, field: str, keys_in_use: Collection[str] = ()) -> None:
    """To the list `field` of the group at the data path `owner`. The new item is selected."""
    group, controller = _group_at(rig, owner), read_controller(rig)
    if field == "states":
        add_state(group)
    elif field == "transitions":
        source = active_item(group, "states")
        if source is None or len(group.states) < 2:
            raise SurefootError("A transition needs two states: add them first")
        # From the selected state to the first; from the first, to the last.
        target = group.states[-1 if source == group.states[0] else 0]
        add_transition(group, source.name, target.name, keys_in_use)
    else:
        edit_list(rig, owner, field, "ADD")
        added = active_item(group, field)
        if added.settings is Skill:
            properties.write(added, replace(move_skill(controller), name=added.name))
        elif added.settings is Input:
            properties.write(added, with_input(controller, added.name, keys_in_use).inputs[-1])
        elif added.settings is Condition:
            properties.write(added, Condition(Subject.ALWAYS))


def add_state(machine: Any) -> None:
    properties.write(machine, with_state(kept_in_place(properties.read(machine, Machine))))
    machine.states_index = len(machine.states) - 1


def move_state(machine: Any, number: int, by: Cell) -> None:
    properties.write(machine, kept_in_place(properties.read(machine, Machine), number, by))


def add_transition(machine: Any, source: str, target: str, keys_in_use: Collection[str] = ()) -> None:
    rig = machine.id_data
    stored = readable_store(rig).controller
    number = list(stored.machines).index(machine)
    properties.write(machine, kept_in_place(properties.read(machine, Machine)))
    properties.write(stored, with_transition(read_controller(rig), number, source, target, keys_in_use))
    machine.transitions_index = len(machine.transitions) - 1


def ensure_input(rig: Object, name: str, keys_in_use: Collection[str] = ()) -> None:
    controller = read_controller(rig)
    if name and name not in controller.input_kinds:
        added = with_input(controller, name, keys_in_use).inputs[-1]
        properties.write(readable_store(rig).controller.inputs.add(), replace(added, name=name))


def item_at(rig: Object, owner: str, field: str, index: int) -> Any:
    """An `index` of −1 means the selected item. None if there is no such item."""
    group = _group_at(rig, owner)
    items = getattr(group, field, None)
    if not items or not hasattr(group, f"{field}_index"):
        return None
    return active_item(group, field) if index < 0 else items[min(index, len(items) - 1)]


def uses_of(item: Any) -> list[str]:
    """In words, what would name nothing without the item."""
    references = naming.references_to(item) if hasattr(item, "settings") else []
    return list(
        dict.fromkeys(_described(reference.group, reference.entry.spec.label) for reference in references)
    )


def remove_item(rig: Object, owner: str, field: str, index: int) -> list[str]:
    """A state's transitions go with it. Returns a warning of whatever else still names the item."""
    item = item_at(rig, owner, field, index)
    name, uses = (item.name, uses_of(item)) if item else ("", [])
    is_state = bool(uses) and item.settings is State
    if is_state:
        machine = _group_at(rig, owner)
        properties.write(machine, kept_in_place(properties.read(machine, Machine)))
    edit_list(rig, owner, field, "REMOVE", index)
    if not is_state:
        return [f'"{name}" is still used by: {"; ".join(uses)}'] if uses else []
    ways = machine.transitions
    for number in reversed(range(len(ways))):
        if name in (ways[number].source, ways[number].target):
            properties.remove_item(ways, number, "transitions")
    return [f'Removed along with "{name}": {"; ".join(uses)}']


def select(rig: Object, culprit: Address) -> None:
    record = current_record(rig)
    controller = readable_store(rig).controller
    group = {"keys": record and record.take, "trees": controller.behaviour}.get(culprit[0][0], controller)
    for field, index in culprit:
        items = getattr(group, field, ())
        if not 0 <= index < len(items):
            raise SurefootError("That item is gone: press Check again")
        setattr(group, f"{field}_index", index)
        group = items[index]


def _group_at(rig: Object, owner: str) -> Any:
    readable_store(rig)
    try:
        return rig.path_resolve(owner)
    except ValueError:
        raise SurefootError(f'"{rig.name}" has no settings at "{owner}"') from None


def _described(group: Any, setting: str) -> str:
    """The nearest item that a user would know by name."""
    while hasattr(group, "settings"):
        kind = group.settings
        if kind is Transition:
            return f"the transition {group.source or 'Any'} → {group.target}"
        if kind is BehaviourNode:
            return f'the node "{properties.read(group, BehaviourNode).title}"'
        if kind is Take:
            return f'the take "{group.name}"'
        if kind not in (Key, Condition) and getattr(kind, "KNOWN_BY", "") == "name":
            return f'the {kind.__name__.lower()} "{group.name}"'
        group = naming.owner_of(group)
    return f"the setting {setting}"
