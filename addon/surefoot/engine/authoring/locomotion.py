"""Lays out the locomotion space, and the motor's speeds, from the clips that Set Up Character found."""

import math
from typing import NamedTuple

from ..clips import made_gaits
from ..clips.library import Library
from ..model.motions import FORWARD, RIGHT, SPEED, Motion, Sample, Space
from .clip_names import Role
from .defaults import LOCOMOTION

AHEAD, BACK, TO_LEFT, TO_RIGHT = (0, 1), (0, -1), (-1, 0), (1, 0)
_ORDER = (AHEAD, BACK, TO_LEFT, TO_RIGHT)
GAIT_ROLES = {
    Role.WALK: (AHEAD, 1.7),
    Role.RUN: (AHEAD, 5.0),
    Role.SPRINT: (AHEAD, 8.0),
    Role.WALK_BACK: (BACK, 1.2),
    Role.RUN_BACK: (BACK, 3.5),
    Role.WALK_LEFT: (TO_LEFT, 1.0),
    Role.RUN_LEFT: (TO_LEFT, 3.5),
    Role.WALK_RIGHT: (TO_RIGHT, 1.0),
    Role.RUN_RIGHT: (TO_RIGHT, 3.5),
}
"""Each role's direction, and its legs per second should the clip not show a speed."""
BRISK = 1.35
"""The walk is placed again at this share of its speed: it quickens before it turns into a run."""
SLOWEST_RUN = 1.8
CREEP = 0.1
"""The slowest clip of each direction is placed again at this share of its speed, so that it plays alone."""


class Locomotion(NamedTuple):
    motions: tuple[Motion, ...]
    walk_speed: float
    run_speed: float


def locomotion(clips: dict[Role, str], library: Library) -> Locomotion:
    def speed_of(clip: str, guess: float) -> float:
        speed = math.hypot(*library.clip(clip, cyclic=True).velocity) or guess * library.rig.leg
        return _rounded(speed)

    lines: dict[tuple[int, int], dict[str, float]] = {}
    for role, (direction, guess) in GAIT_ROLES.items():
        if role in clips:
            lines.setdefault(direction, {}).setdefault(clips[role], speed_of(clips[role], guess))
    if AHEAD not in lines:
        return Locomotion((), speed_of(made_gaits.WALK, 1.7), speed_of(made_gaits.RUN, 5.0))

    ahead, walk_clip = lines[AHEAD], clips.get(Role.WALK, "")
    walk = ahead.get(walk_clip) or 0.5 * min(ahead.values())
    if not walk_clip and library.rig.legs:
        walk = min(walk, speed_of(made_gaits.WALK, 1.7))
    faster = {
        clip: max(speed, _rounded(SLOWEST_RUN * walk)) for clip, speed in ahead.items() if clip != walk_clip
    }
    speeds = walk, next(iter(faster.values()), _rounded(SLOWEST_RUN * walk))
    spots = {direction: list(line.items()) for direction, line in lines.items()}
    walks = [(walk_clip, walk), (walk_clip, _rounded(BRISK * walk))] if walk_clip else []
    spots[AHEAD] = [*walks[: 1 + bool(faster)], *faster.items()]
    if len(lines) == 1:
        samples = tuple(Sample(clip, x=speed) for clip, speed in spots[AHEAD])
        return Locomotion((Motion(LOCOMOTION, Space.LINE, SPEED, samples=samples),), *speeds)
    for missing in {BACK, TO_LEFT, TO_RIGHT} - spots.keys():
        # The forward clips stand in, and are turned that way. Blends of opposite clips would not stride.
        spots[missing] = spots[AHEAD]
    placed = []
    for (right, forward), line in sorted(spots.items(), key=lambda spot: _ORDER.index(spot[0])):
        slowest = min(line, key=lambda spot: spot[1])[0]
        for clip, speed in ((slowest, _rounded(CREEP * walk)), *line):
            placed.append(Sample(clip, x=right * speed, y=forward * speed))
    return Locomotion((Motion(LOCOMOTION, Space.PLANE, RIGHT, FORWARD, samples=tuple(placed)),), *speeds)


def _rounded(speed: float) -> float:
    """Three digits: they read well, and are the same at whatever frame rate the clips were imported."""
    return float(f"{speed:.3g}")
