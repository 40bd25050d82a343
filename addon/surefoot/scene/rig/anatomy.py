"""Finds an armature's body."""

from collections.abc import Iterator
from dataclasses import replace

import bpy
import numpy as np
from bpy.types import ArmatureConstraint, Constraint, KinematicConstraint, Object

from ...engine.anatomy.body import Body
from ...engine.anatomy.detection.detect import detect_body
from ...engine.anatomy.detection.wiring import Pull, Tie, Wiring
from ...engine.anatomy.detection.witness import SampledGait
from ...engine.authoring.clip_names import Role, pick_clips, unnamed_clips
from ...engine.maths.arrays import Array
from ...engine.pose.poses import Poses
from ...engine.pose.skeleton import Skeleton
from ..actions.read import sample_action
from ..actions.slots import frame_span
from .armature import pose_bones, read_skeleton
from .fitting import fitting_actions
from .skin import read_skin

SHAPELESS = 0.12
"""A rest pose that is narrower than this, for its length, has all its limbs along one axis."""
MOST_WITNESSES, WITNESS_SAMPLES, LONGEST_WITNESS = 4, 40, 120.0
"""Clips that are asked which way is forward, the samples of each, and the frames that those may span."""
UNNAMED_TRUST = 0.8
FULL_INFLUENCE = 0.99
_PULLS = {
    "COPY_TRANSFORMS": Pull.TURN | Pull.PLACE,
    "COPY_ROTATION": Pull.TURN,
    "COPY_LOCATION": Pull.PLACE,
    "ARMATURE": Pull.PLACE,
    "STRETCH_TO": Pull.AIM,
    "DAMPED_TRACK": Pull.AIM,
    "TRACK_TO": Pull.AIM,
    "LOCKED_TRACK": Pull.AIM,
}


def find_body(rig: Object) -> Body:
    """The body map of an armature object, in whatever pose it is. Changes nothing."""
    wiring = read_wiring(rig)
    posed = _world_matrices(rig, wiring.skeleton)
    skin = read_skin(rig, wiring.skeleton)
    return detect_body(wiring, posed, skin, lambda: _walks(rig, wiring.skeleton, bool(len(skin))))


def _walks(rig: Object, skeleton: Skeleton, has_skin: bool) -> Iterator[SampledGait]:
    """Its walk and run by name; or else, unless it is a bare capture, clips whose names say nothing."""
    actions = {action.name: action for action in fitting_actions(rig)}
    picked = pick_clips(list(actions))
    named = [picked[role] for role in (Role.WALK, Role.RUN) if role in picked]
    for name in named or unnamed_clips(list(actions))[: MOST_WITNESSES * has_skin]:
        first, last = frame_span(actions[name])
        frames = np.linspace(first, min(last, first + LONGEST_WITNESS), WITNESS_SAMPLES)
        poses = sample_action(actions[name], rig, skeleton, frames, Poses.at_rest(len(skeleton)))
        yield SampledGait(poses, 1.0 if named else UNNAMED_TRUST)


def read_wiring(rig: Object) -> Wiring:
    skeleton = _with_a_shape(rig, read_skeleton(rig))
    ties = [
        tie
        for posed in pose_bones(rig)
        for constraint in posed.constraints
        for tie in _ties(rig, skeleton, skeleton.index[posed.name], constraint)
    ]
    return Wiring(skeleton, tuple(ties))


def _with_a_shape(rig: Object, skeleton: Skeleton) -> Skeleton:
    """Some captures have a rest pose with every limb along one axis. Only the pose shows the body then."""
    heads = np.array([bone.rest[:3, 3] for bone in skeleton.bones[1:]] or [np.zeros(3)])
    spread = np.linalg.svd(heads - heads.mean(axis=0), compute_uv=False)
    if len(spread) < 2 or spread[1] > SHAPELESS * spread[0]:
        return skeleton
    posed = {bone.name: np.array(bone.matrix) for bone in pose_bones(rig)}
    return Skeleton(tuple(replace(bone, rest=posed.get(bone.name, bone.rest)) for bone in skeleton.bones))


def _world_matrices(rig: Object, skeleton: Skeleton) -> Array:
    evaluated = rig.evaluated_get(bpy.context.evaluated_depsgraph_get())
    posed = {bone.name: np.array(bone.matrix) for bone in pose_bones(evaluated)}
    local = np.array([posed.get(bone.name, bone.rest) for bone in skeleton.bones])
    return np.array(evaluated.matrix_world) @ local


def _ties(rig: Object, skeleton: Skeleton, owner: int, constraint: Constraint) -> Iterator[Tie]:
    """Muted and faded constraints count too, since that is how rigs switch between IK and FK."""
    if isinstance(constraint, KinematicConstraint):
        aims = [
            (constraint.target, constraint.subtarget, Pull.REACH),
            (constraint.pole_target, constraint.pole_subtarget, Pull.POLE),
        ]
        chain = constraint.chain_count and constraint.chain_count + (not constraint.use_tail)
        for target, name, pull in aims:
            if target == rig and name in skeleton.index:
                yield Tie(owner, skeleton.index[name], pull, chain=chain)
        return
    pull = _PULLS.get(constraint.type, Pull.OTHER)
    in_world = constraint.target_space in ("WORLD", "POSE") and constraint.influence > FULL_INFLUENCE
    carries = in_world and (Pull.PLACE in pull or constraint.type == "CHILD_OF")
    for name in _target_bones(rig, constraint):
        if name in skeleton.index:
            yield Tie(owner, skeleton.index[name], pull, carries)


def _target_bones(rig: Object, constraint: Constraint) -> list[str]:
    if isinstance(constraint, ArmatureConstraint):
        return [entry.subtarget for entry in constraint.targets if entry.target == rig and entry.weight > 0.0]
    return [getattr(constraint, "subtarget", "")] if getattr(constraint, "target", None) == rig else []
