"""Reads any armature as the source or the target of a retarget. It needs no controller."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace

import numpy as np
from bpy.types import Action, Object, ViewLayer

from ...engine.anatomy.rig import Rig, RigMap
from ...engine.maths.placement import Placement
from ...engine.pose.poses import Poses
from ...engine.retarget.calibration import calibrate
from ...engine.retarget.pipeline import RetargetRig
from ...engine.retarget.transfer import Swivel
from ..actions.channels import find_extras, read_pose
from ..actions.slots import curves_for
from ..data.store import pose_from_text, pose_to_text, read_controller, readable_store
from ..rig.anatomy import find_body
from ..rig.armature import pose_bones, read_skeleton
from ..rig.kinematics import RigKinematics
from ..rig.measuring import character_meshes
from ..rig.mount import Mount, level_axes, read_mount


@dataclass(frozen=True, eq=False)
class BoundRetargetRig:
    rig: Object
    party: RetargetRig
    mount: Mount
    home: Placement
    shown: Poses
    """As it was when first used, with the object's channels relative to its parent."""

    def remember(self) -> None:
        store = readable_store(self.rig)
        if not store.standing and not self.rig.library:
            store.standing = pose_to_text(self.shown, self.party.figure.skeleton)


@contextmanager
def open_retarget_rig(
    rig: Object, view_layer: ViewLayer, actions: Iterable[Action] = ()
) -> Iterator[BoundRetargetRig]:
    """Whatever `actions` key, such as IK switches, becomes part of its poses."""
    store, skeleton, mount = readable_store(rig), read_skeleton(rig), read_mount(rig)
    keyed = {(curve.data_path, curve.array_index) for action in actions for curve in curves_for(action, rig)}
    skeleton = replace(skeleton, extras=tuple(find_extras(rig, "", keyed, skeleton)))
    now = read_pose(rig, skeleton)
    shown = pose_from_text(store.standing, skeleton, now) if store.standing else now
    # The object is where the user has put it since, unless an action moves it.
    active = rig.animation_data.action if rig.animation_data else None
    animated = {curve.data_path for curve in curves_for(active, rig)} if active else set()
    for part in ("location", "rotation", "scale"):
        if not any(path.startswith(part) for path in animated):
            getattr(shown, part)[:, 0] = getattr(now, part)[:, 0]

    controller = read_controller(rig) if store.format else None
    with closing(RigKinematics(rig, skeleton)) as kinematics:
        frame = RigMap(skeleton, controller.body if controller else find_body(rig), kinematics)
        standing = mount.to_world(shown.copy())
        figure, home = calibrate(
            frame, standing, level_axes(standing, mount), controller.stance.turn if controller else 0.0
        )
        party = RetargetRig(figure, bool(character_meshes(rig, view_layer)), _swivels(rig, figure))
        yield BoundRetargetRig(rig, party, mount, home, shown)


def _swivels(rig: Object, figure: Rig) -> dict[int, Swivel]:
    """From the IK constraints that bend each limb's knee or elbow."""
    skeleton = figure.skeleton
    swivels: dict[int, Swivel] = {}
    solvers = [
        (bone, c) for bone in pose_bones(rig) for c in bone.constraints if c.type == "IK" and bone.parent
    ]
    for limb in (limb for limb in (*figure.legs, *figure.arms) if limb.goal):
        knee = skeleton.bones[limb.lower]
        for bone, constraint in solvers:
            owner = skeleton.bones[skeleton.index[bone.name]]
            if np.linalg.norm(owner.rest[:3, 3] - knee.rest[:3, 3]) < 0.05 * knee.length:
                aim = None if skeleton.bones[owner.parent].constrained else owner.parent
                pole = skeleton.index.get(getattr(constraint, "pole_subtarget", ""))
                swivels[limb.upper] = Swivel(aim, pole or swivels.get(limb.upper, Swivel()).pole)
    return swivels
