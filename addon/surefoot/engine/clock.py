"""The fixed step of every simulation."""

TICKS_PER_SECOND = 60
TICK = 1.0 / TICKS_PER_SECOND


THINKING_TICKS = 6
"""From one look about to the next, for avoidance and for the members of a crowd."""
TIME_SLACK = 1e-6
