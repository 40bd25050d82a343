"""Moves props from bone to bone by keying their own transforms, so parents and constraints stay."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Action, Object, Scene

from ....engine.animation.carrying import carried
from ....engine.animation.handovers import Handover
from ....engine.errors import SurefootError
from ....engine.maths.arrays import TINY, Array
from ....engine.pose.poses import Poses
from ....engine.pose.skeleton import OBJECT, Skeleton
from ....engine.schema import Link
from ... import nla
from ...actions.channels import read_pose
from ...actions.write import write_action
from ...data.properties import find
from ...data.store import SurefootRecord
from ...evaluation.frames import sample_frames
from ...rig.armature import object_bone, pose_bones
from ...rig.mount import read_mount
from . import companions
from .output import SimulatedTake

CARRYING_CONSTRAINTS = ("CHILD_OF", "ARMATURE")
"""These work as a parent does. Any other would overrule the prop's keys."""


class _Sighting(NamedTuple):
    """Matrices [frame, 4, 4] of a prop as the user has it."""

    world: Array
    basis: Array


@dataclass(frozen=True, eq=False)
class AttachmentsOutput:
    simulated: SimulatedTake
    props: dict[Object, list[Handover]]
    warnings: list[str]

    def commit(self, record: SurefootRecord) -> list[str]:
        rig = self.simulated.session.rig
        with companions.replacing(rig, record.name, companions.possible_props()) as messages:
            messages += _bake_props(self.simulated, self.props, record) if self.props else []
        return self.warnings + messages


def prepare(simulated: SimulatedTake, drafts: list[Action]) -> AttachmentsOutput:
    """Props follow the bones as Blender plays them, so their keys have to wait for the commit."""
    rig, props, warnings = simulated.session.rig, {}, []
    _check_props(rig, simulated.handovers)
    for name, moves in simulated.handovers.items():
        prop = find(Link.OBJECT, name)
        if holder := companions.other_holder(rig, prop):
            warnings.append(f'"{name}" stays with "{holder.name}": choose a duplicate of it under Events')
        else:
            props[prop] = moves
    return AttachmentsOutput(simulated, props, warnings)


def _check_props(rig: Object, handovers: dict[str, list[Handover]]) -> None:
    bones = {"", *(bone.name for bone in pose_bones(rig))}
    for name, moves in handovers.items():
        prop = find(Link.OBJECT, name)
        if prop is None or not prop.users_scene or not prop.is_editable:
            raise SurefootError(f'The prop "{name}" is deleted or linked: choose another under Events')
        if prop == rig or rig in prop.children_recursive:
            raise SurefootError(f'"{name}" carries the character, so it cannot be its prop: choose another')
        if abs(np.linalg.det(np.array(prop.matrix_basis))) < TINY:
            raise SurefootError(f'The prop "{name}" is scaled to nothing: give it a size')
        nla.check_editable(prop)
        for constraint in prop.constraints:
            if constraint.enabled and constraint.influence and constraint.type not in CARRYING_CONSTRAINTS:
                raise SurefootError(
                    f'The constraint "{constraint.name}" would keep "{name}" from changing bones: '
                    "parent it to its bone instead, or use Child Of"
                )
        for _, event in moves:
            if event.bone not in bones:
                raise SurefootError(f'There is no bone "{event.bone}" for "{name}": choose one under Events')


def _bake_props(
    simulated: SimulatedTake, props: dict[Object, list[Handover]], record: SurefootRecord
) -> list[str]:
    """Keys the props, once the armature's bake plays and their earlier ones do not."""
    rig, scene, frames = simulated.session.rig, simulated.session.scene, simulated.frames
    names = {event.bone for moves in props.values() for _, event in moves}
    names |= {_home_bone(prop, rig) for prop in props}
    bones, sightings = _watch(rig, scene, sorted(names - {""}), list(props), frames)
    messages = []
    for (prop, moves), seen in zip(props.items(), sightings, strict=True):
        world = carried(seen.world, bones, _home_bone(prop, rig), moves, simulated.times)
        skeleton = Skeleton((object_bone(prop),))
        poses = _as_channels(prop, skeleton, seen.basis @ np.linalg.pinv(seen.world) @ world)
        action = write_action("Surefoot Prop", prop, skeleton, poses, frames, True)
        messages += companions.install(prop, action, record)
    return messages


def _home_bone(prop: Object, rig: Object) -> str:
    """The bone that the user has put the prop on, if any."""
    for constraint in (found for found in prop.constraints if found.enabled and found.influence):
        holders: Any = getattr(constraint, "targets", [constraint])
        for holder in holders:
            if holder.target == rig and rig.pose and holder.subtarget in rig.pose.bones:
                return holder.subtarget
    if prop.parent == rig:
        return prop.parent_bone if prop.parent_type == "BONE" else ""
    return _home_bone(prop.parent, rig) if prop.parent else ""


def _watch(
    rig: Any, scene: Scene, bones: list[str], props: list[Object], frames: Array
) -> tuple[dict[str, Array], list[_Sighting]]:
    """Plays the take, since only Blender knows what parents, constraints and a polish layer add up to."""

    def read() -> Array:
        posed = [rig.matrix_world @ rig.pose.bones[name].matrix for name in bones]
        return np.array([*posed, *(m for prop in props for m in (prop.matrix_world, prop.matrix_basis))])

    rows = sample_frames(scene, frames, read)
    columns = iter(np.swapaxes(np.array(rows), 0, 1))
    return {name: next(columns) for name in bones}, [_Sighting(next(columns), next(columns)) for _ in props]


def _as_channels(prop: Object, skeleton: Skeleton, bases: Array) -> Poses:
    """A basis matrix includes the delta transforms, and keys do not."""
    poses = read_pose(prop, skeleton).repeated(len(bases))
    poses.set_basis(OBJECT, bases)
    return replace(read_mount(prop), parent=np.eye(4)).to_local(poses)
