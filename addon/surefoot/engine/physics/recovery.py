"""Lays a ragdoll into an animation: the fall, the way back to its feet, and the rest from where it lay."""

import numpy as np

from ..maths import rotations
from ..maths.arrays import UP, Array, blurred, ease, envelope
from ..maths.placement import Placement, yaw_of
from ..pose.clip import Clip
from ..pose.editing import move_object_alone
from ..pose.kinematics import head
from ..pose.poses import Poses
from ..pose.skeleton import OBJECT
from .body import RagdollBody

FLINCH_SECONDS, RISING_SECONDS, CLIP_FADE = 0.3, 1.0, 0.4
"""The blend back from a flinch; from the ground with no clip; and into and out of a get-up clip."""
LEVELLING_SECONDS = 0.25
FALLEN = 0.4
"""Legs; a body whose hips end this far from the animation's has fallen, and has to get up."""


def lay_in(
    body: RagdollBody, poses: Poses, times: Array, start: int, fall: Poses, get_up: Clip | None
) -> None:
    """Changes `poses` in place from the frame `start` on, where `fall` begins."""
    rig, poses, times, last = body.rig, poses[start:], times[start:], len(fall) - 1
    played, fallen = (head(rig.kinematics(one, [rig.hips]), rig.hips) for one in (poses, fall))
    has_fallen = np.linalg.norm(fallen[last] - played[last]) > FALLEN * rig.leg
    get_up = get_up if has_fallen else None
    seconds = get_up.duration + CLIP_FADE if get_up else RISING_SECONDS if has_fallen else FLINCH_SECONDS
    since = times[last:] - times[last]
    if has_fallen:
        poses.location[:, OBJECT] += _offsets(
            body, played, fallen, times, ease((since - seconds) / CLIP_FADE + 1.0)
        )
    rising = since[since < seconds]
    whole = Poses.joined([fall[:last], fall[last:].repeated(len(rising))])
    frames, later = slice(len(whole)), slice(last, len(whole))
    _park(body, whole, poses[frames])
    if get_up and len(rising) > 1:
        clip = _placed(body, get_up, rising, fall[last:], times[last])
        _park(body, clip, poses[later])
        _blend(whole[later], clip, ease(rising / CLIP_FADE))
    fade = CLIP_FADE if get_up else seconds
    _blend(whole[later], poses[later], ease((rising - seconds) / fade + 1.0))
    if has_fallen and len(rising) > 1:
        _keep_above_ground(body, whole[later], times[later])
    for mine, new in zip(poses.arrays, whole.arrays, strict=True):
        mine[frames] = new


def _offsets(body: RagdollBody, played: Array, fallen: Array, times: Array, going: Array) -> Array:
    """What takes the animation along with the fall, holds it while the body gets up, and then lets it go."""
    last = len(fallen) - 1
    steps = np.diff(played[last:], axis=0) * going[1:, None]
    path = np.vstack([fallen, fallen[last] + np.cumsum(steps, axis=0)])
    offsets, height = path - played, float(played[0, 2] - body.ground(played[:1], times[:1])[0])
    own = body.ground(played, times)
    # The way on is looked for from the height that the animation would have there.
    lying = body.ground(fallen[last:], times[last : last + 1])[0]
    path[last + 1 :, 2] += np.nan_to_num(lying + height - fallen[last, 2])
    rise = body.ground(path, times) - own
    known = np.flatnonzero(np.isfinite(rise))
    rise = np.interp(np.arange(len(rise)), known, rise[known]) if len(known) else np.zeros(len(rise))
    offsets[:, 2] = blurred(rise, round(LEVELLING_SECONDS * body.fps))
    return offsets


def _park(body: RagdollBody, poses: Poses, like: Poses) -> None:
    """Puts the object where `like` has it, and leaves the body, so that the two can be blended."""
    if body.rig.hips_mover != OBJECT:
        move_object_alone(body.rig.skeleton, poses, like.location[:, OBJECT], like.rotation[:, OBJECT])


def _blend(poses: Poses, toward: Poses, weights: Array) -> None:
    # One way round for all frames, or a bone half a turn from its goal would flip on the way.
    goal = rotations.continuous(np.concatenate([poses.rotation[:1], toward.rotation]))[1:]
    poses.rotation[:] = rotations.normalized(
        poses.rotation + (goal - rotations.continuous(poses.rotation)) * weights[:, None, None]
    )
    for mine, theirs in (
        (poses.location, toward.location),
        (poses.scale, toward.scale),
        (poses.extras, toward.extras),
    ):
        mine += (theirs - mine) * weights.reshape(-1, *[1] * (mine.ndim - 1))


def _placed(body: RagdollBody, clip: Clip, since: Array, lying: Poses, time: float) -> Poses:
    """The get-up clip, starting with its hips on the body's and its head the same way."""
    rig = body.rig
    poses = Poses.unpacked(
        clip.sample(np.minimum(since, clip.duration), np.ones(len(since))), len(rig.skeleton)
    )
    rotations.normalize(poses.rotation)
    top = rig.number(rig.body.head, rig.body.chest, rig.body.hips)
    own, real = (rig.kinematics(one, [rig.hips, top]) for one in (poses[:1], lying))
    yaws = [float(yaw_of(head(one, top) - head(one, rig.hips))[0]) for one in (own, real)]
    turned = Placement(np.zeros(3), yaws[1] - yaws[0])
    hips = head(real, rig.hips)
    spot = hips[0] - turned.points(head(own, rig.hips)[0])
    spot[2] = np.nan_to_num(body.ground(hips, np.array([time]))[0], nan=spot[2])
    return Placement(spot, turned.yaw).place(poses)


def _keep_above_ground(body: RagdollBody, poses: Poses, times: Array) -> None:
    """A blend of two poses takes no notice of the floor, so the whole body is lifted out of it."""
    joints = body.joints(poses)
    points = np.concatenate(
        [part.carried(body.rig, joints, part.outline[::3]) for part in body.parts], axis=1
    )
    ground = body.ground(points.reshape(-1, 3), np.repeat(times, points.shape[1])).reshape(points.shape[:2])
    depths = np.nan_to_num(ground - points[..., 2]).max(axis=1).clip(0.0)
    edges = np.minimum(ease((times - times[0]) / 0.1), ease((times[-1] - times) / CLIP_FADE))
    poses.location[:, OBJECT] += (envelope(depths, 1) * edges)[:, None] * UP
