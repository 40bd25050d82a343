"""Between a take's keys and the lines of its file: each a time, inputs, and a request, clip or order."""

import math
from collections.abc import Iterable
from typing import Any

from ..engine.model.controller import MOVE, Controller, InputKind
from ..engine.model.jump import Leap, Strength, implied_strength
from ..engine.model.skills import SkillKind, resolve_skills
from ..engine.model.take import Key, KeyKind
from ..engine.schema import settings_of
from .text import BadValue, within
from .values import check_known, expect, given_settings, listed, setting_from_json, to_json

Line = dict[str, Any]

TIME, REQUEST, CLIP, ORDER = "time", "request", "clip", "order"
INPUTS = "inputs"
"""Holds those inputs whose names mean something else on a line."""
OF_LEAP = tuple(entry.name for entry in settings_of(Leap))
OF_REQUEST = ("on_landing", "trim_start", "trim_end")
OF_CLIP = (*OF_REQUEST, "layer")
RESERVED = {TIME, REQUEST, CLIP, ORDER, INPUTS, *OF_LEAP, *OF_CLIP}
KEY_SETTINGS = {entry.name: entry for entry in settings_of(Key)}


class KeyFormat:
    def __init__(self, controller: Controller) -> None:
        self._inputs = controller.input_kinds
        self._skills = resolve_skills(controller.skills)
        self._layers = [layer.name for layer in controller.layers]

    def read(self, data: Any, place: str) -> tuple[Key, ...]:
        """In order of time; at the same time, in the order given."""
        keys = [key for line, where in listed(data, place) for key in self._read_line(line, where)]
        return tuple(sorted(keys, key=lambda key: key.time))

    def write(self, keys: Iterable[Key]) -> list[Line]:
        lines: list[Line] = []
        for key in sorted(keys, key=lambda key: key.time):
            part = self._part(key)
            if lines and lines[-1][TIME] == key.time and _can_share(lines[-1], part):
                lines[-1] |= part
            else:
                lines.append({TIME: key.time, **part})
        return lines

    def _read_line(self, data: Any, place: str) -> list[Key]:
        line = expect(data, dict, place)
        if TIME not in line:
            raise BadValue(place, 'it has no "time"; add one, in seconds')
        if REQUEST in line and CLIP in line:
            raise BadValue(place, 'it has both "request" and "clip"; give each a key of its own')
        time = setting_from_json(KEY_SETTINGS[TIME], line[TIME], within(place, TIME))
        options = (*OF_REQUEST, *OF_LEAP) if REQUEST in line else OF_CLIP if CLIP in line else ()
        gives_order = isinstance(line.get(ORDER), dict)  # Otherwise it is an input of that name.
        options = options or (("on_landing",) if gives_order else ())
        keys = []
        for name, value in line.items():
            if name == REQUEST:
                keys.append(self._request(time, line, place))
            elif name == CLIP:
                keys.append(self._clip(time, line, place))
            elif name == ORDER and gives_order:
                given = given_settings(Key, _only(line, (ORDER, "on_landing")), place)
                keys.append(Key(time, KeyKind.ORDER, **given))
            elif name == INPUTS:
                where = within(place, INPUTS)
                inputs = expect(value, dict, where)
                keys += [self._input(time, each, inputs[each], where) for each in inputs]
            elif name != TIME and name not in options:
                if options:
                    check_known(name, (*options, *self._inputs), "setting or input", place)
                keys.append(self._input(time, name, value, place))
        return keys

    def _input(self, time: float, name: str, data: Any, place: str) -> Key:
        check_known(name, self._inputs, "input", place)
        place = within(place, name)
        if name != MOVE:
            kind = bool if self._inputs[name] is InputKind.BUTTON else float
            return Key(time, name=name, value=float(expect(data, kind, place)))
        right, forward = (expect(item, float, where) for item, where in listed(data, place, 2))
        # The simulation shortens a diagonal itself, so whatever a key can hold is kept as it was typed.
        length = math.hypot(right, forward) if max(abs(right), abs(forward)) > 1.0 else 1.0
        return Key(time, name=name, right=right / length, forward=forward / length)

    def _request(self, time: float, line: Line, place: str) -> Key:
        name = expect(line[REQUEST], str, within(place, REQUEST))
        check_known(name, self._skills, "skill", within(place, REQUEST))
        leap = _read_leap(_only(line, OF_LEAP), place)
        if leap and self._skills[name].kind is not SkillKind.JUMP:
            raise BadValue(within(place, next(iter(leap))), f'only a jump has this, and "{name}" is none')
        own = tuple(setting for setting in OF_LEAP if setting in leap)
        options = given_settings(Key, _only(line, OF_REQUEST), place)
        return Key(time, KeyKind.SKILL, name, leap=Leap(**leap), own=own, **options)

    def _clip(self, time: float, line: Line, place: str) -> Key:
        key = Key(time, KeyKind.CLIP, **given_settings(Key, _only(line, (CLIP, *OF_CLIP)), place))
        if not key.clip:
            raise BadValue(within(place, CLIP), "it is empty; name an action")
        if key.layer:
            check_known(key.layer, self._layers, "layer", within(place, "layer"))
        return key

    def _part(self, key: Key) -> Line:
        if key.kind is KeyKind.INPUT:
            is_button = self._inputs.get(key.name) is InputKind.BUTTON
            value = bool(key.value) if is_button else key.value
            part = {key.name: [key.right, key.forward] if key.name == MOVE else value}
            return {INPUTS: part} if key.name in RESERVED else part
        changed = to_json(key, defaults=False)
        if key.kind is KeyKind.ORDER:
            return {
                ORDER: {"kind": to_json(key.order)["kind"], **changed.get(ORDER, {})},
                **_only(changed, ("on_landing",)),
            }
        if key.kind is KeyKind.CLIP:
            return {CLIP: key.clip, **_only(changed, OF_CLIP)}
        skill = self._skills.get(key.name)
        leap = _written_leap(key) if skill is None or skill.kind is SkillKind.JUMP else {}
        return {REQUEST: key.name, **leap, **_only(changed, OF_REQUEST)}


def _read_leap(given: Line, place: str) -> dict[str, Any]:
    """A strength of null keeps the skill's own, whatever the other settings imply."""
    if "strength" in given:
        if given["strength"] is None:
            del given["strength"]
        return given_settings(Leap, given, place)
    leap, strength = given_settings(Leap, given, place), implied_strength(given)
    if strength is Strength.IMPULSE and leap.get("target"):
        raise BadValue(place, "an impulse cannot be aimed at a target; give a height or a flight time")
    return {**leap, "strength": strength} if strength else leap


def _written_leap(key: Key) -> Line:
    leap = _only(to_json(key.leap), key.own)
    implied = implied_strength(leap)
    if "strength" not in leap:
        return {"strength": None, **leap} if implied else leap
    if key.leap.strength is implied and implied is not Strength.IMPULSE:
        del leap["strength"]
    return leap


def _only(line: Line, names: tuple[str, ...]) -> Line:
    return {name: value for name, value in line.items() if name in names}


def _can_share(line: Line, part: Line) -> bool:
    asks_twice = all(each.keys() & {REQUEST, CLIP, ORDER} for each in (line, part))
    return not asks_twice and line.keys().isdisjoint(part)
