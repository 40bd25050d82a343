"""Where a figure's skin is, as evidence of what its bones are for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...maths.arrays import Array, length, transform, unit
from ...pose.skeleton import OBJECT
from ..bone_names import JointName, Region
from ..skin import Skin
from .stick_figure import StickFigure

_FEWEST_OWNERS = 3
_LEAST_COVER = 0.5
"""Of the figure's size; a smaller skin is a hat or a sword, and says nothing of the body."""
_FAR_PART = 0.6
"""Of the distance to a bone's furthest point."""
_ALONG = 0.9
"""The cosine within which a bone points at its skin."""
_ON_SKIN = 0.12
"""Of the skin's size; a bare bone that is further from it marks no joint."""


@dataclass(frozen=True, eq=False)
class Flesh:
    figure: StickFigure
    points: Array
    """At rest, in the world. There are none if the skin is unknown."""
    owners: Array

    @property
    def is_known(self) -> bool:
        return bool(len(self.points))

    @cached_property
    def size(self) -> float:
        """The diagonal of the box around the skin."""
        return float(length(np.ptp(self.points, axis=0)))

    @cached_property
    def _carriers(self) -> set[int]:
        return set(self.figure.tree.with_ancestors(set(self.owners.tolist())))

    def below(self, *bones: int) -> Array:
        """The points on these bones, and on all that hang from them."""
        flags = np.zeros(len(self.figure.tree), dtype=bool)
        flags[[member for bone in bones if bone for member in self.figure.tree.branch(bone)]] = True
        return self.points[flags[self.owners]]

    def is_bare(self, bone: int) -> bool:
        """Whether it moves no skin. With none known, that goes by its name."""
        if self.is_known:
            return bone not in self._carriers
        said = self.figure.hint(bone)
        return said.region == Region.HELPER or (
            said.joint == JointName.MARKER and not self.figure.children(bone)
        )

    def far_end(self, bone: int) -> Array:
        """Where the bone's skin ends: straight on, if its tail or its parent shows the way there."""
        figure = self.figure
        start, offsets = figure.heads[bone], self.below(bone) - figure.heads[bone]
        if not len(offsets):
            return figure.far_end(bone)
        distances = length(offsets)
        far = offsets[distances >= _FAR_PART * distances.max()]
        toward = unit(far.min(axis=0) + far.max(axis=0))
        own = unit(figure.tails[bone] - start)
        ways = (own, unit(start - figure.heads[figure.parent(bone)]), -own)
        way = next((way for way in ways if way @ toward > _ALONG), toward)
        return np.asarray(start + way * (offsets @ way).max())

    def helpers(self) -> set[int]:
        """Short branches that move no skin and end no limb: poles, targets and sockets."""
        figure, found = self.figure, set()
        for bone in figure.members if self.is_known else ():
            parent, branch = figure.parent(bone), figure.tree.branch(bone)
            if not self.is_bare(bone) or len(figure.path(bone)) > 2:
                continue
            is_beside = parent == OBJECT or not all(map(self.is_bare, figure.children(parent)))
            is_off = length(self.points - figure.heads[bone]).min() > _ON_SKIN * self.size
            if is_beside or (is_off and not self.is_bare(parent)):
                found.update(branch)
        return found


def flesh_of(figure: StickFigure, skin: Skin) -> Flesh:
    on_body = np.isin(skin.owners, list(figure.members))
    flesh = Flesh(figure, transform(figure.rest[OBJECT], skin.points[on_body]), skin.owners[on_body])
    owners = set(flesh.owners.tolist())
    if len(owners) >= _FEWEST_OWNERS and flesh.size > _LEAST_COVER * figure.size:
        rigid = owners - set(skin.owners[skin.weights.max(axis=1) < 1.0].tolist())
        if sum(_is_misplaced(flesh, bone) for bone in rigid) < 2:
            return flesh
    return Flesh(figure, flesh.points[:0], flesh.owners[:0])


def _is_misplaced(flesh: Flesh, bone: int) -> bool:
    """Whether its part points away from the next joint. Importers can leave rigid parts like that."""
    figure, children = flesh.figure, flesh.figure.children(bone)
    if len(children) != 1 or flesh.is_bare(children[0]):
        return False
    way = figure.heads[children[0]] - figure.heads[bone]
    along = (flesh.points[flesh.owners == bone] - figure.heads[bone]) @ way
    return bool(along.max() < min(-along.min(), _FAR_PART * (way @ way)))
