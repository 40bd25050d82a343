"""Lays a ragdoll into an animation: the fall, the way back to its feet, and the rest from where it lay."""

import math

import numpy as np

from ..anatomy.rig import Rig
from ..clips.made_clips import GETTING_UP, SQUAT, made_clip
from ..maths import rotations
from ..maths.arrays import LEVEL, TINY, UP, Array, blurred, ease, envelope, length, rejection, triple, unit
from ..maths.placement import Placement, yaw_of
from ..pose.clip import Clip
from ..pose.editing import move_bone, move_object_alone
from ..pose.kinematics import head, orientation
from ..pose.poses import Poses
from ..pose.skeleton import OBJECT
from .body import RagdollBody

FLINCH_SECONDS, CLIP_FADE = 0.3, 0.4
"""The blend back from a flinch, and those into and out of a get-up clip."""
LEVELLING_SECONDS = 0.25
FALLEN = 0.4
"""Legs; a body whose hips end this far from the animation's has fallen, and has to get up."""
ELBOW_ROOM, WALL = 0.35, 0.5
"""Legs that the hips keep from a wall, whose normal points up or down by less than this."""


def lay_in(
    body: RagdollBody, poses: Poses, times: Array, start: int, fall: Poses, get_up: Clip | None
) -> int | None:
    """Changes `poses` in place from the frame `start` on, where `fall` begins.

    Returns the first frame on which a wall holds back the rest of the animation, if one does.
    """
    rig, poses, times, last = body.rig, poses[start:], times[start:], len(fall) - 1
    played, fallen = (head(rig.kinematics(one, [rig.hips]), rig.hips) for one in (poses, fall))
    has_fallen = np.linalg.norm(fallen[last] - played[last]) > FALLEN * rig.leg
    starts_lying = get_up is not None
    get_up = (get_up or made_clip(rig, GETTING_UP, grounded=True)) if has_fallen else None
    seconds = get_up.duration + CLIP_FADE if get_up else FLINCH_SECONDS
    since = times[last:] - times[last]
    held = None
    if has_fallen:
        offsets, held = _offsets(body, played, fallen, times, ease((since - seconds) / CLIP_FADE + 1.0))
        poses.location[:, OBJECT] += offsets
    rising = since[since < seconds]
    whole = Poses.joined([fall[:last], fall[last:].repeated(len(rising))])
    frames, later = slice(len(whole)), slice(last, len(whole))
    _park(body, whole, poses[frames])
    if get_up and len(rising) > 1:
        clip = _placed(body, get_up, rising, fall[last:], times[last], starts_lying)
        _park(body, clip, poses[later])
        entries = np.full(len(rig.skeleton), CLIP_FADE)
        if not starts_lying:
            # The limbs are drawn in before the body rolls onto them, or it would rise like a plank.
            entries[rig.skeleton.with_ancestors([rig.hips, rig.hips_mover])] = SQUAT.time
        _blend(rig, whole[later], clip, ease(rising[:, None] / entries))
    fade = CLIP_FADE if get_up else seconds
    _blend(rig, whole[later], poses[later], ease((rising - seconds) / fade + 1.0)[:, None])
    if has_fallen and len(rising) > 1:
        _keep_above_ground(body, whole[later], times[later])
    for mine, new in zip(poses.arrays, whole.arrays, strict=True):
        mine[frames] = new
    return None if held is None else start + held


def _offsets(
    body: RagdollBody, played: Array, fallen: Array, times: Array, going: Array
) -> tuple[Array, int | None]:
    """What takes the animation along with the fall, holds it while the body gets up, and then lets it go.

    And the first frame on which a wall is in its way.
    """
    last = len(fallen) - 1
    steps = np.diff(played[last:], axis=0) * going[1:, None]
    path = np.vstack([fallen, fallen[last] + np.cumsum(steps, axis=0)])
    height = float(played[0, 2] - body.ground(played[:1], times[:1])[0])
    own = body.ground(played, times)
    # The way on is looked for from the height that the animation would have there.
    lying = body.ground(fallen[last:], times[last : last + 1])[0]
    path[last + 1 :, 2] += np.nan_to_num(lying + height - fallen[last, 2])
    held = _slide_along_walls(body, path, played, times, last + 1)
    rise = body.ground(path, times) - own
    known = np.flatnonzero(np.isfinite(rise))
    rise = np.interp(np.arange(len(rise)), known, rise[known]) if len(known) else np.zeros(len(rise))
    return np.column_stack([(path - played)[:, :2], blurred(rise, round(LEVELLING_SECONDS * body.fps))]), held


def _slide_along_walls(body: RagdollBody, path: Array, played: Array, times: Array, first: int) -> int | None:
    """Changes the hips' `path` from `first` on, where it meets a wall that the animation itself does not."""

    def wall(point: Array, step: Array, time: float) -> Array | None:
        if length(step) <= TINY:
            return None
        reach = float(length(step)) + ELBOW_ROOM * body.rig.leg
        hit = body.world.raycast(triple(point), triple(step), reach, time)
        return unit(LEVEL * hit.normal) if hit and abs(hit.normal[2]) < WALL else None

    held = None
    for frame in range(first, len(path)):
        here, time = path[frame - 1], times[frame]
        wanted = (path[frame] - here) * LEVEL
        normal = wall(here, wanted, time)
        if normal is None or wall(played[frame - 1], wanted, time) is not None:
            continue
        along, held = rejection(wanted, normal), held or frame
        is_cornered = wall(here, along, time) is not None
        path[frame:] += (0.0 if is_cornered else along) - wanted
    return held


def _park(body: RagdollBody, poses: Poses, like: Poses) -> None:
    """Puts the object where `like` has it, and leaves the body, so that the two can be blended."""
    if body.rig.hips_mover != OBJECT:
        move_object_alone(body.rig.skeleton, poses, like.location[:, OBJECT], like.rotation[:, OBJECT])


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


def _placed(
    body: RagdollBody, clip: Clip, since: Array, lying: Poses, time: float, starts_lying: bool
) -> Poses:
    """With its hips on the body's. Its head lies the same way, or else the hips have the least to turn."""
    rig = body.rig
    poses = Poses.unpacked(
        clip.sample(np.minimum(since, clip.duration), np.ones(len(since))), len(rig.skeleton)
    )
    rotations.normalize(poses.rotation)
    top = rig.number(rig.body.head, rig.body.chest, rig.body.hips)
    own, real = (rig.kinematics(one, [rig.hips, top]) for one in (poses[:1], lying))
    if starts_lying:
        ways = [float(yaw_of(head(one, top) - head(one, rig.hips))[0]) for one in (own, real)]
        yaw = ways[1] - ways[0]
    else:
        turn = rotations.multiply(orientation(real, rig.hips), rotations.inverse(orientation(own, rig.hips)))
        yaw = 2.0 * math.atan2(turn[0, 3], turn[0, 0])
    turned = Placement(np.zeros(3), yaw)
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
