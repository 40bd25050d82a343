"""Reads any armature as the source or the target of a retarget. It needs no controller."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from bpy.types import Action, Object, ViewLayer

from ...engine.maths.placement import Placement
from ...engine.pose.poses import Poses
from ...engine.pose.skeleton import OBJECT, Skeleton
from ...engine.retarget.calibration import calibrate
from ...engine.retarget.pipeline import RetargetRig
from ..actions.channels import read_pose
from ..actions.slots import keyed_paths
from ..data.store import pose_from_text, pose_to_text, read_controller, readable_store
from ..rig.measuring import character_meshes
from ..rig.mount import Mount, level_axes
from ..rig.opening import open_rig
from ..rig.swivels import read_swivels


@dataclass(frozen=True, eq=False)
class BoundRetargetRig:
    rig: Object
    role: RetargetRig
    mount: Mount
    home: Placement
    shown: Poses
    """As it was when first used, with the object's channels relative to its parent."""

    def remember(self) -> None:
        store = readable_store(self.rig)
        if not store.standing and not self.rig.library:
            store.standing = pose_to_text(self.shown, self.role.rig.skeleton)


@contextmanager
def open_retarget_rig(
    rig: Object, view_layer: ViewLayer, actions: Collection[Action] = ()
) -> Iterator[BoundRetargetRig]:
    """Whatever `actions` key, such as IK switches, becomes part of its poses."""
    with open_rig(rig, actions) as opened:
        mount, shown = opened.mount, _first_seen(rig, opened.skeleton)
        standing = mount.to_world(shown.copy())
        turn = read_controller(rig).stance.turn if readable_store(rig).format else 0.0
        skinned = bool(character_meshes(rig, view_layer))
        figure, home = calibrate(opened.rig_map, standing, level_axes(standing, mount), turn, skinned)
        calibrated = RetargetRig(figure, skinned, read_swivels(rig, figure))
        yield BoundRetargetRig(rig, calibrated, mount, home, shown)


def _first_seen(rig: Object, skeleton: Skeleton) -> Poses:
    """The pose that the rig had when it was first used, or has now."""
    stored, now = readable_store(rig).standing, read_pose(rig, skeleton)
    shown = pose_from_text(stored, skeleton, now) if stored else now
    # The object is where the user has put it since, unless an action moves it.
    active = rig.animation_data.action if rig.animation_data else None
    animated = keyed_paths(active, rig)
    for part in ("location", "rotation", "scale"):
        if not any(path.startswith(part) for path in animated):
            getattr(shown, part)[:, OBJECT] = getattr(now, part)[:, OBJECT]
    return shown
