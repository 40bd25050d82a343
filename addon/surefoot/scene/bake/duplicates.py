"""Moves the takes that a duplicated character has inherited to where the user has put it."""

from dataclasses import replace

import numpy as np
from bpy.types import Object, Scene

from ...engine.maths import rotations
from ...engine.maths.arrays import length, triple
from ...engine.maths.placement import FORWARD, Placement, yaw_of
from ...engine.model.take import Start, Take
from ...engine.pose.poses import Poses
from ...engine.pose.skeleton import OBJECT, Skeleton
from .. import nla
from ..actions.channels import SIZES, read_pose
from ..actions.slots import curves_for
from ..data import lineage, properties
from ..data.store import SurefootRecord, store_of
from ..evaluation.scratch import ScratchScene
from ..rig.armature import object_bone
from ..rig.mount import mount_moves, read_mount, world_pose
from ..timeline import go_to

UNMOVED = 1e-4


def carried_along(scene: Scene, rig: Object, record: SurefootRecord, take: Take) -> Take:
    """An inherited take, moved and turned as the character has been: by hand, its parent or its deltas."""
    if not (_is_inherited(rig, record) or _is_moved_member(scene, rig, record)):
        return take
    skeleton, source = Skeleton((object_bone(rig),)), _source(rig, record)
    if record.bake or nla.playing_actions(source):
        expected = read_mount(source).to_world(_animated(scene, rig, skeleton))
    else:
        expected = world_pose(source, Skeleton((object_bone(source),)))
    actual = world_pose(rig, skeleton)
    turn = rotations.multiply(actual.rotation[0, OBJECT], rotations.inverse(expected.rotation[0, OBJECT]))
    before = Placement(expected.location[0, OBJECT], 0.0)
    after = Placement(actual.location[0, OBJECT], float(yaw_of(rotations.rotate(turn, FORWARD))))
    return replace(take, start=_moved(take.start, before, after))


def place_takes(rig: Object, record: SurefootRecord, start: Start) -> list[str]:
    """Before `start` is stored in the record: makes the take the character's own. Returns warnings.

    A move by hand is gone once the frame changes, so the other inherited takes are moved as far now.
    """
    others = [other for other in store_of(rig).takes if other != record and _is_inherited(rig, other)]
    old = properties.read(record.take.start, Start)
    mounts = [read_mount(one) for one in (rig, _source(rig, record))] if others else []
    is_by_hand = all(map(np.allclose, *(vars(mount).values() for mount in mounts))) if mounts else False
    follow = is_by_hand and _is_inherited(rig, record) and old.frame == start.frame
    record.placed_for, messages = lineage.stamp(rig), []
    before, after = (Placement(np.array(one.position), one.facing) for one in (old, start))
    for other in others if follow else ():
        stored = properties.read(other.take.start, Start)
        if (moved := _moved(stored, before, after)) != stored:
            properties.write(other.take.start, moved)
            other.placed_for = record.placed_for
            messages.append(f'"{other.take.name}" has moved with this duplicate too: simulate it again')
    return messages


def _is_inherited(rig: Object, record: SurefootRecord) -> bool:
    return bool(lineage.original_of(rig)) or _placed_for(rig, record) != lineage.identity_of(rig)


def _is_moved_member(scene: Scene, rig: Object, record: SurefootRecord) -> bool:
    """Whether a member of a crowd has been moved or turned by hand, from where its bake has it."""
    if not (store_of(rig).model and record.bake and nla.playing_actions(rig) == [record.bake]):
        return False
    frame = scene.frame_current_final
    return any(
        abs(getattr(rig, curve.data_path)[curve.array_index] - curve.evaluate(frame)) > UNMOVED
        for curve in curves_for(record.bake, rig)
        if curve.data_path in SIZES
    )


def _placed_for(rig: Object, record: SurefootRecord) -> str:
    return record.placed_for or lineage.identity_of(rig).partition(lineage.SEPARATOR)[0]


def _source(rig: Object, record: SurefootRecord) -> Object:
    """The character that the take was made for, if that can show where it was; else the rig itself."""
    identity = _placed_for(rig, record)
    source = next((elder for elder in lineage.elders(rig) if lineage.identity_of(elder) == identity), rig)
    return rig if mount_moves(source) or mount_moves(rig) else source


def _animated(scene: Scene, rig: Object, skeleton: Skeleton) -> Poses:
    """The object's channels as its animation has them. Asking the scene itself would undo the move."""
    with ScratchScene() as scratch:
        copy = scratch.add_copy(rig)
        go_to(scratch.scene, scene.frame_current_final)
        return read_pose(scratch.evaluated(copy), skeleton)


def _moved(start: Start, before: Placement, after: Placement) -> Start:
    turn = float(after.yaw - before.yaw)
    if max(float(length(after.position - before.position)), abs(turn)) < UNMOVED:
        return start
    position = after.points(before.inverse().points(np.array(start.position)))
    velocity = Placement(np.zeros(3), turn).points(np.array(start.velocity))
    moved = replace(start, position=triple(position), facing=start.facing + turn, velocity=triple(velocity))
    return properties.as_stored(moved)
