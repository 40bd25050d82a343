"""Keeps what is worked out from a clip for as long as the clip lives, which may be over many bakes."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import TypeVar, TypeVarTuple
from weakref import WeakKeyDictionary

from ..anatomy.rig import Rig
from ..pose.clip import Clip

T = TypeVar("T")
More = TypeVarTuple("More")


def once_per_clip(work: Callable[[Rig, Clip, *More], T]) -> Callable[[Rig, Clip, *More], T]:
    """Only rigs that are alike share a clip. The result must not hold it, or it would live for ever."""
    results: WeakKeyDictionary[Clip, dict[Hashable, T]] = WeakKeyDictionary()

    @wraps(work)
    def recall(rig: Rig, clip: Clip, *more: *More) -> T:
        known = results.setdefault(clip, {})
        if more not in known:
            known[more] = work(rig, clip, *more)
        return known[more]

    return recall
