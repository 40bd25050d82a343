"""The action that a bake leaves on the armature."""

from dataclasses import dataclass, replace

import numpy as np
from bpy.types import Action

from ....engine.maths.arrays import Array
from ....engine.model.controller import Travel
from ....engine.pose.poses import Poses
from ....engine.pose.skeleton import OBJECT
from ... import nla
from ...actions import ownership
from ...actions.changed import changed_paths
from ...actions.channels import transform_channels
from ...actions.slots import curves_for, keyed_paths
from ...actions.write import round_arcs, write_action
from ...character import layer_weights
from ...character.sessions import Session
from ...data.store import SurefootRecord, store_of
from ...evaluation.frames import sample_frames
from ...nla import Made, overlays
from ...refine.reduction import reduce_in_place
from ...rig.mount import Mount, mount_moves, parent_space
from .output import SimulatedTake


@dataclass(frozen=True, eq=False)
class ArmatureOutput:
    session: Session
    action: Action

    def commit(self, record: SurefootRecord) -> list[str]:
        rig, action, old, start = self.session.rig, self.action, record.bake, record.take.start.frame
        with overlays.lifted(rig, self.session.scene):
            replaced = nla.install(rig, action, old, start, nla.current_values(rig, action))
            if old:
                nla.follow_start(rig, old, action)
            layer_weights.carry_over(rig, replaced, action)
            record.bake = action
            # The bakes of other takes are held by their records, but the user's copies by nothing.
            held = {old, *(other.bake for other in store_of(rig).takes)}
            strays = ownership.retire(found for found in replaced if found not in held)
            with ownership.replacing([old] if old else [], record) as messages:
                name = f"{rig.name} {record.take.name}"
                record.fingerprint = ownership.sign(action, name, just_written=True)
        return messages + strays


def prepare(simulated: SimulatedTake, drafts: list[Action]) -> ArmatureOutput:
    session, frames = simulated.session, simulated.frames
    rig, skeleton, settings = session.rig, session.bound.skeleton, session.bound.character.controller.output
    poses = _mount(session, frames).to_local(simulated.posed.poses)
    paths = _keyed_paths(simulated, poses)
    action = write_action(
        "Surefoot Bake", rig, skeleton, poses, frames, True, paths, simulated.take.background
    )
    drafts.append(nla.tag(action, Made.BAKE))
    carriers = {OBJECT, *skeleton.roots} if settings.travel is Travel.ROOT_BONE else {OBJECT}
    arcs = {c.path for c in transform_channels(skeleton) if c.bone in carriers and c.part == "location"}
    for curve in curves_for(action, rig):
        if curve.data_path in arcs:
            round_arcs(curve, simulated.posed.in_flight)
    if settings.reduce_keys:
        reduce_in_place(rig, action, session.scene, settings.tolerance, settings.quantise)
    return ArmatureOutput(session, action)


def _mount(session: Session, frames: Array) -> Mount:
    """The rig's mount, with its parent's space on each frame if that moves."""
    if not mount_moves(session.rig):
        return session.bound.mount
    spaces = sample_frames(session.scene, frames, lambda: parent_space(session.rig))
    return replace(session.bound.mount, parent=np.array(spaces))


def _keyed_paths(simulated: SimulatedTake, poses: Poses) -> set[str]:
    """The channels to key: the travel, all that a clip or the last bake keys, and all that would change."""
    session, old = simulated.session, simulated.record.bake if simulated.record else None
    rig, skeleton, paths = session.rig, session.bound.skeleton, session.bound.keyed
    if simulated.take.background:
        paths = {extra.path for extra in skeleton.extras}
    paths = paths | keyed_paths(old, rig)
    paths |= {c.path for c in transform_channels(skeleton) if c.bone == OBJECT and c.part != "scale"}
    return paths | changed_paths(skeleton, poses, overlays.pose_beneath(rig, skeleton))
