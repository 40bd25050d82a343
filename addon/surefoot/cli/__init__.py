"""The `surefoot` command, which is also `blender -b -c surefoot`.

Blender is imported only once a command runs, so that --help is quick.
"""

import sys
from collections.abc import Sequence

from ..engine.errors import SurefootError
from .batch import run_batch
from .console import Console
from .options import parser
from .runtime import blender_module

DONE, FAILED = 0, 1


def main(arguments: Sequence[str] | None = None) -> int:
    """Under plain Python."""
    return _run(sys.argv[1:] if arguments is None else arguments, in_blender=False)


def blender_command(arguments: Sequence[str]) -> int:
    """Under Blender's executable, where the add-on is enabled already."""
    try:
        return _run(arguments, in_blender=True)
    except SystemExit as leaving:
        return int(leaving.code or DONE)


def _run(arguments: Sequence[str], in_blender: bool) -> int:
    options = parser().parse_args(arguments)
    console = Console()
    try:
        if options.command != "demo":
            return DONE if run_batch(options, console, in_blender) else FAILED
        with blender_module(in_blender):
            from .demo import demo

            demo(console)
    except SurefootError as error:
        console.progress(f"surefoot: {error}")
        return FAILED
    return DONE
