"""The poses that jumps share, and where in its clips a body is lowest. Each is worked out once for a rig."""

from collections.abc import Callable
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..anatomy.rig import Rig
from ..clips.derived import once_per_clip
from ..clips.made_clips import KeyPose, posed
from ..pose.clip import Clip

LOOKS = 20
"""The most samples of a clip that are searched for its crouch."""
STARTS_LOW = 0.5
"""A take-off that begins with this share of its crouch leaves getting down there to the blend."""

LEADING = KeyPose(
    0.0, tuck=(0.42, 0.4, 0.1), heel=(15, 5, -5), ahead=(0.22, 0.45, 0.42), swing=(-45, -40, -10)
)
TRAILING = KeyPose(
    0.0, tuck=(0.14, 0.36, 0.45), heel=(55, 70, 60), ahead=(-0.45, -0.5, -0.3), swing=(85, 80, 50)
)
"""A leap's two sides as it rises, at its top and as it comes down."""
LEAP_LEAN, LEAP_REACH = (6.0, 10.0, 12.0), 0.8
BALL = KeyPose(0.0, lean=42, tuck=0.62, heel=35, swing=48, reach=0.72, ahead=0.3)
PENCIL = KeyPose(0.0, tuck=0.06, heel=45, swing=35, reach=0.42)


class Crouch(NamedTuple):
    time: float
    at_once: bool
    """Whether the clip is down there from its start."""


_made: WeakKeyDictionary[Rig, dict[str, Clip]] = WeakKeyDictionary()


@once_per_clip
def crouch_of(rig: Rig, clip: Clip, start: float, end: float) -> Crouch:
    """Between two times of a take-off or a landing."""
    times = np.linspace(start, end, LOOKS)
    depths = (rig.centre(rig.standing) - rig.centre(rig.lower_joints(clip.posed(times))))[:, 2]
    # A crouch that is held counts from the end that is nearer to the flight.
    deepest = times[depths >= depths.max() - 0.01 * rig.leg]
    time = deepest[-1] if start == 0.0 and end < clip.duration else np.median(deepest)
    return Crouch(float(time), bool(depths[0] > STARTS_LOW * depths.max() > 0.0))


def leap(rig: Rig, foot: int) -> Clip:
    """The flight of a running jump on two legs, off that `foot`. It lasts one second."""

    def shape() -> KeyPose:
        side = rig.legs[foot].side
        legs, arms = (
            [TRAILING if one.side is side else LEADING for one in ones] for ones in (rig.legs, rig.arms)
        )
        tuck, heel, ahead = (
            np.array([getattr(one, part) for one in legs]) for part in ("tuck", "heel", "ahead")
        )
        swing, level = np.array([one.swing for one in arms]).reshape(-1, 3), np.zeros(3)
        return KeyPose(
            level, level, np.array(LEAP_LEAN), tuck, heel, swing, level + LEAP_REACH, level + 1, ahead
        )

    return _kept(rig, f"leap {foot}", shape)


def drawn_in(rig: Rig, flips: bool) -> Clip:
    """A ball for a flip, or straight with the arms in for a spin."""
    return _kept(
        rig, f"drawn in {flips}", lambda: KeyPose(*np.array([BALL if flips else PENCIL], dtype=float).T)
    )


def _kept(rig: Rig, name: str, shape: Callable[[], KeyPose]) -> Clip:
    clips = _made.setdefault(rig, {})
    if name not in clips:
        poses = posed(rig, shape())
        clips[name] = Clip(poses, float(len(poses) > 1), np.zeros((len(poses), len(rig.legs)), dtype=bool))
    return clips[name]
