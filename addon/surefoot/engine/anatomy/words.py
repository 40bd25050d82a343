"""Splits the names of bones and clips into words, whatever their style."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Generic, TypeVar

T = TypeVar("T")

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|[^\W\x00-\x7f]+")
_LONGEST_PHRASE = 3
_SHORTEST_PIECE = 3


def words(name: str) -> list[str]:
    """Lower case, split at punctuation, capitals and digits. A run of Chinese or Japanese is one word."""
    return [word.lower() for word in _WORD.findall(unicodedata.normalize("NFKC", name))]


class Vocabulary(Generic[T]):
    """Phrases and their meanings. The phrase `upperarm` is found in `UpperArm` and `upper_arm` too."""

    def __init__(self, table: Mapping[T, str]) -> None:
        """`table` gives each meaning's phrases, with spaces between them."""
        self._meanings = {phrase: meaning for meaning, line in table.items() for phrase in line.split()}
        unspaced = sorted(
            (phrase for phrase in self._meanings if not phrase.isascii()), key=len, reverse=True
        )
        self._unspaced = re.compile(f"({'|'.join(unspaced)})") if unspaced else None

    def read(self, name: str) -> tuple[list[T], list[str]]:
        """The meanings in a name, in order, and the words left over. The longest phrase wins."""
        waiting = [piece for word in words(name) for piece in self._pieces(word) if piece]
        meanings, unknown = [], []
        while waiting:
            count = next(
                (n for n in range(_LONGEST_PHRASE, 0, -1) if "".join(waiting[:n]) in self._meanings), 0
            )
            if count:
                meanings.append(self._meanings["".join(waiting[:count])])
            else:
                unknown.append(waiting[0])
            del waiting[: max(count, 1)]
        return meanings, unknown

    def _pieces(self, word: str) -> list[str]:
        """Parts a word that was written with no break, such as `walkcycle`, into phrases."""
        if self._unspaced and not word.isascii():
            return self._unspaced.split(word)
        halves = ([word[:n], word[n:]] for n in range(_SHORTEST_PIECE, len(word) - _SHORTEST_PIECE + 1))
        known = (pair for pair in halves if all(half in self._meanings for half in pair))
        return [word] if word in self._meanings else next(known, [word])
