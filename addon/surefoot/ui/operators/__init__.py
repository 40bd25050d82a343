"""The `bpy.ops.surefoot` operators."""
