"""The simulator and its maths. Z is up; seconds, radians, w-first quaternions. No bpy."""
