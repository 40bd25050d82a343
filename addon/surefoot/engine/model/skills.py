"""A skill says what plays, on which layers, and who wins."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ..errors import SurefootError
from ..schema import Choice, Kind, Link, Names, Unit, inherited, setting, settings_of, stored_as
from .conditions import Condition
from .crowds import HitSettings
from .jump import Jump
from .physics import SkillRagdoll
from .pins import SkillPin

ANY_TYPE = "*"


class SkillKind(Choice):
    CLIP = 0, "Clip", "Plays a clip or a blend space"
    JUMP = 1, "Jump", "Take-off, air and landing, with a launch"
    FALL = 2, "Fall", "Air and landing, with no launch"


class Fade(Choice):
    EASED = 0, "Eased", "Cross-fade, starting and ending gently"
    LINEAR = 1, "Linear", "Cross-fade at an even rate"
    INERTIAL = 2, "Inertial", "Play the new clip at once, and let the old pose's momentum die away"


class Repeat(Choice):
    ONCE = 0, "Once", "Play once, then end"
    LOOP = 1, "Loop", "Play again and again until stopped"
    PING_PONG = 2, "Ping-Pong", "Play forward and backward until stopped"
    HOLD = 3, "Hold", "Play once and keep the last pose until stopped"


@stored_as("Event")
@dataclass(frozen=True)
class Event:
    name: str = setting("event", "Name", "What conditions and markers call it")
    at: float = setting(0.5, "At", "How far through the skill it fires", unit=Unit.FACTOR, low=0.0, high=1.0)
    prop: str = setting("", "Prop", "An object that moves to another bone at this moment", link=Link.OBJECT)
    bone: str = setting("", "To Bone", "The bone that takes the prop; empty puts it back", link=Link.BONE)
    snap: bool = setting(
        True, "Snap", "Sit on the new bone as on the last one; otherwise it is picked up where it is"
    )
    hit: HitSettings = setting(HitSettings(), "Hit", "What the event does to other characters")


def _factor(label: str, tip: str) -> float:
    return setting(1.0, label, tip, unit=Unit.FACTOR, low=0.0, high=1.0)


@stored_as("Skill")
@dataclass(frozen=True)
class Skill:
    KNOWN_BY = "name"

    name: str = setting("skill", "Name", "What states, takes and other skills call it")
    extends: str = setting(
        "", "Extends", "A skill to inherit from: every setting left at its default here", link=Link.SKILL
    )
    own: Names = setting((), "Not Inherited", "Settings that keep their value here even at their default")
    kind: SkillKind = setting(SkillKind.CLIP, "Kind", "What the skill does")
    clip: str = setting("", "Clip", "The action to play", link=Link.ACTION)
    motion: str = setting("", "Or Motion", "A blend space to play in place of a clip", link=Link.MOTION)
    input: str = setting("", "Input", "Pressing this input requests the skill", link=Link.INPUT)
    repeat: Repeat = setting(Repeat.ONCE, "Repeat", "What happens at the end of the clip")
    duration: float = setting(
        0.0, "Duration", "How long one pass takes; 0 keeps the clip's own length", unit=Unit.TIME, low=0.0
    )
    speed: float = setting(1.0, "Speed Factor", "Multiplies the rate of play", low=0.01, high=100.0)
    fade: float = setting(0.15, "Fade", "How long it takes to blend in", unit=Unit.TIME, low=0.0, high=10.0)
    fade_curve: Fade = setting(Fade.EASED, "Fade Curve", "How it blends in")
    layers: Names = setting(
        (), "Layers", "The layers it plays on; empty means the whole body", link=Link.LAYER
    )
    moving_layers: Names = setting(
        (),
        "When Moving",
        "The layers it plays on if it starts on the move or in the air; empty means the same",
        link=Link.LAYER,
    )
    root_motion: bool = setting(
        True, "Root Motion", "A clip that travels moves the character, still colliding"
    )
    move_factor: float = _factor("Move", "Limits how fast the character can move meanwhile")
    turn_factor: float = _factor("Turn", "Limits how fast the character can turn meanwhile")
    types: Names = setting((), "Types", "What other skills' lists and locks call it")
    priority: int = setting(0, "Priority", "A skill with a higher priority than all running ones is admitted")
    overlaps: Names = setting((), "Overlaps", "Types that go on running beside it; * means all")
    interrupts: Names = setting(
        (), "Interrupts", "Types that it may stop whatever their priority; * means all"
    )
    cooldown: float = setting(0.0, "Cooldown", "From one start to the next", unit=Unit.TIME, low=0.0)
    locks_types: Names = setting((), "Locks Types", "Types that cannot start while it runs")
    locks_layers: Names = setting(
        (), "Locks Layers", "Layers that no other skill can take while it runs; * means all", link=Link.LAYER
    )
    forced: bool = setting(False, "Forced", "Starts whatever else is going on")
    fatal: bool = setting(False, "Fatal", "Only forced skills can start while it runs")
    conditions: tuple[Condition, ...] = setting((), "Conditions", "All of these must hold for it to start")
    events: tuple[Event, ...] = setting((), "Events", "Moments that it reports as it plays")
    pins: tuple[SkillPin, ...] = setting((), "Pins", "What reaches for or looks at objects as it plays")
    jump: Jump = setting(Jump(), "Jump", "The phases and strength of a jump or fall")
    ragdoll: SkillRagdoll = setting(SkillRagdoll(), "Ragdoll", "Whether physics takes the body over")
    luoying: str = setting("", "LuoYing XML", "The tag that it was imported from, kept for export")

    @property
    def plays(self) -> str:
        """The name of what it plays."""
        return self.motion or self.clip

    @cached_property
    def loops(self) -> bool:
        return self.kind is SkillKind.CLIP and self.repeat in (Repeat.LOOP, Repeat.PING_PONG)

    @cached_property
    def timeline(self) -> list[Event]:
        """Its events, in the order in which they fire."""
        return sorted(self.events, key=lambda event: event.at)

    @cached_property
    def endless(self) -> bool:
        """Whether it goes on until its state is left. Death does not give way like that."""
        return self.kind is SkillKind.CLIP and self.repeat is not Repeat.ONCE and not self.fatal

    def is_in(self, types: Names) -> bool:
        return ANY_TYPE in types or any(name in types for name in self.types)


NEVER_INHERITED = ("name", "extends", "own", "input", "luoying")


def as_child(skill: Skill, parent: Skill) -> Skill:
    """What to declare so that, extending `parent`, it resolves to `skill`. Both are resolved."""
    own: list[str] = []

    def differing(mine: Any, theirs: Any) -> Any:
        values = {}
        for entry in settings_of(mine.__class__):
            value, other = getattr(mine, entry.name), getattr(theirs, entry.name)
            if entry.kind is Kind.GROUP:
                values[entry.name] = differing(value, other)
            elif entry.name in NEVER_INHERITED or value not in (other, entry.default):
                values[entry.name] = value
            elif value != other:
                own.append(entry.name)
        return mine.__class__(**values)

    return replace(differing(skill, parent), extends=parent.name, own=tuple(own))


def resolve_skills(skills: Sequence[Skill]) -> dict[str, Skill]:
    """By name, with what they inherit filled in. Raises on a missing parent or a circle of them."""
    declared = {skill.name: skill for skill in skills}
    resolved: dict[str, Skill] = {}
    for skill in declared.values():
        line = {skill.name: skill}
        while skill.extends and skill.name not in resolved:
            if skill.extends in line:
                circle = " → ".join([*line, skill.extends])
                raise SurefootError(f"Skills extend each other in a circle ({circle}): clear one Extends")
            if skill.extends not in declared:
                raise SurefootError(f'Skill "{skill.name}" extends "{skill.extends}", which does not exist')
            skill = declared[skill.extends]
            line[skill.name] = skill
        for member in reversed(line.values()):
            if member.name not in resolved:
                own = (*member.own, *NEVER_INHERITED)
                resolved[member.name] = (
                    inherited(member, resolved[member.extends], own) if member.extends else member
                )
    return {name: resolved[name] for name in declared}


def changed_skills(skills: Sequence[Skill], change: Callable[[Skill], Skill]) -> tuple[Skill, ...]:
    """`change` sees each skill with what it inherits, and children go on inheriting."""
    full = {name: change(skill) for name, skill in resolve_skills(skills).items()}
    return tuple(as_child(skill, full[skill.extends]) if skill.extends else skill for skill in full.values())
