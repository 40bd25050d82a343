"""The skeleton, the travel and the keys that a game engine gets."""
