"""The fixed step of every simulation."""

TICKS_PER_SECOND = 60
TICK = 1.0 / TICKS_PER_SECOND


TIME_SLACK = 1e-6
