"""Where a character is, how fast it goes and how it is posed when a take begins."""

import numpy as np
from bpy.types import Action, Scene

from ...engine.anatomy.stance import is_presentable, locate
from ...engine.maths.arrays import Array, length, triple
from ...engine.maths.placement import Placement
from ...engine.model.take import Start
from ...engine.pose.poses import Poses
from ...engine.pose.skeleton import OBJECT
from ..actions.channels import read_pose, read_transform, write_transform
from ..actions.read import sample_action
from ..evaluation.frames import sample_frames
from ..nla import Made, actions_below, keep_moved_object, only_below, players_below
from ..rig.mount import world_pose
from ..timeline import frame_range, frame_rate, refresh, returning
from .bound import BoundCharacter

AROUND = (-0.43, -0.31, -0.2, -0.11, 0.07, 0.16, 0.27, 0.4)
"""Seconds from the start at which to look for the floor and for bones that travel; uneven, unlike steps."""
STANDING = 1e-4
"""Legs per second; a slower move is noise."""
TELEPORT = 40.0
"""Legs per second; a faster move is a cut."""


def read_start(
    bound: BoundCharacter, scene: Scene, bake: Action | None, frame: float, frozen: bool = False
) -> tuple[Start, Poses | None]:
    """The start that the rig has at `frame` without the take's `bake`, and its pose there in character space.

    There is no pose if nothing plays before the take. With `frozen` the scene is not touched.
    """
    rig, fps = bound.rig, frame_rate(scene)
    below = actions_below(rig, bake, frame)
    frames = np.array([*(frame + seconds * fps for seconds in AROUND), frame - 1.0, frame])
    if frozen or not (below or rig.animation_data):
        history = read_pose(rig, bound.skeleton)
        if below:
            history = sample_action(below[-1], rig, bound.skeleton, frames, history)
        history = bound.mount.to_world(history)
    else:
        history = _evaluated(bound, scene, bake, frames if below else frames[-1:])

    figure = bound.character.rig
    positions, yaws = locate(figure, history)
    velocity = (positions[-1] - positions[-2]) * fps if below else np.zeros(3)
    if not STANDING * figure.leg < length(velocity) < TELEPORT * figure.leg:
        velocity[:] = 0.0
    placement = Placement(positions[-1], float(np.asarray(yaws)[-1]))
    start = Start(frame, triple(placement.position), float(placement.yaw), triple(velocity))
    return start, placement.inverse().poses(history[[-1]]) if below else None


def is_left_over(bound: BoundCharacter, scene: Scene, pose: Poses, frame: float) -> bool:
    """Whether a take's first pose is only what an importer left playing, with nothing seen before it."""
    figure = bound.character.rig
    strayed = length(pose.location[0, OBJECT] - figure.reference.location[0, OBJECT]) > STANDING * figure.leg
    return frame <= frame_range(scene).first and not strayed and not is_presentable(figure, pose)


def accept_hand_move(bound: BoundCharacter, scene: Scene, bake: Action | None, frame: float) -> None:
    """Going to a frame would undo a move that the user has made but not keyed. An earlier take stays put."""
    rig = bound.rig
    by_hand = read_transform(rig)
    refresh(scene)
    moved = {name: values for name, values in by_hand.items() if getattr(rig, name)[:] != values}
    if not any(player.made == Made.BAKE for player in players_below(rig, bake, frame)):
        keep_moved_object(rig, moved)
    write_transform(rig, moved)


def _evaluated(bound: BoundCharacter, scene: Scene, bake: Action | None, frames: Array) -> Poses:
    rig, skeleton = bound.rig, bound.skeleton
    with returning(scene), only_below(rig, bake, float(frames[-1])):
        return Poses.joined(sample_frames(scene, frames, lambda: world_pose(rig, skeleton)))
