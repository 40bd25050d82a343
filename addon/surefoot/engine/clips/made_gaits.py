"""A plain walk and run for a rig that has neither, so that it steps rather than slides."""

from typing import NamedTuple

import numpy as np

from ..anatomy.body import Side
from ..anatomy.rig import Rig
from ..maths.arrays import UP, Array, ease
from ..maths.placement import FORWARD, LEFT
from ..pose.clip import Clip
from ..pose.kinematics import head
from .made_clips import KeyPose, posed, straightening

SAMPLES = 61


class MadeGait(NamedTuple):
    """Lengths are in legs, angles in degrees."""

    period: float
    stride: float
    stance: float
    """The share of the cycle for which a foot is down."""
    lift: float
    crouch: float
    bounce: float
    lean: float
    swing: float
    reach: float


WALK, RUN = "\0walk", "\0run"
"""In place of the names of actions, which cannot hold that character."""
GAITS = {
    WALK: MadeGait(1.0, 1.35, 0.6, 0.09, crouch=0.045, bounce=-0.02, lean=4, swing=20, reach=0.95),
    RUN: MadeGait(0.68, 2.7, 0.32, 0.33, crouch=0.115, bounce=0.035, lean=13, swing=42, reach=0.72),
}


HEEL = 0.04
"""Legs that a foot with toes gains by rolling. A paw does not roll."""
SHORTEST = 0.3
"""The least share of its stride that a gait keeps."""


def _fitted(rig: Rig, gait: MadeGait) -> tuple[MadeGait, Array]:
    """The gait with no longer a stride than every leg reaches, and how far ahead each foot's stance is.

    Legs that are short, straight or splayed take shorter and quicker steps.
    """
    # A foot that the pose has lifted is put down like the other of its pair.
    lines = np.array(
        [(head(rig.standing, leg.end) - head(rig.standing, leg.upper))[0] for leg in rig.flat_feet]
    )
    longest = np.array([leg.length(rig.standing)[0] for leg in rig.legs]) / rig.leg
    ahead, aside, down = np.array([FORWARD, LEFT, -UP]) @ (lines - straightening(rig) * UP).T / rig.leg
    rolls = len(rig.legs) <= 2 and all(leg.ball != leg.end for leg in rig.legs)
    down = np.maximum(down - gait.crouch - abs(gait.bounce) - HEEL * rolls, 0.0)
    reach = np.sqrt(np.maximum(longest**2 - aside**2 - down**2, 0.0))
    half = 0.5 * gait.stance * gait.stride
    share = float(np.clip(reach.min() / half, SHORTEST, 1.0))
    spare = np.maximum(reach - share * half, 0.0)
    fitted = gait._replace(stride=gait.stride * share, period=gait.period * share**0.5)
    return fitted, np.clip(ahead, -spare, spare) - ahead


def made_gait(rig: Rig, gait: MadeGait) -> Clip:
    gait, middles = _fitted(rig, gait)
    cycle = np.linspace(0.0, 1.0, SAMPLES)
    # Left and right take turns, and each pair of legs starts on the other side from the last.
    starts = np.array([0.5 * ((leg.side is Side.RIGHT) + number // 2) for number, leg in enumerate(rig.legs)])
    phases = (cycle[:, None] + starts + 0.5 * gait.stance) % 1.0
    swing = np.maximum(phases - gait.stance, 0.0) / (1.0 - gait.stance)
    ahead = gait.stride * (0.5 * gait.stance - phases + ease(swing))
    lift = gait.lift * np.sin(np.pi * swing**0.8) ** 2
    heel = 30.0 * ease((phases / gait.stance - 0.55) / 0.45) * (1.0 - ease(swing / 0.7))

    crouch = gait.crouch + gait.bounce * np.cos(4.0 * np.pi * cycle)
    # A swinging foot that is out of reach rises, or it would jerk the hips down.
    short = (1.0 - crouch)[:, None] - np.sqrt(np.maximum(1.0 - ahead**2, 0.0))
    lift = np.hypot(lift, np.maximum(short, 0.0) * (swing > 0.0))

    arms = np.array([1.0 if arm.side is Side.LEFT else -1.0 for arm in rig.arms])
    shape = KeyPose(
        time=cycle,
        crouch=crouch,
        lean=np.full(SAMPLES, gait.lean),
        tuck=lift.T,
        heel=heel.T,
        swing=0.3 * gait.swing + gait.swing * arms[:, None] * np.sin(2.0 * np.pi * cycle),
        reach=np.full(SAMPLES, gait.reach),
        arms=np.ones(SAMPLES),
        ahead=(ahead + middles).T,
    )
    velocity = FORWARD * gait.stride * rig.leg / gait.period
    return Clip(posed(rig, shape), gait.period, phases <= gait.stance, None, velocity)
