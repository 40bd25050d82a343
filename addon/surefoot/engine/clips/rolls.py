"""Finds the part of a roll that a running character needs: it neither winds up nor stands up."""

from functools import lru_cache

import numpy as np

from ..anatomy.rig import Rig
from ..pose.clip import Clip

LOW, RISEN = 0.5, 0.62
"""Shares of the hips' standing height: a roll gets below the first, and is over at the second."""
UNDER_WAY = 0.3
"""Of the clip's highest speed."""
RUN_IN = 0.1
"""Seconds before that, over which it fades in."""


def goes_forward(clip: Clip) -> bool:
    if clip.travel is None or clip.turn is not None:
        return False
    x, y, _ = (clip.travel[-1] - clip.travel[0]).tolist()
    return bool(-y > 2.0 * abs(x))


@lru_cache(maxsize=16)
def running_trim(rig: Rig, clip: Clip) -> tuple[float, float] | None:
    """The seconds to leave off each end; None if the clip is no forward roll or slide."""
    if clip.travel is None or not goes_forward(clip) or not rig.legs:
        return None
    heights = rig.centre(rig.lower_joints(clip.poses))[:, 2] / rig.centre(rig.standing)[0, 2]
    low = np.flatnonzero(heights < LOW)
    if not len(low) or heights[-1] < RISEN:
        return None
    speeds = -np.diff(clip.travel[:, 1])
    begun = min(int(np.argmax(speeds > UNDER_WAY * speeds.max())), int(low[0]))
    risen = low[-1] + np.argmax(heights[low[-1] :] >= RISEN)
    return max(float(clip.times[begun]) - RUN_IN, 0.0), clip.duration - float(clip.times[risen])
