"""Long work that reports its progress and can be cancelled."""

import gc
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from typing import TypeVar

T = TypeVar("T")
Job = Generator[float, None, T]
"""Work that yields how far it has come, from 0 to 1. Closing it early changes nothing."""


def scaled(job: Job[T], first: float, last: float) -> Job[T]:
    """The job as that stretch of a longer one."""
    with closing(job):
        while True:
            try:
                done = next(job)
            except StopIteration as finished:
                return finished.value
            yield first + (last - first) * done


@contextmanager
def uncollected() -> Iterator[None]:
    """Pauses Python's search for cycles, which would go through every growing trace again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def finish(job: Job[T]) -> T:
    while True:
        try:
            next(job)
        except StopIteration as done:
            return done.value
