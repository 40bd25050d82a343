"""A layer is a weighted mask of bones."""

from dataclasses import dataclass

import numpy as np

from ..pose.arrays import Array
from ..pose.skeleton import Skeleton
from ..schema import Link, Unit, setting


@dataclass(frozen=True)
class BoneWeight:
    bone: str = setting("", "Bone", "A bone that the layer moves", link=Link.BONE)
    weight: float = setting(
        1.0, "Weight", "How much it follows the layer", unit=Unit.FACTOR, low=0.0, high=1.0
    )
    branch: bool = setting(True, "Branch", "Also every bone below it")


@dataclass(frozen=True)
class Layer:
    KNOWN_BY = "name"

    name: str = setting("Layer", "Name", "What skills call it")
    whole_body: bool = setting(False, "Part of Whole Body", "Skills that name no layers play on this one too")
    bones: tuple[BoneWeight, ...] = setting((), "Bones", "The mask; an entry lower in the skeleton wins")


def bone_mask(layer: Layer, skeleton: Skeleton) -> Array:
    """A weight for each bone. Bones that are gone are passed over; the controller's check lists them."""
    mask = np.zeros(len(skeleton))
    entries = [(skeleton.index[entry.bone], entry) for entry in layer.bones if entry.bone in skeleton.index]
    for bone, entry in sorted(entries, key=lambda pair: (pair[0], not pair[1].branch)):
        mask[skeleton.branch(bone) if entry.branch else bone] = entry.weight
    return mask
