"""Key reduction: sparse, smooth curves that keep every joint within a distance of where it was."""
