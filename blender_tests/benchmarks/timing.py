"""Times things side by side, so that a busy machine slows them alike."""

import statistics
import time
from typing import NamedTuple

best, median = min, statistics.median


class Result(NamedTuple):
    what: str
    seconds: float
    baseline: float
    goal: float | None = None
    """The highest ratio allowed; None for a figure that is only of interest."""

    @property
    def ratio(self):
        return self.seconds / self.baseline

    @property
    def met(self):
        return self.goal is None or self.ratio <= self.goal


def timed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def interleaved(*measures, repeats=7, pick=best):
    """One figure for each measure. A measure sets its work up, and returns the seconds that it `timed`."""
    rounds = [[measure() for measure in measures] for _ in range(repeats)]
    return [pick(column) for column in zip(*rounds, strict=True)]


def print_table(results):
    width = max((len(result.what) for result in results), default=0)
    print(f"{'':{width}}  {'figure':>11}  {'baseline':>11}  {'ratio':>7}  goal")
    for result in results:
        goal = "" if result.goal is None else f"at most {result.goal:g}: {'met' if result.met else 'MISSED'}"
        times = f"{1e3 * result.seconds:8.1f} ms  {1e3 * result.baseline:8.1f} ms"
        print(f"{result.what:{width}}  {times}  {result.ratio:7.2f}  {goal}")
