"""What the user has marked in the level for one character: areas, links and roads."""

from dataclasses import dataclass
from typing import NamedTuple

from ..collision.shapes import Box
from ..schema import Triple
from .mesh.field import Paint


class GivenLink(NamedTuple):
    """A jump that the user has added."""

    start: Triple
    end: Triple


@dataclass(frozen=True, eq=False)
class Signs:
    markers: frozenset[str] = frozenset()
    """The objects that only mark something, and so are not solid."""
    paints: tuple[Paint, ...] = ()
    costs: tuple[float, ...] = (1.0,)
    """By area."""
    links: tuple[GivenLink, ...] = ()
    no_jumping: tuple[Box, ...] = ()


NO_SIGNS = Signs()
