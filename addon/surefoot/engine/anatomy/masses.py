"""How a body's mass is spread over its bones, and so where its centre of mass is."""

import math
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..maths.arrays import Array
from ..pose.kinematics import Joints, head
from ..pose.skeleton import OBJECT
from .rig import LimbBones, RigMap
from .sticks import sticks_of


class BodyPart(NamedTuple):
    human: float
    """Per cent of a person's mass, after de Leva (1996)."""
    along: float
    """How far along it its own centre is: from the shoulders, or from a limb's top."""
    thickness: float
    """In other bodies, its mass for each unit of length."""


TRUNK, HEAD, TAIL = BodyPart(43.46, 0.45, 10.0), BodyPart(6.94, 1.0, 3.5), BodyPart(0.0, 0.5, 0.6)
ARM = BodyPart(2.71, 0.58, 0.9), BodyPart(1.62, 0.46, 0.6), BodyPart(0.61, 0.0, 0.4)
LEG = BodyPart(14.16, 0.41, 2.0), BodyPart(4.33, 0.45, 0.9), BodyPart(1.37, 0.44, 0.6)


class Segment(NamedTuple):
    """A piece of the body between two points, each the mean of some bones' heads."""

    start: tuple[int, ...]
    end: tuple[int, ...]
    share: float
    """Of the whole mass."""
    along: float


class Masses(NamedTuple):
    segments: tuple[Segment, ...]
    bones: list[int]
    shares: Array
    """The segments as masses on the heads of `bones`, with the same centre. They add up to one."""

    def points(self, joints: Joints) -> Array:
        """[frame, bone, 3], from joints that include those of `bones`."""
        return np.stack([head(joints, bone) for bone in self.bones], axis=1)

    def centre(self, joints: Joints) -> Array:
        """The centre of mass, [frame, 3]."""
        return np.asarray(self.shares @ self.points(joints))

    def share_of(self, bone: int) -> float:
        return float(self.shares[self.bones.index(bone)]) if bone in self.bones else 0.0


_Piece = tuple[tuple[int, ...], tuple[int, ...], BodyPart]


def masses_of(rig: RigMap) -> Masses:
    """A person's for two legs and two arms. Any other body is weighed by the lengths of its parts."""
    is_human = len(rig.legs) == len(rig.arms) == 2
    pieces = _limbed(rig, is_human) if rig.legs else _limbless(rig)
    weights = [
        part.human if is_human else part.thickness * _gap(rig, start, end) for start, end, part in pieces
    ]
    if not sum(weights):
        pieces, weights = [((rig.hips,), (rig.hips,), TRUNK)], [1.0]
    segments = tuple(
        Segment(start, end, weight / sum(weights), part.along)
        for (start, end, part), weight in zip(pieces, weights, strict=True)
    )
    lumped: dict[int, float] = defaultdict(float)
    for start, end, share, along in segments:
        for bones, portion in ((start, 1.0 - along), (end, along)):
            for bone in bones:
                lumped[bone] += share * portion / len(bones)
    return Masses(segments, list(lumped), np.array(list(lumped.values())))


def _limbed(rig: RigMap, is_human: bool) -> list[_Piece]:
    body = rig.body
    hips = tuple(leg.upper for leg in rig.legs[:2])
    front = rig.forelimbs
    shoulders = tuple(limb.upper for limb in front) or (rig.number(body.chest, body.head, body.hips),)
    pieces = [
        (shoulders, hips, TRUNK),
        (shoulders, (rig.number(body.head),) if body.head else shoulders, HEAD),
    ]
    for limbs, parts in ((rig.legs, LEG), (rig.arms, ARM)):
        pieces += [piece for limb in limbs for piece in _limb(limb, parts)]
    if not is_human:
        pieces += [((start,), (end,), TAIL) for start, end in pairwise(_tail(rig))]
    return pieces


def _limb(limb: LimbBones, parts: tuple[BodyPart, ...]) -> list[_Piece]:
    joints = pairwise((limb.upper, limb.lower, limb.end, limb.ball))
    return [((start,), (end,), part) for (start, end), part in zip(joints, parts, strict=True)]


def _tail(rig: RigMap) -> list[int]:
    """The longest chain of deform bones that hangs from the hips and leads to no limb or head."""
    skeleton = rig.skeleton
    ends = [rig.number(rig.body.head), *(limb.lower for limb in rig.limbs)]
    taken = skeleton.with_ancestors(ends)
    tops = [bone for bone in skeleton.children[rig.hips] if bone not in taken and rig.hips != OBJECT]
    tips = [bone for top in tops for bone in skeleton.branch(top) if skeleton.bones[bone].deforms]
    chains = [[bone for bone in skeleton.lineage(tip) if bone not in taken] for tip in tips]
    return max(chains, key=len, default=[])


def _limbless(rig: RigMap) -> list[_Piece]:
    index = rig.skeleton.index
    return [((index[stick.start],), (index[stick.end],), TAIL) for stick in sticks_of(rig.skeleton, rig.body)]


def _gap(rig: RigMap, start: tuple[int, ...], end: tuple[int, ...]) -> float:
    bones = rig.skeleton.bones
    return math.dist(*(np.mean([bones[bone].rest[:3, 3] for bone in some], axis=0) for some in (start, end)))
