"""What operators, panels and the viewport share."""
