"""Reads an armature into the values that every tool starts from."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace

from bpy.types import Action, Object

from ...engine.anatomy.body import Body
from ...engine.anatomy.rig import RigMap
from ...engine.anatomy.stand_ins import with_stand_ins
from ...engine.pose.kinematics import Joints
from ...engine.pose.poses import Poses
from ...engine.pose.skeleton import Extra, Skeleton
from ..actions.channels import find_extras
from ..actions.partners import shape_curves, shaped_meshes
from ..actions.slots import channel_of, curves_for
from ..data.store import read_controller, readable_store
from .anatomy import find_body
from .armature import read_skeleton
from .kinematics import RigKinematics
from .mount import Mount, read_mount


@dataclass(frozen=True, eq=False)
class OpenRig:
    skeleton: Skeleton
    body: Body
    mount: Mount
    kinematics: RigKinematics
    keyed: set[str]
    """The paths that the actions which it was opened with have keys on."""

    @property
    def rig_map(self) -> RigMap:
        return RigMap(self.skeleton, self.body, self.kinematics)


class _StandInKinematics(RigKinematics):
    """Also gives the joints of stand-ins, which follow their parents however they are posed."""

    def __init__(self, rig: Object, skeleton: Skeleton) -> None:
        super().__init__(rig, replace(skeleton, bones=skeleton.real_bones))
        self._whole = skeleton

    def __call__(self, poses: Poses, bones: Iterable[int]) -> Joints:
        whole, count = self._whole, len(self._whole.real_bones)
        needed = whole.with_ancestors(bones)
        real = Poses(
            poses.location[:, :count], poses.rotation[:, :count], poses.scale[:, :count], poses.extras
        )
        joints = super().__call__(real, [bone for bone in needed if bone < count])
        for bone in (bone for bone in needed if bone >= count):
            joints[bone] = joints[whole.bones[bone].parent] @ whole.offsets[bone]
        return joints


@contextmanager
def open_rig(
    rig: Object, actions: Collection[Action] = (), body: Body | None = None, *, shape_keys: bool = False
) -> Iterator[OpenRig]:
    """Whatever `actions` key, such as IK switches and if asked `shape_keys`, becomes part of every pose.

    With no `body` it has its `body_of`.
    """
    keyed = {channel_of(curve) for action in actions for curve in curves_for(action, rig)}
    skeleton = read_skeleton(rig)
    extras = find_extras(rig, "", keyed, skeleton)
    if shape_keys:
        extras += _shape_extras(rig, actions, skeleton)
    skeleton, mount = replace(skeleton, extras=tuple(extras)), read_mount(rig)
    body = body_of(rig) if body is None else body
    skeleton = with_stand_ins(skeleton, body)
    kind = RigKinematics if len(skeleton.real_bones) == len(skeleton) else _StandInKinematics
    with closing(kind(rig, skeleton)) as kinematics:
        yield OpenRig(skeleton, body, mount, kinematics, {path for path, _ in keyed})


def body_of(rig: Object) -> Body:
    """The character's own, or the one that is detected if it is not set up."""
    return read_controller(rig).body if readable_store(rig).format else find_body(rig)


def _shape_extras(rig: Object, actions: Collection[Action], skeleton: Skeleton) -> list[Extra]:
    """The shape keys of the character's meshes that any of `actions`, or their partners, key."""
    extras = []
    for mesh, keys in shaped_meshes(rig).items():
        keyed = {channel_of(c) for action in actions for c in shape_curves(action, rig, mesh)}
        extras += find_extras(keys, mesh, keyed, skeleton)
    return extras
