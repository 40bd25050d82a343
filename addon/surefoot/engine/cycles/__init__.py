"""Makes a looping stride from a stretch of motion."""
