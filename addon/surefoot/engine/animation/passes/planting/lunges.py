"""Shortens plants that would pull the hips down into a lunge: the foot lifts sooner, or lands later."""

import numpy as np

from ....anatomy.rig import Rig
from ....maths.arrays import LEVEL, UP, Array, dot, length, stretches
from ....pose.kinematics import Joints, head
from .footwork import Footwork
from .heels import HIGHEST_HEEL, hip_drop
from .plants import Plant
from .reaching import longest_reach

SAG, LUNGE = 0.035, 0.09
"""Legs by which a foot may pull the hips down: while another foot could bear the body, and while none can."""
CATCH = 0.15
"""The same for a foot that is put down early, so that the body does not hop."""
QUICKENING = 0.18
"""Seconds by which a step may be cut short."""


def without_lunges(
    rig: Rig, joints: Joints, feet: Array, plants: list[list[Plant]], work: Footwork
) -> list[list[Plant]]:
    """`feet` [frame, leg, (ankle, ball), 3] are as posed, but put down on a level floor."""
    down = np.zeros(feet.shape[:2], dtype=bool)
    sags = np.zeros(down.shape)
    for foot, found in enumerate(plants):
        if found:
            frames = np.concatenate([np.arange(plant.first, plant.last) for plant in found])
            anchors = np.repeat([one.anchor for one in found], [one.last - one.first for one in found])
            down[frames, foot] = True
            sags[frames, foot] = _sags(rig, foot, joints, feet[:, foot], frames, anchors, work)
    strained = (sags > SAG).any(axis=0)
    borne = down.any(axis=1)
    plants = [
        [_shortened(plant, foot, sags[:, foot], down) for plant in found] if strained[foot] else found
        for foot, found in enumerate(plants)
    ]
    hops = {
        last: first
        for first, last in stretches(~down.any(axis=1))
        if first and borne[first:last].all() and (last - first) * work.step < QUICKENING
    }

    def caught(plant: Plant, foot: int) -> Plant:
        """It lands sooner if it ends a hop, and can reach its place by then."""
        first = hops.get(plant.first, plant.first + 1) - 1
        if first == plant.first or down[max(first - 1, 0) : plant.first, foot].any():
            return plant
        sag = _sags(rig, foot, joints, feet[:, foot], np.array([first]), np.array([plant.anchor]), work)[0]
        return plant._replace(first=first) if sag < CATCH else plant

    return [[caught(plant, foot) for plant in found] for foot, found in enumerate(plants)]


def _sags(
    rig: Rig, number: int, joints: Joints, foot: Array, frames: Array, anchors: Array, work: Footwork
) -> Array:
    leg, spots = rig.legs[number], foot[anchors, 1]
    if work.moved:
        spots = work.platform(frames).points(work.platform(anchors).inverse().points(spots))
    hip, instep = head(joints, leg.upper)[frames], foot[frames, 0] - foot[frames, 1]
    ankle = foot[frames, 0] + (spots - foot[frames, 1]) * LEVEL
    level = instep * LEVEL
    # A foot that trails gains by lifting its heel.
    heel = 0.7 * np.sin(HIGHEST_HEEL) * length(level) * (dot(level, hip - ankle) < 0.0)
    reach = longest_reach(leg, joints, may_part=True)[frames]
    return hip_drop(hip, ankle + heel[:, None] * UP, reach) / rig.leg


def _shortened(plant: Plant, foot: int, sags: Array, down: Array) -> Plant:
    """Also takes the frames that it gives up out of `down`."""
    if sags[plant.first : plant.last].max() <= SAG:
        return plant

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
