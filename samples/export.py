"""Bakes a take, and exports the character with its clips for a game engine.

With Surefoot installed: blender -b --python samples/export.py
"""

from pathlib import Path

import bpy

bpy.ops.wm.read_homefile(use_empty=True)
bpy.ops.surefoot.add_sample()
bpy.ops.surefoot.import_take(filepath=str(Path(__file__).parent / "takes" / "run_and_attack.json"))
bpy.ops.surefoot.simulate()
bpy.ops.surefoot.export_game(filepath=str(Path("hero.glb").resolve()), root_motion="ROOT_BONE")
