"""A layer is a weighted mask of bones."""

from dataclasses import dataclass

from ..schema import Choice, Link, Unit, setting, stored_as


class LayerMode(Choice):
    OVERRIDE = 0, "Override", "Takes the place of what is below"
    ADDITIVE = 1, "Additive", "Adds its difference from a base pose to what is below"


class LayerSpace(Choice):
    BONE = 0, "Bone", "Bones turn from their parents, so the chest swings with the hips"
    CHARACTER = 1, "Character", "Bones turn from the character, so the chest keeps aiming as the hips swing"


@stored_as("BoneWeight")
@dataclass(frozen=True)
class BoneWeight:
    bone: str = setting("", "Bone", "A bone that the layer moves", link=Link.BONE)
    weight: float = setting(
        1.0, "Weight", "How much it follows the layer", unit=Unit.FACTOR, low=0.0, high=1.0
    )
    branch: bool = setting(True, "Branch", "Also every bone below it")


@stored_as("Layer")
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
