"""Makes the bone map of two rigs from their bodies, names and structure."""

from collections.abc import Iterator

import numpy as np

from ...anatomy.bone_names import JointName, Region, is_tail, plain_name
from ...model.retargeting import Follow, Pair
from ...pose.skeleton import OBJECT
from .chains import Match, match_chain, middles, spread
from .limbs import match_limbs
from .parts import Parts
from .twins import find_twins


def map_bones(target: Parts, source: Parts) -> tuple[Pair, ...]:
    """One pair at most for each joint and for each control: the hips, the trunk, the limbs, the rest."""
    matches: dict[int, Match] = {}
    for match in (*_match_trunk(target, source), *match_limbs(target, source), *_match_tail(target, source)):
        matches.setdefault(match.target, match)
    if twins := find_twins(target.wiring.skeleton, source.wiring.skeleton):
        matches = _match_twins(target, source, twins, matches)
    for match in _match_namesakes(target, source, matches):
        matches.setdefault(match.target, match)
    pairs: dict[int, Pair] = {}
    for match in matches.values():
        if control := target.control(match.target):
            pairs.setdefault(control, _pair(target, source, match, control))
    return tuple(pairs.values())


def _pair(target: Parts, source: Parts, match: Match, control: int) -> Pair:
    return Pair(
        target=target.figure.name(match.target),
        source=source.figure.name(match.source),
        follow=match.follow,
        toward=source.figure.name(match.toward),
        share=match.share,
        control=target.figure.name(OBJECT if control == match.target else control),
        doubtful=match.doubtful,
    )


def _match_trunk(target: Parts, source: Parts) -> Iterator[Match]:
    # Hips that bear the legs themselves turn as whatever bears the source's.
    yield Match(target.hips, source.hips if target.pelvis else [source.hips, *source.pelvis][-1])
    yield from match_chain(target.figure, target.pelvis, source.figure, source.pelvis, Follow.ROTATION)
    # A Biped's thighs hang from its first spine bone, which would swing them if it bent.
    spine = [bone for bone in target.spine if bone not in target.leg_carriers]
    if spine and source.spine:
        yield from _match_spine(target, spine, source, source.spine)
        yield from _match_neck(target, source)
    else:
        yield from _match_spine(target, spine + target.neck, source, source.spine + source.neck)
    if target.head and source.head:
        said = {parts.figure.hint(parts.head).region for parts in (target, source)}
        yield Match(target.head, source.head, doubtful=not said <= {None, Region.HEAD})


def _match_spine(target: Parts, ours: list[int], source: Parts, theirs: list[int]) -> Iterator[Match]:
    """A longer spine starts to bend from the source's hips, so that its first bones do not move as one."""
    if len(ours) > len(theirs) > 0:
        places, marks = middles(target.figure, ours)[:-1], np.append(0.0, middles(source.figure, theirs))
        yield from spread(ours[:-1], places, [source.hips, *theirs], marks)
    yield from match_chain(target.figure, ours, source.figure, theirs, Follow.ROTATION)


def _match_neck(target: Parts, source: Parts) -> Iterator[Match]:
    """The head is the last bone of this chain. With no neck to follow, a neck lies between chest and head."""
    neck = [bone for bone in target.neck if not target.only_twists(bone)]
    for bone in target.neck if source.head else ():
        if bone not in neck:
            yield Match(bone, [*source.spine, *source.neck][-1], Follow.ROTATION, source.head, 0.5)
    if len(neck) == len(source.neck):
        yield from map(Match, neck, source.neck)
    elif source.head:
        marks = np.array([0.0, *middles(source.figure, source.neck, source.head), 1.0])
        places = middles(target.figure, neck, target.head)
        yield from spread(neck, places, [source.spine[-1], *source.neck, source.head], marks)


def _match_tail(target: Parts, source: Parts) -> Iterator[Match]:
    for match in match_chain(target.figure, target.tail, source.figure, source.tail, Follow.ROTATION):
        named = all(is_tail(parts.figure.name(parts.tail[0])) for parts in (target, source))
        yield match._replace(doubtful=not named)


def _match_twins(
    target: Parts, source: Parts, twins: dict[int, int], matches: dict[int, Match]
) -> dict[int, Match]:
    """Every bone of the body follows its twin, in the manner that its place in the body calls for."""
    their_body = {bone for top in _tops(source) for bone in source.figure.tree.branch(top)}
    tops = _tops(target) + [bone for bone, twin in twins.items() if twin in their_body]
    found = {}
    for bone in dict.fromkeys([*matches, *(bone for top in tops for bone in target.figure.tree.branch(top))]):
        follow = matches[bone].follow if bone in matches else Follow.ALL
        found[bone] = Match(bone, twins[bone], Follow.ROTATION if follow == Follow.TWIST else follow)
    return found


def _tops(parts: Parts) -> list[int]:
    return [parts.hips, *(parts.bone(limb.end) for limb in parts.limbs if limb.end)]


def _match_namesakes(target: Parts, source: Parts, matches: dict[int, Match]) -> Iterator[Match]:
    """Props, faces and capes: what is no part of either body, and has one name on both rigs."""
    used = {bone for match in matches.values() for bone in (match.source, match.toward)}
    theirs = {plain_name(source.figure.name(bone)): bone for bone in _spare_bones(source, used)}
    for bone in _spare_bones(target, set(matches)):
        other = theirs.get(plain_name(target.figure.name(bone)))
        if other and target.control(bone) == bone and _hang_alike(target, bone, source, other):
            yield Match(bone, other, Follow.ALL)


def _spare_bones(parts: Parts, used: set[int]) -> list[int]:
    figure = parts.figure
    taken = parts.trunk.union(used, *(figure.tree.lineage(parts.bone(limb.lower)) for limb in parts.limbs))
    taken = taken.union((parts.bone(limb.goal) for limb in parts.limbs), *parts.doubles.values())
    return [
        bone
        for bone in sorted(figure.members - taken)
        if figure.hint(bone).region != Region.HELPER and figure.hint(bone).joint != JointName.MARKER
    ]


def _hang_alike(target: Parts, bone: int, source: Parts, other: int) -> bool:
    """Names such as `Bone.012` are shared by chance, unless the parents have one name too."""
    if not any(letter.isdigit() for letter in target.figure.name(bone).rpartition(":")[2]):
        return True
    ours, theirs = target.figure.parent(bone), source.figure.parent(other)
    is_prop = target.figure.hint(bone).region == Region.ACCESSORY
    on_trunk = ours in target.trunk and theirs in source.trunk
    return (
        is_prop or on_trunk or plain_name(target.figure.name(ours)) == plain_name(source.figure.name(theirs))
    )
