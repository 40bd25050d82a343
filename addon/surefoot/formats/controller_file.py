"""Controller files: JSON with one setting, or one short item, a line."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from ..engine.errors import SurefootError
from ..engine.model.controller import FORMAT, Controller
from ..engine.model.skills import resolve_skills
from ..engine.model.upgrades import newer_settings, upgraded
from ..engine.motor.settings import MotorSettings
from ..engine.schema import Kind, Names, settings_of
from .text import BadValue, naming, read_json, write_text
from .values import check_known, expect, from_json, setting_to_json, split_format

BESIDES_SETTINGS = ("$schema", "format", "size", "export")
LONGEST_ITEM = 100
"""Characters; a longer item of a list gets a line for each setting."""


class ControllerFile(NamedTuple):
    controller: Controller
    parts: Names
    """The top-level settings that the file gives; the others are at their defaults."""
    motor_settings: Names
    """Likewise, of the motor."""
    size: float | None
    """The height of the character that its lengths are for."""


def controller_to_json(controller: Controller, size: float | None = None) -> dict[str, Any]:
    """Every part is there. Only the items of lists leave out what is at its default."""
    parts = {
        entry.name: setting_to_json(entry, getattr(controller, entry.name), entry.kind is not Kind.LIST)
        for entry in settings_of(Controller)
    }
    return {"format": FORMAT, **({"size": size} if size else {}), **parts}


def write_controller(path: Path | str, controller: Controller, size: float | None = None) -> None:
    write_text(Path(path), f"{laid_out(controller_to_json(controller, size))}\n")


def read_controller_file(path: Path | str) -> ControllerFile:
    """Raises SurefootError, naming the file and the place. Clips, objects and bones are not looked up."""
    path = Path(path)
    data = read_json(path)
    with naming(path):
        version, rest = split_format(data)
        if "keys" in rest:
            raise BadValue("", "it is a take; use Import Take")
        for name in rest:
            check_known(name, [*BESIDES_SETTINGS, *(e.name for e in settings_of(Controller))], "setting", "")
        parts = {name: value for name, value in rest.items() if name not in BESIDES_SETTINGS}
        if not parts:
            raise BadValue("", 'it has no "skills" or other settings; choose a controller file')
        size = expect(rest["size"], float, "size") if "size" in rest else None
        if size is not None and size < 1e-6:
            raise BadValue("size", f"a character cannot be {size:g} tall")
        controller = upgraded(from_json(Controller, parts), version, parts)
        try:
            resolve_skills(controller.skills)
        except SurefootError as error:
            raise BadValue("skills", str(error)) from error
    given, of_motor = tuple(parts), tuple(parts.get("motor", ()))
    if "body" in parts:  # A whole character, which also stands for the settings that came after it.
        given += newer_settings(Controller, version)
        of_motor += newer_settings(MotorSettings, version)
    return ControllerFile(controller, given, of_motor, size)


def laid_out(value: Any, indent: str = "", is_item: bool = False) -> str:
    """JSON in which a changed setting changes one line."""
    flat, inner = json.dumps(value, ensure_ascii=False), f"{indent}  "
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        lines, brackets = [laid_out(item, inner, is_item=True) for item in value], "[]"
    elif isinstance(value, dict) and value and not (is_item and len(flat) <= LONGEST_ITEM):
        lines, brackets = [f"{laid_out(key)}: {laid_out(item, inner)}" for key, item in value.items()], "{}"
    else:
        return flat
    body = ",\n".join(inner + line for line in lines)
    return f"{brackets[0]}\n{body}\n{indent}{brackets[1]}"
