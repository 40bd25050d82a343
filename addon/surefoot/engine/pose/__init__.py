"""Skeletons, poses, kinematics and clips."""
