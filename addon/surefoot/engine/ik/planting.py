"""Locks planted feet to the ground over a whole take, and lowers the hips as far as that needs."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..anatomy.figure import Chain, Figure
from ..pose import rotations
from ..pose.arrays import UP, Array, cross, ease, envelope, length, unit
from ..pose.editing import move_bone, turn_bone
from ..pose.kinematics import Joints, head, orientation
from ..pose.placement import FORWARD, Placement
from ..pose.poses import Poses
from .footprints import REACH, GroundBelow, find_footprints
from .limbs import knee_direction, place_limb, wrist_of
from .plants import Plant, find_plants

SOFTNESS = 0.012
"""The last share of a leg's length, over which it straightens slowly."""
SWING_SECONDS = 0.7
FLIGHT_SECONDS = 0.25
"""How long a correction takes to wear off, between steps and in the air."""
MOMENTUM_SECONDS = 0.2
STEP_LIFT = 0.08
DEEPEST_DROP = 0.5
DROP_SECONDS = 0.12
LYING = (0.25, 0.4)
"""Legs; with the hips lower than this the body lies or rolls, and its feet are left alone."""


@dataclass(frozen=True, eq=False)
class Footwork:
    """What planting needs to know besides the poses, for each of some evenly spaced frames."""

    times: Array
    contacts: Array
    """[frame, leg]"""
    floor: Array
    """[frame]: the height at which the poses stand."""
    yaws: Array
    grounded: Array
    resting: Array
    ground: GroundBelow | None = None
    """Without it, the floor is the ground."""
    platform: Placement | None = None
    """How the ground itself has moved."""

    @property
    def step(self) -> float:
        return float(self.times[1] - self.times[0])


class Foot(NamedTuple):
    """Where one foot has to go, per frame."""

    ball: Array
    turn: Array
    planted: Array
    ground: Array
    """The height of the ground at the ball, as the foot sees it."""


def plant_feet(figure: Figure, poses: Poses, work: Footwork) -> list[list[Plant]]:
    """Changes world-space `poses` in place. Returns each foot's plants."""
    if not figure.legs or len(poses) < 2:
        return []
    before = figure.lower_joints(poses)
    feet, clearance = figure.feet(before), figure.clearance(before) - work.floor[:, None]
    upright = ease(
        ((figure.centre(before)[:, 2] - work.floor) / figure.leg - LYING[0]) / (LYING[1] - LYING[0])
    )
    contacts = work.contacts & (work.grounded & (upright > 0.5))[:, None]

    platform = work.platform or Placement(np.zeros((len(poses), 3)), np.zeros(len(poses)))
    on_ground = np.stack(
        [platform.inverse().points(balls) for balls in np.moveaxis(feet[:, :, 1], 1, 0)], axis=1
    )
    plants = find_plants(
        contacts, on_ground[..., :2], work.yaws - platform.yaw, work.resting, work.step, figure.leg
    )
    placed = [
        _place_foot(figure, number, feet[:, number], clearance[:, number], upright, found, work, platform)
        for number, found in enumerate(plants)
    ]
    _reach_feet(figure, poses, before, placed, work)
    return plants


def _place_foot(
    figure: Figure,
    number: int,
    foot: Array,
    clearance: Array,
    upright: Array,
    plants: list[Plant],
    work: Footwork,
    platform: Placement,
) -> Foot:
    ball = foot[:, 1]
    # Per frame: the ball's offset (3), the ground above the floor, the twist, and the ground's tilt (2).
    corrections = np.zeros((len(ball), 7))
    planted = np.zeros(len(ball), dtype=bool)
    if plants:
        spots, normals = _footprints(figure, number, ball, plants, work)
        frames = np.concatenate([np.arange(plant.first, plant.last) for plant in plants])
        which = np.repeat(np.arange(len(plants)), [plant.last - plant.first for plant in plants])
        anchors = np.array([plant.anchor for plant in plants])[which]
        yaws = np.asarray(platform.yaw)
        then, now = (Placement(platform.position[at], yaws[at]) for at in (anchors, frames))
        spot = now.points(then.inverse().points(spots[which]))
        normal = rotations.rotate(rotations.about(UP, yaws[frames] - yaws[anchors]), normals[which])
        level = spot[:, 2] - work.floor[frames]
        hover = clearance[frames] * _begun(work)[frames]
        twist = work.yaws[anchors] - yaws[anchors] - work.yaws[frames] + yaws[frames]
        corrections[frames] = np.column_stack(
            [spot[:, :2] - ball[frames, :2], -hover, level, twist, normal[:, :2]]
        )
        planted[frames] = True
        _bridge(corrections, plants, work)

    offset, (level, twist), tilt = corrections[:, :3], corrections[:, 3:5].T, corrections[:, 5:]
    for plant, following in pairwise(plants):
        if plant.stepped:
            arc = np.sin(np.linspace(0.0, np.pi, following.first - plant.last + 2)[1:-1]) ** 2
            offset[plant.last : following.first, 2] += STEP_LIFT * figure.leg * arc
    normal = np.column_stack([tilt, np.sqrt(np.maximum(1.0 - (tilt**2).sum(axis=1), 0.1))])
    turn = rotations.multiply(rotations.between(UP, normal), rotations.about(UP, twist))
    target = ball + offset + level[:, None] * UP
    ground = work.floor + level
    lift = _obstacle_lift(
        figure, foot + (target - ball)[:, None], clearance + offset[:, 2], ground, planted, work
    )
    return Foot(target + (lift * upright)[:, None] * UP, turn, planted, ground)


def _footprints(
    figure: Figure, number: int, ball: Array, plants: list[Plant], work: Footwork
) -> tuple[Array, Array]:
    anchors = np.array([plant.anchor for plant in plants])
    spots = np.column_stack([ball[anchors, :2], work.floor[anchors]])
    if work.ground is None:
        return spots, np.tile(UP, (len(plants), 1))
    flat = figure.flat_feet[number]
    instep = max(
        float(length((head(figure.standing, flat.ball) - head(figure.standing, flat.end))[0, :2])),
        0.08 * figure.leg,
    )
    ahead = rotations.rotate(rotations.about(UP, work.yaws[anchors]), FORWARD) * instep
    heel, toe = (-1.25, 0.5) if flat.ball != flat.end else (-0.6, 1.5)
    soles = np.stack([heel * ahead, toe * ahead], axis=1)
    found = find_footprints(work.ground, spots, soles, work.times[anchors], figure.leg)
    if plants[0].first == 0:
        found.balls[0, :2] = spots[0, :2]
    return found


def _bridge(values: Array, plants: list[Plant], work: Footwork) -> None:
    """Fills the frames between plants, going on from each without a jump in value or speed."""
    step = work.step
    for earlier, later in pairwise([None, *plants, None]):
        first, last = earlier.last if earlier else 0, later.first if later else len(values)
        if first >= last:
            continue
        seconds = SWING_SECONDS if work.grounded[first:last].all() else FLIGHT_SECONDS
        if earlier and later:
            seconds = min(seconds, (last - first + 1) * step)
        elapsed = np.arange(1, min(last - first, round(seconds / step) + 1) + 1) * step
        held = (1.0 - ease(elapsed / seconds))[:, None]
        coasted = (elapsed * np.maximum(1.0 - elapsed / min(seconds, MOMENTUM_SECONDS), 0.0) ** 2 / step)[
            :, None
        ]
        for plant, edge, way in ((earlier, first - 1, 1), (later, last, -1)):
            if plant:
                speed = values[edge] - values[edge - way] if plant.last - plant.first > 1 else 0.0
                values[edge + way * np.arange(1, len(elapsed) + 1)] += held * values[edge] + coasted * speed


def _obstacle_lift(
    figure: Figure, foot: Array, clearance: Array, level: Array, planted: Array, work: Footwork
) -> Array:
    """How far a foot that is not planted has to rise to stay out of the ground and clear of steps."""
    depth = np.where(work.grounded, -clearance, -np.inf)
    free = np.flatnonzero(~planted)
    if work.ground is not None and len(free):
        ankle, ball = foot[free, 0], foot[free, 1]
        toe = ball + 0.5 * (ball - ankle)
        points = np.concatenate([np.column_stack([point[:, :2], level[free]]) for point in (ankle, toe)])
        reach = REACH * figure.leg
        heights, normals = work.ground(points + 0.7 * reach * UP, 1.4 * reach, np.tile(work.times[free], 2))
        # On a slope the foot is tilted already, so what counts is the ground's plane at the ball.
        heights += ((points - np.tile(ball, (2, 1))) * normals)[:, :2].sum(axis=1) / np.maximum(
            normals[:, 2], 0.5
        )
        under = np.nan_to_num(heights, nan=-np.inf).reshape(2, -1).max(axis=0)
        depth[free] = np.where(np.isfinite(under), under - level[free] - clearance[free], depth[free])
    depth = np.where(planted, 0.0, np.maximum(depth, 0.0))
    if not depth.any():
        return depth
    radius = max(round(0.05 / work.step), 1)
    near_plant = envelope(planted.astype(float), radius // 2 + 1) * np.convolve(
        planted, [1, 1, 1], "same"
    ).astype(bool)
    return np.where(planted, 0.0, np.maximum(depth, envelope(depth, radius) * (1.0 - 0.6 * near_plant)))


def _reach_feet(figure: Figure, poses: Poses, before: Joints, feet: list[Foot], work: Footwork) -> None:
    pairs = list(zip(figure.legs, feet, strict=True))
    ankles = [
        foot.ball + rotations.rotate(foot.turn, head(before, leg.end) - head(before, leg.ball))
        for leg, foot in pairs
    ]
    needed = [
        _drop(leg, before, ankle) * foot.planted for (leg, foot), ankle in zip(pairs, ankles, strict=True)
    ]
    least = np.minimum(np.max(needed, axis=0), DEEPEST_DROP * figure.leg)
    drop = np.maximum(least, envelope(least, max(round(DROP_SECONDS / work.step), 1)) * _begun(work))
    joints = before
    if drop.any():
        move_bone(figure.skeleton, poses, before, figure.hips_mover, -drop[:, None] * UP)
        joints = figure.lower_joints(poses)
    tips = figure.toe_tips(before)
    for number, ((leg, foot), ankle) in enumerate(zip(pairs, ankles, strict=True)):
        wrist = wrist_of(leg, before, joints)
        swing = rotations.between(wrist - head(joints, leg.upper), ankle - head(joints, leg.upper))
        pole = rotations.rotate(swing, knee_direction(figure, leg, before))
        turned = rotations.multiply(foot.turn, orientation(before, leg.end))
        place_limb(figure, poses, leg, joints, wrist, ankle, pole, turned, SOFTNESS)
        if leg.ball != leg.end and not figure.skeleton.bones[leg.ball].constrained:
            _bend_toes(poses, before, leg, tips[:, number], foot)


def _begun(work: Footwork) -> Array:
    """The first frame goes on from what played before, so corrections of its height come in gradually."""
    return ease((work.times - work.times[0]) / DROP_SECONDS)


def _drop(leg: Chain, joints: Joints, ankle: Array) -> Array:
    """How far the hip has to come down for the leg to reach without snapping straight."""
    hip = head(joints, leg.upper)
    longest = np.maximum((1.0 - SOFTNESS) * leg.length(joints), length(head(joints, leg.end) - hip))
    across = length((hip - ankle)[:, :2])
    drop = hip[:, 2] - ankle[:, 2] - np.sqrt(np.maximum(longest**2 - across**2, 0.0))
    return np.where(drop > 1e-7 * longest, drop, 0.0)


def _bend_toes(poses: Poses, joints: Joints, leg: Chain, tips: Array, foot: Foot) -> None:
    """Toes that would dip into the ground lie flat on it instead."""
    toes = tips - head(joints, leg.ball)
    size = np.maximum(length(toes), 1e-9)
    lowest = np.arcsin(np.clip((foot.ground - foot.ball[:, 2]) / size, -1.0, 0.0))
    bend = np.maximum(lowest - np.arcsin(np.clip(toes[:, 2] / size, -1.0, 1.0)), 0.0)
    if bend.max() > 1e-4:
        instep = head(joints, leg.ball) - head(joints, leg.upper)
        axis = unit(cross(toes, UP) + 1e-6 * cross(instep, UP))
        turn_bone(poses, joints, leg.ball, rotations.about(axis, bend))
