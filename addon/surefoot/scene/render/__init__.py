"""Renders pictures of motion."""
