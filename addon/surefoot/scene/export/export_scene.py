"""A throwaway scene that holds just what is exported."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
from bpy.types import Action, Object
from mathutils import Matrix

from ...engine.export.bones import GameBones
from ...engine.export.thinning import Keyed
from ...engine.maths.arrays import Array
from ...engine.pose.poses import Poses
from ..actions.channels import Channel
from ..actions.slots import CurveMaker, add_strip, animation_of
from ..evaluation.scratch import ScratchScene
from ..rig.posing import Poser
from .character_copy import shape_keys, world_points
from .keys import write_bones, write_together


class ExportScene:
    """Everything that it makes or borrows is undone when `undo` closes."""

    def __init__(self, rig: Any, bones: GameBones, rate: int, undo: ExitStack) -> None:
        self._bones, self._undo = bones, undo
        self._meshes: dict[Object, Any] = {}
        self._names: list[tuple[Any, Any]] = []
        self._next_frame = 0
        self.scratch = scratch = undo.enter_context(ScratchScene("Character"))
        self.scene = scratch.scene
        self.scene.render.fps, self.scene.frame_current = rate, 0
        self.rig = scratch.add_object(rig.name, scratch.own(bpy.data.armatures.new(rig.name)))

    def add_mesh(self, made: Any, original: Any) -> None:
        """Even one that hung from a bone is skinned, which every format and engine reads alike."""
        self._meshes[original] = made
        self._names += [(made, original), *([(made.data, original.data)] if original.type == "MESH" else [])]
        made.parent = self.rig
        made.modifiers.new("Armature", "ARMATURE").object = self.rig

    def points_in(self, pose: Poses, shapes: dict[Object, Array]) -> dict[Object, Array]:
        """Each mesh's vertices in one pose, with these values of its original's shape keys."""
        poser = Poser(self.rig, self._bones.skeleton)
        before = {key: key.value for made in self._meshes.values() for key in shape_keys(made)}
        with poser.restoring():
            poser.show(pose)
            for original, values in shapes.items():
                for column, key in self._kept_shapes(original).items():
                    key.value = values[column]
            self.scratch.view_layer.update()
            points = {
                found: world_points(self.scratch.evaluated(made)) for found, made in self._meshes.items()
            }
        for key, value in before.items():
            key.value = value
        return points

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

    def borrow_names(self, rig_name: str) -> None:
        """Otherwise every node of the file would end in ".001"."""
        for copy, original in self._names:
            self._borrow(copy, original, original.name)
        self._borrow(self.rig, bpy.data.objects.get((rig_name, None)), rig_name)

    def add_animation(
        self, name: str, channels: list[Channel], poses: Poses, keyed: Keyed, shapes: dict[Object, Array]
    ) -> None:
        """`shapes` has the values [frame, shape key] of the originals whose shapes move.

        Animations follow each other in time, because the FBX exporter solos the armature's strips only.
        """
        action = self.scratch.own(bpy.data.actions.new("Surefoot Export"))
        write_bones(action, self.rig, self._bones.skeleton, channels, poses, keyed)
        self._add_track(self.rig, name, action)
        for original, values in shapes.items():
            if kept := self._kept_shapes(original):
                keys = self._meshes[original].data.shape_keys
                action = self.scratch.own(bpy.data.actions.new("Surefoot Export"))
                targets = [(key.path_from_id("value"), 0) for key in kept.values()]
                write_together(CurveMaker(action, keys), targets, values[:, list(kept)])
                self._add_track(keys, name, action)
        self._next_frame += len(poses) + 1

    def _kept_shapes(self, original: Object) -> dict[int, Any]:
        """The exported shape keys, by their place among the original's."""
        kept = {key.name: key for key in shape_keys(self._meshes[original])}
        return {number: kept[key.name] for number, key in enumerate(shape_keys(original)) if key.name in kept}

    def _borrow(self, copy: Any, holder: Any, name: str) -> None:
        """A library override cannot give its name up, and a linked block need not."""
        if holder and holder != copy and holder.library is None:
            if holder.override_library:
                return
            self._undo.callback(setattr, holder, "name", name)
            self._undo.callback(setattr, copy, "name", "Surefoot Copy")
            holder.name = "Surefoot Original"
        copy.name = name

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
