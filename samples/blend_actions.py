"""Waves while running, with no controller, and saves it as blend_actions.blend in the current folder.

With Surefoot installed:  blender -b --python samples/blend_actions.py
For a character of your own, open its file, make its armature the active object in place of
`add_sample`, and name two of its actions. With result="NLA" you get tracks that you can edit.
"""

from pathlib import Path

import bpy

bpy.ops.surefoot.add_sample()
bpy.ops.surefoot.blend_actions(lower="Run", upper="Wave", result="ACTION", loop=False, start=10, fade=4)

blend = bpy.context.object.animation_data.action
print(f'Made "{blend.name}": frames {blend.frame_range[0]:.0f} to {blend.frame_range[1]:.0f}')
bpy.ops.wm.save_as_mainfile(filepath=str(Path("blend_actions.blend").resolve()))
