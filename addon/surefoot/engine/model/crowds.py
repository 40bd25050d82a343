"""The settings of a character among others."""

from dataclasses import dataclass
from math import pi, radians

from ..schema import Choice, Link, Unit, setting, stored_as

STRIKE, HIT, DEATH = "strike", "hit", "death"
"""The events of a default attack, of being hit, and of health running out."""


@stored_as("Hit")
@dataclass(frozen=True)
class HitSettings:
    enabled: bool = setting(False, "Hits", "The event hits whoever is in reach and in front")
    reach: float = setting(
        0.55, "Reach Ratio", "From the character's middle to the other's capsule, in its heights", low=0.0
    )
    spread: float = setting(
        radians(110), "Spread", "How wide an arc in front it covers", unit=Unit.ANGLE, low=0.0, high=2 * pi
    )
    damage: float = setting(25.0, "Damage", "The health that it takes", low=0.0)
    knockback: float = setting(
        0.2, "Knockback", "How far it pushes the other back, in the character's heights", low=0, high=5
    )


@stored_as("Company")
@dataclass(frozen=True)
class Company:
    locked: bool = setting(False, "Locked", "Simulate Scene keeps its motion as it is, and others avoid it")
    avoid: bool = setting(
        True, "Avoid Others", "Steer round other characters, and never overlap them", since=2, before=False
    )
    priority: int = setting(0, "Priority", "Those of a lower priority make way for it, even if they stand")
    personal_space: float = setting(
        0.25, "Space Ratio", "The room that it likes to keep round itself, in its radii", low=0.0, high=10.0
    )
    team: str = setting("", "Team", "Characters of one team do not hit each other; empty means none")
    health: float = setting(100.0, "Health", "It dies once hits have done this much damage", low=1e-3)
    hit_skill: str = setting("hit", "Hit Skill", "What it plays when it is hit", link=Link.SKILL)
    death_skill: str = setting("die", "Death Skill", "What it plays when its health is gone", link=Link.SKILL)


MOST_MEMBERS = 2000
MOST_FRAMES = 1_000_000
"""Of all members of a crowd together. Each takes about 20 kB."""


class Activity(Choice):
    WANDER = 0, "Wander", "Stroll about the area, or head for the goal if there is one"
    STAND = 1, "Stand", "Stay where they are put, facing the goal if there is one"
    FLOCK = 2, "Flock", "Roam as one herd or flock: over the area, or round the goal if there is one"


@dataclass(frozen=True)
class Crowd:
    """What Add Crowd is asked for. Nothing keeps it: each member gets a take of its own."""

    count: int = setting(20, "Count", "How many characters to add")
    area: str = setting(
        "", "Area", "The mesh to put them on, or the curve; empty is round the character", link=Link.OBJECT
    )
    goal: str = setting(
        "", "Goal", "The object that they head for, or a collection of goals to share out", link=Link.OBJECT
    )
    activity: Activity = setting(Activity.WANDER, "Activity", "What the members do")
    duration: float = setting(
        0.0,
        "Duration",
        "0 lasts to the scene's last frame, or until all have reached their goal",
        unit=Unit.TIME,
    )
    seed: int = setting(0, "Seed", "Another number gives other choices")
    speed: float = setting(0.0, "Speed", "0 is the character's own pace", unit=Unit.SPEED, low=0.0)
    distance: float = setting(
        0.0,
        "Spread",
        "How far from a curve or a place they go; 0 suits their size and number",
        unit=Unit.LENGTH,
        low=0.0,
    )
    group_size: int = setting(1, "Largest Group", "Up to this many walk together", low=1, high=6)
    speed_variety: float = setting(
        0.15, "Speed Variety", "By how much speeds differ", unit=Unit.FACTOR, low=0.0, high=0.5
    )
    size_variety: float = setting(
        0.06, "Size Variety", "By how much sizes differ", unit=Unit.FACTOR, low=0.0, high=0.2
    )
    vary_clips: bool = setting(True, "Vary Clips", "Share out the character's other idles and walks")
    mix_selected: bool = setting(False, "Mix Selected", "Make members from every selected armature")
    preview: bool = setting(False, "Preview Only", "Show the paths as capsules, and pose nobody yet")
