"""Carries out orders, which come from the keys of a take or from a behaviour."""
