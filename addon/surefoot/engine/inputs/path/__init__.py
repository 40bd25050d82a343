"""Follows a curve or marks, and meets the marks on their frames."""
