"""Lays out pictures of state machines and blend spaces."""
