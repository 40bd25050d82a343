"""Makes the action of a rig's ragdolls, over whatever plays."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from bpy.types import Action

from ...engine.clips.masks import bone_mask
from ...engine.collision.world import World
from ...engine.errors import SurefootError
from ...engine.maths.arrays import Array, triple
from ...engine.model.physics import Physics, RagdollRange
from ...engine.physics.body import RagdollBody
from ...engine.physics.going_on import carry_along, go_on_with
from ...engine.physics.parts import SolidPart, part_settings, solid_parts
from ...engine.physics.ragdoll import tumbled
from ...engine.physics.recovery import GetUp, lay_in, made_get_up, rise_after
from ...engine.pose.poses import Poses
from ...engine.runtime.character import Character
from ..actions.slots import curves_for
from ..character.sessions import Session
from ..evaluation.frames import at_frame
from ..evaluation.rigid_bodies import solve_rigid
from ..nla import playing_motions
from ..rig.skin import read_skin
from ..rig.swivels import read_swivels
from ..timeline import extend_to, frame_range
from ..world.query import open_query
from .played import frames_between, overlay_action, played_poses
from .ragdoll_ranges import ragdoll_ranges
from .resuming import TakeBeneath

RECOVERY_SECONDS = 0.6
"""Kept free after a ragdoll's end, besides the get-up clip."""
SKIN_POINTS = 16_000
FLOOR_SAMPLES = 30


def with_parts(session: Session, physics: Physics) -> Physics:
    """With the body's parts measured on its skin, unless they have been."""
    if physics.parts:
        return physics
    return replace(physics, parts=part_settings(session.bound.character.rig, _solid_parts(session, physics)))


def _solid_parts(session: Session, physics: Physics) -> list[SolidPart]:
    rig = session.bound.character.rig
    skin = read_skin(session.rig, rig.skeleton, SKIN_POINTS)
    return solid_parts(rig, physics.parts, skin)


def check_range(session: Session, span: RagdollRange) -> None:
    character = session.bound.character
    if span.end <= span.start:
        raise SurefootError(f"The ragdoll ends on frame {span.end}, and starts on {span.start}: end it later")
    if span.layer and span.layer not in (layer.name for layer in character.layers):
        raise SurefootError(f'There is no layer called "{span.layer}": choose another, or none')
    if not (character.rig.legs or character.rig.arms):
        raise SurefootError(f'No limbs were found on "{session.rig.name}": choose them under Body')
    frames_between(span.start, span.end)


def ragdoll_action(session: Session, messages: list[str]) -> Action | None:
    scene, character = session.scene, session.bound.character
    controller = character.controller
    if not (ranges := ragdoll_ranges(session.rig, scene, controller)):
        return None
    get_up = _get_up(character)
    frames = frames_between(ranges[0].start - 1, _last_frame(session, ranges[-1], get_up))
    for span in ranges:
        check_range(session, span)
    played, spaces, unread = _beneath(session, frames, ranges[-1])
    with _opened_body(session, frames[0], played) as body:
        poses = _with_falls(session, body, played.copy(), ranges, get_up, messages)
    if len(poses) > len(frames):
        frames = frames_between(frames[0], frames[0] + len(poses) - 1)
        later, later_spaces = played_poses(session, frames[len(played) :])
        played, spaces = Poses.joined([played, later]), np.concatenate([spaces, later_spaces])
        extend_to(scene, frames[-1])
    return overlay_action(session, "Ragdoll", frames[1:], poses[1:], played[1:], spaces[1:], unread)


def _get_up(character: Character) -> GetUp:
    physics = character.controller.physics
    if physics.get_up:
        return GetUp(character.library.clip(physics.get_up, cyclic=False))
    return made_get_up(character.rig, physics.get_up_time)


def _last_frame(session: Session, span: RagdollRange, get_up: GetUp) -> int:
    """Of the scene, or of the recovery from a ragdoll that ends before the scene does."""
    seconds, end = RECOVERY_SECONDS + get_up.clip.duration, frame_range(session.scene).last
    return span.end if span.end >= end else max(end, span.end + math.ceil(seconds * session.fps))


@contextmanager
def _opened_body(session: Session, frame: float, played: Poses) -> Iterator[RagdollBody]:
    """The time 0 of its level is that frame."""
    rig, character = session.rig, session.bound.character
    motor = character.controller.motor
    # The pose in which the skin is read shows in its last digits, and those decide how the body falls.
    with at_frame(session.scene, frame):
        parts = _solid_parts(session, character.controller.physics)
    with open_query(rig, session.scene, session.view_layer, motor.colliders, frame, ()) as query:
        gravity, swivels = query.gravity * motor.gravity_scale, read_swivels(rig, character.rig)
        body = RagdollBody(character.rig, parts, query.world, gravity, session.fps, swivels)
        yield replace(body, world=_with_floor(body, played))


def _with_falls(
    session: Session,
    body: RagdollBody,
    poses: Poses,
    ranges: list[RagdollRange],
    get_up: GetUp,
    messages: list[str],
) -> Poses:
    """`poses` begin a frame before the first range. A take that is resumed may make them longer."""
    first, take = ranges[0].start - 1, TakeBeneath(session)
    while ranges:
        span, *ranges = ranges
        poses = poses.held(_last_frame(session, span, get_up) - first + 1)
        start, end, times = span.start - first, span.end - first, np.arange(len(poses)) / body.fps
        within, free = slice(start - 1, end + 1), _slack(session, body.parts, span)
        fall = tumbled(
            body, poses[within], times[within], span.strength, free, np.array(span.push), solve_rigid
        )
        rise = rise_after(body, fall, poses[[end]], times[end], get_up)
        held = carry_along(body, poses[start:], times[start:], fall, rise) if rise else None
        resumed = take.resumed(span, rise) if rise and end + 1 < len(poses) else None
        if resumed:
            poses = Poses.joined([poses[:start], go_on_with(poses[start:end], resumed.poses)]).held(
                len(poses)
            )
            ranges, times = resumed.ranges, np.arange(len(poses)) / body.fps
        elif held is not None:
            messages.append(
                f"After the ragdoll it runs into a wall on frame {span.start + held}, since it goes on "
                "from where it lay: start a new take there, or change the fall"
            )
        lay_in(body, poses[start:], times[start:], fall, rise, waiting=bool(resumed))
    messages += take.messages
    return poses


def _beneath(session: Session, frames: Array, last: RagdollRange) -> tuple[Poses, Array, set[str]]:
    """The poses that play, the parent's space, and the channels that may differ from those poses.

    A body that stays limp to the end never sees the rest of the animation, so that is not read.
    """
    rig, rows = session.rig, np.arange(len(frames))
    if last.end < frames[-1] or last.strength or last.layer or rig.parent:
        return *played_poses(session, frames), set()
    played, spaces = played_poses(session, frames[frames <= last.start])
    rows = np.minimum(rows, len(played) - 1)
    actions = playing_motions(rig)
    curves = (curve for action in actions for curve in curves_for(action, rig))
    # A curve of one key changes nothing, unless another action takes over from it.
    unread = {curve.data_path for curve in curves if len(curve.keyframe_points) != 1 or len(actions) > 1}
    return played[rows], spaces[rows], unread


def _slack(session: Session, parts: list[SolidPart], span: RagdollRange) -> list[bool]:
    """Whether physics takes each part. It takes all that hangs from one that it has."""
    character = session.bound.character
    layer = next((one for one in character.layers if one.name == span.layer), None)
    mask, free = bone_mask(layer, character.rig) if layer else None, list[bool]()
    for part in parts:
        free.append(mask is None or mask[part.bone] > 0.5 or (part.parent >= 0 and free[part.parent]))
    return free


def _with_floor(body: RagdollBody, played: Poses) -> World:
    """With nothing under the character, there is an endless floor at the lowest that its soles get."""
    joints = body.joints(played[:: len(played) // FLOOR_SAMPLES + 1])
    points: Array = np.concatenate(
        [part.carried(body.rig, joints, part.outline) for part in body.parts], axis=1
    )
    if body.world.raycast(triple(points[0].mean(axis=0)), (0.0, 0.0, -1.0), math.inf):
        return body.world
    return body.world.view(floor=float(np.quantile(points[..., 2].min(axis=1), 0.1)))
