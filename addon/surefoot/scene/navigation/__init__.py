"""Go To and Follow: their orders, what the user has marked in the level, and routes to look at."""
