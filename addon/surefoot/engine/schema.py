"""Declares a setting once, for the engine, Blender's properties, the sidebar and JSON.

Settings are fields of frozen dataclasses. A field may be a bool, int, float, str, `Choice`, `Triple`,
`Names`, another such dataclass, or a tuple of them.
"""

from collections.abc import Callable, Container
from dataclasses import dataclass, field, fields
from enum import Enum, auto
from functools import cache
from itertools import count
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

T = TypeVar("T")

Triple = tuple[float, float, float]
Names = tuple[str, ...]
"""Short identifiers, typed as one comma-separated line. Not for bone names, which may hold commas."""


class Unit(Enum):
    NONE = auto()
    FACTOR = auto()
    LENGTH = auto()
    SPEED = auto()
    ACCELERATION = auto()
    TIME = auto()
    ANGLE = auto()
    MASS = auto()


class Link(Enum):
    """What a str setting names. Blender stores the first three as pointers, which survive renaming."""

    ACTION = auto()
    OBJECT = auto()
    COLLECTION = auto()
    BONE = auto()
    SKILL = auto()
    MOTION = auto()
    INPUT = auto()
    SIGNAL = auto()
    """An input, or a speed that the motor reports."""
    LAYER = auto()
    STATE = auto()
    EVENT = auto()
    SUBJECT = auto()
    """An input, a skill or an event, as the `subject_link` of its class says."""


class Choice(Enum):
    """A menu. Files store the number, so a released item keeps its number for ever."""

    def __init__(self, number: int, label: str, tip: str) -> None:
        self.number = number
        self.label = label
        self.tip = tip


@dataclass(frozen=True)
class Spec:
    label: str
    tip: str
    unit: Unit
    low: float | None
    high: float | None
    link: Link | None
    keyable: bool = False
    since: int = 1
    before: Any = None


def setting(
    default: T,
    label: str,
    tip: str,
    *,
    unit: Unit = Unit.NONE,
    low: float | None = None,
    high: float | None = None,
    link: Link | None = None,
    keyable: bool = False,
    since: int = 1,
    before: T | None = None,
) -> T:
    """A dataclass field with its label, tooltip, unit and range.

    A setting that came with format `since` is `before` in older data, and `default` only in new data.
    """
    if (since > 1) != (before is not None):
        raise TypeError(f"{label} needs both `since` and `before`, or neither")
    spec = Spec(label, tip, unit, low, high, link, keyable, since, before)
    return field(default=default, metadata={"spec": spec})


_stored_names: dict[Any, str] = {}


def stored_as(name: str) -> Callable[[type[T]], type[T]]:
    """Gives a settings class the name that files know it by, so that the class itself can be renamed."""

    def named(group: type[T]) -> type[T]:
        _stored_names[group] = name
        return group

    return named


def stored_name(group: Any) -> str:
    """The name of a settings class in Blender's RNA and in the JSON Schema."""
    return _stored_names[group]


class Kind(Enum):
    SCALAR = auto()
    CHOICE = auto()
    TRIPLE = auto()
    NAMES = auto()
    GROUP = auto()
    LIST = auto()


@dataclass(frozen=True)
class Setting:
    name: str
    kind: Kind
    type: Any
    """The scalar, choice or group class; for a list, the class of its items."""
    default: Any
    spec: Spec


def settings_of(group: Any) -> tuple[Setting, ...]:
    """The settings that a dataclass declares, in order."""
    return _declared(group)


@cache
def _declared(group: Any) -> tuple[Setting, ...]:
    hints = get_type_hints(group)
    return tuple(
        Setting(entry.name, *_classify(hints[entry.name]), entry.default, entry.metadata["spec"])
        for entry in fields(group)
    )


def _classify(hint: Any) -> tuple[Kind, Any]:
    if hint == Triple:
        return Kind.TRIPLE, float
    if hint == Names:
        return Kind.NAMES, str
    if get_origin(hint) is tuple:
        return Kind.LIST, get_args(hint)[0]
    if hint in (bool, int, float, str):
        return Kind.SCALAR, hint
    return (Kind.CHOICE if issubclass(hint, Choice) else Kind.GROUP), hint


def inherited(child: T, parent: T, own: Names) -> T:
    """The child, with the parent's value for each setting that it leaves at the default and `own` omits."""
    values = {}
    for entry in settings_of(child.__class__):
        mine, theirs = getattr(child, entry.name), getattr(parent, entry.name)
        if entry.kind is Kind.GROUP and entry.name not in own:
            values[entry.name] = inherited(mine, theirs, own)
        else:
            values[entry.name] = mine if entry.name in own or mine != entry.default else theirs
    return child.__class__(**values)


def merged(old: T, edited: T, new: T) -> T:
    """`new`, keeping whatever the user changed from `old` to `edited`. Named items are matched by name."""
    values = {}
    for entry in settings_of(new.__class__):
        three = [getattr(group, entry.name) for group in (old, edited, new)]
        if entry.kind is Kind.GROUP:
            values[entry.name] = merged(*three)
        elif entry.kind is Kind.LIST and three[0] != three[1] and _identity(entry.type):
            values[entry.name] = _merged_items(_identity(entry.type), *three)
        else:
            values[entry.name] = three[2] if three[0] == three[1] else three[1]
    return new.__class__(**values)


def _identity(item: Any) -> str:
    return getattr(item, "KNOWN_BY", "")


def _merged_items(key: str, old: tuple[T, ...], edited: tuple[T, ...], new: tuple[T, ...]) -> tuple[T, ...]:
    was, now, fresh = ({getattr(item, key): item for item in items} for items in (old, edited, new))
    kept = []
    for item in edited:
        name = getattr(item, key)
        if name in was and name in fresh:
            kept.append(merged(was[name], item, fresh[name]))
        elif was.get(name) != item:
            kept.append(item)
    return (*kept, *(item for name, item in fresh.items() if name not in was and name not in now))


def linked(group: Any, link: Link) -> list[str]:
    """Every name of that kind which a group's settings hold, however deep, without repeats."""
    names: list[str] = []
    for entry in settings_of(group.__class__):
        value = getattr(group, entry.name)
        if entry.spec.link is link and value:
            names.extend(value if entry.kind is Kind.NAMES else [value])
        elif entry.kind in (Kind.GROUP, Kind.LIST):
            for item in value if entry.kind is Kind.LIST else [value]:
                names.extend(linked(item, link))
    return list(dict.fromkeys(names))


def unused_name(name: str, taken: Container[str]) -> str:
    """The name itself, or with the lowest number that makes it new."""
    return name if name not in taken else next(new for n in count(2) if (new := f"{name} {n}") not in taken)


def mapped(group: T, change: Callable[[Setting, Any], Any]) -> T:
    """With `change` applied to every setting that holds a value, however deep."""
    values = {}
    for entry in settings_of(group.__class__):
        value = getattr(group, entry.name)
        if entry.kind is Kind.GROUP:
            values[entry.name] = mapped(value, change)
        elif entry.kind is Kind.LIST:
            values[entry.name] = tuple(mapped(item, change) for item in value)
        else:
            values[entry.name] = change(entry, value)
    return group.__class__(**values)


def resized(group: T, factor: float) -> T:
    """For a character `factor` times the size."""

    def change(entry: Setting, value: Any) -> Any:
        if entry.spec.unit not in (Unit.LENGTH, Unit.SPEED, Unit.ACCELERATION):
            return value
        return tuple(part * factor for part in value) if entry.kind is Kind.TRIPLE else value * factor

    return mapped(group, change)
