"""Writes a generated Rigify rig to a file: the last two arguments are the metarig and the path.

It runs in a process of its own, because a Blender that has used Rigify can crash later or hang at exit.
"""

import bpy  # isort: skip

import os
import sys

import addon_utils

metarig, path = sys.argv[-2:]
bpy.ops.wm.read_homefile(use_empty=True)
addon_utils.enable("rigify", default_set=True)
getattr(bpy.ops.object, f"armature_{metarig}_metarig_add")()
source = bpy.context.object
bpy.ops.pose.rigify_generate()
rig = source.data.rigify_target_rig
bpy.ops.object.mode_set(mode="OBJECT")
bpy.data.armatures.remove(source.data)
bpy.data.libraries.write(path, {rig})
os._exit(0)
