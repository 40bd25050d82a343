"""Fits a saved bone map to two rigs whose names may have other prefixes."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ...anatomy.bone_names import plain_name
from ...model.retargeting import Pair


def fit_pairs(
    pairs: Sequence[Pair], ours: Collection[str], theirs: Collection[str]
) -> tuple[tuple[Pair, ...], list[str]]:
    """The pairs in the bone names of the target (`ours`) and the source, and the names that they lack.

    A pair that the target has no bones for is dropped. One that the source has none for is left empty.
    """
    targets, sources = _Names(ours), _Names(theirs)
    fitted = []
    for pair in pairs:
        target, control = targets.find(pair.target), targets.find(pair.control)
        source, toward = sources.find(pair.source), sources.find(pair.toward)
        if target and (control or not pair.control):
            doubtful = pair.doubtful or bool(pair.source and not source) or bool(pair.toward and not toward)
            pair = replace(pair, target=target, control=control, source=source, toward=toward)
            fitted.append(replace(pair, share=pair.share if toward else 0.0, doubtful=doubtful))
    return tuple(fitted), list(dict.fromkeys(targets.missing + sources.missing))


class _Names:
    def __init__(self, names: Collection[str]) -> None:
        self._exact = {"", *names}
        self._plain = {plain_name(name): name for name in names}
        self.missing: list[str] = []

    def find(self, name: str) -> str:
        if name in self._exact:
            return name
        found = self._plain.get(plain_name(name), "")
        if not found:
            self.missing.append(name)
        return found
