"""The one way to read and write actions, on every supported Blender."""
