"""The commands and their flags."""

import argparse
import math
from pathlib import Path

FORMATS = ("blend", "glb", "gltf", "fbx")
LAST_FRAME = 1_000_000


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="surefoot", description="Character controllers for Blender.")
    commands = top.add_subparsers(title="commands", metavar="COMMAND", dest="command", required=True)

    def command(name: str, text: str, formats: tuple[str, ...] = FORMATS) -> argparse.ArgumentParser:
        made = commands.add_parser(name, help=text, description=text)
        _add_common(made, formats)
        return made

    text = "Bake the sample's jump and a chase, and write a .blend and a PNG of each into the current folder"
    commands.add_parser("demo", help=text, description=text)

    jump = command("jump", "Simulate a jump")
    jump.add_argument("--height", type=_positive, help="of the apex above the take-off, in scene units")
    jump.add_argument("--target", help="the name of an object to land on")
    jump.add_argument("--frame", type=_frame, help="on which it starts; by default the current frame")

    go_to = command("go-to", "Find a way to an object, and bake it")
    go_to.add_argument("--target", required=True, help="the name of the object to go to")
    go_to.add_argument("--speed", type=_positive, help="in scene units a second; by default a walk")
    go_to.add_argument("--jumps", action=argparse.BooleanOptionalAction, help="whether the route may jump")
    go_to.add_argument("--frame", type=_frame, help="on which it starts; by default the current frame")
    go_to.add_argument("--arrive", type=_frame, metavar="FRAME", help="the frame on which to be there")

    simulate = command("simulate", "Bake a take")
    simulate.add_argument("--take", type=Path, help="a take file; by default the character's current take")

    command("scene", "Bake all unlocked characters of a file together", FORMATS[:1])

    retarget = command("retarget", "Put the motion of each file on another character")
    retarget.add_argument("--onto", type=Path, required=True, help="the file with the character")
    retarget.add_argument(
        "--travel", choices=("hips", "root_bone", "object", "remove"), default="hips", help="what travels"
    )

    export = command("export", "Export a character with its clips and takes for a game", FORMATS[1:])
    export.add_argument(
        "--in-place", action="store_true", help="remove root motion, rather than put it on a root bone"
    )
    export.add_argument("--tolerance", type=_positive, help="reduce keys to within this many millimetres")

    check = command("check", "List what is wrong with a character's controller and take", ())
    check.add_argument("--take", type=Path, help="a take file to check against it")
    return top


def _add_common(command: argparse.ArgumentParser, formats: tuple[str, ...]) -> None:
    command.add_argument(
        "files",
        metavar="FILE",
        type=Path,
        nargs="*",
        help=".blend, glTF, FBX or BVH files, or folders of them",
    )
    command.add_argument("--armature", help="its name, where the character's file has several")
    command.add_argument("--controller", type=Path, help="a controller file to import first")
    if formats:
        where = command.add_mutually_exclusive_group()
        where.add_argument("-o", "--output", type=Path, help="the file to write, for one FILE")
        where.add_argument(
            "--out-dir", type=Path, help="the folder to write into; by default the current one"
        )
        command.add_argument("--format", choices=formats, default=formats[0], help="of the files written")
        command.add_argument("--force", action="store_true", help="also redo outputs that are finished")
    command.add_argument(
        "--jobs", type=int, default=0, help="how many processes to use; by default one for each core"
    )
    command.add_argument("--json", action="store_true", help="print a report as JSON")
    command.add_argument(
        "--work", type=Path, help=argparse.SUPPRESS
    )  # How a batch hands one file to a process.


def _positive(text: str) -> float:
    if not 0.0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a number above zero")
    return float(text)


def _frame(text: str) -> int:
    if abs(int(text)) > LAST_FRAME:
        raise argparse.ArgumentTypeError(f"{text} is not within {LAST_FRAME} frames of frame 0")
    return int(text)
