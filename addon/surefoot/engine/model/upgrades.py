"""Brings settings that an earlier format stored up to this one, so that they still mean what they did.

Most changes need nothing here: a setting declares `since` and `before`. For the rest, add to `STEPS`.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from ..motor.settings import Feel, MotorSettings
from ..schema import Kind, Setting, settings_of

T = TypeVar("T")

FIRST_FORMAT = 1
"""Also the format of whatever was stored with no number."""

Given = Mapping[str, Any]
"""The settings that the data holds, by name, and nested as in JSON. What is left out was never stored."""


class UpgradeStep(NamedTuple):
    since: int
    """The format that the step leads to."""
    settings: type
    change: Callable[[Any], Any]
    """From an old value of that class, wherever it is nested, to the new one. `before` is already applied."""


def _steady_once_natural(motor: MotorSettings) -> MotorSettings:
    """It does nothing for a Snappy character, so choosing Natural is all that one has to do."""
    return replace(motor, steady_gaits=True) if motor.feel is Feel.SNAPPY else motor


STEPS: tuple[UpgradeStep, ...] = (UpgradeStep(4, MotorSettings, _steady_once_natural),)
"""In the order in which they run."""


def upgraded(group: T, stored_format: int, given: Given) -> T:
    """A group of settings that was read from data of that format, as this format would say it."""
    entries = settings_of(group.__class__)
    group = group.__class__(
        **{e.name: _upgraded_setting(e, getattr(group, e.name), stored_format, given) for e in entries}
    )
    for step in STEPS:
        if step.since > stored_format and step.settings is group.__class__:
            group = step.change(group)
    return group


def newer_settings(settings: type, stored_format: int) -> tuple[str, ...]:
    """The names of a class's own settings that came after that format."""
    return tuple(entry.name for entry in settings_of(settings) if entry.spec.since > stored_format)


def _upgraded_setting(entry: Setting, value: Any, stored_format: int, given: Given) -> Any:
    if entry.spec.since > stored_format and entry.name not in given and value == entry.default:
        return entry.spec.before
    if entry.kind is Kind.GROUP:
        return upgraded(value, stored_format, given.get(entry.name, {}))
    if entry.kind is Kind.LIST:
        items = given.get(entry.name, [{}] * len(value))
        return tuple(upgraded(item, stored_format, held) for item, held in zip(value, items, strict=True))
    return value
