"""The fixed step of every simulation."""

TICKS_PER_SECOND = 60
TICK = 1.0 / TICKS_PER_SECOND


THINKING_TICKS = 6
"""From one look about to the next: at a target, for avoidance, and for a decision."""
TIME_SLACK = 1e-6
