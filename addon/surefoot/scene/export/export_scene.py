"""A throwaway scene that holds just what is exported."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
import numpy as np
from bpy.types import Action, Object, ViewLayer
from mathutils import Matrix

from ...engine.export.bones import GameBones
from ...engine.export.thinning import Keyed
from ...engine.maths.arrays import Array
from ...engine.pose.poses import Poses
from ...engine.pose.skeleton import OBJECT
from ..actions.channels import Channel
from ..actions.slots import CurveMaker, add_strip, animation_of
from ..evaluation.scratch import ScratchScene
from ..rig.armature import pose_bones
from ..rig.measuring import character_meshes
from .keys import write_bones, write_together


def exported_meshes(rig: Object, view_layer: ViewLayer) -> dict[Object, str | None]:
    """The character's visible meshes, each with the bone that it hangs from: None if skinned, "" if none."""
    shapes = {bone.custom_shape for bone in pose_bones(rig)}
    return {
        mesh: None if _skins(mesh, rig) else _holder(mesh, rig)
        for mesh in character_meshes(rig, view_layer)
        if mesh not in shapes and mesh.visible_get(view_layer=view_layer)
    }


def _skins(mesh: Any, rig: Object) -> bool:
    deformers = [modifier.object for modifier in mesh.modifiers if modifier.type == "ARMATURE"]
    return rig in deformers or (mesh.parent == rig and mesh.parent_type == "ARMATURE")


def _holder(child: Any, rig: Any) -> str:
    if child.parent != rig:
        return _holder(child.parent, rig)
    return child.parent_bone if child.parent_type == "BONE" and child.parent_bone in rig.pose.bones else ""


class ExportScene:
    """Everything that it makes or borrows is undone when `undo` closes."""

    def __init__(self, rig: Any, bones: GameBones, rate: int, undo: ExitStack) -> None:
        self._original, self._bones, self._undo = rig, bones, undo
        self._copies: dict[str, Any] = {}
        self._names: list[tuple[Any, Any]] = []
        self._next_frame = 0
        self._scratch = scratch = undo.enter_context(ScratchScene("Character"))
        self.scene = scratch.scene
        self.scene.render.fps, self.scene.frame_current = rate, 0
        self.rig = scratch.add_object(rig.name, scratch.own(bpy.data.armatures.new(rig.name)))
        self._names.append((self.rig, rig))

    def add_mesh(self, mesh: Any, holder: str | None) -> None:
        """One that hangs from a bone is skinned to it, which every format and engine reads alike."""
        rig, figure = self._original, self._bones.rig
        placed = np.linalg.inv(np.array(rig.matrix_world)) @ np.array(mesh.matrix_world)
        if holder:
            posed = rig.pose.bones[holder]
            placed = np.array(posed.bone.matrix_local @ posed.matrix.inverted_safe()) @ placed
        copy = self._copies[mesh.name] = self._scratch.add_copy(mesh)
        copy.data = self._scratch.own(mesh.data.copy())
        self._names += [(copy, mesh), (copy.data, mesh.data)]
        for owner in filter(None, (copy, copy.data.shape_keys)):
            owner.animation_data_clear()
        copy.constraints.clear()
        copy.parent, copy.parent_type, copy.matrix_parent_inverse = self.rig, "OBJECT", Matrix()
        copy.delta_location = copy.delta_rotation_euler = (0.0, 0.0, 0.0)
        copy.delta_rotation_quaternion, copy.delta_scale = (1.0, 0.0, 0.0, 0.0), (1.0, 1.0, 1.0)
        copy.matrix_basis = Matrix((figure.reference.basis(OBJECT)[0] @ placed).tolist())
        for modifier in [modifier for modifier in copy.modifiers if modifier.type == "ARMATURE"]:
            copy.modifiers.remove(modifier)
        copy.modifiers.new("Armature", "ARMATURE").object = self.rig
        if holder is not None:
            name = self._bones.name_of(figure.skeleton.index.get(holder, OBJECT))
            copy.vertex_groups.clear()
            copy.vertex_groups.new(name=name).add(range(len(copy.data.vertices)), 1.0, "REPLACE")

    def enter(self) -> None:
        """Makes its scene the current one, which the exporters need, and gives the armature its bones."""
        self._undo.enter_context(_current(self.scene))
        self.scene.view_layers[0].objects.active = self.rig
        bpy.ops.object.mode_set(mode="EDIT")
        bones, edited = self._bones.skeleton.bones, self.rig.data.edit_bones
        for bone in bones[1:]:
            made = edited.new(bone.name)
            made.tail = (0.0, bone.length, 0.0)
            made.matrix = Matrix(bone.rest.tolist())
            made.parent = edited.get(bones[bone.parent].name)
        bpy.ops.object.mode_set(mode="OBJECT")

    def borrow_names(self) -> None:
        """Otherwise every node of the file would end in ".001"."""
        for copy, original in self._names:
            name = original.name
            if original.library is None and original.override_library is None:
                self._undo.callback(setattr, original, "name", name)
                self._undo.callback(setattr, copy, "name", "Surefoot Copy")
                original.name = "Surefoot Original"
                copy.name = name

    def add_animation(
        self, name: str, channels: list[Channel], poses: Poses, keyed: Keyed, shapes: Array
    ) -> None:
        """`shapes` are the original's extras, [frame, extra].

        Animations follow each other in time, because the FBX exporter solos the armature's strips only.
        """
        action = self._scratch.own(bpy.data.actions.new("Surefoot Export"))
        write_bones(action, self.rig, self._bones.skeleton, channels, poses, keyed)
        self._add_track(self.rig, name, action)
        extras = self._bones.rig.skeleton.extras
        for mesh in sorted({extra.owner for extra in extras} & self._copies.keys()):
            keys = self._copies[mesh].data.shape_keys
            own = {n: (extra.path, extra.component) for n, extra in enumerate(extras) if extra.owner == mesh}
            action = self._scratch.own(bpy.data.actions.new("Surefoot Export"))
            write_together(CurveMaker(action, keys), list(own.values()), shapes[:, list(own)])
            self._add_track(keys, name, action)
        self._next_frame += len(poses) + 1

    def _add_track(self, owner: Any, name: str, action: Action) -> None:
        track = animation_of(owner).nla_tracks.new()
        strip = add_strip(owner, track, action)
        track.name = strip.name = name
        strip.frame_start_ui, strip.extrapolation = self._next_frame, "NOTHING"


@contextmanager
def _current(scene: Any) -> Iterator[None]:
    context: Any = bpy.context
    window = context.window or context.window_manager.windows[0]
    before = window.scene, window.view_layer
    scene.view_layers[0].update()
    window.scene = scene
    try:
        with context.temp_override(window=window, scene=scene, view_layer=scene.view_layers[0]):
            yield
    finally:
        window.scene, window.view_layer = before
