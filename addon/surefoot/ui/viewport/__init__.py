"""What Surefoot draws in the 3D viewport, and live play there."""
