"""Chooses clips for a controller's roles by what their names say."""

import re
from collections.abc import Collection, Sequence
from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple

from ..anatomy.words import words
from .clip_words import VOCABULARY

_SKILL_SLOTS = 7


class Role(Enum):
    IDLE = auto()
    WALK = auto()
    RUN = auto()
    SPRINT = auto()
    WALK_BACK = auto()
    WALK_LEFT = auto()
    WALK_RIGHT = auto()
    RUN_BACK = auto()
    RUN_LEFT = auto()
    RUN_RIGHT = auto()
    JUMP_START = auto()
    JUMP_AIR = auto()
    JUMP_LAND = auto()
    JUMP_WHOLE = auto()
    JUMP_RUNNING = auto()
    FALL = auto()
    ATTACK = auto()
    HIT = auto()
    DEATH = auto()
    EQUIP = auto()
    ROLL = auto()


_DIRECTIONS = "forward back left right"
_BLOW = f"weapon standing up down fast {_DIRECTIONS}"

# For each role: the sets of meanings that name it, the best first; then the other meanings that it tolerates.
# A clip with any further meaning is something else.
_RULES: dict[Role, tuple[tuple[str, ...], str]] = {
    Role.IDLE: (("idle", "breathe", "standing loop"), "loop standing breathe weapon"),
    Role.WALK: (("walk",), "loop forward standing weapon fast"),
    Role.RUN: (("run", "jog"), "loop forward standing weapon fast"),
    Role.SPRINT: (("sprint", "run fast"), "loop forward standing weapon run"),
    Role.WALK_BACK: (("walk back",), "loop standing weapon strafe"),
    Role.WALK_LEFT: (("walk left", "strafe left"), "loop standing weapon strafe"),
    Role.WALK_RIGHT: (("walk right", "strafe right"), "loop standing weapon strafe"),
    Role.RUN_BACK: (("run back", "jog back"), "loop standing weapon strafe"),
    Role.RUN_LEFT: (("run left", "jog left", "strafe left"), "loop standing weapon strafe"),
    Role.RUN_RIGHT: (("run right", "jog right", "strafe right"), "loop standing weapon strafe"),
    Role.JUMP_START: (("jump start", "takeoff", "jump up"), "jump standing weapon"),
    Role.JUMP_AIR: (
        ("jump loop", "jump air", "jump idle", "air", "jump fall", "fall loop", "fall idle", "fall"),
        "loop idle air weapon",
    ),
    Role.JUMP_LAND: (("jump land", "land", "jump end"), "fall idle standing weapon"),
    Role.JUMP_WHOLE: (("jump",), "whole standing forward weapon"),
    Role.JUMP_RUNNING: (("run jump", "sprint jump", "jog jump"), "whole forward fast weapon"),
    Role.FALL: (("fall loop", "fall idle", "fall"), "jump air loop idle weapon"),
    Role.ATTACK: (("attack", "slash", "punch", "kick", "shoot"), f"attack slash {_BLOW}"),
    Role.HIT: (("hit",), _BLOW),
    Role.DEATH: (("death",), f"fall hit {_BLOW}"),
    Role.EQUIP: (("equip",), "weapon standing"),
    Role.ROLL: (("roll",), "forward dodge standing weapon"),
}
_SKILLS = ("spell", "kick", "attack", "slash", "punch", "dodge", "block", "wave", "shoot", "throw", "cheer")
_SKILL_EXTRAS = frozenset({*_SKILLS, *_BLOW.split(), "jump", "roll"})
_EXPECTED = frozenset({"loop", "forward", "whole", "strafe"})
_VAGUE = frozenset({"move", "loop", "forward"})
_NEUTRAL = frozenset({"travel", "lower", "filler"})


class Reading(NamedTuple):
    """What a clip's name says."""

    name: str
    meanings: frozenset[str]
    clutter: float
    """How much the name says that no role asks for."""
    travels: bool

    @property
    def is_vague(self) -> bool:
        return self.meanings <= _VAGUE


def pick_clips(names: Sequence[str]) -> dict[Role, str]:
    """The plainest clip for each role. A role that no clip suits is left out; a fall may serve two."""
    return pick_readings(read_names(names))


def pick_readings(clips: list[Reading]) -> dict[Role, str]:
    picked: dict[Role, str] = {}
    for role in Role:
        spare = [clip for clip in clips if role == Role.FALL or clip.name not in picked.values()]
        costs = {clip.name: cost for clip in spare if (cost := _cost(clip, role)) is not None}
        if costs:
            picked[role] = min(costs, key=lambda name: (costs[name], len(name), name))
    return _settled(picked, clips)


def alternatives(names: Sequence[str], role: Role) -> list[str]:
    """Other plain clips for an idle or a walk, such as `Walk_Formal` and `Idle_Talking`."""
    clips = read_names([re.sub("talk(ing)?", "", name, flags=re.IGNORECASE) for name in names])
    return [
        name
        for name, clip in zip(names, clips, strict=True)
        if _cost(clip, role) is not None and not clip.travels and not clip.meanings & {"weapon", "fast"}
    ]


def unnamed_clips(names: Sequence[str]) -> list[str]:
    """Those whose names do not say what they do."""
    return [clip.name for clip in read_names(names) if clip.is_vague]


def upper_partners(names: Sequence[str]) -> dict[str, str]:
    """For each clip of the lower body alone, the clip of the upper body that goes with it."""

    def halves(half: str) -> dict[tuple[str, ...], str]:
        read = {name: VOCABULARY.read(_title(name)) for name in names}
        return {
            (*(meaning for meaning in meanings if meaning != half), *unknown): name
            for name, (meanings, unknown) in read.items()
            if half in meanings
        }

    uppers = halves("upper")
    return {name: uppers[rest] for rest, name in halves("lower").items() if rest in uppers}


def spare_skills(names: Sequence[str], taken: Collection[str]) -> list[str]:
    """Up to seven one-shot clips that are not `taken`: one of each kind before a second of any."""
    clips = read_names(names)
    staying = {(clip.meanings, clip.clutter) for clip in clips if not clip.travels}
    kinds: dict[str, list[str]] = {kind: [] for kind in _SKILLS}
    for clip in sorted(clips, key=lambda clip: (clip.clutter, len(clip.meanings), clip.name)):
        repeats = clip.travels and (clip.meanings, clip.clutter) in staying
        kind = next((kind for kind in _SKILLS if kind in clip.meanings), None)
        if kind and clip.meanings - {"move"} <= _SKILL_EXTRAS and clip.name not in taken and not repeats:
            kinds[kind].append(clip.name)
    rounds = [row[rank] for rank in range(_SKILL_SLOTS) for row in kinds.values() if rank < len(row)]
    return rounds[:_SKILL_SLOTS]


def _title(name: str) -> str:
    """The part of `Armature|walk|walk:BaseAnimation` that says what the clip is."""
    parts = name.replace(":", "|").split("|")
    known = (part for part in parts[1:] + parts[:1] if set(VOCABULARY.read(part)[0]) - _NEUTRAL)
    return next(known, parts[-1])


def read_names(names: Sequence[str]) -> list[Reading]:
    titles = _without_character([words(_title(name)) for name in names])
    return [_read(name, " ".join(title)) for name, title in zip(names, titles, strict=True)]


def _without_character(titles: list[list[str]]) -> list[list[str]]:
    """Drops a name that every title starts with, since the `Fire` of `Fire_Golem_Idle` is no shot."""
    shared = [
        column[0] for column in takewhile(lambda column: len(set(column)) == 1, zip(*titles, strict=False))
    ]
    count = max((n + 1 for n, word in enumerate(shared) if VOCABULARY.read(word)[1]), default=0)
    shortened = [title[count:] for title in titles]
    meant = {frozenset(VOCABULARY.read(" ".join(title))[0]) for title in shortened}
    return shortened if len(meant) > 2 and "other" not in VOCABULARY.read(" ".join(shared))[0] else titles


def _read(name: str, title: str) -> Reading:
    meanings, unknown = VOCABULARY.read(title)
    clutter = sum(0.1 if word.isdigit() or len(word) == 1 else 1.0 for word in unknown)
    clutter += "move" in meanings
    return Reading(name, frozenset(meanings) - _NEUTRAL, clutter, "travel" in meanings)


def _cost(clip: Reading, role: Role) -> float | None:
    """Lower for a plainer name; None if the clip is not of this role."""
    phrases, tolerated = _RULES[role]
    for rank, phrase in enumerate(phrases):
        needed = set(phrase.split())
        extras = clip.meanings - needed - {"move"}
        if needed <= clip.meanings and extras <= set(tolerated.split()):
            oddness = sum(0.05 if extra in _EXPECTED else 0.7 for extra in extras)
            travel = clip.travels * (-1.5 if role == Role.ROLL else 0.5)
            return clip.clutter + oddness + travel + (2.5 if role == Role.ATTACK else 0.6) * rank
    return None


def _settled(picked: dict[Role, str], clips: list[Reading]) -> dict[Role, str]:
    """Choices that depend on what else there is."""
    meanings = {clip.name: clip.meanings for clip in clips}
    if Role.RUN not in picked and Role.SPRINT in picked:
        picked[Role.RUN] = picked.pop(Role.SPRINT)
    # A bare "Jump" beside a fall loop and a landing is only the take-off.
    in_phases = Role.JUMP_AIR in picked and Role.JUMP_LAND in picked and Role.JUMP_START not in picked
    if in_phases and Role.JUMP_WHOLE in picked and "whole" not in meanings[picked[Role.JUMP_WHOLE]]:
        picked[Role.JUMP_START] = picked.pop(Role.JUMP_WHOLE)
    return picked
