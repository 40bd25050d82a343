"""Springs over whatever plays. A take's bake has them already, and needs them only for a ragdoll."""

import math
from collections.abc import Iterable

import numpy as np
from bpy.types import Action, Object

from ...engine.maths import rotations
from ...engine.maths.arrays import Array, ease, length
from ...engine.model.physics import SpringChain
from ...engine.physics.springs import STEP, Springs
from ...engine.physics.swinging import loop_in, step_times, turns_at
from ...engine.pose.poses import Poses
from ...engine.pose.skeleton import OBJECT
from ..actions.slots import frame_span
from ..character.sessions import Session
from ..data import properties
from ..data.store import store_of
from ..nla import playing_motions
from ..timeline import frame_range
from .played import frames_between, overlay_action, played_poses
from .ragdoll_ranges import has_ragdolls, ragdoll_ranges

SWUNG = "surefoot_springs"
"""The custom property in which a bake lists the springs that it has, with their settings."""
HAND_OVER = 0.2
"""Seconds."""
SAME_POSE = math.radians(1.0)


def has_springs(rig: Object) -> bool:
    """Whether it has any that what plays may lack. A bake that plays alone has its own, as they were then."""
    if not (physics := store_of(rig).controller.physics).springs:
        return False
    chains, motions = [properties.read(chain, SpringChain) for chain in physics.springs], playing_motions(rig)
    return has_ragdolls(rig) or len(motions) != 1 or _baked(motions[0]) != _noted(chains)


def note_springs(bake: Action, springs: tuple[SpringChain, ...]) -> None:
    if springs:
        bake[SWUNG] = [list(pair) for pair in _noted(springs).items()]


def _noted(chains: Iterable[SpringChain]) -> dict[str, str]:
    return {chain.bone: repr(chain) for chain in chains}


def _baked(action: Action) -> dict[str, str]:
    return dict(map(tuple, action.get(SWUNG, ())))


def springs_action(session: Session, messages: list[str]) -> Action | None:
    scene, character = session.scene, session.bound.character
    physics, below = character.controller.physics, playing_motions(session.rig)
    spans = [frame_span(action) for action in below]
    first, last = (
        min([frame_range(scene).first, *(span[0] for span in spans[-1:])]),
        max([frame_range(scene).last, *(span[1] for span in spans[-1:])]),
    )
    if not physics.springs:
        return None
    frames = frames_between(math.floor(first), math.ceil(last))
    groups = _groups(session, below, frames, messages)
    if not groups:
        return None
    played, spaces = played_poses(session, frames)
    poses = played.copy()
    for chains, weights in groups:
        springs = Springs(character.rig, chains, physics.parts)
        turns = _swung(session, springs, frames, spans[-1] if spans else None)
        springs.apply(
            poses, springs.joints(played), rotations.mix(rotations.IDENTITY, turns, weights[:, None])
        )
    return overlay_action(session, "Springs", frames, poses, played, spaces)


def _groups(
    session: Session, below: list[Action], frames: Array, messages: list[str]
) -> list[tuple[list[SpringChain], Array]]:
    """The chains that no bake has, and those that one has, each with their weight on each frame."""
    controller, bake = (
        session.bound.character.controller,
        next((one for one in below if one.get(SWUNG)), None),
    )
    baked = _baked(bake) if bake else {}
    chains = controller.physics.springs
    if baked.items() - _noted(chains).items():
        messages.append("The bake has springs that have changed since: simulate the take again")
    groups = [([chain for chain in chains if chain.bone not in baked], np.ones(len(frames)))]
    if bake:
        ranges = ragdoll_ranges(session.rig, session.scene, controller)
        before = (frames < frame_span(bake)[0]) * (below[0] != bake)
        after = ease((frames - (ranges[0].start if ranges else frames[-1])) / (HAND_OVER * session.fps))
        groups.append(([chain for chain in chains if chain.bone in baked], np.maximum(before, after)))
    return [(some, weights) for some, weights in groups if some and weights.any()]


def _swung(session: Session, springs: Springs, frames: Array, span: tuple[float, float] | None) -> Array:
    """The turns on `frames`. Blender is asked for every step, so that the frame rate makes no difference."""
    fps, step = session.fps, STEP
    loops = (
        span is not None
        and span[0] <= frames[0] + 0.5
        and span[1] > span[0] + 1.0
        and _ends_match(session, span)
    )
    if span and loops:
        count = max(round((span[1] - span[0]) / fps / STEP), 1)
        step = (span[1] - span[0]) / fps / count
    steps = step_times((frames[-1] - frames[0]) / fps * STEP / step) * step / STEP
    joints = springs.joints(played_poses(session, frames[0] + steps * fps)[0])
    tracks, hips = springs.tracks(joints), session.bound.character.rig.hips
    if loops:
        loop_in(
            springs,
            tracks.changed(tracks.points[:count]),
            step,
            joints[hips][0] @ np.linalg.inv(joints[hips][count]),
        )
    else:
        springs.settle(tracks)
    return turns_at(springs.swing(tracks, step), steps, (frames - frames[0]) / fps)


def _ends_match(session: Session, span: tuple[float, float]) -> bool:
    """Whether an action is a loop: it ends in its first pose, wherever it has gone."""
    poses: Poses = played_poses(session, np.array(span))[0]
    turns = rotations.multiply(poses.rotation[1], rotations.inverse(poses.rotation[0]))[OBJECT + 1 :]
    return bool(length(rotations.to_vector(turns)).max() < SAME_POSE)
