"""Renames skills, states, inputs, layers, motions and events, and finds the settings that name them.

Whatever setting under `rig.surefoot` declares a `Link` follows by itself, so a new one needs nothing here.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from bpy import props
from bpy.types import bpy_struct

from ...engine.model.controller import BUILT_IN_INPUTS, Input
from ...engine.model.jump import JUMP_EVENTS
from ...engine.model.layers import Layer
from ...engine.model.machines import State
from ...engine.model.motions import SIGNALS, Motion
from ...engine.model.skills import ANY_TYPE, Event, Skill
from ...engine.schema import Kind, Link, Setting, settings_of, unused_name
from . import properties

NAMED: dict[type, Link] = {
    Skill: Link.SKILL,
    State: Link.STATE,
    Input: Link.INPUT,
    Layer: Link.LAYER,
    Motion: Link.MOTION,
    Event: Link.EVENT,
}
"""The settings classes whose `name` others refer to."""
LISTENERS: list[Callable[[Any, Link, str, str], None]] = []
"""For names that are held outside the rig's settings: called with (item, link, old, new) after a rename."""
RESERVED = {Link.INPUT: (*BUILT_IN_INPUTS, *SIGNALS), Link.LAYER: (ANY_TYPE,)}


class Reference(NamedTuple):
    """One setting that names something."""

    group: Any
    entry: Setting

    @property
    def names(self) -> tuple[str, ...]:
        value = properties.read_setting(self.group, self.entry)
        return value if self.entry.kind is Kind.NAMES else (value,)

    def replace(self, old: str, new: str) -> None:
        names = tuple(new if name == old else name for name in self.names)
        properties.write_setting(self.group, self.entry, names if self.entry.kind is Kind.NAMES else new)


def rename(item: Any, wanted: str) -> None:
    """Also in every setting that names it. A taken name gets a number, and an empty one is ignored."""
    link, old = NAMED[item.settings], item.name
    if link in (Link.LAYER, Link.EVENT):  # These also stand in lists, between commas.
        wanted = wanted.replace(",", " ").strip()
    if not wanted.strip() or wanted == old:
        return
    others = _other_names(item)
    new = wanted if link is Link.EVENT else unused_name(wanted, others)
    following = references_to(item)
    bpy_struct.__setattr__(item, "name", new)
    for reference in following:
        reference.replace(old, new)
    if old not in others:
        for listener in LISTENERS:
            listener(item, link, old, new)


def references_to(item: Any) -> list[Reference]:
    """The settings that would name nothing without this item."""
    link, rig = NAMED.get(item.settings), item.id_data
    if link is None or item.name in _other_names(item):
        return []
    return [
        reference
        for group in _groups(owner_of(item) if link is Link.STATE else rig.surefoot)
        for entry in settings_of(group.settings)
        if entry.spec.link in (link, Link.SUBJECT, Link.SIGNAL)
        and item.name in (reference := Reference(group, entry)).names
        and _meant(reference, item.name) is link
    ]


def owner_of(group: Any) -> Any:
    """The group that holds this one, directly or in a list."""
    return group.id_data.path_resolve(group.path_from_id().rpartition(".")[0])


def _meant(reference: Reference, name: str) -> Link | None:
    group, link = reference.group, reference.entry.spec.link
    if link is Link.SIGNAL:
        return None if name in SIGNALS else Link.INPUT
    if link is not Link.SUBJECT:
        return link
    if getattr(group, "subject", "") == "SKILL_RUNNING" and _is_a_type(group.id_data, name):
        return None
    return properties.read(group, group.settings).subject_link


def _is_a_type(rig: Any, name: str) -> bool:
    return any(name in map(str.strip, skill.types.split(",")) for skill in rig.surefoot.controller.skills)


def _other_names(item: Any) -> set[str]:
    """Of its kind. Events are not one list: any skill may fire one of the same name."""
    link = NAMED[item.settings]
    if link is Link.EVENT:
        skills = item.id_data.surefoot.controller.skills
        return {*JUMP_EVENTS, *(event.name for skill in skills for event in skill.events if event != item)}
    siblings = item.id_data.path_resolve(item.path_from_id().rpartition("[")[0])
    return {*RESERVED.get(link, ()), *(other.name for other in siblings if other != item)}


def _groups(group: Any) -> Iterator[Any]:
    """All groups of settings, however deep. What Set Up Character generated stays, so a rename is an edit."""
    return (one for one in properties.groups_in(group, without="generated") if hasattr(one, "settings"))


def _name(item: Any) -> str:
    return item.name


def _assign(item: Any, name: str, value: Any) -> None:
    if name == "name" and isinstance(value, str):
        rename(item, value)
    else:
        bpy_struct.__setattr__(item, name, value)


def register() -> None:
    """Blender's update callback is not told the old name. So scripts are caught as they assign `name`, and
    the sidebar edits `title`, which stores nothing."""
    for settings in NAMED:
        made: Any = properties.group_class(settings)
        made.__setattr__ = _assign
        made.title = props.StringProperty(
            name="Name",
            description="Whatever uses it follows a change of name",
            get=_name,
            set=rename,
            options=set(),
            override=properties.OVERRIDABLE,
        )


def unregister() -> None:
    for settings in NAMED:
        made: Any = properties.group_class(settings)
        del made.__setattr__, made.title
