"""Cameras that follow characters."""
