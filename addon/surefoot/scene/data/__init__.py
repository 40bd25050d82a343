"""What Surefoot stores in a Blender file."""
