"""Simulates takes, and leaves them as actions."""
