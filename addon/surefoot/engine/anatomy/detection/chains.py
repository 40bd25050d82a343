"""Finds the chains of bones that could be limbs, and the joints along each."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np

from ...maths.arrays import TINY, Array, length, rejection, unit
from ...pose.skeleton import OBJECT
from ..body import Side
from ..bone_names import JointName, Region
from .stick_figure import StickFigure

_TWIN_MISMATCH = 0.15
_COMPARED_BONES = 4
_SEARCHED_BONES = 12
_NAME_WEIGHT = 0.6
_TWIN_SLACK = 0.03
"""Added to three times the best mismatch, for the most that a further twin may have."""
_BONE_COUNT_WEIGHT = 0.2
_LONG_DIGIT = 0.7
"""Of the longest child's reach."""
_TOE_BEND = 0.02
"""The sine of the least bend that makes a joint of the foot its ball."""
_SHORTEST_PART = 0.01
"""Of the figure's size."""
_STUB = 0.2
"""Of the thigh or shin that it is a piece of."""
_MIDLINE = 0.1
"""Of a limb's span; twin hips that are closer are on the midline."""
_COLLAR_START = 0.6
"""A collar bone starts within this share of the distance between the two shoulders."""

# What each fault adds to a chain's misfit.
_UNEVEN_COST = 0.7
_CROOKED_COST = 3.0
_SHORT_OF_PALM_COST = 0.8
_PAST_PALM_COST = 0.7
_MIDLINE_COST = 0.5
_SPLIT_COST = 0.1
_STUB_COST = 0.2
_COLLAR_COST = 0.2
_LEAD_IN_COST = 1.2
_ONE_BONE_COST = 0.45


@dataclass(frozen=True, eq=False)
class LimbChain:
    bones: tuple[int, ...]
    """From the bone that leaves the trunk to the far end."""
    twins: tuple[int, ...]
    """The first bones of the chains beside it that have its build, the likeliest first."""
    region: Region | None
    """What most of its names say."""
    upper: int
    lower: int
    """The object on a limb of one bone."""
    end: int
    """The object if the chain stops before it."""
    points: Array
    """Hip, knee, ankle and far end (or those of an arm) at rest, in the world."""
    misfit: float
    """Near 0 when built like a limb; 1 or more when not."""
    loose: int = OBJECT
    """A foot or hand that lies at its end, but hangs from elsewhere."""

    @property
    def span(self) -> float:
        """Hip to knee plus knee to ankle."""
        return float(length(np.diff(self.points[:3], axis=0)).sum())


def find_chains(figure: StickFigure) -> list[LimbChain]:
    """Every branch off the trunk with two bones or more. Of chains that lie in one place, only the first."""
    found: list[LimbChain] = []
    for start, twins in _branches(figure, OBJECT):
        chain = _chain(figure, figure.path(start), twins)
        if chain and not any(_overlap(figure, chain, other) for other in found):
            found.append(chain)
    return found


def has_digits(figure: StickFigure, bone: int) -> bool:
    """Whether the bone splits into fingers or toes, rather than bearing twist bones."""
    reaches = {child: figure.reach[child] + figure.distance(child, bone) for child in figure.children(bone)}
    long = [child for child, reach in reaches.items() if reach >= _LONG_DIGIT * max(reaches.values())]
    is_mitten = len(long) >= 2 and all(figure.children(child) for child in long)
    return is_mitten or sum(len(figure.path(child)) >= 3 for child in reaches) >= 3


def ball_of(figure: StickFigure, foot: int) -> int:
    """The first toe by name, or else the first joint past the ankle that does not just split the foot."""
    if named := [bone for bone in figure.tree.branch(foot)[1:] if figure.hint(bone).joint == JointName.TIP]:
        return named[0]
    beyond = [bone for bone in figure.path(foot) if not figure.coincide(bone, foot)]
    for bone, after in pairwise(beyond):
        way, onward = unit(np.diff(figure.heads[[foot, bone, after]], axis=0))
        if length(rejection(onward, way)) > _TOE_BEND:
            return bone
    return beyond[-1] if beyond else OBJECT


def _overlap(figure: StickFigure, chain: LimbChain, other: LimbChain) -> bool:
    return figure.coincide(chain.upper, other.upper) and figure.coincide(chain.lower, other.lower)


def _branches(figure: StickFigure, top: int) -> Iterator[tuple[int, tuple[int, ...]]]:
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


def _bears_limbs(figure: StickFigure, bone: int) -> bool:
    """Whether a pair of branches makes up much of what hangs from the bone, or a pair is named so."""
    said = {(hint.region, hint.side) for hint in map(figure.hint, figure.children(bone))}
    if any({(region, Side.LEFT), (region, Side.RIGHT)} <= said for region in (Region.ARM, Region.LEG)):
        return True
    long = (below for below in figure.tree.branch(bone)[1:] if figure.reach[below] > 0.5 * figure.reach[bone])
    return any(_twins(figure, below) for below in long)


def _twins(figure: StickFigure, bone: int) -> tuple[int, ...]:
    if not figure.children(bone):
        return ()
    others = [other for other in figure.children(figure.parent(bone)) if other != bone]
    mismatches = {other: _mismatch(figure, bone, other) for other in others if figure.children(other)}
    limit = min(_TWIN_MISMATCH, 3.0 * min(mismatches.values(), default=0.0) + _TWIN_SLACK)
    return tuple(
        sorted((other for other in mismatches if mismatches[other] < limit), key=mismatches.__getitem__)
    )


def _mismatch(figure: StickFigure, bone: int, other: int) -> float:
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
    return mismatch + _BONE_COUNT_WEIGHT * (1.0 - sizes[0] / sizes[1])


def _region(figure: StickFigure, bones: list[int]) -> Region | None:
    regions = Counter(region for bone in bones if (region := figure.hint(bone).region))
    return regions.most_common(1)[0][0] if regions else None


def chain_to(figure: StickFigure, bones: list[int], twins: tuple[int, ...], tip: Array) -> LimbChain | None:
    """The limb that these bones make, if its ankle is at `tip`, past them all."""
    if len(bones) > 1 and (chain := _chain(figure, bones, twins, tip)):
        return chain
    top = figure.heads[bones[-1]]
    if length(tip - top) < _SHORTEST_PART * figure.size:
        return None
    points = np.array([top, 0.5 * (top + tip), tip, tip])
    return LimbChain(
        tuple(bones), twins, _region(figure, bones), bones[-1], OBJECT, OBJECT, points, _ONE_BONE_COST
    )


def _chain(
    figure: StickFigure, bones: list[int], twins: tuple[int, ...], tip: Array | None = None
) -> LimbChain | None:
    points = np.array([*figure.heads[bones], figure.far_end(bones[-1]) if tip is None else tip])
    across = (
        [figure.distance(*pair) for pair in zip(bones, figure.path(twins[0]), strict=False)] if twins else []
    )
    line = _Line(figure, bones, points, across)
    choices = [c for c in combinations(range(min(len(points), _SEARCHED_BONES)), 3) if line.has_length(*c)]
    choices = [c for c in choices if tip is None or c[2] == len(bones)]
    if not choices:
        return None
    hip, knee, ankle = min(choices, key=lambda joints: line.misfit(*joints) - line.named(*joints))
    return LimbChain(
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
    """Judges three points along a chain as its hip, knee and ankle. The last is past every bone."""

    def __init__(self, figure: StickFigure, bones: list[int], points: Array, across: list[float]) -> None:
        self.joints = [figure.hint(bone).joint for bone in bones] + [None]
        self.gaps = length(points[:, None] - points).tolist()
        self.along = np.concatenate([[0.0], np.cumsum(length(np.diff(points, axis=0)))]).tolist()
        self.across = dict(enumerate(across))
        """Each joint's distance from its twin."""
        self.shortest = _SHORTEST_PART * figure.size
        self.tail = len(bones)
        self.palm = next((n for n in range(2, self.tail) if has_digits(figure, bones[n])), self.tail - 1)
        # Fingers that start at one point show the wrist of an arm that has no hand bone.
        palm = bones[self.palm]
        fingers = [child for child in figure.children(palm) if not figure.coincide(child, palm)]
        if any(figure.coincide(*pair) for pair in combinations(fingers, 2)):
            self.palm = min(self.palm + 1, self.tail - 1)

    def has_length(self, hip: int, knee: int, ankle: int) -> bool:
        return bool(min(self.gaps[hip][knee], self.gaps[knee][ankle]) > self.shortest)

    def misfit(self, hip: int, knee: int, ankle: int) -> float:
        """A limb is two straight parts of about one length, with little before or after them."""
        thigh, shin = self.gaps[hip][knee], self.gaps[knee][ankle]
        span = thigh + shin
        crooked = max((self.along[ankle] - self.along[hip]) / span - 1.0, 0.0)
        return float(
            _UNEVEN_COST * abs(math.log(thigh / shin))
            + self._skipped(hip, knee)
            + self._skipped(knee, ankle)
            + _CROOKED_COST * math.sqrt(crooked)
            + self._lead_in(hip) / span
            + _SHORT_OF_PALM_COST * max(self.along[self.palm] - self.along[ankle], 0.0) / span
            + _MIDLINE_COST * (self.across.get(hip, span) < _MIDLINE * span)
            + _PAST_PALM_COST * (ankle > self.palm)
        )

    def _skipped(self, start: int, end: int) -> float:
        """Bones may split a thigh or a shin, but seldom into a long piece and a stub."""
        shortest = min(self.gaps[n][n + 1] for n in range(start, end))
        return _SPLIT_COST * (end - start - 1) + _STUB_COST * (shortest < _STUB * self.gaps[start][end])

    def _lead_in(self, hip: int) -> float:
        """The length before the hip. A collar bone, which starts near the midline, counts for little."""
        inside = [self.across.get(n, np.inf) < _COLLAR_START * self.across.get(hip, 0.0) for n in range(hip)]
        return sum(self.gaps[n][n + 1] * (_COLLAR_COST if inside[n] else _LEAD_IN_COST) for n in range(hip))

    def named(self, *chosen: int) -> float:
        slots = zip(chosen, (JointName.UPPER, JointName.LOWER, JointName.END), strict=True)
        said = [(self.joints[n], slot) for n, slot in slots if self.joints[n] not in (None, JointName.MARKER)]
        return _NAME_WEIGHT * sum(1.0 if joint == slot else -1.0 for joint, slot in said)
