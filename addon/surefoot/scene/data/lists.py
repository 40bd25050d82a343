"""Adds, removes and reorders the items of a controller's or a take's lists."""

from typing import Any

from bpy.types import Object

from ...engine.errors import SurefootError
from ...engine.schema import Kind, settings_of, unused_name
from . import properties
from .store import readable_store


def edit_list(rig: Object, owner: str, name: str, change: str, index: int = -1) -> None:
    """`owner` is the data path of the group that has the list. An `index` of −1 means the selected item."""
    readable_store(rig)
    try:
        group: Any = rig.path_resolve(owner)
        entry = next(
            entry for entry in settings_of(group.settings) if entry.name == name and entry.kind is Kind.LIST
        )
    except (ValueError, AttributeError, StopIteration):
        raise SurefootError(f'"{owner}" has no list called "{name}"') from None
    items = getattr(group, name)
    index = min(getattr(group, f"{name}_index") if index < 0 else index, len(items) - 1)
    if change == "ADD":
        taken = {item.name for item in items}
        added, index = items.add(), len(items) - 1
        if getattr(entry.type, "KNOWN_BY", "") == "name":
            added.name = unused_name(added.name, taken)
    elif change == "REMOVE" and items:
        properties.remove_item(items, index, entry.spec.label)
        index = min(index, len(items) - 1)
    elif 0 <= (other := index + (1 if change == "DOWN" else -1)) < len(items):
        values = [properties.read(items[at], entry.type) for at in (index, other)]
        for at, value in zip((other, index), values, strict=True):
            properties.write(items[at], value)
        index = other
    setattr(group, f"{name}_index", max(index, 0))
