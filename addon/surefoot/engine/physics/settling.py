"""Brings rigid bodies to rest. The solver would let them twitch, and a round one roll on for ever."""

import math

import numpy as np

from ..maths.arrays import Array, length
from .rigid import RigidScene

AT_REST, REST_SECONDS = 0.012, 0.4
"""Metres within which all bodies stay, and for how long."""
CREEPING, CREEP_SECONDS = 0.45, 1.5
"""Metres a second below which all bodies stay, and for how long."""
CORNER = np.array([0.1, 0.1, 0.1, 1.0])
"""A point of each body that shows its turning too."""


def settling(scene: RigidScene, matrices: Array) -> Array | None:
    """For each frame of the scene, the moment of `matrices` to show; None while the bodies are lively.

    `matrices` [frame, body, 4, 4] are the simulation so far.
    """
    last, frames = len(matrices) - 1, np.arange(scene.frames)
    resting, creeping = (math.ceil(seconds * scene.fps) for seconds in (REST_SECONDS, CREEP_SECONDS))
    if last <= 2 * resting or not scene.can_rest:
        return None
    points = matrices[-1 - creeping :] @ CORNER
    if np.ptp(points[-1 - resting :], axis=0).max() < AT_REST:
        return np.minimum(frames, last - resting)
    if last > creeping and length(np.diff(points, axis=0)).max() * scene.fps < CREEPING:
        # Its last moments are played ever more slowly.
        shares = np.clip((frames - last + creeping) / creeping, 0.0, 1.0)
        return np.minimum(frames, last - creeping) + creeping * shares * (1.0 - 0.5 * shares)
    return None
