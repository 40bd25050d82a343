"""Decides which bone of one rig follows which of another."""
