"""How much of each bone and shape key a layer takes."""

import numpy as np

from ..anatomy.rig import RigMap
from ..maths.arrays import Array
from ..model.layers import Layer
from ..pose.skeleton import OBJECT


def bone_mask(layer: Layer, rig_map: RigMap) -> Array:
    """A weight for each bone. Bones that are gone are passed over; the controller's check lists them."""
    skeleton = rig_map.skeleton
    mask = np.zeros(len(skeleton))
    entries = [(skeleton.index[entry.bone], entry) for entry in layer.bones if entry.bone in skeleton.index]
    for bone, entry in sorted(entries, key=lambda pair: (pair[0], not pair[1].branch)):
        mask[skeleton.branch(bone) if entry.branch else bone] = entry.weight
    masked = [bone for bone in _waist(rig_map) if mask[bone]]
    if masked and not mask[skeleton.bones[masked[0]].parent]:
        ramp = masked[: layer.soft_edge]
        mask[ramp] *= np.arange(1, len(ramp) + 1) / (len(ramp) + 1)
    return mask


def extra_mask(layer: Layer, rig_map: RigMap, bones: Array) -> Array:
    """A weight for each extra, given the layer's mask of `bones`."""
    return np.array(
        [
            layer.shape_keys if extra.bone == OBJECT else bones[extra.bone]
            for extra in rig_map.skeleton.extras
        ],
        dtype=float,
    )


def _waist(rig_map: RigMap) -> list[int]:
    """The spine from the bottom up, short of the chest. A control rig spreads the bend by itself."""
    body, index = rig_map.body, rig_map.skeleton.index
    top = body.chest or body.head
    if body.spine_control or top not in index or body.spine not in index:
        return []
    below = rig_map.skeleton.lineage(index[top])[1:]
    return below[below.index(index[body.spine]) :: -1] if index[body.spine] in below else []
