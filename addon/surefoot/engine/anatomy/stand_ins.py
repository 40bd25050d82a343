"""Gives every limb three joints, by adding stand-in bones to the skeleton where the rig has none.

A stand-in is fixed to its parent and has no channels in Blender, so posing it does nothing.
"""

from dataclasses import replace

import numpy as np

from ..maths.arrays import Array
from ..pose.skeleton import Bone, Skeleton
from .body import Body, Limb


def with_stand_ins(skeleton: Skeleton, body: Body) -> Skeleton:
    """They come after the real bones, whose numbers stay. A limb whose bones are gone gets none."""
    bones, index = list(skeleton.bones), skeleton.index

    def add(name: str, parent: int, point: Array) -> int:
        rest = bones[parent].rest.copy()
        rest[:3, 3] = point
        bones.append(Bone(name, parent, rest, deforms=False, stands_in=True))
        return len(bones) - 1

    for limb in (*body.legs, *body.arms):
        if not limb.is_whole or any(name not in index for name in (limb.upper, limb.lower, limb.end) if name):
            continue
        end = bones[index[limb.end]].rest[:3, 3] if limb.end else np.array(limb.far_end)
        upper, (middle_name, end_name) = index[limb.upper], stand_in_names(limb)
        lower = index.get(limb.lower) or add(middle_name, upper, 0.5 * (bones[upper].rest[:3, 3] + end))
        if not limb.end:
            add(end_name, lower, end)
    return replace(skeleton, bones=tuple(bones))


def stand_in_names(limb: Limb) -> tuple[str, str]:
    """For its middle joint, and its end."""
    return f"{limb.upper} (middle)", f"{limb.lower or limb.upper} (end)"
