"""Reads and poses armatures."""
