"""What the attributes of one skill or channel mean, in both directions."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from ...engine.errors import SurefootError
from ...engine.model.jump import AirLoop, Jump, Leap, Strength
from ...engine.model.layers import BoneWeight, Layer
from ...engine.model.skills import ANY_TYPE, Event, Repeat, Skill, SkillKind
from ...engine.schema import Names
from .elements import DEAD, JUMP, Element

MASS = 60.0
LARGEST = 1e6
CLIP_ATTRIBUTES = ("animation", "animStart", "animInAir", "animEnd")
BONE_ATTRIBUTES = ("bones", "fromRootBones", "toRootBones")
AIR_LOOPS = {"Loop": AirLoop.LOOP, "Cycle": AirLoop.PING_PONG, "DontLoop": AirLoop.HOLD}
JUMP_RULES = {"types": "jump", "prior": "30", "overlapTypes": "skin,walk,run", "interruptTypes": "idle,wait"}
"""LuoYing's table, for a jump that is pasted without its parents."""


class Host(NamedTuple):
    """The character that the XML is read for, or written from."""

    clip: Callable[[str], str]
    """The action that a name stands for; empty if there is none."""
    bone: Callable[[str], str]
    lineage: Callable[[str], Iterable[str]]
    """A bone and all above it."""
    gravity: float


class Fields:
    """Reads attributes as values. An empty one is unset."""

    def __init__(self, element: Element) -> None:
        self._element = element

    def text(self, key: str) -> str:
        return self._element.attributes.get(key, "").strip()

    def names(self, key: str) -> Names:
        return tuple(filter(None, map(str.strip, self.text(key).split(","))))

    def flag(self, key: str) -> bool:
        return self.text(key).lower() in ("1", "true")

    def number(self, key: str, default: float, low: float = 0.0) -> float:
        return self._number(key, self.text(key), low) if self.text(key) else default

    def whole(self, key: str) -> int:
        if (value := self.number(key, 0.0, -LARGEST)) % 1.0:
            raise self._fault(key, "a whole number")
        return int(value)

    def vector(self, key: str, default: list[float]) -> list[float]:
        if self.text(key) and len(self.names(key)) != 3:
            raise self._fault(key, "three numbers, such as 0,400,0")
        return [self._number(key, part, -LARGEST) for part in self.names(key)] or default

    def air_loop(self, key: str) -> AirLoop:
        for name, choice in AIR_LOOPS.items():
            if (self.text(key) or "Loop").lower() == name.lower():
                return choice
        raise self._fault(key, f"one of {', '.join(AIR_LOOPS)}")

    def moments(self, key: str) -> list[tuple[str, float]]:
        """Each `id|fraction`."""
        split = [[part.strip() for part in f"{item}|".split("|")] for item in self.names(key)]
        return [(name, min(self._number(key, at or "0", 0.0), 1.0)) for name, at, *_ in split]

    def _number(self, key: str, text: str, low: float) -> float:
        try:
            value = float(text.rstrip("fF"))
        except ValueError as error:
            raise self._fault(key, "a number") from error
        if not low <= value <= LARGEST:
            raise self._fault(key, f"a number from {low:.0f} to {LARGEST:.0f}")
        return value

    def _fault(self, key: str, wanted: str) -> SurefootError:
        element = self._element
        return SurefootError(
            f'<{element.tag} id="{element.id}"> has {key}="{self.text(key)[:60]}": write {wanted}'
        )


def to_skill(element: Element, base: Skill, host: Host) -> Skill:
    """`element` has all that it inherits. What XML cannot say is taken from `base`."""
    is_jump = element.tag == JUMP
    fields = Fields(Element(element.tag, (JUMP_RULES if is_jump else {}) | element.attributes))
    events = {event.name: event for event in base.events}
    loops = fields.flag("loop")
    skill = replace(
        base,
        name=element.id,
        kind=SkillKind.JUMP if is_jump else SkillKind.CLIP if base.kind is SkillKind.JUMP else base.kind,
        clip=host.clip(fields.text("animation")),
        repeat=base.repeat if loops == base.loops else Repeat.LOOP if loops else Repeat.ONCE,
        duration=0.0 if is_jump else fields.number("useTime", 1.0),
        speed=min(max(fields.number("speed", 1.0) * fields.number("animSpeed", 1.0), 0.01), 100.0),
        layers=fields.names("channels"),
        types=fields.names("types"),
        priority=fields.whole("prior"),
        overlaps=fields.names("overlapTypes"),
        interrupts=fields.names("interruptTypes"),
        cooldown=fields.number("cooldown", 0.0),
        locks_layers=fields.names("channelLocks") + ((ANY_TYPE,) if fields.flag("channelLockAll") else ()),
        events=tuple(
            replace(events.get(name, Event(name)), at=at)
            for name, at in (*fields.moments("sounds"), *fields.moments("effects"))
        ),
        jump=_to_jump(fields, base.jump, host) if is_jump else base.jump,
    )
    if element.tag == DEAD:
        return replace(skill, repeat=Repeat.HOLD, forced=True, fatal=True, move_factor=0.0, turn_factor=0.0)
    return skill


def skill_attributes(skill: Skill, given: Element, host: Host) -> dict[str, str]:
    """`given` says which events are effects, and how much of the speed is animSpeed."""
    fields = Fields(given)
    effects = {name for name, _ in fields.moments("effects")}
    events = [(event.name in effects, f"{event.name}|{_written(event.at)}") for event in skill.events]
    return {
        "types": ",".join(skill.types),
        "prior": str(skill.priority),
        "overlapTypes": ",".join(skill.overlaps),
        "interruptTypes": ",".join(skill.interrupts),
        "cooldown": _written(skill.cooldown),
        "useTime": _written(skill.duration),
        "speed": _written(skill.speed / (fields.number("animSpeed", 1.0) or 1.0)),
        "loop": str(int(skill.loops)),
        "animation": skill.clip,
        "channels": ",".join(skill.layers),
        "channelLocks": ",".join(name for name in skill.locks_layers if name != ANY_TYPE),
        "channelLockAll": str(int(ANY_TYPE in skill.locks_layers)),
        "sounds": ",".join(text for is_effect, text in events if not is_effect),
        "effects": ",".join(text for is_effect, text in events if is_effect),
    } | (_jump_attributes(skill.jump, host.gravity) if skill.kind is SkillKind.JUMP else {})


def to_layer(element: Element, base: Layer, host: Host) -> Layer:
    """Bones that the character lacks are left out, and those that `base` has keep their weights."""

    def found(key: str) -> list[str]:
        return [bone for name in Fields(element).names(key) if (bone := host.bone(name))]

    single = [*found("bones"), *(above for bone in found("toRootBones") for above in host.lineage(bone))]
    branches = dict.fromkeys(single, False) | dict.fromkeys(found("fromRootBones"), True)
    weights = {entry.bone: entry.weight for entry in base.bones}
    bones = tuple(BoneWeight(bone, weights.get(bone, 1.0), branch) for bone, branch in branches.items())
    return replace(base, name=element.id, bones=bones)


def layer_attributes(layer: Layer) -> dict[str, str]:
    return {
        "bones": ",".join(entry.bone for entry in layer.bones if not entry.branch),
        "fromRootBones": ",".join(entry.bone for entry in layer.bones if entry.branch),
    }


def _to_jump(fields: Fields, base: Jump, host: Host) -> Jump:
    left, up, forward = force = fields.vector("jumpForce", [0.0, 100.0, 0.0])
    momentum = math.hypot(*force) * fields.number("walkForceIntensity", 0.3) / MASS
    return replace(
        base,
        leap=Leap(Strength.IMPULSE, base.leap.height, (0.0 - left, forward, up), MASS, momentum=momentum),
        take_off=host.clip(fields.text("animStart")),
        air=host.clip(fields.text("animInAir")),
        landing=host.clip(fields.text("animEnd")),
        air_loop=fields.air_loop("animInAirLoop"),
        take_off_time=fields.number("useTimeInStart", 0.5),
        air_time=fields.number("useTimeInAir", 1.0),
        landing_time=fields.number("useTimeInEnd", 0.3),
        launch_at_lift=False,
        launch_time=fields.number("forceApplyTime", 0.3),
        intensity_source=fields.text("bindJumpIntensityAttribute"),
        timeout=min(max(fields.number("timeout", 15.0), 0.1), 600.0),
    )


def _jump_attributes(jump: Jump, gravity: float) -> dict[str, str]:
    right, forward, up = force = [part * MASS for part in _launch_velocity(jump.leap, gravity)]
    return {
        "animStart": jump.take_off,
        "animInAir": jump.air,
        "animEnd": jump.landing,
        "animInAirLoop": next(name for name, choice in AIR_LOOPS.items() if choice is jump.air_loop),
        "useTimeInStart": _written(jump.take_off_time),
        "useTimeInAir": _written(jump.air_time),
        "useTimeInEnd": _written(jump.landing_time),
        "forceApplyTime": _written(jump.launch_time),
        "jumpForce": ",".join(map(_written, (0.0 - right, up, forward))),
        "walkForceIntensity": f"{jump.leap.momentum * MASS / (math.hypot(*force) or MASS):.5g}",
        "timeout": _written(jump.timeout),
        "bindJumpIntensityAttribute": jump.intensity_source,
    }


def _launch_velocity(leap: Leap, gravity: float) -> list[float]:
    """To the right, forward and up."""
    if leap.strength is Strength.IMPULSE:
        return [part * leap.intensity / leap.mass for part in leap.impulse]
    if leap.strength is Strength.FLIGHT_TIME:
        return [0.0, 0.0, gravity * leap.flight_time / 2.0]
    return [0.0, 0.0, math.sqrt(2.0 * gravity * leap.height) * leap.intensity]


def _written(number: float) -> str:
    return f"{number:.6g}"
