"""Many characters in one shot."""
