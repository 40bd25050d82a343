"""Builds the preset behaviours, and checks any."""
