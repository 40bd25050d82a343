"""Arrays, rotations, placements and geometry."""
