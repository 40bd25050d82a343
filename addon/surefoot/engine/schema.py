"""Declares a setting once, for the engine, Blender's properties, the sidebar and JSON.

Settings are fields of frozen dataclasses. A field may be a bool, int, float, str, `Choice`, `Triple`,
`Names`, another such dataclass, or a tuple of them.
"""

from dataclasses import dataclass, field, fields
from enum import Enum, auto
from functools import cache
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


def setting(
    default: T,
    label: str,
    tip: str,
    *,
    unit: Unit = Unit.NONE,
    low: float | None = None,
    high: float | None = None,
    link: Link | None = None,
) -> T:
    """A dataclass field with its label, tooltip, unit and range."""
    return field(default=default, metadata={"spec": Spec(label, tip, unit, low, high, link)})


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


@cache
def settings_of(group: Any) -> tuple[Setting, ...]:
    """The settings that a dataclass declares, in order."""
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
