"""What a jump asks of the body: how hard the legs work, and which foot leaves and lands."""
