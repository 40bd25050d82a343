"""From a trace to poses: motions, fades, masks and layers."""
