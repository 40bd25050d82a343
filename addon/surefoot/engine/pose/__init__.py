"""Skeletons, poses, clips and rotations."""
