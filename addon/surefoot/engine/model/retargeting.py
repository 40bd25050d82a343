"""What a user can set about retargeting onto one rig."""

from dataclasses import dataclass

from ..schema import Choice, Link, Triple, Unit, setting, stored_as


class Follow(Choice):
    ROTATION = 0, "Rotation", "Turns as its source does"
    AIM = 1, "Aim", "Also points the way that its source does, whatever their rest poses"
    TWIST = 2, "Twist", "Takes only a share of the twist between two source bones"
    ALL = 3, "Everything", "Turns, moves and scales as its source does, like a prop"


@stored_as("Pair")
@dataclass(frozen=True)
class Pair:
    target: str = setting("", "Bone", "The bone of this rig that has to follow", link=Link.BONE)
    source: str = setting("", "Source", "The source's bone; empty leaves this one unkeyed")
    follow: Follow = setting(Follow.ROTATION, "Follow", "What it takes from its source")
    toward: str = setting("", "Toward", "A second source bone, for a bone that lies between two")
    share: float = setting(
        0.0, "Share", "How far it is toward the second", unit=Unit.FACTOR, low=0.0, high=1.0
    )
    control: str = setting(
        "", "Control", "On a control rig, the bone to key in order to turn it", link=Link.BONE
    )
    correction: Triple = setting(
        (0.0, 0.0, 0.0),
        "Correction",
        "Turns it further about its own axes, where the match is off",
        unit=Unit.ANGLE,
    )
    doubtful: bool = setting(False, "Doubtful", "Names and structure did not agree on this pair")


@stored_as("BoneMap")
@dataclass(frozen=True)
class BoneMap:
    source: str = setting("", "Source", "The armature that this map is for", link=Link.OBJECT)
    pairs: tuple[Pair, ...] = setting((), "Pairs", "Which bone follows which")


class RootMotion(Choice):
    HIPS = 0, "Hips", "The hips travel"
    ROOT_BONE = 1, "Root Bone", "The top bone travels, and the hips stay over it"
    OBJECT = 2, "Object", "The armature object travels"
    REMOVE = 3, "In Place", "Nothing travels"


@stored_as("Retargeting")
@dataclass(frozen=True)
class Retargeting:
    source: str = setting("", "Source", "The armature whose active action to take", link=Link.OBJECT)
    root_motion: RootMotion = setting(
        RootMotion.HIPS, "Travel On", "What carries the character through the scene"
    )
    plant_feet: bool = setting(True, "Plant Feet", "Lock the feet wherever the source's are planted")
    meet_hands: bool = setting(False, "Meet Hands", "Hands that meet in the source meet on this rig too")
    clear_torso: bool = setting(
        False, "Clear Torso", "Keep the arms out of a torso that is bulkier than the source's"
    )
    source_rate: float = setting(
        0.0,
        "Source FPS",
        "The frames per second that the source was recorded at; 0 keeps it frame for frame",
        low=0.0,
        high=1000.0,
    )
    maps: tuple[BoneMap, ...] = setting((), "Maps", "One for each source that has been used")
