"""Bakes a jump in which the character watches a ball and touches it, and saves it as reach.blend.

With Surefoot installed:  blender -b --python samples/reach.py
For a character of your own, open its file (blender -b hero.blend --python ...), and make its armature
the active object in place of `add_sample`.
"""

from pathlib import Path

import bpy
from mathutils import Vector

bpy.ops.surefoot.add_sample()
rig, scene = bpy.context.object, bpy.context.scene
ball = bpy.data.objects.new("Ball", None)
ball.location = rig.location + Vector((0.3, -0.3, 2.45))
scene.collection.objects.link(ball)

scene.frame_set(1)
bpy.ops.surefoot.simulate_jump(height=0.7)
hand = rig.surefoot.controller.body.arms[0].end
top = scene.timeline_markers["Apex"].frame

bpy.ops.surefoot.look_at(target="Ball", start=1, end=top + 16)
bpy.ops.surefoot.reach(bone=hand, target="Ball", start=top - 9, end=top + 9, spine=True)

print(f'"{hand}" touches the ball on frame {top}')
bpy.ops.wm.save_as_mainfile(filepath=str(Path("reach.blend").resolve()))
