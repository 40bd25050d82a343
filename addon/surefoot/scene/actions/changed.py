"""Which channels need keys."""

import numpy as np

from ...engine.pose.poses import Poses
from ...engine.pose.skeleton import Skeleton
from .channels import transform_channels
from .write import STILL


def changed_paths(
    skeleton: Skeleton, poses: Poses, reference: Poses, tolerance: float = STILL, relative: float = 0.0
) -> set[str]:
    """The data paths of the transform channels in which `poses` differ from `reference` on any frame.

    `reference` has one frame, or as many as `poses`. A number may differ by `tolerance`, plus the share
    `relative` of its value in `reference`.
    """
    differs = {}
    for part in ("location", "rotation", "scale"):
        values, usual = getattr(poses, part), getattr(reference, part)
        if len(usual) == 1:
            values = np.stack([values.min(axis=0), values.max(axis=0)])
        differs[part] = (np.abs(values - usual) > tolerance + relative * np.abs(usual)).any(axis=(0, 2))
    return {channel.path for channel in transform_channels(skeleton) if differs[channel.part][channel.bone]}
