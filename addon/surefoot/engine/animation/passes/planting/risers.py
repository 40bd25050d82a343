"""Keeps the toes and heels of posed feet out of the steps that they pass or stand on."""

import numpy as np

from ....anatomy.rig import Rig
from ....ik.limbs import move_foot
from ....maths.arrays import UP, Array, envelope, length, unit
from ....maths.placement import front_of
from ....pose.kinematics import head
from ....pose.poses import Poses
from .footprints import UNEVEN
from .footwork import Footwork
from .soles import posed_soles

SLIDES = np.array([0.0, *(sign * size / 50 for size in range(1, 13) for sign in (-1, 1))])
"""Legs along the foot by which a swinging one may be held back, or sent ahead."""
TIPTOE = 0.08
"""Legs by which a planted foot may rise, as it rolls over the tip of its toes."""
SHORTEST = 0.4
"""Legs from the hip to the ankle."""
GRAZE = 0.004
"""Legs: a sole that is less deep in the ground only touches it."""


def clear_risers(rig: Rig, poses: Poses, planted: Array, upright: Array, work: Footwork) -> None:
    """Changes world-space `poses` in place. `planted` is [frame, leg], and `upright` fades it all out."""
    frames = np.flatnonzero(_on_steps(work, rig.leg))
    if not len(frames):
        return
    with poses.editing(frames) as part:
        joints = rig.lower_joints(part)
        for number, leg in enumerate(rig.legs):
            soles, moves = posed_soles(rig, number, joints, work.yaws[frames]), np.zeros((len(poses), 3))
            moves[frames] = _least_moves(soles, frames, planted[frames, number], rig.leg, work)
            if moves.any():
                moves = _rounded(moves, planted[:, number]) * (upright * work.begun)[:, None]
                ankle = _unfolded(head(joints, leg.upper), head(joints, leg.end), moves[frames], rig.leg)
                move_foot(rig, part, leg, joints, joints, ankle)


def _on_steps(work: Footwork, leg: float) -> Array:
    """The frames on the ground near which the floor's height changes."""
    changes = np.abs(np.diff(work.floor, prepend=work.floor[0])) * work.grounded > GRAZE * leg * work.step
    return (envelope(changes.astype(float), work.frames(0.3)) > 0.0) & work.grounded


def _least_moves(soles: Array, frames: Array, planted: Array, leg: float, work: Footwork) -> Array:
    """[frame, 3]: up or along the foot, whatever takes its `soles` out of the ground soonest."""
    depths, moves = _depths(soles, work.times[frames], work), np.zeros((len(frames), 3))
    moves[planted, 2] = ((depths - UNEVEN * leg) * (depths < TIPTOE * leg)).max(axis=1, initial=0.0)[planted]
    inside = np.flatnonzero((depths.max(axis=1) > GRAZE * leg) & ~planted)
    slides = SLIDES[:, None] * leg * front_of(work.yaws[frames[inside]])[:, None]
    tried = (soles[inside, None] + slides[:, :, None]).reshape(-1, *soles.shape[1:])
    times = np.repeat(work.times[frames[inside]], len(SLIDES))
    lifts = _depths(tried, times, work).max(axis=1).reshape(-1, len(SLIDES))
    best = np.arange(len(inside)), (lifts + np.abs(SLIDES) * leg).argmin(axis=1)
    moves[inside] = slides[best] + lifts[best][:, None] * UP
    return np.asarray(moves * (np.abs(moves) > GRAZE * leg).any(axis=1, keepdims=True))


def _rounded(moves: Array, planted: Array) -> Array:
    """The frames on either side take a part, so that a swinging foot goes round an edge and does not hop."""
    eased = envelope(moves.clip(min=0.0), 1) - envelope(-moves.clip(max=0.0), 1)
    return np.where((planted | moves.any(axis=1))[:, None], moves, eased)


def _unfolded(hip: Array, ankle: Array, moves: Array, leg: float) -> Array:
    """The `ankle` after its `moves`, but never brought so near the hip that the knee would flip."""
    line, nearest = ankle + moves - hip, np.minimum(length(ankle - hip), SHORTEST * leg)
    return np.asarray(hip + unit(line) * np.maximum(length(line), nearest)[:, None])


def _depths(soles: Array, times: Array, work: Footwork) -> Array:
    """[frame, point]: how far each is under level ground. Feet lie along a slope already."""
    assert work.ground
    points = soles.reshape(-1, 3)
    heights, normals = work.ground(points + work.highest * UP, work.highest, np.repeat(times, soles.shape[1]))
    return np.where(normals[:, 2] > 0.99, np.nan_to_num(heights - points[:, 2]), 0.0).reshape(soles.shape[:2])
