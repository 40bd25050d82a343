"""Builds a first controller from clips, and checks controllers."""
