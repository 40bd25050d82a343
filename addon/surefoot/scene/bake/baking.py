"""Simulates a take and leaves the result as an action."""

import math
from dataclasses import replace

import numpy as np
from bpy.types import Action, Object

from ...engine.animation.pipeline import PosedTake, evaluate_poses
from ...engine.inputs.playback import STEPPING_SHARE, step_through, take_messages
from ...engine.jobs import Job
from ...engine.maths.arrays import Array
from ...engine.model.controller import Travel
from ...engine.model.take import Key, Take
from ...engine.pose.poses import Poses
from ...engine.pose.skeleton import OBJECT
from ...engine.runtime.handovers import handovers
from ...engine.runtime.report import Report, make_report
from ...engine.schema import Link, linked
from .. import nla
from ..actions.changed import changed_paths
from ..actions.channels import read_pose, transform_channels
from ..actions.slots import curves_for
from ..actions.write import fingerprint, round_arcs, write_action
from ..character import layer_weights
from ..character.cautions import cautions
from ..character.sessions import Session
from ..character.starts import read_start
from ..data import properties
from ..data.store import SurefootRecord, add_record, pose_from_text, pose_to_text, store_of
from ..nla import Made
from ..rig.mount import mount_moves, parent_space
from ..timeline import go_to, returning
from . import pins, takes
from .outputs import attachments, companions
from .outputs.shape_keys import bake_shape_keys
from .reduction import reduce_in_place, removed_on_error


def bake(
    session: Session, take: Take, record: SurefootRecord | None, new_key: Key | None = None
) -> Job[Report]:
    """Bakes `take`, and stores it in `record` or a new one.

    The take is lengthened to hold all of `new_key`. If that key fails, so does the bake.
    """
    old = record.bake if record else None
    opening = _opening(session, take, record)
    with session.agent(take) as agent:
        take, times = yield from step_through(agent, session.fps, lengthen=bool(new_key))
        messages = [*take_messages(agent, session.fps, new_key), *cautions(session, take, record)]
        frames, moves = take.start.frame + times * session.fps, handovers(agent.trace)
        attachments.check_props(session.rig, moves)
        yield STEPPING_SHARE
        weights = layer_weights.keyed_weights(session.rig, frames)
        performance = evaluate_poses(agent, times, opening, layer_weights=weights)
    yield 0.9

    report = make_report(agent.trace, [*messages, *performance.messages], performance.slide)
    with pins.lifted(session.rig, session.scene, session.view_layer, report.messages):
        action = _write(session, performance, frames, old)
        session.keep_set_up()
        _remember_extras(session)
        record = record or add_record(session.rig)
        properties.write(record.take, take)
        record.objects = "\n".join(sorted(linked(take, Link.OBJECT)))
        record.opening = pose_to_text(opening, session.cast.skeleton) if opening else ""
        report.messages.extend(_install(session.rig, record, action, take.start.frame))
    with companions.replacing(session.rig, record.name) as notes:
        report.messages.extend(notes)
        bake_shape_keys(session.rig, session.cast.skeleton, performance.poses, frames, record)
        attachments.bake_props(session.rig, session.scene, moves, times, frames, record)
    record.report = report.to_text()
    action.name = f"{session.rig.name} {take.name}"
    takes.show_markers(session.scene, session.rig)
    session.scene.frame_end = max(
        session.scene.frame_end, math.ceil(take.start.frame + times[-1] * session.fps - 1e-3)
    )
    go_to(session.scene, session.scene.frame_current_final)
    return report


def _install(rig: Object, record: SurefootRecord, action: Action, start: float) -> list[str]:
    """Makes `action` the record's bake, in place of the last one. Returns messages."""
    old = record.bake
    edited = old is not None and fingerprint(old) != record.fingerprint
    replaced = nla.replaced_bakes(rig, old, start)
    nla.install(rig, action, old, start, nla.current_values(rig, action))
    layer_weights.carry_over(rig, replaced, action)
    record.bake, record.fingerprint = action, fingerprint(action, just_written=True)
    return nla.retire(old, edited) if old else []


def _remember_extras(session: Session) -> None:
    """One that a clip has brought in since set-up would otherwise start from whatever this bake shows."""
    store, figure = store_of(session.rig), session.cast.character.figure
    if figure.skeleton.extras:
        pose = pose_from_text(store.pose, figure.skeleton, figure.reference)
        store.pose = pose_to_text(pose, figure.skeleton)


def _opening(session: Session, take: Take, record: SurefootRecord | None) -> Poses | None:
    """The pose to fade in from. One that is the same but for rounding stays, so that the keys do too."""
    bake = record.bake if record else None
    if not nla.actions_below(session.rig, bake, take.start.frame):
        return None
    _, pose = read_start(session.cast, session.scene, bake, take.start.frame)
    if pose and record and record.opening:
        stored = pose_from_text(record.opening, session.cast.skeleton, pose)
        if np.allclose(stored.packed(), pose.packed(), atol=1e-4, rtol=1e-5):
            return stored
    return pose


def _write(session: Session, performance: PosedTake, frames: Array, old: Action | None) -> Action:
    rig, cast = session.rig, session.cast
    mount = cast.mount
    if mount_moves(rig):
        with returning(session.scene):
            spaces = []
            for frame in frames.tolist():
                go_to(session.scene, frame)
                spaces.append(parent_space(rig))
        mount = replace(mount, parent=np.array(spaces))
    poses = mount.to_local(performance.poses)
    action = write_action(
        "Surefoot Bake", rig, cast.skeleton, poses, frames, True, _paths(session, poses, old)
    )
    carriers = (
        {OBJECT, *cast.skeleton.roots}
        if cast.character.controller.output.travel is Travel.ROOT_BONE
        else {OBJECT}
    )
    arcs = {c.path for c in transform_channels(cast.skeleton) if c.bone in carriers and c.part == "location"}
    for curve in curves_for(action, rig):
        if curve.data_path in arcs:
            round_arcs(curve, performance.in_flight)
    if (output := cast.character.controller.output).reduce_keys:
        with removed_on_error(action):
            reduce_in_place(rig, action, session.scene, output.tolerance, output.quantise)
    return nla.tag(action, Made.BAKE)


def _paths(session: Session, poses: Poses, old: Action | None) -> set[str]:
    """The channels to key: all that any clip or earlier action keys, and all that are not at rest."""
    rig, skeleton = session.rig, session.cast.skeleton
    paths = session.cast.keyed | {curve.data_path for curve in (curves_for(old, rig) if old else ())}
    paths |= {c.path for c in transform_channels(skeleton) if c.bone == OBJECT and c.part != "scale"}
    return paths | changed_paths(skeleton, poses, read_pose(rig, skeleton))
