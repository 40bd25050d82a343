"""Makes limbs reach for points, and heads look at them."""
