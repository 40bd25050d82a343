"""What a clip is seen to do, which outranks what its name says."""

import math
from functools import cached_property

import numpy as np

from ..anatomy.rig import Rig
from ..clips.jump_clips import whole_flights
from ..clips.library import Library
from ..maths.arrays import Array, length
from ..maths.placement import yaw_of
from ..pose.kinematics import Joints, head

# In legs.
SAME_POSE = 0.2
"""How far apart the hands and feet of a loop's two ends may be."""
CALM = 0.15
"""How far they move in an idle."""
STILL = 0.004
LEAP = 0.15
"""How high the hips go in a clip that only its motion shows to be a jump."""

RUNNING = 3.0
"""Legs a second, from which a gait that its name does not tell is a run."""
SHORTEST_IDLE = 0.8
"""Seconds."""
LEEWAY = math.radians(65.0)
"""How far a gait may stray from the direction that its name gives."""

BEARINGS = {"forward": 0.0, "left": 0.5 * math.pi, "back": math.pi, "right": -0.5 * math.pi}
GAITS = frozenset({"walk", "run", "jog", "sprint", "strafe"})


class Conduct:
    """One clip, which is looked at only as far as it is asked about."""

    def __init__(self, library: Library, name: str) -> None:
        self._library, self._name, self._rig = library, name, library.rig

    def of_gait(self, meanings: frozenset[str]) -> frozenset[str]:
        """The `meanings` of a gait's name, with the direction in which it really goes."""
        named = [BEARINGS[word] for word in meanings & BEARINGS.keys()] or [0.0]
        if not self.strays_from(named):
            return meanings
        gait = meanings & (GAITS - {"strafe"}) or {self._gait}
        return meanings - BEARINGS.keys() - {"strafe"} | gait | {self.direction}

    def strays_from(self, bearings: list[float]) -> bool:
        return self.bearing is not None and all(_apart(self.bearing, way) > LEEWAY for way in bearings)

    def of_air(self, meanings: frozenset[str]) -> frozenset[str]:
        """What a clip that is named as the air of a jump really is."""
        if not self._rig.legs or self.loops or not self._stands(-1):
            return meanings
        return frozenset({"jump"} if self.flies and self._stands(0) else {"jump", "land"})

    def of_unnamed(self) -> frozenset[str]:
        """The meanings that its name would have had; none if it is nothing that a role needs."""
        # A skeleton with no skin is a capture, whose clips are wanted as they are.
        if not (self._rig.legs and len(self._rig.skin) and self.loops):
            return frozenset()
        if self.bearing is not None and self._library.clip(self._name, cyclic=True).step:
            return frozenset({self._gait, self.direction})
        if self.flies and self._stands(0) and self._rise.max() > LEAP:
            return frozenset({"jump"})
        lasts = self._library.clip(self._name, cyclic=True).duration > SHORTEST_IDLE
        is_idle = lasts and STILL < self._motion < CALM and self._stands(0) and not self._is_spread
        return frozenset({"idle"} if is_idle else ())

    @cached_property
    def bearing(self) -> float | None:
        """The way that it goes as a cycle, to the left of forward; None if it stays."""
        velocity = self._library.clip(self._name, cyclic=True).velocity
        return float(yaw_of(velocity)) if velocity.any() else None

    @property
    def direction(self) -> str:
        return min(BEARINGS, key=lambda word: _apart(self.bearing or 0.0, BEARINGS[word]))

    @cached_property
    def loops(self) -> bool:
        """Whether it ends as it starts, give or take the frame that a cycle may leave out."""
        points = self._points
        frame = length(points[min(3, len(points) - 1)] - points[0]).max()
        return bool(length(points[-1] - points[0]).max() < SAME_POSE + frame)

    @cached_property
    def flies(self) -> bool:
        """Whether its feet leave the ground and come back."""
        return bool(whole_flights(self._rig, self._library.clip(self._name, cyclic=False)))

    @property
    def is_bind_pose(self) -> bool:
        """Whether it only holds the arms out."""
        return self._motion < STILL and self._is_spread

    @property
    def _is_spread(self) -> bool:
        return self._rig.spreads_arms(self._joints)

    @property
    def _gait(self) -> str:
        speed = length(self._library.clip(self._name, cyclic=True).velocity)
        return "run" if speed > RUNNING * self._rig.leg else "walk"

    @property
    def _motion(self) -> float:
        return float(length(np.ptp(self._points, axis=0)).max())

    @cached_property
    def _joints(self) -> Joints:
        rig = self._rig
        limbs = rig.limb_bones
        return rig.kinematics(self._library.clip(self._name, cyclic=True).poses, [*_marks(rig), *limbs])

    @cached_property
    def _points(self) -> Array:
        """[sample, mark, 3], in legs."""
        return np.stack([head(self._joints, bone) for bone in _marks(self._rig)], axis=1) / self._rig.leg

    @cached_property
    def _rise(self) -> Array:
        rig = self._rig
        return (rig.centre(self._joints)[:, 2] - rig.centre(rig.standing)[0, 2]) / rig.leg

    def _stands(self, sample: int) -> bool:
        """Whether its feet are about where they stand then."""
        rig = self._rig
        moved = length(rig.feet(self._joints)[sample, :, 0] - rig.feet(rig.standing)[0, :, 0]).max()
        return bool(moved < SAME_POSE * rig.leg and abs(self._rise[sample]) < SAME_POSE)


def _marks(rig: Rig) -> list[int]:
    return [rig.hips, rig.number(rig.body.head), *(limb.end for limb in rig.limbs)]


def _apart(one: float, other: float) -> float:
    return abs(math.remainder(one - other, math.tau))
