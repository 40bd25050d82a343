"""The code's layers, read from its source: each folder imports only those before it."""

import ast
import subprocess
import sys
from collections import Counter
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = ROOT / "addon" / "surefoot"
ENGINE = """maths pose anatomy collision motor model ik clips physics jumps authoring navigation runtime
inputs animation retarget cycles reduction export camera diagrams"""
SCENE = """data actions nla evaluation rig world character refine bake behaviour navigation crowds tools
io retarget export render"""
LAYERS = [
    ("engine",),
    *(("engine", name) for name in ENGINE.split()),
    ("formats",),
    ("scene",),
    *(("scene", name) for name in SCENE.split()),
    ("sample",),
    ("ui",),
    (),
    ("cli",),
]
ENTRY_POINT = ("ui/command.py", ("cli",))
"""The one import upward: the add-on registers `blender -c surefoot`, and loads it when it is run."""
BLENDER_ONLY = {"bpy", "bpy_extras", "bmesh", "gpu", "gpu_extras", "blf", "addon_utils"}
MOST_FILES = 22


def sources(package):
    return {file.relative_to(package): ast.parse(file.read_bytes()) for file in sorted(package.rglob("*.py"))}


def imports(file, tree):
    """The full name of everything that a module imports, anywhere in it, as a tuple."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (tuple(alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = ("surefoot", *file.parts)[: -node.level] if node.level else ()
            module = node.module.split(".") if node.module else ()
            yield from ((*base, *module, alias.name) for alias in node.names)


def layer_of(folder):
    return folder[:2] if folder[:1] in (("engine",), ("scene",)) else folder[:1]


def import_faults(package):
    trees = sources(package)
    folders = {file.parts[:-1] for file in trees}
    faults = {f"{'/'.join(folder)} is in no layer" for folder in folders if layer_of(folder) not in LAYERS}
    needs = {}
    for file, tree in trees.items():
        here = file.parts[:-1]
        for top, *rest in imports(file, tree):
            if top in BLENDER_ONLY and here[:1] in (("engine",), ("formats",)):
                faults.add(f"{file.as_posix()} imports {top}")
            if top != "surefoot":
                continue
            there = max((folder for folder in folders if tuple(rest[: len(folder)]) == folder), key=len)
            if there == here or (file.as_posix(), there) == ENTRY_POINT:
                continue
            mine, theirs = layer_of(here), layer_of(there)
            if mine == theirs:
                needs.setdefault(_part(here, there), set()).add(_part(there, here))
            elif mine in LAYERS and theirs in LAYERS and LAYERS.index(theirs) > LAYERS.index(mine):
                faults.add(f"{file.as_posix()} imports upward from {'/'.join(there) or 'the package'}")
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        faults.add(f"a circle: {' → '.join(map('/'.join, error.args[1]))}")
    return sorted(faults)


def _part(folder, other):
    """The folder, or the one above it at which it parts from `other`: a folder answers for those in it."""
    return next((folder[:n] for n in range(1, len(folder)) if folder[:n] != other[:n]), folder)


def crowded_folders(package):
    files = [file for file in package.rglob("*") if file.is_file() and "__pycache__" not in file.parts]
    counts = Counter(file.parent.relative_to(package).as_posix() for file in files)
    return [f"{folder} has {count} files" for folder, count in counts.items() if count > MOST_FILES]


def repeated_names(package):
    classes = [n for tree in sources(package).values() for n in ast.walk(tree) if isinstance(n, ast.ClassDef)]
    names = Counter(f"class {node.name}" for node in classes if not node.name.startswith("_"))
    names.update(
        f"stored name {call.args[0].value}"
        for node in classes
        for call in node.decorator_list
        if isinstance(call, ast.Call) and ast.unparse(call.func).endswith("stored_as")
    )
    return [f"{name} is used {count} times" for name, count in names.items() if count > 1]


CHECKS = [import_faults, crowded_folders, repeated_names]


def test_the_layout_is_sound():
    assert [fault for check in CHECKS for fault in check(PACKAGE)] == []


SOUND = {"__init__.py": "", "engine/maths/a.py": "", "engine/pose/b.py": "from ..maths.a import x"}
STORED = "@stored_as('Key')\nclass {}: ..."


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({"engine/maths/a.py": "from ..pose.b import y"}, "upward from engine/pose"),
        ({"engine/maths/a.py": "if TYPE_CHECKING:\n from ..pose import b"}, "upward from engine/pose"),
        ({"engine/maths/a.py": "def f():\n from .. import pose"}, "upward from engine/pose"),
        ({"engine/errors.py": "import surefoot.engine.maths.a"}, "upward from engine/maths"),
        ({"ui/a.py": "from .b.c import x", "ui/b/c.py": "from ..a import y"}, "a circle"),
        (
            {"ui/a/b/c.py": "from ...d import e", "ui/a/f.py": "", "ui/d/e.py": "from ..a import f"},
            "a circle",
        ),
        ({"engine/misc/a.py": ""}, "engine/misc is in no layer"),
        ({"formats/a.py": "from bpy.types import Object"}, "imports bpy"),
        ({f"ui/a{number}.py": "" for number in range(MOST_FILES + 1)}, "ui has 23 files"),
        ({"ui/a.py": "class Run: ...", "cli/b.py": "class Run: ..."}, "class Run"),
        ({"ui/a.py": STORED.format("A"), "ui/b.py": STORED.format("B")}, "stored name Key"),
    ],
)
def test_each_breach_is_found(tmp_path, files, fault):
    for name, text in (SOUND | files).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (found,) = [found for check in CHECKS for found in check(tmp_path)]
    assert fault in found


READ_FILES = """
import sys
from pathlib import Path
sys.modules.update(bpy=None, mathutils=None)
sys.path.insert(0, "addon")
from surefoot.formats.controller_file import read_controller_file
from surefoot.formats.take_file import read_take

for file in Path("samples/controllers").glob("*.json"):
    print("controller", len(read_controller_file(file).controller.skills))
controller = read_controller_file("blender_tests/fixtures/format_1.controller.json").controller
for file in Path("samples/takes").glob("*.json"):
    print("take", len(read_take(file, controller).take.keys))
"""


@pytest.mark.spawns
def test_files_are_read_without_blender():
    done = subprocess.run(
        [sys.executable, "-c", READ_FILES], cwd=ROOT, capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 0, done.stderr
    read = [line.split() for line in done.stdout.splitlines()]
    assert {kind for kind, _ in read} == {"controller", "take"}
    assert all(int(count) for _, count in read)
