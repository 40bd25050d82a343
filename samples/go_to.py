"""Sends the mannequin up stairs, over a gap and down a drop, to be at its goal on frame 300."""

import bpy

bpy.ops.surefoot.add_sample()
bpy.ops.surefoot.go_to(target="Goal", frame=300)
