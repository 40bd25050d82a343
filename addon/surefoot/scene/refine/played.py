"""Reads what plays beneath an overlay, and writes the overlay's action."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from bpy.types import Action

from ...engine.errors import SurefootError
from ...engine.maths.arrays import Array
from ...engine.pose.poses import Poses
from ..actions.changed import changed_paths
from ..actions.write import write_action
from ..character.sessions import Session
from ..evaluation.frames import sample_frames
from ..nla import without_polish
from ..rig.mount import parent_space, world_pose

LONGEST_RANGE = 50_000
"""Frames."""


def frames_between(first: float, last: float) -> Array:
    """Whole frames, and at least two, since a strip cannot be shorter."""
    if last - first > LONGEST_RANGE:
        raise SurefootError(
            f"Frames {first:.0f} to {last:.0f} are more than {LONGEST_RANGE:,}: shorten the range"
        )
    return np.arange(first, max(last, first + 1) + 1, dtype=float)


def played_poses(session: Session, frames: Array) -> tuple[Poses, Array]:
    """World-space poses without a polish layer, which adds to any overlay, and the parent's space."""
    rig, skeleton = session.rig, session.bound.skeleton
    with without_polish(rig):
        poses, spaces = zip(
            *sample_frames(session.scene, frames, lambda: (world_pose(rig, skeleton), parent_space(rig))),
            strict=True,
        )
    return Poses.joined(poses), np.array(spaces)


def overlay_action(
    session: Session,
    name: str,
    frames: Array,
    poses: Poses,
    played: Poses,
    spaces: Array,
    also: Iterable[str] = (),
) -> Action | None:
    """With the channels in which `poses` differ from `played`, and `also` those; None if there are none."""
    rig, skeleton = session.rig, session.bound.skeleton
    paths = {*changed_paths(skeleton, poses, played), *also}
    local = replace(session.bound.mount, parent=spaces).to_local(poses)
    return write_action(f"{rig.name} {name}", rig, skeleton, local, frames, True, paths) if paths else None
