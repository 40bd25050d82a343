"""A cache that lets go of whatever has gone unused for longest."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class RecentCache:
    """For values that `lru_cache` cannot keep: their key is not what they are made from."""

    def __init__(self, most: int, size: Callable[[Any], int] = lambda _: 1) -> None:
        """The sizes of its values add up to `most` at most."""
        self._most, self._size, self._total = most, size, 0
        self._values: OrderedDict[Hashable, Any] = OrderedDict()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        if key in self._values:
            self._values.move_to_end(key)
            return self._values[key]
        made = self._values[key] = make()
        self._total += self._size(made)
        while self._total > self._most:
            self._total -= self._size(self._values.popitem(last=False)[1])
        return made

    def clear(self) -> None:
        self._values.clear()
        self._total = 0
