"""Saves a .blend so that it appears whole or not at all."""

import os
from pathlib import Path

import bpy

from ..engine.errors import SurefootError


def save_blend(path: Path) -> None:
    partial = path.with_name(f".{path.stem}.{os.getpid()}.blend")
    try:
        bpy.ops.wm.save_as_mainfile(filepath=str(partial), copy=True, compress=True)
        partial.replace(path)
    except (RuntimeError, OSError) as error:
        raise SurefootError(f'Cannot write "{path}": {str(error).strip()}') from error
    finally:
        partial.unlink(missing_ok=True)
