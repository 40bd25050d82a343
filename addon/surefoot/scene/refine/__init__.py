"""Works on whatever plays, baked or keyed by hand: pins, and key reduction."""
