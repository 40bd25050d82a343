"""A body as solid parts with joints between them, from its anatomy and its skin."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from ..anatomy.masses import ARM, HEAD, LEG, TRUNK
from ..anatomy.rig import LimbBones, Rig
from ..anatomy.skin import NO_SKIN, Skin
from ..ik.limbs import knee_direction
from ..maths import rotations
from ..maths.arrays import TINY, UP, Array, any_normal, cross, dot, length, rejection, transform, triple, unit
from ..maths.placement import FORWARD, LEFT
from ..model.physics import RagdollPart
from ..pose.kinematics import Joints, head
from ..pose.skeleton import OBJECT

HUMAN_MASS = 75.0
LIGHTEST = 2.5
"""Per cent. A solver cannot hold a joint between masses that differ too much."""
TRUNK_RADIUS, HEAD_RADIUS, LEG_RADII, ARM_RADII = 0.15, 0.11, (0.085, 0.06, 0.04), (0.05, 0.04)
"""In legs, where there is no skin to measure."""
HAND, SHORTEST = 0.3, 0.05
"""Of the forearm, and of the leg."""
SHORTEST_APPENDAGE, MOST_APPENDAGES = 0.45, 4
"""In legs: a tail, a wing or a cape that is this long gets parts of its own."""

Degrees = tuple[tuple[float, float, float], tuple[float, float, float]]
WAIST: Degrees = (-20, -25, -20), (45, 25, 20)
NECK: Degrees = (-35, -45, -25), (40, 45, 25)
HIP: Degrees = (-105, -20, -15), (25, 20, 40)
BEAST_HIP: Degrees = (-55, -15, -15), (55, 15, 35)
SHOULDER: Degrees = (-45, -45, -15), (130, 45, 100)
ANKLE: Degrees = (-20, -8, -12), (35, 8, 12)
APPENDAGE: Degrees = (-50, -15, -50), (50, 15, 50)
"""Limits are bend, twist and sway. A limb's sway is outward."""
FOLDED, SHARPEST_THIGH = 135.0, 70.0
"""The bend of a knee, and the angle between the thigh and the line from hip to ankle."""
STRAIGHTEST_IK = 15.0
"""Degrees. A rig's IK cannot be made to hold a limb any straighter."""

DIRECTIONS = unit(np.array([way for way in product(range(-5, 6, 2), repeat=3) if 5 in np.abs(way)], float))


@dataclass(frozen=True, eq=False)
class SolidPart:
    """Its places are those of the standing pose, in character space."""

    bone: int
    parent: int
    """An earlier part; −1 for the first."""
    start: Array
    end: Array
    radius: float
    mass: float
    axes: Array
    """The joint's: it bends about X, and Y runs along the part."""
    limits: Array
    """[(lowest, highest), axis] in radians."""
    hull: Array | None = None
    """[point, 3] on its skin."""
    skin: Skin = NO_SKIN
    swelling: float = 1.0
    """How many times as thick as its skin the user has made it."""

    @property
    def middle(self) -> Array:
        return 0.5 * (self.start + self.end)

    @property
    def outline(self) -> Array:
        """The points whose convex hull collides."""
        if self.hull is not None:
            axis = nearest_on(self.start, self.end, self.hull)
            return axis + (self.hull - axis) * self.swelling
        ends = np.where((DIRECTIONS @ (self.end - self.start) > 0.0)[:, None], self.end, self.start)
        points = ends + self.radius * DIRECTIONS
        return np.column_stack([points[:, :2], np.maximum(points[:, 2], 0.0)])

    def fitted(self, points: Array) -> "SolidPart":
        """With the hull of its skin, which is at `points`. A core keeps it from being flat."""
        points = np.vstack([points, replace(self, radius=0.5 * self.radius, hull=None).outline])
        return replace(self, hull=points[np.unique((points @ DIRECTIONS.T).argmax(axis=0))])

    def in_pose(self, rig: Rig, joints: Joints) -> "SolidPart":
        """With the shape that it has in one pose, in which hands and spine may be bent."""
        if not len(self.skin):
            return self
        back = rig.standing[self.bone][0] @ np.linalg.inv(joints[self.bone][0])
        return self.fitted(transform(back, self.skin.posed(rig.skeleton, joints)[0]))

    def carried(self, rig: Rig, joints: Joints, points: Array) -> Array:
        """[frame, point, 3]: where the part takes points of the standing pose."""
        return transform((joints[self.bone] @ np.linalg.inv(rig.standing[self.bone]))[:, None], points)


def solid_parts(rig: Rig, stored: Sequence[RagdollPart] = (), skin: Skin = NO_SKIN) -> list[SolidPart]:
    """Parents first. `stored` are the user's corrections."""
    parts = _trunk(rig)
    trunk = [part.bone for part in parts]
    for limb in rig.limbs:
        is_front = limb in rig.arms or (len(rig.legs) > 2 and trunk[-1] in rig.skeleton.lineage(limb.upper))
        parts += _limb(rig, limb, len(trunk) - 1 if is_front else 0, len(parts))
    parts += _head(rig, len(trunk) - 1, {part.bone for part in parts})
    if len(skin):
        points = skin.posed(rig.skeleton, rig.standing)[0]
        parts += _appendages(rig, parts, points, skin.owners)
        wearers = _wearers(rig, parts, points, skin.owners)
        parts = [_dressed(one, skin[wearers == at], points[wearers == at]) for at, one in enumerate(parts)]
    by_bone = {one.bone: one for one in stored}
    return [_corrected(part, by_bone.get(rig.skeleton.bones[part.bone].name)) for part in parts]


def part_settings(rig: Rig, parts: Sequence[SolidPart]) -> tuple[RagdollPart, ...]:
    return tuple(
        RagdollPart(rig.skeleton.bones[part.bone].name, part.radius, part.mass, *map(triple, part.limits))
        for part in parts
    )


def nearest_on(start: Array, end: Array, points: Array) -> Array:
    """The point of a segment that is nearest to each of `points`."""
    line = end - start
    share = dot(points - start, line) / np.maximum(dot(line, line), TINY)
    return start + line * np.clip(share, 0.0, 1.0)[..., None]


def _point(rig: Rig, *bones: int) -> Array:
    return np.mean([head(rig.standing, bone)[0] for bone in bones], axis=0)


def _part(
    rig: Rig,
    bone: int,
    parent: int,
    span: tuple[Array, Array],
    radius: float,
    share: float,
    limits: Degrees,
    side: Array = LEFT,
) -> SolidPart:
    along = unit(span[1] - span[0]) if length(span[1] - span[0]) > TINY else UP
    bend = rejection(side, along)
    bend = unit(bend if length(bend) > TINY else any_normal(along))
    axes = rotations.from_matrix(np.stack([bend, along, cross(bend, along)], axis=-1))
    mass = HUMAN_MASS * max(share, LIGHTEST) / 100.0
    return SolidPart(bone, parent, *span, radius * rig.leg, mass, axes, np.radians(limits))


def _trunk(rig: Rig) -> list[SolidPart]:
    """Two parts where the middle of the spine can be keyed directly, or else one."""
    body, bones = rig.body, rig.skeleton.bones
    front = rig.forelimbs
    hips = _point(rig, *([leg.upper for leg in rig.legs[:2]] or [rig.hips]))
    top = _point(rig, *([limb.upper for limb in front] or [rig.number(body.chest, body.head, body.hips)]))
    lineage = rig.skeleton.lineage(rig.number(body.chest, body.spine))
    spine = lineage[: lineage.index(rig.number(body.spine)) + 1] if rig.number(body.spine) in lineage else []
    waist = min(spine, key=lambda bone: length(_point(rig, bone) - 0.5 * (hips + top)), default=OBJECT)
    if waist in (OBJECT, rig.hips) or body.spine_control or bones[waist].constrained:
        return [_part(rig, rig.hips, -1, (hips, top), TRUNK_RADIUS, TRUNK.human, WAIST)]
    middle = _point(rig, waist)
    return [
        _part(rig, rig.hips, -1, (hips, middle), TRUNK_RADIUS, 0.5 * TRUNK.human, WAIST),
        _part(rig, waist, 0, (middle, top), TRUNK_RADIUS, 0.5 * TRUNK.human, WAIST),
    ]


def _head(rig: Rig, parent: int, taken: set[int]) -> list[SolidPart]:
    bone = rig.number(rig.body.head)
    if bone == OBJECT or bone in taken:
        return []
    joint = _point(rig, bone)
    way = UP if len(rig.legs) <= 2 else FORWARD
    return [
        _part(
            rig,
            bone,
            parent,
            (joint, joint + 1.5 * HEAD_RADIUS * rig.leg * way),
            HEAD_RADIUS,
            HEAD.human,
            NECK,
        )
    ]


def _limb(rig: Rig, limb: LimbBones, parent: int, number: int) -> list[SolidPart]:
    """A hand is part of its forearm. `number` is the place of the limb's first part."""
    is_leg = limb in rig.legs
    top, knee, end, ball = (_point(rig, bone) for bone in (limb.upper, limb.lower, limb.end, limb.ball))
    side = unit(cross(knee_direction(rig, limb, rig.standing)[0], end - top))
    radii, shares = (LEG_RADII, LEG) if is_leg else (ARM_RADII, ARM)
    low, high = (HIP if len(rig.legs) == 2 else BEAST_HIP) if is_leg else SHOULDER
    if dot(cross(cross(side, knee - top), knee - top), top * (1.0, 0.0, 0.0)) < 0.0:
        low, high = (*low[:2], -high[2]), (*high[:2], -low[2])
    parts = [_part(rig, limb.upper, parent, (top, knee), radii[0], shares[0].human, (low, high), side)]
    if (
        len({limb.upper, limb.lower, limb.end}) < 3
        or min(length(knee - top), length(end - knee)) < SHORTEST * rig.leg
    ):
        return [replace(parts[0], end=end)]
    bent = float(
        np.degrees(np.arctan2(dot(cross(knee - top, end - knee), side), dot(knee - top, end - knee)))
    )
    hinge = (
        (min(STRAIGHTEST_IK * bool(limb.goal) - bent, 0.0), 0.0, 0.0),
        (max(_deepest_fold(length(knee - top), length(end - knee)) - bent, 0.0), 0.0, 0.0),
    )
    tip = end if is_leg else end + HAND * (end - knee)
    parts.append(_part(rig, limb.lower, number, (knee, tip), radii[1], shares[1].human, hinge, side))
    if is_leg and end[2] > TINY:
        toe = rig.toe_tips(rig.standing)[0, rig.legs.index(limb)] + LEG_RADII[2] * rig.leg * UP
        parts.append(
            _part(rig, limb.end, number + 1, (end, 0.5 * (toe + ball)), LEG_RADII[2], LEG[2].human, ANKLE)
        )
    return parts


def _deepest_fold(upper: Array, lower: Array) -> float:
    """Degrees. A long shin folds less, or the foot would pass the hip, where a rig's IK flips the knee."""
    sine = min(upper / lower * np.sin(np.radians(SHARPEST_THIGH)), 1.0)
    return min(FOLDED, SHARPEST_THIGH + float(np.degrees(np.arcsin(sine))))


def _appendages(rig: Rig, parts: list[SolidPart], points: Array, owners: Array) -> list[SolidPart]:
    """Two parts for each of the longest chains that hang from the trunk and lead to no other part."""
    skeleton, numbers = rig.skeleton, {part.bone: number for number, part in enumerate(parts)}
    carriers = set(skeleton.with_ancestors(numbers))
    trunk = set(numbers) - set(rig.limb_bones)
    chains = []
    for bone in (child for carrier in sorted(carriers) for child in skeleton.children[carrier]):
        branch, above = skeleton.branch(bone), _part_bone(rig, bone, numbers)
        own = np.flatnonzero(np.isin(owners, branch))
        if bone in carriers or above not in trunk or not len(own):
            continue
        furthest = own[length(points[own] - _point(rig, bone)).argmax()]
        line = [one for one in branch if one in skeleton.lineage(int(owners[furthest]))]
        reach = float(length(points[furthest] - _point(rig, bone)))
        if len(line) > 1 and reach > SHORTEST_APPENDAGE * rig.leg and _part_bone(rig, line[-1], numbers):
            chains.append((reach, numbers[above], line, points[furthest]))
    found: list[SolidPart] = []
    for _, parent, line, tip in sorted(chains, key=lambda chain: -chain[0])[:MOST_APPENDAGES]:
        top = _point(rig, line[0])
        bend = min(line[1:], key=lambda bone: length(_point(rig, bone) - 0.5 * (top + tip)))
        middle, number = _point(rig, bend), len(parts) + len(found)
        found.append(_part(rig, line[0], parent, (top, middle), ARM_RADII[0], LIGHTEST, APPENDAGE))
        found.append(_part(rig, bend, number, (middle, tip), ARM_RADII[1], LIGHTEST, APPENDAGE))
    return found


def _part_bone(rig: Rig, bone: int, numbers: dict[int, int]) -> int:
    """The part's bone that a bone is fixed to; the object if there is none, or a constraint comes between."""
    while bone != OBJECT and bone not in numbers:
        bone = OBJECT if rig.skeleton.bones[bone].constrained else rig.skeleton.bones[bone].parent
    return bone


def _wearers(rig: Rig, parts: list[SolidPart], points: Array, owners: Array) -> Array:
    """Each vertex's part: the one that its bone is fixed to, or else the one nearest to that bone's skin."""
    numbers, wearers = {part.bone: number for number, part in enumerate(parts)}, np.empty(len(points), int)
    for bone in np.unique(owners).tolist():
        own, wearer = owners == bone, numbers.get(_part_bone(rig, bone, numbers))
        wearers[own] = _nearest_part(parts, points[own]) if wearer is None else wearer
    return wearers


def _nearest_part(parts: list[SolidPart], points: Array) -> int:
    gaps = [length(points - nearest_on(part.start, part.end, points)).mean() - part.radius for part in parts]
    return int(np.argmin(gaps))


def _dressed(part: SolidPart, skin: Skin, points: Array) -> SolidPart:
    gaps = length(points - nearest_on(part.start, part.end, points))
    radius = max(float(np.median(gaps)), TINY) if len(points) else 0.5 * part.radius
    return replace(part, radius=radius, skin=skin).fitted(points)


def _corrected(part: SolidPart, stored: RagdollPart | None) -> SolidPart:
    if stored is None:
        return part
    limits, swelling = np.sort(np.array([stored.lowest, stored.highest]), axis=0), stored.radius / part.radius
    return replace(part, radius=stored.radius, mass=stored.mass, limits=limits, swelling=swelling)
