"""What a user can set about where a character goes when it finds its own way."""

from dataclasses import dataclass

from ..schema import Choice, Link, Unit, setting, stored_as

MOST_AREAS = 254
OF_NEXT_ORDER = ("target", "speed", "jumps")
"""The settings that only fill in the next Go To or Follow."""


class Medium(Choice):
    WALK = 0, "Walk", "Keep to the ground, and fall off it"
    FLY = 1, "Fly", "Go through the air, with no gravity"
    SWIM = 2, "Swim", "Go through the water, with no gravity"


@stored_as("Area")
@dataclass(frozen=True)
class Area:
    name: str = setting("Area", "Name", "What this ground is, such as road or water")
    target: str = setting("", "Object", "An object that is this area", link=Link.OBJECT)
    collection: str = setting("", "Collection", "A collection that is this area", link=Link.COLLECTION)
    material: str = setting("", "Material", "Faces with this material are this area")
    volume: bool = setting(
        False, "Volume", "The objects are not solid, and mark the ground that is inside them or just below"
    )
    no_go: bool = setting(False, "No-Go", "Never set foot on it")
    cost: float = setting(
        3.0,
        "Cost",
        "How many times as long a way over it counts; below 1 it is preferred",
        low=0.05,
        high=1000.0,
    )


class LinkKind(Choice):
    BOTH_WAYS = 0, "Both Ways", "Jump between the two objects, further than usual if need be"
    ONE_WAY = 1, "One Way", "Jump from the first object to the second, further than usual if need be"
    FORBIDDEN = 2, "Forbidden", "Never jump from, to or through the box round this object"


@stored_as("UserLink")
@dataclass(frozen=True)
class UserLink:
    kind: LinkKind = setting(LinkKind.BOTH_WAYS, "Kind", "Whether to add a jump, or to forbid some")
    start: str = setting("", "Object", "Where the jump starts, or where there is none", link=Link.OBJECT)
    end: str = setting("", "To", "Where the jump lands", link=Link.OBJECT)


@stored_as("Navigation")
@dataclass(frozen=True)
class NavigationSettings:
    target: str = setting("", "Target", "Where Go To and Follow send the character", link=Link.OBJECT)
    speed: float = setting(
        0.0, "Speed", "0 is a walk, or for Follow whatever keeps up", unit=Unit.SPEED, low=0.0
    )
    jumps: bool = setting(True, "Jumps", "Let the route go over gaps, up ledges and down drops")
    medium: Medium = setting(Medium.WALK, "Gets About", "How the character goes to places")
    deepest_drop: float = setting(
        0.0, "Deepest Drop", "How far down a route may jump; 0 is twice its height", unit=Unit.LENGTH, low=0.0
    )
    roads: str = setting("", "Roads", "Keep to this curve, or to the edges of this mesh", link=Link.OBJECT)
    road_collection: str = setting(
        "", "More Roads", "Keep to the curves and meshes of this collection", link=Link.COLLECTION
    )
    areas: tuple[Area, ...] = setting((), "Areas", "Ground to prefer or to avoid; the later of two counts")
    links: tuple[UserLink, ...] = setting((), "Links", "Jumps to add or to forbid")
    stroke: str = setting("", "Stroke Clip", "Loops while the character flies or swims", link=Link.ACTION)
    glide: str = setting("", "Glide Clip", "Loops instead while it goes downward at speed", link=Link.ACTION)
    banking: float = setting(
        1.0,
        "Banking",
        "How far it rolls into turns and tilts into climbs",
        unit=Unit.FACTOR,
        low=0.0,
        high=1.0,
    )
    water: str = setting(
        "", "Water", "Stay in the box round this object; empty is anywhere", link=Link.OBJECT
    )
