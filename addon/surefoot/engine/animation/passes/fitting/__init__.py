"""Passes for bodies and clips that do not quite fit: skin in the floor, and strides that go astray."""
