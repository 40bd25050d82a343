"""Solvers and foot planting."""
