"""The `surefoot` command. Blender is imported only once a command runs, so that --help is quick."""

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from . import register, unregister
from .engine.errors import SurefootError

DEMO_BLEND, DEMO_STRIP = Path("surefoot-demo.blend"), Path("surefoot-demo.png")
DEMO_TILES = 12


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        with _blender():
            options.command()
    except (SurefootError, RuntimeError) as error:  # Operators report their errors as RuntimeError.
        print(f"surefoot: {str(error).strip()}", file=sys.stderr)
        return 1
    return 0


def demo() -> None:
    """Bake the sample's jump onto a ledge, and write a .blend and a PNG strip into the current folder."""
    import bpy

    from .scene.strip import render_strip

    context: Any = bpy.context
    operators: Any = bpy.ops
    print("Baking and rendering the sample's jump...", flush=True)
    with _quiet():
        operators.surefoot.add_sample()
        operators.surefoot.simulate_jump(height=1.0, target="Ledge")
        first, last = map(round, context.object.animation_data.action.frame_range)
        context.scene.frame_start, context.scene.frame_end = first, last
        context.scene.frame_set(first)
        operators.wm.save_as_mainfile(filepath=str(DEMO_BLEND.resolve()), compress=True)
        frames = [first + (last - first) * tile // (DEMO_TILES - 1) for tile in range(DEMO_TILES)]
        render_strip(context.object, frames, DEMO_STRIP, columns=4)
    print(f"Wrote {DEMO_BLEND} (frames {first} to {last}) and {DEMO_STRIP}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="surefoot", description="Character controllers for Blender.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    commands.add_parser("demo", help=demo.__doc__, description=demo.__doc__).set_defaults(command=demo)
    return parser


@contextmanager
def _blender() -> Iterator[None]:
    """An empty file, with the add-on registered."""
    try:
        import bpy
    except ImportError as error:
        raise SurefootError(
            f"Cannot load Blender's bpy module: {error}. On Debian or Ubuntu it needs: apt-get install "
            "libgl1 libgomp1 libsm6 libxfixes3 libxi6 libxkbcommon0 libxrender1 libxxf86vm1"
        ) from error
    bpy.ops.wm.read_factory_settings(use_empty=True)
    register()
    try:
        yield
    finally:
        # Blender 4.5 hangs at exit while an add-on is registered.
        bpy.ops.wm.read_homefile(use_empty=True)
        unregister()


@contextmanager
def _quiet() -> Iterator[None]:
    """Hides the many lines that Blender prints while it renders. Errors still show."""
    stdout = os.dup(1)
    with Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(stdout, 1)
        os.close(stdout)
