"""Locks planted feet to the ground over a whole take, and measures how well they hold."""

from typing import NamedTuple

import numpy as np

from ....anatomy.rig import Rig
from ....maths.arrays import UP, ease, length, stretches
from ....pose.kinematics import Joints
from ....pose.poses import Poses
from .foot_paths import HOVER, foot_path
from .footwork import Footwork
from .lunges import without_lunges
from .lying import lie_on_ground
from .plants import Plant, find_plants
from .reaching import reach_feet
from .risers import clear_risers

LYING, STANDING = 0.25, 0.4
"""Legs; with the hips lower than this the body lies or rolls, and its feet are left alone."""


class Slide(NamedTuple):
    """How far planted balls are from where their plants began, horizontally, in legs."""

    mean: float
    worst: float
    worst_time: float


def plant_feet(rig: Rig, poses: Poses, work: Footwork, lock: bool = True) -> list[list[Plant]]:
    """Changes world-space `poses` in place, unless `lock` is off. Returns each foot's plants."""
    if not rig.legs or len(poses) < 2:
        return []
    joints = rig.lower_joints(poses)
    feet = work.lean.levelled(rig.feet(joints)) if work.lean else rig.feet(joints)
    clearance = rig.clearance_of(feet) - work.floor[:, None]
    upright = ease(((rig.centre(joints)[:, 2] - work.floor) / rig.leg - LYING) / (STANDING - LYING))
    contacts = work.contacts & (work.grounded & (upright > 0.5))[:, None]
    clearance = clearance - sum(heights for heights in (work.levels, work.heels) if heights is not None)
    if not lock:
        return [[Plant(first, last, first) for first, last in stretches(flags)] for flags in contacts.T]
    balls = work.on_platform(feet[:, :, 1])[..., :2]
    plants = find_plants(
        contacts, balls, work.yaws - work.platform().yaw, work.resting, work.step, rig.leg, work.captured
    )
    if work.natural:
        lowered = feet - np.minimum(clearance, HOVER * rig.leg)[..., None, None] * UP
        plants = without_lunges(rig, joints, lowered, plants, work)
    paths = [
        foot_path(rig, leg, feet[:, leg], clearance[:, leg], upright, found, work)
        for leg, found in enumerate(plants)
    ]
    reach_feet(rig, poses, joints, paths, work)
    planted = np.column_stack([path.planted for path in paths])
    if work.ground and work.natural:
        clear_risers(rig, poses, planted, upright, work)
    if work.ground and len(rig.legs) <= 2:
        lie_on_ground(rig, poses, rig.centre(joints), upright < 0.5, planted.any(axis=1), work)
    return plants


def measure_slide(rig: Rig, joints: Joints, plants: list[list[Plant]], work: Footwork) -> Slide | None:
    """From the joints of the finished poses. None if no foot is ever planted."""
    if not any(plants):
        return None
    balls = work.on_platform(rig.feet(joints)[:, :, 1])[..., :2]
    began = np.full(balls.shape[:2], -1)
    for foot, found in enumerate(plants):
        for plant in found:
            began[plant.first : plant.last, foot] = plant.first
    frames, feet = np.nonzero(began >= 0)
    slides = length(balls[frames, feet] - balls[began[frames, feet], feet]) / rig.leg
    return Slide(float(slides.mean()), float(slides.max()), float(work.times[frames[slides.argmax()]]))
