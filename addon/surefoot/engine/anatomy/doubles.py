"""Finds bones that lie on a limb's own without hanging from them, and so have to be turned with them.

An MMD rig skins its legs to a second chain, and a Biped's forearm twist hangs from the upper arm.
"""

import math

from ..pose.skeleton import Skeleton
from .body import Body, Limb
from .bone_names import Region, hint

SAME_PLACE = 0.01
"""Of the distance from the limb's top to its middle."""

Doubles = tuple[tuple[int, ...], ...]
"""Those of the upper bone, the lower bone and the end."""


def find_doubles(skeleton: Skeleton, body: Body, limb: Limb) -> Doubles:
    """A control rig has none: its constraints see to them."""
    joints = [skeleton.index.get(name) for name in (limb.upper, limb.lower, limb.end)]
    upper, lower, end = joints
    if not (upper and lower and end) or limb.goal or limb.upper_control:
        return (), (), ()
    ends = [body.head, *(other.lower for other in (*body.legs, *body.arms)), limb.end]
    taken = skeleton.with_ancestors(skeleton.index[name] for name in ends if name in skeleton.index)

    def gap(bone: int, other: int) -> float:
        return math.dist(skeleton.bones[bone].rest[:3, 3], skeleton.bones[other].rest[:3, 3])

    found: list[tuple[int, ...]] = [()]
    for joint in (upper, lower, end):
        beside = [
            bone for top in (skeleton.bones[joint].parent, *found[-1]) for bone in skeleton.children[top]
        ]
        near = [bone for bone in beside if gap(bone, joint) < SAME_PLACE * gap(upper, lower)]
        found.append(tuple(bone for bone in near if bone not in taken and _is_flesh(skeleton, bone)))
    return tuple(found[1:])


def _is_flesh(skeleton: Skeleton, number: int) -> bool:
    bone = skeleton.bones[number]
    return (
        bone.deforms
        and not bone.constrained
        and hint(bone.name).region not in (Region.HELPER, Region.ACCESSORY)
    )
