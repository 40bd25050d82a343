"""LuoYing RPG's skill and channel XML."""
