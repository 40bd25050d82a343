"""Lays one layer's poses over those below it."""

import numpy as np

from ..anatomy.rig import RigMap
from ..clips.masks import bone_mask, extra_mask
from ..maths import rotations
from ..maths.arrays import TINY, Array
from ..model.layers import Layer, LayerMode, LayerSpace
from ..pose.editing import orient_bone
from ..pose.kinematics import forward, orientation
from ..pose.poses import Poses
from ..pose.skeleton import Skeleton


def lay_over(rig_map: RigMap, layer: Layer, below: Poses, above: Poses, weights: Array, base: Poses) -> None:
    """Changes `below` in place. `weights` [frame], from 0 to 1, is the layer's whole weight.

    `base` is the one pose that an additive layer takes its difference from. Rotations must be of unit
    length wherever the weight is not zero; elsewhere `above` is not read.
    """
    frames = np.flatnonzero(weights > 0.0)
    if not len(frames):
        return
    mask = bone_mask(layer, rig_map)
    bones = np.flatnonzero(mask)
    origin = base if layer.mode is LayerMode.ADDITIVE else None
    cells, shares = np.ix_(frames, bones), weights[frames, None] * mask[bones]

    if layer.space is LayerSpace.CHARACTER:
        whole = _in_character_space(rig_map.skeleton, mask, below[frames], above[frames], origin)
        turned = rotations.mix(below.rotation[cells], whole[:, bones], weights[frames, None])
    else:
        start = origin.rotation[:, bones] if origin else None
        turned = _turned(below.rotation[cells], above.rotation[cells], start, shares)
    below.rotation[cells] = turned

    moved = above.location[cells] - (origin.location[:, bones] if origin else below.location[cells])
    below.location[cells] += moved * shares[..., None]
    sizes, goals = below.scale[cells], above.scale[cells]
    if origin:
        usual = origin.scale[:, bones]
        goals = sizes * np.divide(goals, usual, out=np.ones_like(goals), where=np.abs(usual) > TINY)
    below.scale[cells] = sizes + (goals - sizes) * shares[..., None]

    shares = weights[frames, None] * extra_mask(layer, rig_map, mask)
    stepped = np.array([extra.stepped for extra in rig_map.skeleton.extras], dtype=bool)
    change = above.extras[frames] - (origin.extras if origin else below.extras[frames])
    below.extras[frames] += change * np.where(stepped, shares >= 0.5, shares)


def _turned(below: Array, above: Array, base: Array | None, shares: Array) -> Array:
    """In bone space: toward `above`, or on by its difference from `base`."""
    if base is not None:
        above = rotations.multiply(below, rotations.multiply(rotations.inverse(base), above))
    return rotations.mix(below, above, shares)


def _in_character_space(
    skeleton: Skeleton, mask: Array, below: Poses, above: Poses, base: Poses | None
) -> Array:
    """The rotations at the layer's full weight.

    Only a bone whose weight differs from its parent's has to make up for what that parent does.
    One with a constraint follows other bones already.
    """
    bones = np.flatnonzero(mask)
    edges = [
        bone
        for bone in bones.tolist()
        if mask[bone] != mask[skeleton.bones[bone].parent] and not skeleton.bones[bone].constrained
    ]
    under, over = forward(skeleton, below, edges), forward(skeleton, above, edges)
    usual = forward(skeleton, base, edges) if base else under
    whole = below.copy()
    start = base.rotation[:, bones] if base else None
    whole.rotation[:, bones] = _turned(below.rotation[:, bones], above.rotation[:, bones], start, mask[bones])
    for bone in edges:
        change = rotations.multiply(orientation(over, bone), rotations.inverse(orientation(usual, bone)))
        goal = rotations.multiply(
            rotations.mix(rotations.IDENTITY, change, mask[[bone]]), orientation(under, bone)
        )
        joints = forward(skeleton, whole, [bone])
        orient_bone(whole, joints, bone, goal)
    return whole.rotation
