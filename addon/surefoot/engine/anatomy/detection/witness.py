"""Tells the front of a body from its own walk: a foot goes forward high, and back low."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from ...maths.arrays import TINY, Array, ease, length, transform, unit
from ...pose.kinematics import forward
from ...pose.poses import Poses
from ...pose.skeleton import OBJECT, Skeleton
from .chains import LimbChain
from .stick_figure import StickFigure

_AIMLESS, _CLEAR = 0.4, 0.8
"""The share of the feet's motion that goes round the right way: by chance, and in a plain walk."""
_CLEAR_LEAN, _LEAN_TRUST = 0.2, 0.5
"""The sine of a lean that surely means running, and how much that counts beside a stride."""
_SLIGHTEST_LOOP = 0.01
"""In squared spans of the leg; a foot whose path encloses much less only swings, or shuffles."""


class SampledGait(NamedTuple):
    poses: Poses
    """Evenly spaced, of the rig's own skeleton."""
    trust: float
    """From 0 to 1: how sure it is that this goes forward."""


Walks = Callable[[], Iterable[SampledGait]]
"""Sampling actions is slow, so they are asked for only when the body's build leaves doubt."""


def stride_vote(
    figure: StickFigure, skeleton: Skeleton, legs: list[LimbChain], walk: SampledGait, ahead: Array, up: Array
) -> float:
    """From −1 to 1: whether the walk goes `ahead`. That and `up` are the body's directions at rest."""
    feet = [leg.loose or leg.end or leg.lower or leg.upper for leg in legs]
    carrier = figure.fork(figure.parent(leg.bones[0]) for leg in legs)
    poses = walk.poses.copy()
    poses.location[:, OBJECT], poses.rotation[:, OBJECT], poses.scale[:, OBJECT] = 0.0, (1, 0, 0, 0), 1.0
    joints = forward(skeleton, poses, [carrier, *feet])
    # Seen from the hips, a walk that turns or travels is like one on the spot.
    to_rest = figure.rest[carrier] @ np.linalg.pinv(joints[carrier])
    votes = []
    for leg, foot in zip(legs, feet, strict=True):
        local = transform(np.linalg.inv(figure.rest[foot]), leg.points[2])
        path = transform(to_rest @ joints[foot], local) / leg.span
        heights = 0.5 * (path[1:] + path[:-1]) @ up
        heights, steps = heights - heights.mean(), np.diff(path, axis=0)
        most = np.abs(heights) @ length(steps - np.outer(steps @ up, up))
        votes.append(heights @ (steps @ ahead) / max(most + _SLIGHTEST_LOOP, TINY))
    vote = float(np.mean(votes))
    vote = float(np.sign(vote) * ease((abs(vote) - _AIMLESS) / (_CLEAR - _AIMLESS)))
    return walk.trust * (vote or _lean_vote(figure, skeleton, legs, poses, ahead, up))


def _lean_vote(
    figure: StickFigure, skeleton: Skeleton, legs: list[LimbChain], poses: Poses, ahead: Array, up: Array
) -> float:
    """Stiff legs swing alike both ways, but a biped's trunk still leans the way that it runs."""
    carrier = figure.fork(figure.parent(leg.bones[0]) for leg in legs)
    above = [
        bone
        for bone in figure.children(carrier)
        if all(bone not in figure.tree.lineage(leg.upper) for leg in legs)
    ]
    if len(legs) != 2 or not above:
        return 0.0
    trunk = max(above, key=lambda bone: len(figure.tree.branch(bone)))
    moved = figure.rest[OBJECT] @ forward(skeleton, poses, [trunk])[trunk] @ np.linalg.inv(figure.rest[trunk])
    lean = float((unit(moved[:, :3, :3] @ up) @ ahead).mean())
    return _LEAN_TRUST * float(np.sign(lean) * ease(abs(lean) / _CLEAR_LEAN))
