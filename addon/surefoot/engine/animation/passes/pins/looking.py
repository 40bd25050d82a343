"""Look At: shares a turn toward a point over the spine, the neck and the head."""

import numpy as np

from ....anatomy.rig import Rig
from ....errors import SurefootError
from ....ik.chains import Goal, Linkage
from ....ik.limits import FREE, Y
from ....ik.rigging import bone_joint, bone_number, chain_above, is_head, neck_bones, spine_bones, turn_bones
from ....maths import rotations
from ....maths.arrays import UP, Array, blurred, cross, ease, envelope, length, rejection, unit
from ....maths.placement import FORWARD, LEFT, yaw_of
from ....model.pins import Pin
from ....pose.kinematics import head, orientation
from ....pose.poses import Poses
from ....pose.skeleton import OBJECT
from .holds import Hold

STEEPEST = np.radians(65.0)
BEHIND = np.radians(125.0)
"""From here on round, the look comes back to the front, so that it never has to change sides at once."""
SWING_SECONDS = 0.3
SPINE_SHARE, NECK_SHARE, HEAD_SHARE = 0.3, 0.3, 0.4
SQUARE = np.cos(np.radians(28.0))
LEVEL = np.cos(np.radians(0.5))
PASSES = 3
"""Turning moves the head, which then sees the target from somewhere else."""


def look_at(rig: Rig, poses: Poses, hold: Hold, spine_freedom: Array, fps: float) -> None:
    """Changes world-space `poses` in place, fully. `spine_freedom` [frame] is 0 where it must not turn."""
    bones, shares, face = _chain(rig, hold.pin, spine_freedom)
    eye = bones[-1]
    base = rig.hips_mover if is_head(rig, eye) else rig.skeleton.bones[bones[0]].parent
    before, unturned = rig.kinematics(poses, [*bones, base]), poses.rotation.copy()
    rest = rotations.from_matrix(np.array([rig.skeleton.bones[bone].rest for bone in (base, eye)]))
    body, facing = (
        rotations.multiply(orientation(before, bone), rotations.multiply(rotations.inverse(rested), face))
        for bone, rested in zip((base, eye), rest, strict=True)
    )
    if is_head(rig, eye):
        body = _levelled(body)
    posed = _bearing(body, rotations.rotate(facing, FORWARD))
    joints = [
        bone_joint(rig, poses, before, bone, number - 1, head(before, eye), FREE)
        for number, bone in enumerate(bones)
    ]
    linkage = Linkage.of(joints, [Goal(len(bones) - 1, head(before, eye), hold.target)])
    for _ in range(PASSES):
        seen = _bearing(body, hold.target - head(rig.kinematics(poses, [eye]), eye))
        change = _within_reach(seen, hold.pin.widest, round(SWING_SECONDS * fps)) - posed
        turns = [
            rotations.multiply(
                _faced(body, posed + share[:, None] * change), rotations.inverse(_faced(body, posed))
            )
            for share in shares
        ]
        poses.rotation[:] = unturned
        turn_bones(rig, poses, before, bones, linkage.place(linkage.angles_for(turns)).turns)


def _chain(rig: Rig, pin: Pin, spine_freedom: Array) -> tuple[list[int], Array, Array]:
    """The bones; how much of the turn is done by each one [bone, frame]; how the last one faces at rest."""
    if not (pin.bone or rig.body.head):
        raise SurefootError("This armature has no head that can be found: choose the bone that should look")
    bone = bone_number(rig.skeleton, pin.bone or rig.body.head)
    if is_head(rig, bone):
        spine, neck, face = spine_bones(rig), neck_bones(rig), _head_at_rest(rig)
        parts: list[Array | float] = [SPINE_SHARE / len(spine) * spine_freedom for _ in spine]
        parts += [NECK_SHARE / (len(neck) - 1) for _ in neck[1:]]
        parts.append(HEAD_SHARE)
        bones, parts = [*spine, *neck][-pin.chain_length :], parts[-pin.chain_length :]
    else:
        bones = chain_above(rig.skeleton, bone, pin.chain_length or 1)
        parts, face = [1.0 for _ in bones], _pointing_at_rest(rig, bone)
    done = np.cumsum(np.broadcast_arrays(spine_freedom, *parts)[1:], axis=0)
    return bones, done / done[-1], face


def _head_at_rest(rig: Rig) -> Array:
    """Character space in the armature's, at rest. Nearly every rig is built square to its axes."""

    def at_rest(bone: int, direction: Array) -> Array:
        local = np.linalg.solve(rig.standing[bone][0, :3, :3], direction)
        return unit(rig.skeleton.bones[bone].rest[:3, :3] @ local)

    def squared(direction: Array) -> Array:
        seen = [at_rest(bone, direction) for bone in (rig.number(rig.body.head), rig.hips)]
        return next((np.round(way) for way in seen if np.abs(way).max() > SQUARE), seen[0])

    # An object that is itself the hips leans with them, and its axes say nothing.
    ahead, up = (unit(np.linalg.solve(rig.standing[OBJECT][0, :3, :3], way)) for way in (FORWARD, UP))
    return _facing(ahead, up) if np.abs(up).max() < LEVEL else _facing(squared(FORWARD), squared(UP))


def _pointing_at_rest(rig: Rig, bone: int) -> Array:
    """Any bone but the head looks along itself."""
    axes = rig.skeleton.bones[bone].rest[:3, :3]
    up = unit(np.linalg.solve(rig.standing[OBJECT][0, :3, :3], UP))
    return _facing(axes @ Y, up if abs(up @ axes @ Y) < SQUARE else axes[:, 2])


def _facing(forward: Array, up: Array) -> Array:
    up = unit(rejection(up, forward))
    return rotations.from_matrix(np.column_stack([cross(up, forward), -forward, up]))


def _levelled(body: Array) -> Array:
    """Hips that sway or lean still look round the vertical; those that lie down do not."""
    up = rotations.rotate(body, UP)
    tilt = rotations.to_vector(rotations.between(up, UP)) * ease(up[:, 2:] / 0.6)
    return rotations.multiply(rotations.from_vector(tilt), body)


def _bearing(body: Array, directions: Array) -> Array:
    """[frame, (yaw, pitch)] as the body sees them."""
    seen = rotations.rotate(rotations.inverse(body), directions)
    return np.column_stack([rotations.wrapped(yaw_of(seen)), np.arctan2(seen[:, 2], length(seen[:, :2]))])


def _faced(body: Array, bearing: Array) -> Array:
    turn = rotations.multiply(rotations.about(UP, bearing[:, 0]), rotations.about(LEFT, -bearing[:, 1]))
    return rotations.multiply(body, turn)


def _within_reach(bearing: Array, widest: float, swing: int) -> Array:
    """Behind the body and over its head the yaw fades out, and takes ±`swing` frames to change sides."""
    yaw, pitch = np.abs(bearing).T
    kept = ease((np.pi - yaw) / (np.pi - max(BEHIND, widest)))
    kept *= ease((0.5 * np.pi - pitch) / (0.5 * np.pi - STEEPEST))
    held = np.clip(bearing, (-widest, -STEEPEST), (widest, STEEPEST))
    held[:, 0] *= kept
    lost = envelope((kept < 1.0).astype(float), swing)[:, None]
    return held + (blurred(held, swing) - held) * lost
