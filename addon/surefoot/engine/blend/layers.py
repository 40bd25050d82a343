"""A layer is a weighted mask of bones."""

from dataclasses import dataclass

import numpy as np

from ..anatomy.figure import Frame
from ..pose.arrays import Array
from ..pose.skeleton import OBJECT
from ..schema import Choice, Link, Unit, setting


class LayerMode(Choice):
    OVERRIDE = 0, "Override", "Takes the place of what is below"
    ADDITIVE = 1, "Additive", "Adds its difference from a base pose to what is below"


class LayerSpace(Choice):
    BONE = 0, "Bone", "Bones turn from their parents, so the chest swings with the hips"
    CHARACTER = 1, "Character", "Bones turn from the character, so the chest keeps aiming as the hips swing"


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
    soft_edge: int = setting(
        2, "Soft Edge", "How many spine bones below the chest ramp up from the mask's lower edge", low=0
    )
    shape_keys: bool = setting(
        False, "Shape Keys", "Also covers shape keys, and the armature object's own custom properties"
    )
    mode: LayerMode = setting(LayerMode.OVERRIDE, "Mode", "How it combines with the layers below")
    space: LayerSpace = setting(LayerSpace.BONE, "Space", "What its rotations are measured from")
    base_clip: str = setting(
        "",
        "Base Pose",
        "An additive layer adds the difference from this action's first frame; empty means the idle pose",
        link=Link.ACTION,
    )
    weight: float = setting(
        1.0, "Weight", "How much of the layer shows", unit=Unit.FACTOR, low=0.0, high=1.0, keyable=True
    )
    weight_input: str = setting("", "Weight Input", "An input that multiplies the weight", link=Link.INPUT)
    luoying: str = setting("", "LuoYing XML", "The tag that it was imported from, kept for export")


def bone_mask(layer: Layer, frame: Frame) -> Array:
    """A weight for each bone. Bones that are gone are passed over; the controller's check lists them."""
    skeleton = frame.skeleton
    mask = np.zeros(len(skeleton))
    entries = [(skeleton.index[entry.bone], entry) for entry in layer.bones if entry.bone in skeleton.index]
    for bone, entry in sorted(entries, key=lambda pair: (pair[0], not pair[1].branch)):
        mask[skeleton.branch(bone) if entry.branch else bone] = entry.weight
    masked = [bone for bone in _waist(frame) if mask[bone]]
    if masked and not mask[skeleton.bones[masked[0]].parent]:
        ramp = masked[: layer.soft_edge]
        mask[ramp] *= np.arange(1, len(ramp) + 1) / (len(ramp) + 1)
    return mask


def extra_mask(layer: Layer, frame: Frame, bones: Array) -> Array:
    """A weight for each extra, given the layer's mask of `bones`."""
    return np.array(
        [layer.shape_keys if extra.bone == OBJECT else bones[extra.bone] for extra in frame.skeleton.extras],
        dtype=float,
    )


def _waist(frame: Frame) -> list[int]:
    """The spine from the bottom up, short of the chest. A control rig spreads the bend by itself."""
    body, index = frame.body, frame.skeleton.index
    top = body.chest or body.head
    if body.spine_control or top not in index or body.spine not in index:
        return []
    below = frame.skeleton.lineage(index[top])[1:]
    return below[below.index(index[body.spine]) :: -1] if index[body.spine] in below else []
