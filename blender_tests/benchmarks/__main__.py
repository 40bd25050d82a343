"""Runs benchmarks, and fails if one misses its goal. Each module here has a `run()` that gives Results."""

import argparse
import importlib
import pkgutil
import sys
from pathlib import Path

import bpy

import surefoot

from .timing import print_table


def main():
    known = {found.name for found in pkgutil.iter_modules([str(Path(__file__).parent)])} - {
        "__main__",
        "timing",
    }
    parser = argparse.ArgumentParser(prog=f"python -m {__package__}", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(sorted(known))}")
    names = parser.parse_args().names or sorted(known)
    if unknown := set(names) - known:
        parser.error(f"there is no benchmark called {min(unknown)}; choose from {', '.join(sorted(known))}")
    results = []
    surefoot.register()
    try:
        for name in names:
            bpy.ops.wm.read_homefile(use_empty=True)
            results.extend(importlib.import_module(f".{name}", __package__).run())
    finally:
        # Blender 4.5 hangs at exit while an add-on is registered.
        bpy.ops.wm.read_homefile(use_empty=True)
        surefoot.unregister()
    print(f"Blender {bpy.app.version_string}")
    print_table(results)
    return 0 if all(result.met for result in results) else 1


sys.exit(main())
