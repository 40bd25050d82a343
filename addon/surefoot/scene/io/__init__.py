"""Clips, controllers and takes, to and from files."""
