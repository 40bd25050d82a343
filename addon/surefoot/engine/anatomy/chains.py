"""Finds the chains of bones that could be limbs, and the joints along each."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..pose.arrays import TINY, Array, length
from ..pose.skeleton import OBJECT
from .bone_names import Joint, Region
from .figure import Figure

_TWIN_MISMATCH = 0.15
_COMPARED_BONES = 4
_SEARCHED_BONES = 12
_NAME_WEIGHT = 0.6


@dataclass(frozen=True, eq=False)
class Chain:
    bones: tuple[int, ...]
    """From the bone that leaves the trunk to the far end."""
    twins: tuple[int, ...]
    """The first bones of the chains beside it that have its build, the likeliest first."""
    region: Region | None
    """What most of its names say."""
    upper: int
    lower: int
    end: int
    """The object if the chain stops at `lower`."""
    points: Array
    """Hip, knee, ankle and far end (or those of an arm) at rest, in the world."""
    misfit: float
    """Near 0 when built like a limb; 1 or more when not."""

    @property
    def span(self) -> float:
        """Hip to knee plus knee to ankle."""
        return float(length(np.diff(self.points[:3], axis=0)).sum())

    @property
    def beyond(self) -> tuple[int, ...]:
        """The bones after the ankle's."""
        return self.bones[self.bones.index(self.end) + 1 :] if self.end else ()


def find_chains(figure: Figure) -> list[Chain]:
    """Every branch off the trunk with two bones or more. Of chains that lie in one place, only the first."""
    found: list[Chain] = []
    for start, twins in _branches(figure, OBJECT):
        chain = _chain(figure, figure.path(start), twins)
        if chain and not any(_overlap(figure, chain, other) for other in found):
            found.append(chain)
    return found


def has_digits(figure: Figure, bone: int) -> bool:
    """Whether the bone splits into fingers or toes, rather than bearing twist bones."""
    reaches = [figure.reach[child] + figure.distance(child, bone) for child in figure.children(bone)]
    jointed = [child for child in figure.children(bone) if figure.children(child)]
    return len(jointed) >= 2 and sorted(reaches)[-2] > 0.55 * max(reaches)


def _overlap(figure: Figure, chain: Chain, other: Chain) -> bool:
    return figure.coincide(chain.upper, other.upper) and figure.coincide(chain.lower, other.lower)


def _branches(figure: Figure, top: int) -> Iterator[tuple[int, tuple[int, ...]]]:
    waiting = [top]
    for bone in waiting:
        children = figure.children(bone)
        for child in children:
            if _bears_limbs(figure, child):
                waiting.append(child)
            elif len(children) > 1 or figure.hint(child).region in (Region.LEG, Region.ARM):
                twins = _twins(figure, child)
                yield child, twins
                if not twins and _region(figure, figure.path(child)[:2]) not in (Region.LEG, Region.ARM):
                    waiting.append(child)
            else:
                waiting.append(child)


def _bears_limbs(figure: Figure, bone: int) -> bool:
    """Whether a pair of branches makes up much of what hangs from the bone."""
    long = (below for below in figure.tree.branch(bone)[1:] if figure.reach[below] > 0.5 * figure.reach[bone])
    return any(_twins(figure, below) for below in long)


def _twins(figure: Figure, bone: int) -> tuple[int, ...]:
    others = [other for other in figure.children(figure.parent(bone)) if other != bone]
    if not figure.children(bone):
        return ()
    mismatches = {other: _mismatch(figure, bone, other) for other in others if figure.children(other)}
    limit = min(_TWIN_MISMATCH, 3.0 * min(mismatches.values(), default=0.0) + 0.03)
    return tuple(
        sorted((other for other in mismatches if mismatches[other] < limit), key=mismatches.__getitem__)
    )


def _mismatch(figure: Figure, bone: int, other: int) -> float:
    """How much two branches differ in build, from 0 to about 1. Lengths do not depend on the pose."""
    paths = figure.path(bone), figure.path(other)
    count = min(*map(len, paths), _COMPARED_BONES)
    if count < 2 or figure.coincide(paths[0][count - 1], paths[1][count - 1]):
        return 1.0
    ours, theirs = (length(np.diff(figure.heads[[figure.parent(bone), *p[:count]]], axis=0)) for p in paths)
    mismatch = float(np.abs(ours - theirs).sum() / max(ours.sum(), theirs.sum(), TINY))
    hints = figure.hint(bone), figure.hint(other)
    if hints[0].region == hints[1].region and all(found.side for found in hints) and hints[0] != hints[1]:
        return mismatch / 4.0
    sizes = sorted(len(figure.tree.branch(start)) for start in (bone, other))
    return mismatch + 0.2 * (1.0 - sizes[0] / sizes[1])


def _region(figure: Figure, bones: list[int]) -> Region | None:
    regions = Counter(region for bone in bones if (region := figure.hint(bone).region))
    return regions.most_common(1)[0][0] if regions else None


def _chain(figure: Figure, bones: list[int], twins: tuple[int, ...]) -> Chain | None:
    points = np.array([*figure.heads[bones], figure.tails[bones[-1]]])
    across = (
        [figure.distance(*pair) for pair in zip(bones, figure.path(twins[0]), strict=False)] if twins else []
    )
    line = _Line(figure, bones, points, across)
    choices = [c for c in combinations(range(min(len(points), _SEARCHED_BONES)), 3) if line.has_length(*c)]
    if not choices:
        return None
    hip, knee, ankle = min(choices, key=lambda joints: line.misfit(*joints) - line.named(*joints))
    return Chain(
        bones=tuple(bones),
        twins=twins,
        region=_region(figure, bones[: ankle + 1]),
        upper=bones[hip],
        lower=bones[knee],
        end=[*bones, OBJECT][ankle],
        points=points[[hip, knee, ankle, max(ankle, len(bones) - 1)]],
        misfit=line.misfit(hip, knee, ankle),
    )


class _Line:
    """Judges three points along a chain as its hip, knee and ankle. The last point is the last bone's tail."""

    def __init__(self, figure: Figure, bones: list[int], points: Array, across: list[float]) -> None:
        self.joints = [figure.hint(bone).joint for bone in bones] + [None]
        self.gaps = length(points[:, None] - points).tolist()
        self.along = np.concatenate([[0.0], np.cumsum(length(np.diff(points, axis=0)))]).tolist()
        self.across = dict(enumerate(across))
        """Each joint's distance from its twin."""
        self.shortest = 0.01 * figure.size
        self.tail = len(bones)
        self.palm = next((n for n in range(2, self.tail) if has_digits(figure, bones[n])), self.tail - 1)
        if self.palm < self.tail - 1 and figure.coincide(*figure.children(bones[self.palm])[:2]):
            self.palm += 1

    def has_length(self, hip: int, knee: int, ankle: int) -> bool:
        return bool(min(self.gaps[hip][knee], self.gaps[knee][ankle]) > self.shortest)

    def misfit(self, hip: int, knee: int, ankle: int) -> float:
        """A limb is two straight parts of about one length, with little before or after them."""
        thigh, shin = self.gaps[hip][knee], self.gaps[knee][ankle]
        span = thigh + shin
        crooked = max((self.along[ankle] - self.along[hip]) / span - 1.0, 0.0)
        # A collar bone starts near the midline; a bone that starts well out is the limb itself.
        starts_inside = self.across.get(0, 1.0) < 0.6 * self.across.get(hip, 0.0)
        return float(
            0.7 * abs(np.log(thigh / shin))
            + 0.1 * (ankle - hip - 2)
            + 3.0 * np.sqrt(crooked)
            + (0.2 if starts_inside else 1.2) * self.along[hip] / span
            + 0.8 * max(self.along[self.palm] - self.along[ankle], 0.0) / span
            + 0.5 * (self.across.get(hip, span) < 0.1 * span)
            + 0.7 * (ankle > self.palm)
        )

    def named(self, *chosen: int) -> float:
        slots = zip(chosen, (Joint.UPPER, Joint.LOWER, Joint.END), strict=True)
        said = [(self.joints[n], slot) for n, slot in slots if self.joints[n] not in (None, Joint.MARKER)]
        return _NAME_WEIGHT * sum(1.0 if joint == slot else -1.0 for joint, slot in said)
