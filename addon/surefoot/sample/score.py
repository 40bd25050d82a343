"""How the mannequin's clips are written down: a few controls, each with a few keys.

Seconds, metres and degrees. Left and right limbs mirror each other.

    travel         (forward,) of the root bone
    tumble         (forward,) turn of the whole body, feet and all
    hips           (left, forward, up) from the rest pose
    pelvis, spine, head      (bend forward, lean left, turn left), each on top of the one before
    left_arm …     (swing forward, spread out, twist out, bend the elbow)
    left_foot …    (out, forward, lift, tip, turn out); it tips up on its ball, or if negative on its heel
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..engine.maths.arrays import TINY, Array

Keys = Mapping[float, Sequence[float]]
Controls = dict[str, Array]
"""[frame, value] by name."""

ARM = (-3.0, 9.0, -12.0, 16.0)
FOOT = (0.025, 0.0, 0.0, 0.0, 7.0)
STANDING: dict[str, Sequence[float]] = {
    "travel": (0.0,),
    "tumble": (0.0,),
    "hips": (0.0, 0.02, -0.005),
    "pelvis": (2.0, 0.0, 0.0),
    "spine": (-2.0, 0.0, 0.0),
    "head": (1.0, 0.0, 0.0),
    "left_arm": ARM,
    "right_arm": ARM,
    "left_foot": FOOT,
    "right_foot": FOOT,
}
PAIRS = {"arms": ("left_arm", "right_arm"), "feet": ("left_foot", "right_foot")}


@dataclass(frozen=True)
class Score:
    duration: float
    controls: Callable[[Array], Controls]
    """At the given times."""
    rests_on_floor: bool = False
    """The body is raised or lowered so that its lowest point always touches the floor."""


def keyed(duration: float, *, loop: bool = False, rests_on_floor: bool = False, **tracks: Keys) -> Score:
    """A control starts standing, and ends standing or where its loop began, unless it has a key there.

    `arms` and `feet` set both sides.
    """
    tracks = {name: keys for given, keys in tracks.items() for name in PAIRS.get(given, (given,))}

    def track(name: str, times: Array) -> Array:
        keys = {0.0: STANDING[name], **tracks.get(name, {})}
        return spline({duration: keys[0.0] if loop else STANDING[name], **keys}, times, loop)

    return Score(duration, lambda times: {name: track(name, times) for name in STANDING}, rests_on_floor)


def spline(keys: Keys, times: Array, loop: bool) -> Array:
    """[time, value] on a smooth curve that never overshoots its keys, so equal keys hold exactly.

    The ends have no speed, unless it loops: then the last key must equal the first.
    """
    knots = np.array(sorted(keys))
    values = np.array([keys[knot] for knot in sorted(keys)], dtype=float)
    spans = np.diff(knots)[:, None]
    rates = np.diff(values, axis=0) / spans
    before, after = np.vstack([rates[-1] * loop, rates]), np.vstack([rates, rates[0] * loop])
    slopes = 2.0 * np.maximum(before * after, 0.0) * np.sign(after) / (np.abs(before + after) + TINY)
    at = np.clip(np.searchsorted(knots, times, side="right") - 1, 0, len(spans) - 1)
    t = (times - knots[at])[:, None] / spans[at]
    bulge = (1.0 - t) * (slopes[at] - rates[at]) - t * (slopes[at + 1] - rates[at])
    return values[at] + spans[at] * t * (rates[at] + (1.0 - t) * bulge)
