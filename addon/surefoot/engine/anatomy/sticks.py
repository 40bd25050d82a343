"""A stick figure for a rig with no mesh. It joins joints, as imported bones' tails point anywhere."""

from typing import NamedTuple

import numpy as np

from ..maths.arrays import Array, length
from ..pose.skeleton import OBJECT, Skeleton
from .body import Body, Side
from .bone_names import Region, hint

TOUCHING = 1e-3
"""In sizes of the rig."""


class Stick(NamedTuple):
    """From the head of one bone to that of another, or to its own tail if they are the same."""

    start: str
    end: str
    side: Side


def sticks_of(skeleton: Skeleton, body: Body) -> list[Stick]:
    """Between the deform bones, or between all bones where none deforms."""
    bones = skeleton.bones
    shown = _shown(skeleton, body)
    heads = np.array([bone.rest[:3, 3] for bone in bones])
    tails = heads + np.array([bone.length * bone.rest[:3, 1] for bone in bones])
    near = TOUCHING * np.ptp(heads, axis=0).max()
    pairs = [(above, bone) for bone in shown if (above := _joint_above(skeleton, bone, shown, heads, near))]
    starts = {above for above, _ in pairs}
    chained = {above for above, bone in pairs if length(tails[above] - heads[bone]) <= near}
    if len(chained) >= 0.5 * len(starts):  # This rig's tails mean something, so they can end its chains.
        pairs += [(bone, bone) for bone in shown if bone not in starts]
    sides = _limb_sides(skeleton, body)
    return [
        Stick(bones[start].name, bones[end].name, sides.get(end) or hint(bones[end].name).side or Side.CENTRE)
        for start, end in pairs
    ]


def _shown(skeleton: Skeleton, body: Body) -> list[int]:
    """A root on the floor and IK targets are not the body, though importers mark them as deforming."""
    carriers = skeleton.lineage(skeleton.index.get(body.hips, OBJECT))[1:]
    return [
        number
        for name, number in skeleton.index.items()
        if skeleton.bones[number].deforms and number not in carriers and hint(name).region != Region.HELPER
    ] or list(skeleton.index.values())


def _joint_above(skeleton: Skeleton, bone: int, shown: list[int], heads: Array, near: float) -> int | None:
    """The nearest shown ancestor. A control rig hangs deform bones from hidden twins of one another."""
    for ancestor in skeleton.lineage(bone)[1:-1]:
        if ancestor in shown:
            return ancestor
        gaps = length(heads[shown] - heads[ancestor])
        if gaps.min() <= near < length(heads[bone] - heads[ancestor]):
            return shown[gaps.argmin()]
    return None


def _limb_sides(skeleton: Skeleton, body: Body) -> dict[int, Side]:
    limbs = (*body.legs, *body.arms)
    return {bone: limb.side for limb in limbs for bone in skeleton.branch(skeleton.index[limb.upper])}
