"""Finds a rig's joints, and asks Blender where constraints and drivers take them."""

from collections.abc import Iterable, Iterator

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ...engine.pose.kinematics import Joints, forward
from ...engine.pose.poses import Poses
from ...engine.pose.skeleton import OBJECT, Skeleton
from ..actions.changed import changed_paths
from ..actions.slots import assign, resolves
from ..actions.write import write_action
from ..evaluation.scratch import ScratchScene
from .armature import pose_bones, read_skeleton
from .dependencies import depended_on, detach_data, indirect_bones, keep_only
from .posing import Poser

WORTH_KEYING = 12
"""From this many frames on, playing an action is quicker than setting each pose."""
WORTH_TRIMMING = 12_000
"""Spare bones times frames, from which it pays to make a copy without them. Even an idle bone is slow."""


class RigKinematics:
    """Plain bones are worked out here. For the others a copy of the rig is posed in a scene of its own."""

    def __init__(self, rig: Object, skeleton: Skeleton) -> None:
        self._rig = rig
        self._skeleton = skeleton
        self._indirect = indirect_bones(rig, skeleton)
        self._copies: dict[frozenset[str], _EvaluationCopy] = {}
        self._sources: dict[tuple[int, ...], frozenset[str]] = {}

    @property
    def is_plain(self) -> bool:
        """Whether no constraint or driver moves a bone, so that the joints follow from the poses alone."""
        return not self._indirect

    def __call__(self, poses: Poses, bones: Iterable[int]) -> Joints:
        needed = self._skeleton.with_ancestors([OBJECT, *bones])
        if self._indirect.isdisjoint(needed):
            return forward(self._skeleton, poses, needed)
        return self._copy_for(tuple(needed), len(poses)).joints(poses, needed)

    def _copy_for(self, needed: tuple[int, ...], frames: int) -> "_EvaluationCopy":
        """The smallest that has the bones, unless making one with no others would be quicker."""
        kept = everything = frozenset(bone.name for bone in self._skeleton.bones[1:])
        if frames * len(everything) > WORTH_TRIMMING:
            if needed not in self._sources:
                self._sources[needed] = depended_on(
                    self._rig, (self._skeleton.bones[n].name for n in needed[1:])
                )
            kept = self._sources[needed]
        smallest = min((bones for bones in (*self._copies, everything) if bones >= kept), key=len)
        chosen = kept if frames * (len(smallest) - len(kept)) > WORTH_TRIMMING else smallest
        if chosen not in self._copies:
            self._copies[chosen] = _EvaluationCopy(self._rig, self._skeleton, chosen)
        return self._copies[chosen]

    def close(self) -> None:
        """Removes the copies, until they are needed again."""
        while self._copies:
            self._copies.popitem()[1].scratch.close()


class _EvaluationCopy:
    def __init__(self, rig: Object, skeleton: Skeleton, kept: frozenset[str]) -> None:
        """It has only the `kept` bones."""
        self.scratch = ScratchScene()
        self._copy = self.scratch.add_copy(rig)
        if self._copy.animation_data:
            self._copy.animation_data.action = None
            self._copy.animation_data.use_nla = False
        is_trimmed = len(kept) < len(skeleton) - 1
        if own_data := detach_data(self._copy, rig, always=is_trimmed):
            self.scratch.own(own_data)
        targets = {getattr(c, "target", None) for bone in pose_bones(self._copy) for c in bone.constraints}
        if targets <= {None, self._copy}:
            # Where the rig happens to be would show in the last digits, and so in the keys.
            self._copy.parent, self._copy.matrix_basis = None, Matrix.Diagonal((*rig.scale[:], 1.0))
        if is_trimmed:
            keep_only(self._copy, kept, self.scratch)
        self._extras = [
            number
            for number, extra in enumerate(skeleton.extras)
            if not extra.owner and resolves(self._copy, extra.path)
        ]
        own = read_skeleton(self._copy, tuple(skeleton.extras[number] for number in self._extras))
        self._bones = [skeleton.index.get(bone.name, OBJECT) for bone in own.bones]
        self._poser = Poser(self._copy, own)

    def joints(self, poses: Poses, bones: list[int]) -> Joints:
        rows = np.array([self._bones.index(bone) for bone in bones[1:]]) - 1
        kept = self._bones
        own = Poses(
            poses.location[:, kept],
            poses.rotation[:, kept],
            poses.scale[:, kept],
            poses.extras[:, self._extras],
        )
        found = np.empty((len(rows), len(poses), 4, 4))
        for frame in self._show(own):
            found[:, frame] = self._poser.matrices(self.scratch.evaluated(self._copy))[rows]
        placed = poses.basis(OBJECT)
        return {OBJECT: placed, **dict(zip(bones[1:], placed @ found, strict=True))}

    def _show(self, poses: Poses) -> Iterator[int]:
        """Setting a pose makes Blender copy the whole rig; playing keys does not."""
        for frame in self._poser.each(poses[: len(poses) if len(poses) < WORTH_KEYING else 1]):
            self.scratch.view_layer.update()
            yield frame
        if len(poses) < WORTH_KEYING:
            return
        skeleton = self._poser.skeleton
        paths = set(changed_paths(skeleton, poses, poses[:1], tolerance=0.0))
        paths |= {extra.path for extra in skeleton.extras}
        action = write_action(
            "Surefoot Evaluation", self._copy, skeleton, poses, np.arange(len(poses)), paths=paths
        )
        try:
            assign(self._copy, action)
            for frame in range(1, len(poses)):
                self.scratch.scene.frame_set(frame)
                yield frame
        finally:
            assign(self._copy, None)
            bpy.data.actions.remove(action)
