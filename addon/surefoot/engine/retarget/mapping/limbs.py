"""Pairs the bones of arms and legs, out to fingers and toes."""

from collections.abc import Iterator

from ...anatomy.body import Body, Limb, Side
from ...anatomy.bone_names import JointName
from ...anatomy.detection.digits import Digit, find_digits, palms_of
from ...model.retargeting import Follow
from .chains import Match, match_chain
from .parts import Parts


def match_limbs(target: Parts, source: Parts) -> Iterator[Match]:
    for ours, theirs, is_guess in paired_limbs(target.body, source.body):
        for match in _match_limb(target, ours, source, theirs):
            yield match._replace(doubtful=match.doubtful or is_guess)


def paired_limbs(target: Body, source: Body) -> Iterator[tuple[Limb, Limb, bool]]:
    """Each of the target's limbs that has one to follow, that limb, and whether this is a guess.

    Limbs keep their side and their order from the back. Arms and front legs stand in for each other.
    """
    for side in Side:
        legs, arms = _on_side(target.legs, side), _on_side(target.arms, side)
        their_legs = _on_side(source.legs, side) or (list(source.legs[:1]) if side == Side.CENTRE else [])
        their_arms = _on_side(source.arms, side)
        yield from _in_step(legs, their_legs if len(their_legs) != 1 else their_legs + their_arms, their_legs)
        yield from _in_step(arms, their_arms or their_legs[1:][-1:], their_arms)


def _on_side(limbs: tuple[Limb, ...], side: Side) -> list[Limb]:
    return [limb for limb in limbs if limb.side == side]


def _in_step(ours: list[Limb], offered: list[Limb], alike: list[Limb]) -> Iterator[tuple[Limb, Limb, bool]]:
    for rank, limb in enumerate(ours if offered else []):
        other = offered[round(rank * (len(offered) - 1) / max(len(ours) - 1, 1))]
        yield limb, other, other not in alike or (rank > 0 and len(ours) != len(alike))


def _match_limb(target: Parts, ours: Limb, source: Parts, theirs: Limb) -> Iterator[Match]:
    def along(bones: list[int], others: list[int]) -> Iterator[Match]:
        return match_chain(target.figure, bones, source.figure, others, Follow.ROTATION)

    if ours not in target.body.legs[:2]:
        yield from along(target.girdle(ours), source.girdle(theirs))
    joints = [target.bone(name) for name in (ours.upper, ours.lower, ours.end)]
    others = [source.bone(name) for name in (theirs.upper, theirs.lower, theirs.end)]
    for n, slot in enumerate((JointName.UPPER, JointName.LOWER)):
        doubtful = _is_misnamed(target, joints[n], slot, ours) or _is_misnamed(
            source, others[n], slot, theirs
        )
        yield Match(joints[n], others[n], Follow.AIM, doubtful=doubtful)
        if joints[n + 1] and others[n + 1]:
            for bone, share in target.twists(joints[n], joints[n + 1]).items():
                yield Match(bone, others[n], Follow.TWIST, others[n + 1], round(share, 3))
    yield from along(target.extremity(ours), source.extremity(theirs))
    yield from along(target.toes(ours), source.toes(theirs))
    if ours in target.body.arms and theirs in source.body.arms and joints[2] and others[2]:
        yield from (Match(palm, source.extremity(theirs)[-1]) for palm in palms_of(target.figure, joints[2]))
        yield from _match_fingers(target, joints[2], source, others[2])


def _is_misnamed(parts: Parts, bone: int, slot: JointName, limb: Limb) -> bool:
    said = parts.figure.hint(bone)
    return said.joint not in (None, slot) or said.side not in (None, limb.side)


def _match_fingers(target: Parts, hand: int, source: Parts, their_hand: int) -> Iterator[Match]:
    """A finger that the source lacks follows its nearest neighbour; a thumb follows only a thumb."""
    ours, theirs = find_digits(target.figure, hand), find_digits(source.figure, their_hand)
    for digit, bones in ours.items():
        alike = [other for other in theirs if (other == Digit.THUMB) == (digit == Digit.THUMB)]
        if alike:
            _, nearest = min((abs(other - digit), other) for other in alike)
            yield from match_chain(target.figure, bones, source.figure, theirs[nearest], Follow.AIM)
