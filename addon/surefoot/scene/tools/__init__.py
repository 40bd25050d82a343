"""Tools that make an action or a camera from what a character has."""
