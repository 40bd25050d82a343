"""Finds a rig's start, stop and turn clips."""

from collections.abc import Iterable

from ..anatomy.words import Vocabulary
from ..clips.footwork import read_footwork
from ..clips.library import Library
from ..model.clip_notes import ClipNote
from .clip_words import VOCABULARY

FOOTWORK = Vocabulary({"turn": "turn turning pivot 转身", "to": "to"})
GAITS = frozenset({"walk", "run", "jog", "sprint", "move"})
STANCES = frozenset({"idle", "standing"})
PLAIN = GAITS | STANCES | {"start", "end", "left", "right", "forward", "fast", "travel", "filler"}
"""A name that says more, such as a crouch or a weapon, is of another way of moving."""


def footwork_notes(names: Iterable[str], library: Library) -> tuple[ClipNote, ...]:
    """For the clips that are named as a start, a stop or a turn on the spot, and that travel like one."""
    return tuple(
        ClipNote(name, footwork=True)
        for name in names
        if _is_named_so(name) and read_footwork(name, library.clip(name, cyclic=False), library.rig.leg)
    )


def _is_named_so(name: str) -> bool:
    own, others = FOOTWORK.read(name)
    meanings = set(VOCABULARY.read(" ".join(others))[0])
    changes = meanings & {"start", "end"} or ("to" in own and meanings & STANCES)
    return meanings <= PLAIN and bool("turn" in own or (changes and meanings & GAITS))
