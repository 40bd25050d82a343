"""Makes a rigged copy of a character whose meshes hang from animated objects, with no armature."""

from collections import defaultdict
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Action, Object, ViewLayer
from mathutils import Matrix

from ...engine.errors import SurefootError
from ...engine.maths.arrays import Array, length, transform, unit
from ...engine.pose.poses import Poses
from ...engine.pose.skeleton import OBJECT, Skeleton
from ..actions.channels import SIZES, read_pose
from ..actions.read import key_values, sample_action
from ..actions.slots import HAS_SLOTS, curves_for, sampled_span
from ..actions.write import write_action
from ..nla import players_of, stash
from ..objects import ancestors
from .armature import object_bone, read_skeleton

FEWEST_MESHES = 2
MOST_PARTS = 1000
SHORTEST_BONE = 0.05
"""Of the character's size."""

Clip = dict[Object, Action]
"""The action that each part plays in it."""


class RiggedCopy(NamedTuple):
    rig: Object
    message: str


def top_of_parts(active: Object | None) -> Object | None:
    """The top of an object's hierarchy, if that is several animated meshes with no armature."""
    top = active and [active, *ancestors(active)][-1]
    parts = [top, *top.children_recursive] if top and top.children else []
    if len(parts) > MOST_PARTS or any(part.type == "ARMATURE" for part in parts):
        return None
    meshes = sum(part.type == "MESH" for part in parts)
    return top if meshes >= FEWEST_MESHES and any(part.animation_data for part in parts) else None


def rig_parts(top: Object, view_layer: ViewLayer) -> RiggedCopy:
    """Each part becomes a bone, and each clip an action. The parts are hidden, and otherwise left alone."""
    view_layer.update()
    parts = sorted((top, *top.children_recursive), key=lambda part: len([*ancestors(part)]))
    parts = [part for part in parts if _has_mesh(part)]
    clips = _clips(parts)
    frames = {name: _frames(clip) for name, clip in clips.items()}
    playing = _playing(parts)
    rests = _world_matrices(parts, playing, _frames(playing)[:1])[0]
    for part, volume in zip(parts, np.linalg.det(rests), strict=True):
        if not volume:
            raise SurefootError(f'"{part.name}" is scaled to nothing: give it a size, or delete it')

    origin = np.eye(4)
    origin[:3, 3] = rests[0, :3, 3]
    rests = np.linalg.inv(origin) @ rests
    rig = _armature(parts, rests, view_layer)
    rig.location = origin[:3, 3].tolist()
    for part, rest in zip(parts, rests, strict=True):
        if part.type == "MESH":
            _add_mesh(rig, part, rest)
    skeleton = read_skeleton(rig)
    for name, clip in clips.items():
        moves = np.linalg.inv(origin) @ _world_matrices(parts, clip, frames[name]) @ np.linalg.inv(rests)
        poses = _poses(skeleton, dict(zip((part.name for part in parts), moves.swapaxes(0, 1), strict=True)))
        stash(rig, write_action(f"{top.name}|{name}", rig, skeleton, poses, frames[name]), None)
    for part in parts:
        part.hide_set(True, view_layer=view_layer)
        part.hide_render = True
    view_layer.update()
    return RiggedCopy(rig, f'Made "{rig.name}" with {len(clips)} clips, and hid the parts of "{top.name}"')


def _has_mesh(part: Object) -> bool:
    return any(one.type == "MESH" for one in (part, *part.children_recursive))


def _clips(parts: list[Object]) -> dict[str, Clip]:
    """By the names of the muted tracks that glTF leaves, or of the takes that FBX does; else what plays."""
    clips: dict[str, Clip] = defaultdict(dict)
    for part in parts:
        for player in players_of(part, muted_too=True):
            if player.track:
                clips[player.track.name][part] = player.action
        for action in bpy.data.actions:
            if action.name.startswith(f"{part.name}|"):
                clips[action.name.split("|")[1]][part] = action
            elif HAS_SLOTS and len(action.slots) > 1 and f"OB{part.name}" in action.slots:
                clips[_name_of(action, clips)][part] = action
    known = {action for clip in clips.values() for action in clip.values()}
    if loose := {part: action for part, action in _playing(parts).items() if action not in known}:
        clips[next(iter(loose.values())).name] = loose
    return {name: clip for name, clip in clips.items() if _moves_a_part(clip)}


def _playing(parts: list[Object]) -> Clip:
    return {
        part: part.animation_data.action
        for part in parts
        if part.animation_data and part.animation_data.action
    }


def _name_of(action: Action, clips: dict[str, Clip]) -> str:
    return next((name for name, clip in clips.items() if action in clip.values()), action.name)


def _moves_a_part(clip: Clip) -> bool:
    return any(
        curve.data_path in SIZES for part, action in clip.items() for curve in curves_for(action, part)
    )


def _frames(clip: Clip) -> Array:
    """Those of its keys, and the whole ones between."""
    spans = np.array([sampled_span(action) for action in clip.values()] or [(0.0, 0.0)])
    first, last = spans.min(), spans.max()
    keyed = [key_values(curve)[:, 0] for part, action in clip.items() for curve in curves_for(action, part)]
    frames = np.concatenate([[first, last], np.arange(np.ceil(first), last), *keyed])
    return np.unique(frames.clip(first, last).round(2))


def _world_matrices(parts: list[Object], clip: Clip, frames: Array) -> Array:
    """[frame, part, 4, 4]. Parents come first. A part that the clip leaves out stays as it is now."""
    found: dict[Object, Array] = {}
    for part in parts:
        skeleton = Skeleton((object_bone(part),))
        now = read_pose(part, skeleton)
        poses = sample_action(clip[part], part, skeleton, frames, now) if part in clip else now
        local = (
            np.array(part.matrix_parent_inverse) @ poses.basis(OBJECT) if part.parent else poses.basis(OBJECT)
        )
        found[part] = np.broadcast_to(found.get(part.parent or part, np.eye(4)) @ local, (len(frames), 4, 4))
    return np.stack(list(found.values()), axis=1)


def _armature(parts: list[Object], rests: Array, view_layer: ViewLayer) -> Object:
    """Each bone lies along the axis of its part that points most to the mesh, so that it can squash."""
    name = f"{parts[0].name} Rig"
    rig: Any = bpy.data.objects.new(name, bpy.data.armatures.new(name))
    parts[0].users_collection[0].objects.link(rig)
    middles = [
        transform(rest, np.mean(part.bound_box, axis=0)) for part, rest in zip(parts, rests, strict=True)
    ]
    shortest = SHORTEST_BONE * (float(length(np.ptp(middles, axis=0))) or 1.0)
    for selected in list(view_layer.objects.selected):
        selected.select_set(False, view_layer=view_layer)
    rig.select_set(True, view_layer=view_layer)
    view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for part, rest, middle in zip(parts, rests, middles, strict=True):
        axes, way = unit(rest[:3, :3].T)[[2, 0, 1]], middle - rest[:3, 3]
        along = int(np.abs(axes @ way).argmax())
        reach = float(axes[along] @ way)
        bone = rig.data.edit_bones.new(part.name)
        bone.head = rest[:3, 3]
        bone.tail = rest[:3, 3] + axes[along] * np.copysign(max(2.0 * abs(reach), shortest), reach)
        bone.align_roll(axes[along - 1])
        bone.parent = rig.data.edit_bones[part.parent.name] if part.parent else None
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def _add_mesh(rig: Object, part: Any, rest: Array) -> None:
    mesh = part.copy()
    mesh.name, mesh.data = f"{part.name} Skin", part.data.copy()
    mesh.animation_data_clear()
    mesh.constraints.clear()
    mesh.parent, mesh.matrix_parent_inverse, mesh.matrix_basis = rig, Matrix(rest.tolist()), Matrix()
    mesh.vertex_groups.clear()
    mesh.vertex_groups.new(name=part.name).add(range(len(mesh.data.vertices)), 1.0, "REPLACE")
    mesh.modifiers.new("Armature", "ARMATURE").object = rig
    rig.users_collection[0].objects.link(mesh)


def _poses(skeleton: Skeleton, moves: dict[str, Array]) -> Poses:
    """`moves` has the matrices [frame, 4, 4] that take each bone from its rest, in the armature's space."""
    poses = Poses.at_rest(len(skeleton)).repeated(len(next(iter(moves.values()))))
    for number, bone in enumerate(skeleton.bones[1:], 1):
        carried = moves.get(skeleton.bones[bone.parent].name, np.eye(4))
        poses.set_basis(number, np.linalg.pinv(carried @ bone.rest) @ moves[bone.name] @ bone.rest)
    return poses
