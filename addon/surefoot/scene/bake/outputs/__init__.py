"""The things that a bake writes."""
