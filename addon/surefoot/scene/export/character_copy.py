"""A copy of a rig with all that follows it, in which Blender shows what any pose does to them."""

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
from bpy.types import ID, Object, Scene
from mathutils import Matrix

from ...engine.maths.arrays import Array, transform
from ...engine.pose.poses import Poses
from ...engine.pose.skeleton import OBJECT, Skeleton
from ..evaluation.scratch import ScratchScene
from ..objects import repoint, vertices_of
from ..rig.posing import Poser
from ..timeline import go_to


def shape_keys(found: Any) -> list[Any]:
    """Without the basis. Absolute ones, which no format has, count as none."""
    keys = found.data.shape_keys if found.type == "MESH" else None
    return keys.key_blocks[1:] if keys and keys.use_relative else []


def world_points(evaluated: Any, to_world: Array | None = None) -> Array:
    """[vertex, 3] of an evaluated object, through its own matrix or another."""
    mesh = evaluated.to_mesh()
    points = vertices_of(mesh) if mesh else np.empty((0, 3))
    evaluated.to_mesh_clear()
    return transform(np.array(evaluated.matrix_world) if to_world is None else to_world, points)


class CharacterCopy(ScratchScene):
    """The copies refer to each other, as the originals do. The rig's has no animation of its own.

    If it is `timed`, the followers keep theirs; otherwise they stay as they are on the current frame.
    """

    def __init__(
        self, rig: Any, followers: Collection[Any], skeleton: Skeleton, scene: Scene, timed: bool
    ) -> None:
        super().__init__()
        self.scene.render.fps, self.scene.render.fps_base = scene.render.fps, scene.render.fps_base
        self.copies: dict[ID, Any] = {}
        for original in (rig, *followers):
            copy = self.copies[original] = self.add_copy(original)
            if original == rig or original.type == "MESH":
                copy.data = self.copies[original.data] = self.own(original.data.copy())
                if keys := getattr(original.data, "shape_keys", None):
                    self.copies[keys] = copy.data.shape_keys
        self.rig = self.copies[rig]
        self.rig.data.pose_position = "POSE"
        for copy in self.copies.values():
            repoint(copy, self.copies)
            if copy.animation_data and (copy == self.rig or not timed):
                copy.animation_data.use_tweak_mode = False
                copy.animation_data.action, copy.animation_data.use_nla = None, False
        if timed:
            self._free_rig()
        go_to(self.scene, scene.frame_current_final)
        self._own = [number for number, extra in enumerate(skeleton.extras) if not extra.owner]
        self._poser = Poser(self.rig, Skeleton(skeleton.bones, tuple(skeleton.extras[n] for n in self._own)))
        self._skeleton = skeleton
        self._shaped = {found.name: self.copies[found] for found in followers if shape_keys(found)}

    def each(self, poses: Poses, frames: Array | None) -> Iterator[int]:
        """Shows each pose in turn. With the scene's `frames`, the poses are in the world."""
        shapes = [
            (
                column,
                self._shaped[extra.owner].data.shape_keys.path_resolve(extra.path.removesuffix(".value")),
            )
            for column, extra in enumerate(self._skeleton.extras)
            if extra.owner in self._shaped and extra.path.endswith(".value")
        ]
        placed = poses.basis(OBJECT)
        for row in self._poser.each(Poses(*poses.arrays[:3], poses.extras[:, self._own])):
            for column, shape in shapes:
                shape.value = poses.extras[row, column]
            if frames is None:
                self.view_layer.update()
            else:
                self.rig.matrix_world = Matrix(placed[row].tolist())
                go_to(self.scene, float(frames[row]))
            yield row

    def shown(self, original: Object) -> Any:
        return self.evaluated(self.copies[original])

    def bone_space(self, bone: str) -> Array:
        """The world matrix of a bone, or for "" of the armature."""
        rig = self.evaluated(self.rig)
        return np.array(rig.matrix_world @ rig.pose.bones[bone].matrix if bone else rig.matrix_world)

    def shape_values(self, original: Object) -> list[float]:
        if not shape_keys(original):
            return []
        keys = self.copies[original].data.shape_keys.evaluated_get(self.view_layer.depsgraph)
        return [key.value for key in keys.key_blocks[1:]]

    def _free_rig(self) -> None:
        rig = self.rig
        rig.constraints.clear()
        rig.parent = None
        rig.delta_location = rig.delta_rotation_euler = (0.0, 0.0, 0.0)
        rig.delta_rotation_quaternion, rig.delta_scale = (1.0, 0.0, 0.0, 0.0), (1.0, 1.0, 1.0)
