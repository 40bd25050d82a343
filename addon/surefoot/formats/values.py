"""Between JSON values and any dataclass of settings. Units are the engine's: seconds and radians."""

import json
from collections.abc import Collection
from typing import Any, TypeVar

from ..engine.model.controller import FORMAT
from ..engine.model.upgrades import FIRST_FORMAT
from ..engine.schema import Kind, Setting, settings_of
from .text import BadValue, within

T = TypeVar("T")
ROUNDING = 1e-7
"""Blender keeps single precision, so a setting at its limit may be written a hair past it."""


def to_json(group: Any, defaults: bool = True) -> dict[str, Any]:
    """Without `defaults`, the settings that are at their default are left out."""
    return {
        entry.name: setting_to_json(entry, getattr(group, entry.name), defaults)
        for entry in settings_of(group.__class__)
        if defaults or getattr(group, entry.name) != entry.default
    }


def setting_to_json(entry: Setting, value: Any, defaults: bool = True) -> Any:
    if entry.kind is Kind.GROUP:
        return to_json(value, defaults)
    if entry.kind is Kind.LIST:
        return [to_json(item, defaults) for item in value]
    if entry.kind is Kind.CHOICE:
        return value.name.lower()
    return value if entry.kind is Kind.SCALAR else list(value)


def from_json(group: type[T], data: Any, place: str = "") -> T:
    """What `data` leaves out is at its default. Raises BadValue, naming a place below `place`."""
    return group(**given_settings(group, data, place))


def given_settings(group: Any, data: Any, place: str) -> dict[str, Any]:
    """The values of just those settings that `data` has."""
    entries = {entry.name: entry for entry in settings_of(group)}
    values = {}
    for name, value in expect(data, dict, place).items():
        check_known(name, entries, "setting", place)
        values[name] = setting_from_json(entries[name], value, within(place, name))
    return values


def setting_from_json(entry: Setting, data: Any, place: str) -> Any:
    if entry.kind is Kind.GROUP:
        return from_json(entry.type, data, place)
    if entry.kind is Kind.CHOICE:
        name = expect(data, str, place).lower()
        check_known(name, [choice.name.lower() for choice in entry.type], "choice", place)
        return entry.type[name.upper()]
    if entry.kind is Kind.SCALAR:
        return _scalar(entry, data, place)
    items = listed(data, place, 3 if entry.kind is Kind.TRIPLE else None)
    if entry.kind is Kind.LIST:
        return tuple(from_json(entry.type, item, where) for item, where in items)
    return tuple(_scalar(entry, item, where) for item, where in items)


def split_format(data: Any) -> tuple[int, dict[str, Any]]:
    """A file's format number, which must be one that this version reads, and the rest of its top object."""
    rest = dict(expect(data, dict, ""))
    version = expect(rest.pop("format", FIRST_FORMAT), int, "format")
    if version > FORMAT:
        raise BadValue("format", f"{version} is newer than this Surefoot reads ({FORMAT}); update the add-on")
    if version < FIRST_FORMAT:
        raise BadValue("format", f"there is no format {version}; write {FORMAT}")
    return version, rest


def expect(data: Any, kind: type, place: str) -> Any:
    """`data` as that type. 0 and 1 do for false and true, and 2.0 for 2, but true is no number."""
    if type(data) is kind:
        return data
    if type(data) in (int, float) and kind in (bool, int, float) and kind(data) == data:
        return kind(data)
    wanted = {
        bool: "true or false",
        int: "a whole number",
        float: "a number",
        str: "text in quotes",
        list: "a list in [ ]",
        dict: "an object in { }",
    }
    raise BadValue(place, f"expected {wanted[kind]}, not {_shown(data)}")


def listed(data: Any, place: str, count: int | None = None) -> list[tuple[Any, str]]:
    """The items of a list, each with its place."""
    items = expect(data, list, place)
    if count is not None and len(items) != count:
        raise BadValue(place, f"expected {count} numbers, not {_shown(data)}")
    return [(item, within(place, number)) for number, item in enumerate(items)]


def check_known(name: str, known: Collection[str], what: str, place: str) -> None:
    if name not in known:
        raise BadValue(place, f"unknown {what} {_shown(name)}; known are: {', '.join(known) or 'none'}")


def _scalar(entry: Setting, data: Any, place: str) -> Any:
    value, spec = expect(data, entry.type, place), entry.spec
    if spec.low is not None and value < spec.low - ROUNDING * abs(spec.low):
        raise BadValue(place, f"it must be at least {spec.low:g}, not {_shown(data)}")
    if spec.high is not None and value > spec.high + ROUNDING * abs(spec.high):
        raise BadValue(place, f"it must be at most {spec.high:g}, not {_shown(data)}")
    if entry.kind is Kind.NAMES and "," in value:
        raise BadValue(place, f"{_shown(data)} has a comma; give each name its own quotes")
    return value


def _shown(data: Any) -> str:
    text = json.dumps(data, ensure_ascii=False).encode(errors="replace").decode()
    return text if len(text) <= 60 else f"{text[:59]}…"
