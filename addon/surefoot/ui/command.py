"""Offers the command line as `blender -b -c surefoot`."""

from typing import Any

import bpy

_handles: list[Any] = []


def _run(arguments: list[str]) -> int:
    from ..cli import blender_command

    return blender_command(arguments)


def register() -> None:
    _handles.append(bpy.utils.register_cli_command("surefoot", _run))


def unregister() -> None:
    bpy.utils.unregister_cli_command(_handles.pop())
