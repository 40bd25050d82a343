"""Where a prop goes as events hand it from bone to bone."""

import numpy as np

from ..maths.arrays import TINY, Array, length
from .handovers import Handover

TIME_ROUNDING = 1e-6


def carried(own: Array, bones: dict[str, Array], home: str, moves: list[Handover], times: Array) -> Array:
    """A prop's world matrices [frame, 4, 4], from its `own` ones on the bone `home` and those of the `bones`.

    Each move shows from the first frame that is not before it.
    """
    world, holder = own.copy(), home
    for time, event in moves:
        first = int(np.searchsorted(times, time - TIME_ROUNDING))
        if first == len(times):
            break
        if not event.bone:
            world[first:] = own[first:]
        else:
            bone = bones[event.bone]
            if holder or not event.snap:
                grip = np.linalg.pinv((bones[holder] if event.snap else bone)[first]) @ world[first]
            else:
                sizes = length(world[first, :3, :3].T) / np.maximum(length(bone[first, :3, :3].T), TINY)
                grip = np.diag([*sizes, 1.0])
            world[first:] = bone[first:] @ grip
        holder = event.bone or home
    return world
