"""The settings of a character among others."""

from dataclasses import dataclass
from math import pi, radians

from ..schema import Link, Unit, setting, stored_as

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
        0.2, "Knockback Ratio", "How far it pushes the other back, in the character's heights", low=0, high=5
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
