"""Asks Blender what things add up to: in a scratch scene, and frame by frame."""
