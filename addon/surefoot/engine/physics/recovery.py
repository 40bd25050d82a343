"""Lays a ragdoll into an animation: the fall, and the way back to its feet."""

import math
from typing import NamedTuple

import numpy as np

from ..anatomy.rig import Rig
from ..clips.made_clips import GETTING_UP, SQUAT, made_clip
from ..maths import rotations
from ..maths.arrays import UP, Array, ease, envelope
from ..maths.placement import Placement, yaw_of
from ..pose.clip import Clip
from ..pose.editing import move_bone, park_object
from ..pose.kinematics import head, orientation
from ..pose.poses import Poses
from ..pose.skeleton import OBJECT
from .body import RagdollBody

FLINCH_SECONDS, CLIP_FADE = 0.3, 0.4
"""The blend back from a flinch, and those into and out of a get-up clip."""
LIFTING_SECONDS = 0.1
DRAWING_IN, ROLLING = 0.7, 0.3
"""Shares of the time to a squat: when the limbs are there, and when the hips begin to turn."""
FALLEN = 0.4
"""Legs; a body whose hips end this far from the animation's has fallen, and has to get up."""


class GetUp(NamedTuple):
    clip: Clip
    gathering: float = 0.0
    """Seconds in which the body gets into the clip's first pose; zero for a clip that starts lying."""


class Rise(NamedTuple):
    """How and where a body gets back on its feet."""

    clip: Clip
    gathering: float
    place: Placement


def made_get_up(rig: Rig, seconds: float) -> GetUp:
    """Through a squat."""
    stretch = seconds / GETTING_UP[-1].time
    shapes = tuple(shape._replace(time=shape.time * stretch) for shape in GETTING_UP)
    return GetUp(made_clip(rig, shapes, grounded=True), SQUAT.time * stretch)


def rise_after(body: RagdollBody, fall: Poses, played: Poses, time: float, get_up: GetUp) -> Rise | None:
    """None for a body that has only flinched. `played` is the animation at the `time` when the fall ends."""
    rig, top = body.rig, body.rig.trunk_top
    own, real, usual = (
        rig.kinematics(one, [rig.hips, top]) for one in (get_up.clip.poses[:1], fall[-1:], played)
    )
    hips = head(real, rig.hips)
    if np.linalg.norm(hips - head(usual, rig.hips)) <= FALLEN * rig.leg:
        return None
    # A clip's head lies the way that the body's does. Into a squat, the hips have the least to turn.
    if not get_up.gathering:
        ways = [float(yaw_of(head(one, top) - head(one, rig.hips))[0]) for one in (own, real)]
        yaw = ways[1] - ways[0]
    else:
        turn = rotations.multiply(orientation(real, rig.hips), rotations.inverse(orientation(own, rig.hips)))
        yaw = 2.0 * math.atan2(turn[0, 3], turn[0, 0])
    spot = hips[0] - Placement(np.zeros(3), yaw).points(head(own, rig.hips)[0])
    spot[2] = np.nan_to_num(body.ground(hips, np.array([time]))[0], nan=spot[2])
    return Rise(*get_up, Placement(spot, yaw))


def lay_in(
    body: RagdollBody, poses: Poses, times: Array, fall: Poses, rise: Rise | None, waiting: bool
) -> None:
    """Changes `poses` in place. The `fall` begins with them.

    If they are `waiting` where the body rises, it has joined them before they move off, so no foot slips.
    """
    rig, last = body.rig, len(fall) - 1
    seconds = max(rise.clip.duration + CLIP_FADE * (not waiting), CLIP_FADE) if rise else FLINCH_SECONDS
    since = times[last:] - times[last]
    rising = since[since < seconds]
    whole = Poses.joined([fall[:last], fall[last:].repeated(len(rising))])
    frames, later = slice(len(whole)), slice(last, len(whole))
    _park(body, whole, poses[frames])
    if rise and len(rising) > 1:
        clip = rise.place.place(rise.clip.posed(rising))
        _park(body, clip, poses[later])
        _blend(rig, whole[later], clip, _entries(rig, rising, rise.gathering))
    fade = CLIP_FADE if rise else seconds
    _blend(rig, whole[later], poses[later], ease((rising - seconds) / fade + 1.0)[:, None])
    if rise and len(rising) > 1:
        _keep_on_ground(body, whole[later], times[later], rise.gathering)
    for mine, new in zip(poses.arrays, whole.arrays, strict=True):
        mine[frames] = new


def _entries(rig: Rig, since: Array, gathering: float) -> Array:
    """[frame, bone]: how far into the get-up clip the body has come, that long after the fall."""
    if not gathering:
        return ease(since[:, None] / CLIP_FADE)
    # The limbs are drawn in before the body rolls onto them, or it would rise like a plank.
    shares = np.repeat(since[:, None] / (DRAWING_IN * gathering), len(rig.skeleton), axis=1)
    rolled = (since[:, None] / gathering - ROLLING) / (1.0 - ROLLING)
    shares[:, rig.skeleton.with_ancestors([rig.hips, rig.hips_mover])] = rolled
    return ease(shares)


def _park(body: RagdollBody, poses: Poses, like: Poses) -> None:
    """Puts the object where `like` has it, and leaves the body, so that the two can be blended."""
    if body.rig.hips_mover != OBJECT:
        park_object(body.rig.skeleton, poses, like)


def _blend(rig: Rig, poses: Poses, toward: Poses, weights: Array) -> None:
    """`weights` are [frame, bone], or [frame, 1] for all bones. The hips go in a straight line."""
    start, end = (head(rig.kinematics(one, [rig.hips]), rig.hips) for one in (poses, toward))
    # One way round for all frames, or a bone half a turn from its goal would flip on the way.
    goal = rotations.continuous(np.concatenate([poses.rotation[:1], toward.rotation]))[1:]
    poses.rotation[:] = rotations.normalized(
        poses.rotation + (goal - rotations.continuous(poses.rotation)) * weights[..., None]
    )
    for mine, theirs in ((poses.location, toward.location), (poses.scale, toward.scale)):
        mine += (theirs - mine) * weights[..., None]
    poses.extras[:] += (toward.extras - poses.extras) * weights[:, :1]
    joints, hips = rig.kinematics(poses, [rig.hips, rig.hips_mover]), start + (end - start) * weights[:, :1]
    move_bone(rig.skeleton, poses, joints, rig.hips_mover, hips - head(joints, rig.hips))


def _keep_on_ground(body: RagdollBody, poses: Poses, times: Array, gathering: float) -> None:
    """A blend takes no notice of the floor, so the body is lifted, or lowered while it gathers itself."""
    joints = body.joints(poses)
    points = np.concatenate(
        [part.carried(body.rig, joints, part.outline[::3]) for part in body.parts], axis=1
    )
    ground = body.ground(points.reshape(-1, 3), np.repeat(times, points.shape[1])).reshape(points.shape[:2])
    depths = np.nan_to_num(np.fmax.reduce(ground - points[..., 2], axis=1))
    depths = np.maximum(depths, depths * ease((times[0] + gathering - times) / CLIP_FADE))
    edges = np.minimum(
        ease((times - times[0]) / (2.0 * LIFTING_SECONDS)), ease((times[-1] - times) / CLIP_FADE)
    )
    poses.location[:, OBJECT] += (envelope(depths, round(LIFTING_SECONDS * body.fps)) * edges)[:, None] * UP
