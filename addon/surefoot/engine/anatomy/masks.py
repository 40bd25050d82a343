"""Which bones a clip must key in order to pose the upper body alone."""

from collections.abc import Iterable

import numpy as np

from ..maths.arrays import TINY, Array, length, rejection, unit
from ..pose.skeleton import OBJECT, Skeleton
from .body import Body, Limb
from .bone_names import Region, hint

ON_THE_LIMB = 0.01
"""A bone whose distance to the upper body is this share of that to the lower lies on it."""


def upper_body_branches(skeleton: Skeleton, body: Body) -> tuple[str, ...]:
    """The fewest bones that, with all below them, pose the upper body and move no hind leg or hips.

    Front legs that hang from the chest count as upper body. Empty for a body with no spine.
    """
    if body.spine not in skeleton.index:
        return ()
    heads = np.array([bone.rest[:3, 3] for bone in skeleton.bones])
    front = [leg for leg in body.legs[2:] if _hangs_from_chest(skeleton, heads, body, leg)]
    hind, arms = [leg for leg in body.legs if leg not in front], [*body.arms, *front]
    upper = _numbers(skeleton, [body.spine, body.spine_control, body.head_control, *_bones(arms)])
    lower = _numbers(skeleton, [body.root, body.hips, body.hips_control, *_bones(hind)])
    upper_marks = _landmarks(skeleton, heads, [body.head], arms)
    lower_marks = _landmarks(skeleton, heads, [body.root, body.hips, body.spine, *_bones(hind)], hind)

    def is_upper(branch: list[int]) -> bool:
        """Unknown helpers belong to the limb that they lie by."""
        if any(bone in upper or (body.arms and _helps_arm(skeleton, bone)) for bone in branch):
            return True
        nearness = _gaps(heads[branch], upper_marks) / np.maximum(_gaps(heads[branch], lower_marks), TINY)
        return bool(nearness.max() < 1.0 or nearness.min() < ON_THE_LIMB)

    carriers = set(skeleton.with_ancestors([OBJECT, *lower]))
    tops = [child for bone in sorted(carriers) for child in skeleton.children[bone] if child not in carriers]
    on_legs = {below for bone in _numbers(skeleton, _bones(hind)) for below in skeleton.branch(bone)}
    return tuple(
        skeleton.bones[top].name for top in tops if top not in on_legs and is_upper(skeleton.branch(top))
    )


def _bones(limbs: list[Limb]) -> list[str]:
    return [name for limb in limbs for name in vars(limb).values() if isinstance(name, str)]


def _numbers(skeleton: Skeleton, names: Iterable[str]) -> list[int]:
    return [skeleton.index[name] for name in names if name in skeleton.index]


def _landmarks(skeleton: Skeleton, heads: Array, names: list[str], limbs: list[Limb]) -> Array:
    """The heads of `names`, and for each limb its knee, its ankle and where its pole would be."""
    found = list(heads[_numbers(skeleton, names)])
    for limb in limbs:
        joints = heads[_numbers(skeleton, [limb.upper, limb.lower, limb.end])]
        found.extend(joints[1:])
        if len(joints) == 3:
            hip, knee, ankle = joints
            found.append(knee + unit(rejection(knee - hip, unit(ankle - hip))) * length(ankle - hip))
    return np.reshape(found, (-1, 3))


def _gaps(points: Array, others: Array) -> Array:
    """From each point to the nearest of `others`; endless if there are none."""
    return np.asarray(length(points[:, None] - others).min(axis=1, initial=np.inf))


def _helps_arm(skeleton: Skeleton, bone: int) -> bool:
    return hint(skeleton.bones[bone].name).helps == Region.ARM


def _hangs_from_chest(skeleton: Skeleton, heads: Array, body: Body, leg: Limb) -> bool:
    """By parent, or by place on a control rig, whose limbs hang from machinery."""
    upper = _numbers(skeleton, [leg.upper])
    if not body.spine_control:
        return any(skeleton.index[body.spine] in skeleton.lineage(bone) for bone in upper)
    chest, hips = (_gaps(heads[upper], heads[_numbers(skeleton, [name])]) for name in (body.chest, body.hips))
    return bool((chest < hips).any())
