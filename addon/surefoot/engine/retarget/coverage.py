"""How much of the target a retarget has moved."""

from collections.abc import Iterable

from ..anatomy.rig import Rig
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
    limbs = {target.skeleton.bones[limb.upper].name for limb in (*target.legs, *target.arms)}
    return bool(limbs) and not limbs & mapped
