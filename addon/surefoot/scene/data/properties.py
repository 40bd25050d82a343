"""Makes Blender property groups from the engine's settings, and copies values between the two."""

import math
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, TypeVar

import bpy
import numpy as np
from bpy import props
from bpy.types import ID, PropertyGroup, bpy_struct

from ...engine.errors import SurefootError
from ...engine.schema import Kind, Link, Setting, Unit, mapped, settings_of, stored_name
from .suggestions import SOURCES, searcher

T = TypeVar("T")

TEXT_CONTEXT = "Surefoot"
"""For translating our labels. Without it Blender's own sense of a word wins, and a Clip becomes a crop."""
OVERRIDABLE: Any = {"LIBRARY_OVERRIDABLE"}
INSERTABLE: Any = {"LIBRARY_OVERRIDABLE", "USE_INSERTION"}
INSERTABLE_BY_PLACE: Any = {*INSERTABLE, "NO_PROPERTY_NAME"}
POINTERS = {Link.ACTION: "actions", Link.OBJECT: "objects", Link.COLLECTION: "collections"}
UNITS: dict[Unit, dict[str, str]] = {
    Unit.NONE: {},
    Unit.FACTOR: {"subtype": "FACTOR"},
    Unit.LENGTH: {"unit": "LENGTH"},
    Unit.SPEED: {"unit": "VELOCITY"},
    Unit.ACCELERATION: {"unit": "ACCELERATION"},
    Unit.TIME: {"subtype": "TIME_ABSOLUTE", "unit": "TIME_ABSOLUTE"},
    Unit.ANGLE: {"subtype": "ANGLE"},
    Unit.MASS: {"unit": "MASS"},
}

generated_classes: list[type] = []
"""In the order in which they have to be registered."""


@cache
def group_class(settings: Any) -> type:
    """The property group that stores a settings dataclass. Each list gets an `…_index` of its active item."""
    # A library override cannot lose an item of its linked original, so one that has to go is only marked.
    annotations: dict[str, Any] = {"is_dropped": props.BoolProperty(options={"HIDDEN"}, override=OVERRIDABLE)}
    for entry in settings_of(settings):
        annotations[entry.name] = stored_property(entry)
        if entry.kind is Kind.LIST:
            annotations[f"{entry.name}_index"] = index_property(entry.spec.label)
    made = type(
        f"Surefoot{stored_name(settings)}",
        (PropertyGroup,),
        {"__annotations__": annotations, "settings": settings},
    )
    generated_classes.append(made)
    return made


def index_property(label: str) -> Any:
    return props.IntProperty(
        name=label, description="The item being edited", min=0, options=set(), override=OVERRIDABLE
    )


def stored_property(entry: Setting) -> Any:
    common: dict[str, Any] = {
        "name": entry.spec.label,
        "description": entry.spec.tip,
        "translation_context": TEXT_CONTEXT,
        "override": OVERRIDABLE,
    }
    if entry.kind is Kind.GROUP:
        return props.PointerProperty(type=group_class(entry.type), **common)
    if entry.kind is Kind.LIST:
        # An override finds items by name unless it is told not to, and two keys may both be called "jump".
        override = INSERTABLE if getattr(entry.type, "KNOWN_BY", "") == "name" else INSERTABLE_BY_PLACE
        return props.CollectionProperty(type=group_class(entry.type), **{**common, "override": override})
    if entry.spec.link in POINTERS:
        return props.PointerProperty(type=getattr(bpy.types, entry.spec.link.name.title()), **common)
    return plain_property(
        entry, override=OVERRIDABLE, options={"ANIMATABLE"} if entry.spec.keyable else set()
    )


def plain_property(entry: Setting, **options: Any) -> Any:
    """A property that holds the setting by value, as an operator's has to."""
    spec = entry.spec
    options |= {"name": spec.label, "description": spec.tip, "translation_context": TEXT_CONTEXT}
    if entry.kind is Kind.CHOICE:
        return props.EnumProperty(items=menu_items(entry.type), default=entry.default.name, **options)
    if entry.type is str:
        options |= {"search": searcher(spec.link)} if spec.link in SOURCES else {}
        return props.StringProperty(default=_stored(entry, entry.default), **options)
    if entry.type is bool:
        return props.BoolProperty(default=entry.default, **options)
    options |= {
        key: entry.type(limit) for key, limit in (("min", spec.low), ("max", spec.high)) if limit is not None
    }
    if entry.type is int:
        return props.IntProperty(default=entry.default, **options)
    make: Any = props.FloatVectorProperty if entry.kind is Kind.TRIPLE else props.FloatProperty
    is_turn = entry.kind is Kind.TRIPLE and spec.unit is Unit.ANGLE
    return make(
        default=entry.default,
        precision=1 if spec.unit in (Unit.ANGLE, Unit.MASS) else 3,
        **options,
        **({"subtype": "EULER"} if is_turn else UNITS[spec.unit]),
    )


def operator_properties(settings: type, *names: str, remembered: bool = False) -> dict[str, Any]:
    """An operator's annotations for those settings, or all. Unless `remembered`, each call starts afresh."""
    entries = {entry.name: entry for entry in settings_of(settings)}
    options = {} if remembered else {"options": {"SKIP_SAVE"}}
    return {name: plain_property(entries[name], **options) for name in names or entries}


def given_settings(chosen: Any, settings: type) -> dict[str, Any]:
    """The values of those settings that the caller has set among an operator's properties."""
    entries = (entry for entry in settings_of(settings) if hasattr(chosen, entry.name))
    return {
        entry.name: read_setting(chosen, entry) for entry in entries if chosen.is_property_set(entry.name)
    }


def menu_items(choices: Any) -> list[tuple[str, str, str, int]]:
    return [(item.name, item.label, item.tip, item.number) for item in choices]


def read(group: Any, settings: type[T]) -> T:
    return settings(**{entry.name: read_setting(group, entry) for entry in settings_of(settings)})


def read_setting(group: Any, entry: Setting) -> Any:
    value = getattr(group, entry.name)
    if entry.kind is Kind.GROUP:
        return read(value, entry.type)
    if entry.kind is Kind.LIST:
        return tuple(read(item, entry.type) for item in value if not item.is_dropped)
    if entry.kind is Kind.CHOICE:
        return entry.type[value]
    if entry.kind is Kind.NAMES:
        return tuple(filter(None, map(str.strip, value.split(","))))
    if entry.spec.link in POINTERS and not isinstance(value, str):
        return value.name_full if value else ""
    if entry.type is not float:
        return value
    if not math.isfinite(sum(value) if entry.kind is Kind.TRIPLE else value):
        raise SurefootError(f"{entry.spec.label} is not a number: enter one")
    return tuple(map(shortest, value)) if entry.kind is Kind.TRIPLE else shortest(value)


def write(group: Any, value: Any) -> None:
    """Changes only what differs, which keeps files small and library overrides few."""
    for entry in settings_of(type(value)):
        write_setting(group, entry, getattr(value, entry.name))


def write_setting(group: Any, entry: Setting, new: Any) -> None:
    if entry.kind is Kind.GROUP:
        write(getattr(group, entry.name), new)
    elif entry.kind is Kind.LIST:
        _write_items(getattr(group, entry.name), new, entry)
    elif read_setting(group, entry) != new:
        link = entry.spec.link
        is_pointer = link in POINTERS and group.bl_rna.properties[entry.name].type == "POINTER"
        value = find(link, new) if link and is_pointer else _stored(entry, new)
        bpy_struct.__setattr__(group, entry.name, value)  # Plain assignment of a name would be a rename.


def find(link: Link, name: str) -> Any:
    """The action, object or collection of that name, local or linked; None if there is none."""
    blocks = getattr(bpy.data, POINTERS[link])
    linked: Iterable[ID] = (
        block for block in blocks if block.library and name in (block.name_full, block.name)
    )
    return (blocks.get((name, None)) or next(iter(linked), None)) if name else None


def shortest(value: float) -> float:
    """Blender stores single precision; this gives 0.3 back rather than 0.30000001192."""
    return float(str(np.float32(value))) if value % 1.0 else value


def groups_in(group: Any, without: str = "") -> Iterator[Any]:
    """The group and all in it, however deep, but not those in a property that is called `without`."""
    yield group
    for entry in group.bl_rna.properties:
        if entry.type in ("POINTER", "COLLECTION") and entry.is_runtime and entry.identifier != without:
            value = getattr(group, entry.identifier)
            for inner in value if entry.type == "COLLECTION" else [value]:
                if isinstance(inner, PropertyGroup):
                    yield from groups_in(inner, without)


def remove_item(items: Any, index: int, label: str) -> None:
    try:
        items.remove(index)
    except TypeError as error:
        raise SurefootError(
            f"Cannot remove {label.lower()} that come from the linked file: change them there"
        ) from error


def _write_items(items: Any, values: tuple[Any, ...], entry: Setting) -> None:
    for number in reversed(range(len(values), len(items))):
        try:
            items.remove(number)
        except TypeError:
            items[number].is_dropped = True
    for _ in range(len(items), len(values)):
        items.add()
    for item, value in zip(items, values, strict=False):
        if item.is_dropped:
            item.is_dropped = False
        write(item, value)


def _stored(entry: Setting, value: Any) -> Any:
    if entry.kind is Kind.NAMES:
        return ", ".join(value)
    return value.name if entry.kind is Kind.CHOICE else value


def as_stored(value: T) -> T:
    """With its numbers as Blender will keep them, so that the first bake is the same as every later one."""

    def rounded(entry: Setting, old: Any) -> Any:
        if entry.type is not float:
            return old
        return tuple(map(shortest, old)) if entry.kind is Kind.TRIPLE else shortest(old)

    return mapped(value, rounded)
