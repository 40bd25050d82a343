"""A character's clips, sampled or made, ready to blend."""
