"""Chooses the frames on which each channel is keyed, for formats that join keys with straight lines.

glTF needs a channel's components keyed together, and a smooth key takes the room of three straight ones.
"""

import numpy as np

from ..maths import rotations
from ..maths.arrays import Array, length
from ..pose.kinematics import forward
from ..pose.poses import Poses
from ..pose.skeleton import Skeleton

PARTS = ("location", "rotation", "scale")
WIDEST_TURN = 0.1
"""Between the quaternions of two keys; within this, players that slerp and those that do not agree."""
TIGHTENING = 0.7
ROUNDS = 20

Keyed = dict[tuple[int, str], Array]
"""The frames with a key, by bone and part."""


def thin(skeleton: Skeleton, poses: Poses, exact: Poses, tolerance: float, radius: float) -> Keyed:
    """Keys of `poses` that keep points `radius` from each joint within `tolerance` of `exact`.

    Where `poses` are themselves further off, nearly every frame is keyed.
    """
    wanted = _points(skeleton, exact, radius)
    reach = [
        length(wanted[skeleton.branch(bone)] - wanted[bone].mean(axis=1, keepdims=True)).max()
        for bone in range(len(skeleton))
    ]
    frames, budget = np.arange(len(poses)), tolerance
    poses = Poses(poses.location, rotations.continuous(poses.rotation), poses.scale, poses.extras)
    keyed: Keyed = {}
    for _ in range(ROUNDS):
        budget *= TIGHTENING
        played = poses.copy()
        for bone in range(len(skeleton)):
            for part, lever in zip(PARTS, (1.0, 2.0 * reach[bone], reach[bone]), strict=True):
                values = getattr(poses, part)[:, bone]
                keys = keyed[bone, part] = _corners(values, budget / lever, part == "rotation")
                getattr(played, part)[:, bone] = np.transpose(
                    [np.interp(frames, keys, v) for v in values[keys].T]
                )
        rotations.normalize(played.rotation)
        if length(_points(skeleton, played, radius) - wanted).max() <= tolerance:
            break
    return keyed


def _points(skeleton: Skeleton, poses: Poses, radius: float) -> Array:
    """[bone, frame, point, 3]: both ways along each axis of each joint."""
    joints = forward(skeleton, poses, range(len(skeleton)))
    matrices = np.array([joints[bone] for bone in range(len(skeleton))])
    axes = radius * np.swapaxes(matrices[..., :3, :3], -1, -2)
    return matrices[..., None, :3, 3] + np.concatenate([axes, -axes], axis=-2)


def _corners(values: Array, allowed: float, turns: bool) -> Array:
    """Splits at the worst frame until straight lines are within `allowed` of `values` [frame, component]."""
    keys, spans = [0, len(values) - 1], [(0, len(values) - 1)]
    while spans:
        first, last = spans.pop()
        if last - first < 2:
            continue
        errors = length(values[first : last + 1] - np.linspace(values[first], values[last], last - first + 1))
        too_wide = turns and length(values[last] - values[first]) > WIDEST_TURN
        if too_wide or errors.max() > allowed:
            middle = first + 1 + int(errors[1:-1].argmax())
            keys.append(middle)
            spans += [(first, middle), (middle, last)]
    return np.sort(keys)
