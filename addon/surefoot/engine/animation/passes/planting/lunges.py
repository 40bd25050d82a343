"""Changes plants that would pull the hips into a lunge: the foot lands nearer or later, or lifts sooner."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from ....anatomy.rig import Rig
from ....ik.limbs import hip_drop, longest_reach
from ....maths.arrays import LEVEL, UP, Array, dot, length, stretches
from ....pose.kinematics import Joints, head
from .footwork import Footwork
from .heels import HIGHEST_HEEL
from .plants import LOOK_AHEAD, Plant, planted_frames

SAG, LUNGE = 0.035, 0.09
"""Legs by which a foot may pull the hips down: while another foot could bear the body, and while none can."""
CATCH = 0.15
"""The same for a foot that is put down early, so that the body does not hop."""
QUICKENING = 0.18
"""Seconds by which a step may be cut short."""
HOCK_SHARE = 0.9
"""Of the bone below a hock, which never quite lines up with the others."""
LONGEST_STANCE = 0.9
"""Seconds. A foot that stays down for longer has to be where the body is going to stand."""
NO_FLIGHT = 0.025
"""Seconds. A shorter gap between two feet is only a hand-over that fell between frames."""


def without_lunges(
    rig: Rig, joints: Joints, feet: Array, plants: list[list[Plant]], work: Footwork
) -> list[list[Plant]]:
    """`feet` [frame, leg, (ankle, ball), 3] are as posed, but put down on a level floor."""
    legs = [_Leg.of(rig, number, joints, feet[:, number], work) for number in range(len(rig.legs))]
    plants = [leg.within_stride(found) if found else found for leg, found in zip(legs, plants, strict=True)]
    down, sags = np.zeros(feet.shape[:2], dtype=bool), np.zeros(feet.shape[:2])
    for foot, found in enumerate(plants):
        frames, anchors = planted_frames(found)
        down[frames, foot], sags[frames, foot] = True, legs[foot].sags(frames, anchors)
    borne = down.any(axis=1)
    _shorten(plants, sags, down)
    for left, landed in stretches(~(down[:-1] & down[1:]).any(axis=1)):
        if (landed - left - 1) * work.step < (QUICKENING if borne[left:landed].all() else NO_FLIGHT):
            _catch(legs, plants, down, left, landed)
    return plants


@dataclass(frozen=True, eq=False)
class _Leg:
    """One leg as it is posed, over all frames."""

    hip: Array
    ankle: Array
    ball: Array
    reach: Array
    size: float
    work: Footwork

    @classmethod
    def of(cls, rig: Rig, number: int, joints: Joints, foot: Array, work: Footwork) -> "_Leg":
        leg, ankle, ball = rig.legs[number], foot[:, 0], foot[:, 1]
        reach = longest_reach(leg, joints, may_part=True)
        if rig.hocks[number]:  # All three of its segments reach, down to the ball.
            ankle, reach = ball, reach + HOCK_SHARE * length(ankle - ball)
        return cls(head(joints, leg.upper), ankle, ball, reach, rig.leg, work)

    def sags(self, frames: Array, anchors: Array) -> Array:
        """Legs by which the hip has to come down on `frames`, with the foot where `anchors` have it."""
        work, spots = self.work, self.ball[anchors]
        if work.moved:
            spots = work.platform(frames).points(work.platform(anchors).inverse().points(spots))
        hip, ankle, ball = self.hip[frames], self.ankle[frames], self.ball[frames]
        level, ankle = (ankle - ball) * LEVEL, ankle + (spots - ball) * LEVEL
        # A foot that trails gains by lifting its heel.
        heel = 0.7 * np.sin(HIGHEST_HEEL) * length(level) * (dot(level, hip - ankle) < 0.0)
        return hip_drop(hip, ankle + heel[:, None] * UP, self.reach[frames]) / self.size

    def within_stride(self, plants: list[Plant]) -> list[Plant]:
        """A foot that would land too far ahead is put down nearer, unless it would then trail worse."""
        first, last, anchor = np.array([plant[:3] for plant in plants]).T[..., None]
        tried = np.maximum(anchor - np.arange(self.work.frames(LOOK_AHEAD)), first)
        ends = np.broadcast_to([first, last - 1], (2, len(plants), tried.shape[1]))
        sags = self.sags(ends.ravel(), np.tile(tried.ravel(), 2)).reshape(ends.shape)
        best = np.maximum(sags.max(axis=0), SAG).argmin(axis=1)
        stays = self.work.resting[anchor] | ((last - first) * self.work.step > LONGEST_STANCE)
        best *= (sags[0, :, 0] > SAG) & ~stays[:, 0]
        return [plant._replace(anchor=int(row[n])) for plant, row, n in zip(plants, tried, best, strict=True)]

    def landing_at(self, frame: int, plant: Plant) -> tuple[float, Plant]:
        """The sag as the plant begins on that frame, and the plant."""
        (early,) = self.within_stride([plant._replace(first=frame)])
        return float(self.sags(np.array([frame]), np.array([early.anchor]))[0]), early


def _shorten(plants: list[list[Plant]], sags: Array, down: Array) -> None:
    """The foot that is strained most goes first, while the others can still bear the body."""
    strains = [
        (sags[plant.first : plant.last, foot].max(), foot, number)
        for foot in np.flatnonzero((sags > SAG).any(axis=0)).tolist()
        for number, plant in enumerate(plants[foot])
    ]
    for strain, foot, number in sorted(strains, reverse=True):
        if strain > SAG:
            plants[foot][number] = _shortened(plants[foot][number], foot, sags[:, foot], down)


def _catch(legs: list[_Leg], plants: list[list[Plant]], down: Array, left: int, landed: int) -> None:
    """The body would hop between those frames, so the foot that can best reach its place lands sooner."""
    tries = []
    for foot in np.flatnonzero(down[landed] & ~down[max(left - 1, 0) : landed].any(axis=0)).tolist():
        number = bisect_left(plants[foot], landed, key=lambda plant: plant.first)
        tries.append((*legs[foot].landing_at(left, plants[foot][number]), foot, number))
    if tries and (best := min(tries))[0] < CATCH:
        _, plant, foot, number = best
        plants[foot][number] = plant


def _shortened(plant: Plant, foot: int, sags: Array, down: Array) -> Plant:
    """Also takes the frames that it gives up out of `down`."""

    def is_spared(frame: int, inward: int) -> bool:
        # Another foot has to be down on both frames, or the body would slide between them.
        others = down[frame] & down[frame + inward]
        return bool(sags[frame] > (SAG if others.sum() > 1 else LUNGE))

    first, last = plant.first, plant.last
    while last - 2 > plant.anchor and is_spared(last - 1, -1):
        last -= 1
    while 0 < first < plant.anchor and is_spared(first, 1):
        first += 1
    down[plant.first : first, foot] = down[last : plant.last, foot] = False
    return plant._replace(first=first, last=last)
