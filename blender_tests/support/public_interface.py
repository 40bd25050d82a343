"""Lists, by introspection, what scripts and saved files can depend on: one promise a line.

At each release, add its lines to fixtures/released_interface.txt with
python -m blender_tests.support.public_interface
"""

import bpy  # isort: skip (Blender's other modules exist only once bpy is imported)

import argparse
import os
from pathlib import Path

import addon_utils

from surefoot.cli.options import parser

RELEASED = Path(__file__).resolve().parents[1] / "fixtures" / "released_interface.txt"


def promises():
    return {*_operators(), *_data(), *_commands(parser(), "surefoot")}


def _described(owner, entries):
    for entry in entries:
        name = f"{owner}.{entry.identifier}"
        kind = entry.fixed_type.identifier if entry.type in ("POINTER", "COLLECTION") else ""
        size = f"[{entry.array_length}]" if getattr(entry, "array_length", 0) else ""
        yield f"{name} {entry.type}{size} {kind}".strip()
        if entry.type == "ENUM":
            yield from (f"{name} item {item.identifier} {item.value}" for item in entry.enum_items)


def _own(struct):
    return [entry for entry in struct.properties if entry.is_runtime]


def _operators():
    for name in dir(bpy.ops.surefoot):
        yield f"operator {name}"
        yield from _described(f"operator {name}", _own(getattr(bpy.ops.surefoot, name).get_rna_type()))


def _data():
    """Each class once. A property's path follows from the classes that the pointers name."""
    waiting = [bpy.context.preferences.addons["surefoot"].preferences.bl_rna]
    for host in (bpy.types.Object, bpy.types.Scene, bpy.types.Action, bpy.types.WindowManager):
        ours = [entry for entry in _own(host.bl_rna) if entry.identifier.startswith("surefoot")]
        yield from _described(f"property {host.__name__}", ours)
        waiting += _groups(ours)
    while waiting:
        struct = waiting.pop()
        yield from _described(f"property {struct.identifier}", _own(struct))
        waiting += _groups(_own(struct))


def _groups(entries):
    held = [entry.fixed_type for entry in entries if entry.type in ("POINTER", "COLLECTION")]
    return [struct for struct in held if struct.base and struct.base.identifier == "PropertyGroup"]


def _commands(command, name):
    yield f"command {name}"
    for action in command._actions:
        if isinstance(action, argparse._SubParsersAction):
            for word, inner in action.choices.items():
                yield from _commands(inner, f"{name} {word}")
            continue
        for flag in action.option_strings or [action.metavar]:
            yield f"command {name} {flag} {'switch' if action.nargs == 0 else 'value'}"
            yield from (f"command {name} {flag} choice {choice}" for choice in action.choices or ())


if __name__ == "__main__":
    addon_utils.enable("surefoot", default_set=True)
    lines = promises() | set(RELEASED.read_text().splitlines() if RELEASED.exists() else ())
    RELEASED.write_text("".join(f"{line}\n" for line in sorted(lines)))
    os._exit(0)
