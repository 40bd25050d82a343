"""What the legs play: blend spaces, the steps of a Natural character, and clips that stand in for them."""
