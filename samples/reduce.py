"""Bakes a jump, reduces its keys, and saves it as reduce.blend in the current folder.

With Surefoot installed:  blender -b --python samples/reduce.py
For an action of your own, open its file (blender -b hero.blend --python ...), and make its armature
the active object in place of the first two operators.
"""

from pathlib import Path

import bpy

bpy.ops.surefoot.add_sample()
bpy.ops.surefoot.simulate_jump(height=1.2)
bpy.ops.surefoot.reduce_keys(tolerance=2.0)

print(f'Now playing "{bpy.context.object.animation_data.action.name}"')
bpy.ops.wm.save_as_mainfile(filepath=str(Path("reduce.blend").resolve()))
