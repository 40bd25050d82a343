"""What the user has marked in the level for one character: areas, links, roads and water."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..collision.shapes import Box
from ..maths.arrays import Array
from ..schema import Triple
from .mesh.field import Paint


class GivenLink(NamedTuple):
    """A jump that the user has added."""

    start: Triple
    end: Triple
    names: tuple[str, str] = ("", "")


@dataclass(frozen=True, eq=False)
class Signs:
    markers: frozenset[str] = frozenset()
    """The objects that only mark something, and so are not solid."""
    paints: tuple[Paint, ...] = ()
    costs: tuple[float, ...] = (1.0,)
    """By area."""
    links: tuple[GivenLink, ...] = ()
    no_jumping: tuple[Box, ...] = ()
    roads: Array = field(default_factory=lambda: np.empty((0, 2, 3)))
    """[edge, end, 3]"""
    water: Box | None = None

    @cached_property
    def digest(self) -> bytes:
        """The same for the same signs, whoever has read them."""
        plain = (self.costs, self.links, self.no_jumping, self.water, [paint[1:] for paint in self.paints])
        arrays = (self.roads, *(paint.corners for paint in self.paints))
        return hashlib.sha256(b"|".join([repr(plain).encode(), *(one.tobytes() for one in arrays)])).digest()


NO_SIGNS = Signs()
