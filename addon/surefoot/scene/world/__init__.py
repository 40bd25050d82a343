"""Reads the level: colliders, curves and the places of objects."""
