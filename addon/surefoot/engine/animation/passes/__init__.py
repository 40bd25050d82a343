"""Pose passes, which correct blended poses."""
