"""Lines over the ground, and the speeds along them."""
