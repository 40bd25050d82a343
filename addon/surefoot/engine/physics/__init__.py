"""Ragdolls and springs: a body as solid parts, and what physics does with them."""
