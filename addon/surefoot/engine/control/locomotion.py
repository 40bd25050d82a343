"""Lays out the locomotion space, and the motor's speeds, from the clips that Set Up Character found."""

import math
from typing import NamedTuple

from ..anatomy.clip_names import Role
from ..blend import made_gaits
from ..blend.library import Library
from ..blend.motions import FORWARD, RIGHT, SPEED, Motion, Sample, Space
from .defaults import LOCOMOTION

AHEAD, BACK, TO_LEFT, TO_RIGHT = (0, 1), (0, -1), (-1, 0), (1, 0)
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
CREEP = 0.1
"""The slowest clip of each direction is placed again at this share of its speed, so that it plays alone."""


class Locomotion(NamedTuple):
    motions: tuple[Motion, ...]
    walk_speed: float
    run_speed: float


def locomotion(clips: dict[Role, str], library: Library) -> Locomotion:
    def speed_of(clip: str, guess: float) -> float:
        speed = math.hypot(*library.clip(clip, cyclic=True).velocity) or guess * library.figure.leg
        return float(f"{speed:.3g}")

    lines: dict[tuple[int, int], dict[str, float]] = {}
    for role, (direction, guess) in GAIT_ROLES.items():
        if role in clips:
            lines.setdefault(direction, {}).setdefault(clips[role], speed_of(clips[role], guess))
    if AHEAD not in lines:
        return Locomotion((), speed_of(made_gaits.WALK, 1.7), speed_of(made_gaits.RUN, 5.0))

    walk, run = (lines[AHEAD].get(clips.get(role, "")) for role in (Role.WALK, Role.RUN))
    run = run or lines[AHEAD].get(clips.get(Role.SPRINT, ""))
    # One clip has to do for both where the other is missing.
    walk = walk or 0.5 * min(lines[AHEAD].values())
    speeds = walk, run if run and run > walk else 1.8 * walk
    if len(lines) == 1:
        samples = tuple(Sample(clip, x=speed) for clip, speed in lines[AHEAD].items())
        return Locomotion((Motion(LOCOMOTION, Space.LINE, SPEED, samples=samples),), *speeds)
    placed = []
    for (right, forward), line in lines.items():
        slowest = min(line, key=line.__getitem__)
        for clip, speed in ((slowest, float(f"{CREEP * walk:.3g}")), *line.items()):
            placed.append(Sample(clip, x=right * speed, y=forward * speed))
    return Locomotion((Motion(LOCOMOTION, Space.PLANE, RIGHT, FORWARD, samples=tuple(placed)),), *speeds)
