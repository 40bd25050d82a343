"""Gives clips their roles: by name first, and then by what each of the chosen ones does."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import NamedTuple

from ..clips.library import Library
from .clip_names import Reading, Role, pick_readings, read_names
from .conduct import BEARINGS, GAITS, Conduct

MISNAMED, UNLOOPED, UNNAMED = 1.0, 1.5, 3.0
"""What each adds to a clip's clutter, so that one which is plainly right wins."""
MOST_UNNAMED, LONGEST_UNNAMED = 12, 6.0
"""How many clips whose names say nothing are looked at, and their most seconds."""
_JUMPS = {Role.JUMP_START, Role.JUMP_AIR, Role.JUMP_WHOLE}


class Casting(NamedTuple):
    clips: dict[Role, str]
    held: tuple[Role, ...] = ()
    """The roles in the air whose clips are no cycles."""


class Candidates(NamedTuple):
    seconds: Mapping[str, float]
    """The length of each clip that fits the rig."""
    titles: Mapping[str, str]
    """Their names without those of any libraries."""
    own: Collection[str]
    """Where characters share a skeleton, each prefers the clips that came with it."""

    def by_name(self) -> Casting:
        return Casting(self.picked(self.readings()))

    def readings(self) -> list[Reading]:
        read = read_names(list(self.titles.values()))
        return [reading._replace(name=name) for name, reading in zip(self.titles, read, strict=True)]

    def picked(self, readings: list[Reading]) -> dict[Role, str]:
        return pick_readings(readings) | pick_readings([one for one in readings if one.name in self.own])


def cast(candidates: Candidates, library: Library) -> Casting:
    """Only clips that are about to get a role are looked at, since sampling them is slow."""
    conduct = cache(lambda name: Conduct(library, name))
    readings = {reading.name: reading for reading in candidates.readings()}
    unnamed = [
        name for name, one in readings.items() if one.is_vague and candidates.seconds[name] < LONGEST_UNNAMED
    ]
    unnamed.sort(key=lambda name: (name not in candidates.own, not readings[name].meanings))
    seen: set[str] = set()
    while True:
        clips = candidates.picked(list(readings.values()))
        if unseen := {name: role for role, name in clips.items() if name not in seen}:
            readings |= {
                name: _corrected(readings[name], role, conduct(name)) for name, role in unseen.items()
            }
            seen |= unseen.keys()
        elif unnamed and not (clips.keys() >= {Role.IDLE, Role.WALK, Role.RUN} and clips.keys() & _JUMPS):
            for name in unnamed[:MOST_UNNAMED]:
                clutter = readings[name].clutter + UNNAMED
                readings[name] = readings[name]._replace(meanings=conduct(name).of_unnamed(), clutter=clutter)
            seen, unnamed = seen | set(unnamed), []
        else:
            break
    if Role.JUMP_WHOLE in clips and not conduct(clips[Role.JUMP_WHOLE]).flies:
        clips[Role.JUMP_AIR] = clips.pop(Role.JUMP_WHOLE)
    in_air = (role for role in (Role.JUMP_AIR, Role.FALL) if role in clips)
    return Casting(clips, tuple(role for role in in_air if not conduct(clips[role]).loops))


def walked_turn(by_name: Casting, library: Library) -> float:
    """How far to the left of the front the plain walk and run go, to a quarter turn; 0 unless they agree."""
    gaits = [Conduct(library, by_name.clips[role]) for role in (Role.WALK, Role.RUN) if role in by_name.clips]
    ways = {gait.direction if gait.strays_from([0.0]) else "forward" for gait in gaits}
    return BEARINGS[ways.pop()] if len(ways) == 1 else 0.0


def _corrected(reading: Reading, role: Role, conduct: Conduct) -> Reading:
    meanings, clutter = reading.meanings, reading.clutter
    if meanings & GAITS:
        meanings = conduct.of_gait(meanings)
        clutter += UNLOOPED * (not conduct.loops)
    elif role is Role.JUMP_AIR and "jump" in meanings:
        meanings = conduct.of_air(meanings)
    elif role is Role.IDLE and conduct.is_bind_pose:
        meanings = frozenset({"other"})
    return reading._replace(meanings=meanings, clutter=clutter + MISNAMED * (meanings != reading.meanings))
