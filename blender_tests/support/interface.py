"""Finds what the interface shows: our registered types, and every English text in them and in ui/."""

import ast
from pathlib import Path

import bpy

from surefoot import ui
from surefoot.engine.diagrams.captions import NOT, SHORT_NAMES
from surefoot.engine.diagrams.machine import ANY
from surefoot.engine.motor.state import Ground

TEXT_ARGUMENTS = {
    "translated": 0,
    "pgettext_iface": 0,
    "marked": 0,
    "poll_message_set": 0,
    "status_text_set": 0,
    "folded": 1,
    "draw_value": 1,
    "labelled": 1,
    "paragraph": 2,
    "draw_boxes": 3,
}
"""Which argument of each function is shown to the user."""


def operators():
    return [getattr(bpy.ops.surefoot, name) for name in dir(bpy.ops.surefoot)]


def registered(*bases):
    found = [made for base in bases for made in ui.registered_classes(base)]
    return sorted(found, key=lambda made: made.__name__)


def shown_properties():
    """(the owner's name, the property) for each one that can be on screen."""
    owners = [operator.get_rna_type() for operator in operators()]
    owners += [made.bl_rna for made in registered(bpy.types.PropertyGroup, bpy.types.AddonPreferences)]
    found = [(owner, entry) for owner in owners for entry in owner.properties if entry.is_runtime]
    manager = bpy.types.WindowManager.bl_rna
    found += [(manager, entry) for entry in manager.properties if entry.identifier.startswith("surefoot")]
    return [(owner.identifier, entry) for owner, entry in found if _can_be_drawn(entry)]


def _can_be_drawn(entry):
    is_group = entry.type == "POINTER" and entry.fixed_type.base.identifier == "PropertyGroup"
    return not (entry.is_hidden or is_group or entry.type == "COLLECTION" or entry.identifier == "bl_idname")


def choices(owner, entry):
    """The items of a menu. Those of the preferences are Blender's own names of keys."""
    return entry.enum_items if entry.type == "ENUM" and owner != "SurefootPreferences" else ()


def texts():
    found = {
        *_registered_texts(),
        ANY,
        NOT,
        *SHORT_NAMES.values(),
        *(ground.name.title() for ground in Ground),
    }
    for path in Path(ui.__file__).parent.rglob("*.py"):
        found.update(source_texts(path.read_text(encoding="utf-8")))
    return {text for text in found if any(map(str.isalpha, text))}


def _registered_texts():
    yield from (binding.label for binding in ui.common.preferences.BINDINGS.values())
    for operator in operators():
        yield operator.get_rna_type().name
        yield operator.get_rna_type().description
    for made in registered(bpy.types.Panel, bpy.types.Menu):
        yield made.bl_label
    for made in registered(bpy.types.Menu):
        yield made.__doc__ or ""
    for owner, entry in shown_properties():
        for part in (entry, *choices(owner, entry)):
            yield from (part.name, part.description)


def source_texts(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call):
            yield from (text for shown in shown_arguments(node) for text in _literals(shown))
        elif isinstance(node, ast.FunctionDef) and node.name in ("unavailable", "poll"):
            values = [part.value for part in ast.walk(node) if isinstance(part, ast.Return | ast.Assign)]
            yield from (text for value in values for text in _literals(value))


def _called(call):
    return getattr(call.func, "attr", getattr(call.func, "id", ""))


def shown_arguments(call):
    """Those that end up on screen."""
    keywords = {keyword.arg: keyword.value for keyword in call.keywords}
    place = TEXT_ARGUMENTS.get(_called(call))
    placed = [] if place is None else call.args[place : place + 1]
    return placed + [keywords[name] for name in ("text", "heading") if name in keywords]


def _literals(node):
    if isinstance(node, ast.IfExp):
        return _literals(node.body) + _literals(node.orelse)
    if isinstance(node, ast.BoolOp):
        return [text for value in node.values for text in _literals(value)]
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []
