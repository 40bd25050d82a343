"""The settings of ragdolls and springs."""

from dataclasses import dataclass

from ..schema import Choice, Link, Triple, Unit, setting, stored_as
from .pins import LAST_FRAME


@stored_as("RagdollPart")
@dataclass(frozen=True)
class RagdollPart:
    KNOWN_BY = "bone"

    bone: str = setting("", "Bone", "The bone that the part moves with", link=Link.BONE)
    radius: float = setting(0.05, "Radius", "How thick the part is", unit=Unit.LENGTH, low=1e-4)
    mass: float = setting(
        5.0, "Mass", "Its mass, of which only its share of the body counts", unit=Unit.MASS, low=0.01
    )
    lowest: Triple = setting(
        (0.0, 0.0, 0.0), "Lowest", "Bend, twist and sway from the standing pose", unit=Unit.ANGLE
    )
    highest: Triple = setting(
        (0.0, 0.0, 0.0), "Highest", "Bend, twist and sway from the standing pose", unit=Unit.ANGLE
    )


@stored_as("Ragdoll")
@dataclass(frozen=True)
class Ragdoll:
    strength: float = setting(
        0.0, "Strength", "From limp to following the animation", unit=Unit.FACTOR, low=0.0, high=1.0
    )
    layer: str = setting(
        "", "Layer", "Only the parts in this layer go slack; empty means all", link=Link.LAYER
    )


@stored_as("RagdollRange")
@dataclass(frozen=True)
class RagdollRange(Ragdoll):
    start: int = setting(
        1, "Start Frame", "The frame on which physics takes over", low=-LAST_FRAME, high=LAST_FRAME
    )
    end: int = setting(
        250, "End Frame", "The frame after which the body recovers", low=-LAST_FRAME, high=LAST_FRAME
    )
    push: Triple = setting((0.0, 0.0, 0.0), "Push", "The speed that a blow gives the chest", unit=Unit.SPEED)


@stored_as("SkillRagdoll")
@dataclass(frozen=True)
class SkillRagdoll(Ragdoll):
    enabled: bool = setting(False, "Ragdoll", "Let physics take the body over when the skill starts")
    delay: float = setting(
        0.0, "Delay", "How long the skill plays first, as in a long fall", unit=Unit.TIME, low=0.0
    )
    duration: float = setting(
        2.0,
        "Duration",
        "How long until the body recovers. After a fatal skill it never does",
        unit=Unit.TIME,
        low=0.1,
        high=60.0,
    )


class SpringPreset(Choice):
    TAIL = 0, "Tail", "Follows through, and holds its own weight"
    HAIR = 1, "Hair", "Light, and soon still"
    CLOTH = 2, "Cloth", "Hangs and trails"
    ANTENNA = 3, "Antenna", "Stiff, and quivers"


@stored_as("Spring")
@dataclass(frozen=True)
class SpringChain:
    """The parameters are those of VRM's spring bones, for a character with a person's legs."""

    KNOWN_BY = "bone"

    bone: str = setting("", "Bone", "This bone and those below it swing", link=Link.BONE)
    stiffness: float = setting(
        1.0, "Stiffness", "How hard the bones pull back to their pose", low=0.0, high=100.0
    )
    drag: float = setting(0.4, "Drag", "How soon a swing dies away", unit=Unit.FACTOR, low=0.0, high=1.0)
    gravity: float = setting(0.0, "Gravity", "How hard the bones are pulled down", low=0.0, high=100.0)
    hit_radius: float = setting(0.02, "Hit Radius", "How far the tips keep from the body", low=0.0, high=1.0)
    collide: bool = setting(True, "Collide", "Keep the tips out of the body")


SPRING_PRESETS = {
    SpringPreset.TAIL: SpringChain(stiffness=1.6, drag=0.3, gravity=0.05, hit_radius=0.03),
    SpringPreset.HAIR: SpringChain(stiffness=0.9, drag=0.4, gravity=0.2, hit_radius=0.015),
    SpringPreset.CLOTH: SpringChain(stiffness=0.35, drag=0.25, gravity=0.5),
    SpringPreset.ANTENNA: SpringChain(stiffness=3.5, drag=0.12, hit_radius=0.005),
}


@stored_as("Physics")
@dataclass(frozen=True)
class Physics:
    parts: tuple[RagdollPart, ...] = setting(
        (), "Body Parts", "Measured when first needed, and yours to correct"
    )
    get_up: str = setting(
        "", "Get-Up Clip", "Played when a ragdoll ends. Empty: a plain one is made", link=Link.ACTION
    )
    get_up_time: float = setting(
        2.4,
        "Get-Up Time",
        "How long it takes to get up without a clip",
        unit=Unit.TIME,
        low=0.5,
        high=20.0,
        since=3,
        before=1.4,
    )
    resume: bool = setting(
        True,
        "Resume the Take",
        "Simulate the rest of a take again from where the body gets up. Otherwise it is only moved there",
        since=3,
        before=False,
    )
    ragdolls: tuple[RagdollRange, ...] = setting((), "Ragdolls", "The frames in which physics has the body")
    springs: tuple[SpringChain, ...] = setting((), "Springs", "Chains of bones that swing")
