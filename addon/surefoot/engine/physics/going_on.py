"""What follows a fall goes on from where the body lies: moved there as it is, or replaced by new poses."""

import numpy as np

from ..maths import rotations
from ..maths.arrays import LEVEL, TINY, Array, blurred, ease, length, rejection, triple, unit
from ..pose.kinematics import head
from ..pose.poses import Poses
from ..pose.skeleton import OBJECT
from .body import RagdollBody
from .recovery import CLIP_FADE, Rise

LEVELLING_SECONDS = 0.25
ELBOW_ROOM, WALL = 0.35, 0.5
"""Legs that the hips keep from a wall, whose normal points up or down by less than this."""


def carry_along(body: RagdollBody, poses: Poses, times: Array, fall: Poses, rise: Rise) -> int | None:
    """Takes `poses` along with the `fall` that begins with them, and holds them back while the body rises.

    Returns the first frame on which a wall is in their way, if one is.
    """
    rig, last = body.rig, len(fall) - 1
    played, fallen = (head(rig.kinematics(one, [rig.hips]), rig.hips) for one in (poses, fall))
    going = ease((times[last + 1 :] - times[last] - rise.clip.duration) / CLIP_FADE)
    steps = np.diff(played[last:], axis=0) * going[:, None]
    path = np.vstack([fallen, fallen[last] + np.cumsum(steps, axis=0)])
    height = float(played[0, 2] - body.ground(played[:1], times[:1])[0])
    own = body.ground(played, times)
    # The way on is looked for from the height that the animation would have there.
    lying = body.ground(fallen[last:], times[last : last + 1])[0]
    path[last + 1 :, 2] += np.nan_to_num(lying + height - fallen[last, 2])
    held = _slide_along_walls(body, path, played, times, last + 1)
    lift = body.ground(path, times) - own
    known = np.flatnonzero(np.isfinite(lift))
    lift = np.interp(np.arange(len(lift)), known, lift[known]) if len(known) else np.zeros(len(lift))
    lift = blurred(lift, round(LEVELLING_SECONDS * body.fps))
    poses.location[:, OBJECT] += np.column_stack([(path - played)[:, :2], lift])
    return held


def go_on_with(falling: Poses, resumed: Poses) -> Poses:
    """The two in a row. The object of `falling` is eased, in place, to where `resumed` begins."""
    shares = ease(np.arange(len(falling)) / len(falling))
    location, rotation = falling.location[:, OBJECT], falling.rotation[:, OBJECT]
    location += (resumed.location[0, OBJECT] - location) * shares[:, None]
    rotation[:] = rotations.mix(rotation, resumed.rotation[:1, OBJECT], shares)
    return Poses.joined([falling, resumed])


def _slide_along_walls(body: RagdollBody, path: Array, played: Array, times: Array, first: int) -> int | None:
    """Changes the hips' `path` from `first` on, where it meets a wall that the animation itself does not."""

    def wall(point: Array, step: Array, time: float) -> Array | None:
        if length(step) <= TINY:
            return None
        reach = float(length(step)) + ELBOW_ROOM * body.rig.leg
        hit = body.world.raycast(triple(point), triple(step), reach, time)
        return unit(LEVEL * hit.normal) if hit and abs(hit.normal[2]) < WALL else None

    held = None
    for frame in range(first, len(path)):
        here, time = path[frame - 1], times[frame]
        wanted = (path[frame] - here) * LEVEL
        normal = wall(here, wanted, time)
        if normal is None or wall(played[frame - 1], wanted, time) is not None:
            continue
        along, held = rejection(wanted, normal), held or frame
        is_cornered = wall(here, along, time) is not None
        path[frame:] += (0.0 if is_cornered else along) - wanted
    return held
