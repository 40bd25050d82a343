"""Runs, jumps and attacks from a take file.

With Surefoot installed: blender -b --python samples/take.py
"""

from pathlib import Path

import bpy

bpy.ops.wm.read_homefile(use_empty=True)
bpy.ops.surefoot.add_sample()
bpy.ops.surefoot.import_take(filepath=str(Path(__file__).parent / "takes" / "run_and_attack.json"))
bpy.ops.surefoot.simulate()
bpy.ops.wm.save_as_mainfile(filepath=str(Path("take.blend").resolve()))
