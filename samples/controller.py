"""Gives the character a platformer's rules, jumps with them, and writes the controller out.

With Surefoot installed: blender -b --python samples/controller.py
"""

from pathlib import Path

import bpy

bpy.ops.wm.read_homefile(use_empty=True)
bpy.ops.surefoot.add_sample()
bpy.ops.surefoot.import_controller(filepath=str(Path(__file__).parent / "controllers" / "platformer.json"))
bpy.ops.surefoot.simulate_jump()
bpy.ops.surefoot.export_controller(filepath=str(Path("mannequin.json").resolve()))
bpy.ops.wm.save_as_mainfile(filepath=str(Path("controller.blend").resolve()))
