"""The path of one foot: still in each plant, and carried smoothly from one to the next."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ....anatomy.rig import Rig
from ....clips.contacts import slowest_steps
from ....maths import rotations
from ....maths.arrays import TINY, UP, Array, dot, ease, envelope, length
from .footprints import REACH, Footprints, find_footprints
from .footwork import Footwork
from .plants import Plant, planted_frames
from .soles import level_soles

SWING_SECONDS = 0.7
FLIGHT_SECONDS = 0.25
"""How long a correction takes to wear off, between steps and in the air."""
MOMENTUM_SECONDS = (0.25, 0.08)
"""How long a correction's speed takes to wear off: for clips, and for a capture."""
HOVER = 0.07
"""Legs; a locked foot is pulled down onto the ground by at most this."""
STEP_LIFT = 0.08
TOE_CLEARANCE, SWEEPING = 0.025, 1.5
"""Legs by which a foot clears the ground once it moves that many legs a second."""
FIRM_TWIST, SWIVEL = np.radians(18.0), np.radians(12.0)
"""The hips turn that far over a planted foot. Then it swivels on its ball, and lags by at most this more."""
HEEL_UP = 0.4
"""Of the instep's length: how far the ankle has risen when a foot stands on its ball alone."""
MOST_TWIST = np.radians(52.0)
"""Between a planted foot and the hips' front."""

OFFSET, LEVEL, TWIST, TILT = slice(0, 3), 3, 4, slice(5, 7)
"""Columns of a correction: of the ball; the ground above the floor; the turn; the ground's normal."""


class FootPath(NamedTuple):
    ball: Array
    turn: Array
    planted: Array
    ground: Array
    """The height of the ground at the ball, as the foot sees it."""


def foot_path(
    rig: Rig,
    leg: int,
    foot: Array,
    clearance: Array,
    upright: Array,
    plants: list[Plant],
    work: Footwork,
) -> FootPath:
    """`foot` is [frame, (ankle, ball), 3] as posed, and `clearance` its height above the floor."""
    ball = foot[:, 1]
    corrections, planted = np.zeros((len(ball), 7)), np.zeros(len(ball), dtype=bool)
    if plants:
        frames, anchors = planted_frames(plants)
        prints = _footprints(rig, leg, ball, plants, work)
        corrections[frames] = _locks(prints, plants, frames, anchors, ball, work)
        hover = _hover(clearance, plants, HOVER * rig.leg, work)
        corrections[frames, 2] = (plants[0].first == 0) * hover[0] * (1.0 - work.begun[frames]) - hover
        planted[frames] = True
        _bridge(corrections, plants, work)
    for plant, following in pairwise(plants):
        if plant.stepped:
            arc = np.sin(np.linspace(0.0, np.pi, following.first - plant.last + 2)[1:-1]) ** 2
            corrections[plant.last : following.first, 2] += STEP_LIFT * rig.leg * arc

    tilt, ground = corrections[:, TILT], work.floor + corrections[:, LEVEL]
    if work.natural and tilt.any():
        tilt = _on_the_ball(rig, leg, foot, tilt, work.yaws)
    normal = np.column_stack([tilt, np.sqrt(np.maximum(1.0 - (tilt**2).sum(axis=1), 0.1))])
    twist = corrections[:, TWIST]
    if work.natural:
        twist = _swivelled(rig, leg, twist)
    turn = rotations.multiply(rotations.between(UP, normal), rotations.about(UP, twist))
    if work.lean:
        turn = rotations.multiply(turn, rotations.inverse(work.lean.turn))
    shift = corrections[:, OFFSET] + corrections[:, LEVEL, None] * UP
    depth = _depth(rig, foot + shift[:, None], clearance + corrections[:, 2], ground, planted, work)
    # Over a step the lift comes in gently, but the ground that the foot has just left it never enters.
    lift = np.maximum(_lift(depth, planted, work), np.minimum(depth, -clearance - corrections[:, 2]))
    if work.natural:
        sweep = _sweep_clearance(ball + shift, rig.leg, work) - clearance - corrections[:, 2]
        lift = np.maximum(lift, sweep * (work.grounded & ~planted))
    ball = ball + shift + (lift * upright * (work.captured | (work.times > work.times[0])))[:, None] * UP
    return FootPath(ball, turn, planted, ground if work.levels is None else ground + work.levels[:, leg])


def _on_the_ball(rig: Rig, leg: int, foot: Array, tilt: Array, yaws: Array) -> Array:
    """The ground's `tilt`, less its sideways part as the heel lifts: that would throw the ankle outward."""
    instep, flat = foot[:, 0] - foot[:, 1], rig.insteps[leg][2]
    lifted = ease((instep[:, 2] - flat) / np.maximum(HEEL_UP * length(instep), TINY))
    side = np.column_stack([np.cos(yaws), np.sin(yaws)])
    return tilt - side * (dot(tilt, side) * lifted)[:, None]


def _swivelled(rig: Rig, leg: int, twist: Array) -> Array:
    """What is left of the `twist` once the foot has given way. One that stands turned out gives sooner."""
    x, y, z = rig.insteps[leg]
    splay = np.arctan2(abs(x), abs(y)) if np.hypot(x, y) > 0.5 * abs(z) else 0.0
    firm = np.clip(MOST_TWIST - SWIVEL - splay, 0.25 * FIRM_TWIST, FIRM_TWIST)
    held = np.clip(twist, -firm, firm)
    return held + SWIVEL * np.tanh((twist - held) / SWIVEL)


def _sweep_clearance(ball: Array, leg: float, work: Footwork) -> Array:
    """How high a foot has to be not to scuff the ground, as low swings and blends of gaits would."""
    steps = slowest_steps(work.on_platform(ball[:, None])[:, 0, :2], leg)
    return TOE_CLEARANCE * leg * ease(steps / (SWEEPING * work.step))


def _hover(clearance: Array, plants: list[Plant], most: float, work: Footwork) -> Array:
    """How far above the ground the foot is taken to be, on the planted frames."""
    spans = [clearance[plant.first : plant.last] for plant in plants]
    return np.concatenate(
        [np.minimum(span, min(np.median(span), most) if work.captured else most) for span in spans]
    )


def _footprints(rig: Rig, leg: int, ball: Array, plants: list[Plant], work: Footwork) -> Footprints:
    anchors = np.array([plant.anchor for plant in plants])
    spots = np.column_stack([ball[anchors, :2], work.floor[anchors]])
    if work.ground is None:
        return Footprints(spots, np.tile(UP, (len(plants), 1)))
    found = find_footprints(
        work.ground,
        spots,
        level_soles(rig, leg, work.yaws[anchors]),
        work.times[anchors],
        rig.leg,
        work.highest,
    )
    if plants[0].first == 0 and length((found.balls[0] - spots[0])[:2]) > 0.0:
        # A foot that is down from the start has to stay where it is.
        found.balls[0], found.normals[0] = spots[0], UP
    return found


def _locks(
    prints: Footprints, plants: list[Plant], frames: Array, anchors: Array, ball: Array, work: Footwork
) -> Array:
    """The corrections on the planted `frames`."""
    which = np.repeat(np.arange(len(plants)), [plant.last - plant.first for plant in plants])
    spots, normals, twist = prints.balls[which], prints.normals[which], work.yaws[anchors] - work.yaws[frames]
    if work.moved:
        then, now = work.platform(anchors), work.platform(frames)
        spots = now.points(then.inverse().points(spots))
        normals = rotations.rotate(rotations.about(UP, now.yaw - then.yaw), normals)
        twist = twist + now.yaw - then.yaw
    return np.column_stack([spots - ball[frames], spots[:, 2] - work.floor[frames], twist, normals[:, :2]])


def _bridge(values: Array, plants: list[Plant], work: Footwork) -> None:
    """Fills the frames between plants, going on from each without a jump in value or speed."""
    step, momentum = work.step, MOMENTUM_SECONDS[work.captured]
    for earlier, later in pairwise([None, *plants, None]):
        first, last = earlier.last if earlier else 0, later.first if later else len(values)
        if first >= last:
            continue
        seconds = (last - first + 1) * step
        if seconds > SWING_SECONDS or not (earlier and later):
            seconds = SWING_SECONDS if work.grounded[first:last].all() else FLIGHT_SECONDS
        if work.captured:
            seconds = min(seconds, FLIGHT_SECONDS)
        elif not earlier:
            seconds = min(seconds, last * step)  # The first frame stays as it is.
        elapsed = np.arange(1, min(last - first, round(seconds / step) + 1) + 1) * step
        held = (1.0 - ease(elapsed / seconds))[:, None]
        coasted = (elapsed * np.maximum(1.0 - elapsed / min(seconds, momentum), 0.0) ** 2 / step)[:, None]
        for plant, edge, way in ((earlier, first - 1, 1), (later, last, -1)):
            if plant:
                speed = values[edge] - values[edge - way] if plant.last - plant.first > 1 else 0.0
                values[edge + way * np.arange(1, len(elapsed) + 1)] += held * values[edge] + coasted * speed


def _depth(rig: Rig, foot: Array, clearance: Array, level: Array, planted: Array, work: Footwork) -> Array:
    """How far a foot that is not planted is inside the ground."""
    depth = np.where(work.grounded, -clearance, 0.0)
    free = np.flatnonzero(~planted)
    if work.ground is not None and len(free):
        ankle, ball = foot[free, 0], foot[free, 1]
        points = np.concatenate(
            [np.column_stack([end[:, :2], level[free]]) for end in (ankle, ball + 0.5 * (ball - ankle))]
        )
        reach = min(0.7 * REACH * rig.leg, work.highest)
        heights, normals = work.ground(points + reach * UP, 2.0 * reach, np.tile(work.times[free], 2))
        # On a slope the foot is tilted already, so what counts is the ground's plane at the ball.
        heights += ((points - np.tile(ball, (2, 1))) * normals)[:, :2].sum(axis=1) / np.maximum(
            normals[:, 2], 0.5
        )
        under = np.nan_to_num(heights, nan=-np.inf, neginf=-np.inf).reshape(2, -1).max(axis=0)
        depth[free] = np.where(np.isfinite(under), under - level[free] - clearance[free], depth[free])
    return np.where(planted, 0.0, np.maximum(depth, 0.0))


def _lift(depth: Array, planted: Array, work: Footwork) -> Array:
    """Clears the ground with a rise that starts early, but not before the foot has left its plant."""
    if not depth.any():
        return depth
    frames = np.arange(len(depth))
    since = frames - np.maximum.accumulate(np.where(planted, frames, -len(depth)))
    until = np.minimum.accumulate(np.where(planted, frames, 2 * len(depth))[::-1])[::-1] - frames
    radius = work.frames(0.08)
    return envelope(depth, radius) * ease(np.minimum(since, until) / (1.5 * radius + 1))
