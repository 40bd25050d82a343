"""The settings that users store. Nothing here needs Blender."""
