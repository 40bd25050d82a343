"""Makes docs/controller.schema.json from the settings."""

from typing import Any

from surefoot.engine.model.controller import FORMAT, Controller
from surefoot.engine.schema import Kind, Setting, settings_of, stored_name
from surefoot.formats.values import setting_to_json

TYPES = {bool: "boolean", int: "integer", float: "number", str: "string"}


def controller_schema() -> dict[str, Any]:
    groups: dict[str, Any] = {}
    top = _group(Controller, groups)
    top["properties"] = {
        "$schema": {"type": "string"},
        "format": {"type": "integer", "minimum": 1, "maximum": FORMAT},
        "size": {
            "description": "The height of the character that the lengths are for",
            "type": "number",
            "exclusiveMinimum": 0,
        },
        "export": {"description": "What Export for Game measured; import ignores it", "type": "object"},
        **top["properties"],
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Surefoot controller",
        "description": "Lengths are scene units, times seconds and angles radians",
        **top,
        "$defs": groups,
    }


def _group(group: Any, groups: dict[str, Any]) -> dict[str, Any]:
    """Adds the groups that it holds to `groups`."""
    properties = {entry.name: _setting(entry, groups) for entry in settings_of(group)}
    return {"type": "object", "additionalProperties": False, "properties": properties}


def _setting(entry: Setting, groups: dict[str, Any]) -> dict[str, Any]:
    about = {"title": entry.spec.label, "description": entry.spec.tip}
    if entry.kind in (Kind.GROUP, Kind.LIST):
        groups[stored_name(entry.type)] = _group(entry.type, groups)
        reference = {"$ref": f"#/$defs/{stored_name(entry.type)}"}
        return about | (reference if entry.kind is Kind.GROUP else {"type": "array", "items": reference})
    return about | _value(entry) | {"default": setting_to_json(entry, entry.default)}


def _value(entry: Setting) -> dict[str, Any]:
    if entry.kind is Kind.CHOICE:
        return {"enum": [choice.name.lower() for choice in entry.type]}
    limits = {"minimum": entry.spec.low, "maximum": entry.spec.high}
    scalar = {"type": TYPES[entry.type], **{key: value for key, value in limits.items() if value is not None}}
    if entry.kind is Kind.TRIPLE:
        return {"type": "array", "items": scalar, "minItems": 3, "maxItems": 3}
    if entry.kind is Kind.NAMES:
        return {"type": "array", "items": {**scalar, "pattern": "^[^,]*$"}}
    return scalar
