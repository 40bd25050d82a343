"""Files in and out. No bpy."""
