"""Gives characters behaviours, and shows them in the node editor."""
