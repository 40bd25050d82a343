"""Long work that reports its progress and can be cancelled."""

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")
Job = Generator[float, None, T]
"""Work that yields how far it has come, from 0 to 1. Closing it early changes nothing."""


def finish(job: Job[T]) -> T:
    while True:
        try:
            next(job)
        except StopIteration as done:
            return done.value
