"""How much of the target a retarget has moved, and what is plainly wrong with its skin."""

from collections.abc import Iterable

import numpy as np

from ..anatomy.inspection import Performance, inspect
from ..anatomy.rig import Rig
from ..anatomy.stance import heading
from ..maths.arrays import Array, dot
from ..maths.placement import FORWARD, Placement
from ..model.retargeting import Pair
from .pipeline import RetargetResult


def mapped_bones(target: Rig, pairs: Iterable[Pair], result: RetargetResult) -> set[str]:
    """The names of the target's bones that have a source, or were given keys."""
    keyed = {target.skeleton.bones[bone].name for bone, _ in result.keyed}
    return keyed | {pair.target for pair in pairs if pair.source}


def unmapped_bones(target: Rig, mapped: set[str]) -> list[str]:
    """The names of the body's deforming bones that neither a source nor a constraint moves."""
    body = (target.skeleton.bones[bone] for bone in target.skeleton.branch(target.hips))
    return [bone.name for bone in body if bone.deforms and not bone.constrained and bone.name not in mapped]


def misses_every_limb(target: Rig, mapped: set[str]) -> bool:
    limbs = {target.skeleton.bones[limb.upper].name for limb in target.limbs}
    return bool(limbs) and not limbs & mapped


def retarget_findings(target: Rig, result: RetargetResult, frames: Array) -> list[str]:
    """While the result's travel is still on its hips."""
    poses = result.poses[result.lead_in :]
    if not len(target.skin) or len(poses) < 2:
        return []
    path, yaws = target.centre(result.joints).copy(), heading(target, result.joints)
    path[:, 2] = np.nan_to_num(result.floors)
    placed = Placement(path, np.zeros(len(poses)) if yaws is None else yaws)
    speeds = dot(np.gradient(path, axis=0) * result.true_rate, placed.points(FORWARD) - path)
    shown = Performance(poses, frames[result.lead_in :], placed, ~np.isnan(result.floors), speeds)
    return inspect(target, shown, only_lasting=True)
