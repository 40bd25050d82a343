"""Recognises a copy of a rig, whatever its bones' names and rolls."""

import numpy as np

from ...maths.arrays import TINY, Array, length
from ...pose.skeleton import OBJECT, Skeleton

_SAME_PLACE = 1e-3
"""Of the rig's size."""


def find_twins(target: Skeleton, source: Skeleton) -> dict[int, int]:
    """The source's bone for each of the target's; empty unless the rigs have one shape, at any size."""
    if len(target) != len(source):
        return {}
    ours, theirs = _ends(target), _ends(source)
    twins = {OBJECT: OBJECT}
    for parent in target.branch(OBJECT):
        waiting = list(source.children[twins[parent]])
        for bone in target.children[parent]:
            near = [other for other in waiting if np.abs(ours[bone] - theirs[other]).max() < _SAME_PLACE]
            if not near:
                return {}
            name, reach = target.bones[bone].name, ours[target.branch(bone)].sum(axis=0)
            twins[bone] = min(
                (length(theirs[source.branch(n)].sum(axis=0) - reach).sum(), source.bones[n].name != name, n)
                for n in near
            )[2]
            waiting.remove(twins[bone])
    return twins


def _ends(skeleton: Skeleton) -> Array:
    """Heads and tails [bone, 2, 3] in the armature's space, in units of the rig's size."""
    rest = np.array([bone.rest for bone in skeleton.bones])
    heads = rest[:, :3, 3]
    tails = heads + rest[:, :3, 1] * np.array([[bone.length] for bone in skeleton.bones])
    ends = np.stack([heads, tails], axis=1)
    return np.asarray(ends / max(float(length(np.ptp(ends.reshape(-1, 3), axis=0))), TINY))
