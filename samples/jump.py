"""Bakes a jump onto a ledge, and saves it as jump.blend in the current folder.

With Surefoot installed:  blender -b --python samples/jump.py
For a character of your own, open its file (blender -b hero.blend --python ...), make its armature
the active object in place of `add_sample`, and name one of your objects as the target.
"""

from pathlib import Path

import bpy

bpy.ops.surefoot.add_sample()
bpy.context.scene.frame_set(10)
bpy.ops.surefoot.simulate_jump(height=1.2, target="Ledge")

bake = bpy.context.object.animation_data.action
print(f'Baked "{bake.name}": frames {bake.frame_range[0]:.0f} to {bake.frame_range[1]:.0f}')
bpy.ops.wm.save_as_mainfile(filepath=str(Path("jump.blend").resolve()))
