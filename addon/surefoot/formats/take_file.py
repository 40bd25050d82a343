"""Take files: JSON that people write by hand, with one key a line."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ..engine.model.controller import FORMAT, Controller
from ..engine.model.take import Start, Take
from ..engine.model.upgrades import newer_settings, upgraded
from ..engine.schema import Names, settings_of
from .take_keys import KeyFormat
from .text import BadValue, naming, read_json, write_text
from .values import check_known, given_settings, split_format, to_json


class TakeFile(NamedTuple):
    take: Take
    has_start: bool
    start_fields: Names
    """The settings of the start that the file gives; the others are at their defaults."""


def read_take(path: Path | str, controller: Controller) -> TakeFile:
    """Raises SurefootError, naming the file and the place. Clips and targets are not looked up."""
    path = Path(path)
    data = read_json(path)
    with naming(path):
        version, rest = split_format(data)
        if not rest:
            raise BadValue("", 'it has no "keys"; choose a take file')
        for name in rest:
            check_known(name, ["format", *(entry.name for entry in settings_of(Take))], "setting", "")
        keys = KeyFormat(controller).read(rest.pop("keys", []), "keys")
        given = given_settings(Take, rest, "")
    given["name"] = given.get("name") or path.stem
    fitted = Take(duration=keys[-1].time if keys else 0.0, fit_length="duration" not in given, keys=keys)
    take = upgraded(replace(fitted, **given), version, rest)
    start_fields = tuple(rest.get("start", ()))
    return TakeFile(take, bool(start_fields), (*start_fields, *newer_settings(Start, version)))


def write_take(path: Path | str, take: Take, controller: Controller) -> None:
    """Writes all that has an effect, so that the file gives the same take in any scene."""
    head = {"format": FORMAT, "name": take.name, "start": None, "duration": take.duration}
    head |= to_json(replace(take, keys=()), defaults=False) | {"start": to_json(take.start)}
    settings = "".join(f"  {_text(name)}: {_text(value)},\n" for name, value in head.items())
    keys = ",".join(f"\n    {_text(line)}" for line in KeyFormat(controller).write(take.keys))
    write_text(Path(path), f'{{\n{settings}  "keys": [{keys}\n  ]\n}}\n')


def _text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
