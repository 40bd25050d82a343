"""Keeps planted feet still on the ground."""
