"""Leans a Natural character into its acceleration, and lets its head lead its turns."""
