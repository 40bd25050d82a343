"""Makes layers, and fills their masks from what is selected."""

from dataclasses import replace
from typing import Any

from bpy.types import Object

from ...engine.anatomy.body import Body
from ...engine.anatomy.masks import upper_body_branches
from ...engine.authoring.defaults import LOWER_BODY, UPPER_BODY
from ...engine.clips.masks import bone_mask
from ...engine.errors import SurefootError
from ...engine.model.layers import BoneWeight, Layer
from ...engine.pose.skeleton import Skeleton
from ..data import properties
from ..data.store import active_item, read_controller, readable_store
from ..rig.armature import pose_bones, read_skeleton, selectable
from ..rig.opening import open_rig
from .layer_weights import keys_following_layers


def body_layers(skeleton: Skeleton, body: Body) -> tuple[Layer, Layer]:
    """Lower and upper body. The upper has no bones on a body with no spine."""
    upper = tuple(BoneWeight(name) for name in upper_body_branches(skeleton, body))
    return Layer(LOWER_BODY, whole_body=True), Layer(UPPER_BODY, whole_body=True, bones=upper)


def set_up_body_layers(rig: Object) -> None:
    """Puts the lower and upper body back as the first two layers, with their masks found afresh."""
    controller = read_controller(rig)
    halves = body_layers(read_skeleton(rig), controller.body)
    if not halves[1].bones:
        raise SurefootError(f'"{rig.name}" has no spine to split at: choose one under Body')
    others = {layer.name: layer for layer in controller.layers}
    both = [replace(others.pop(half.name, half), bones=half.bones) for half in halves]
    with keys_following_layers(rig):
        properties.write(
            readable_store(rig).controller, replace(controller, layers=(*both, *others.values()))
        )


def selected_bones(rig: Object) -> list[str]:
    names = [bone.name for bone in pose_bones(rig) if selectable(bone).select]
    if not names:
        raise SurefootError("No bones are selected: select some in Pose Mode")
    return names


def collection_bones(rig: Any, name: str) -> list[str]:
    """With those of its child collections."""
    collection = rig.data.collections_all.get(name)
    if collection is None or not collection.bones_recursive:
        raise SurefootError(f'"{rig.name}" has no bone collection "{name}" with bones in it: choose another')
    return [bone.name for bone in collection.bones_recursive]


def add_bones(rig: Object, names: list[str], branch: bool) -> None:
    """To the selected layer. With `branch`, a bone that lies below another of `names` is left out."""
    stored, skeleton = _masked_layer(rig), read_skeleton(rig)
    layer = properties.read(stored, Layer)
    chosen = {skeleton.index[name] for name in names}
    tops = [bone for bone in sorted(chosen) if not branch or chosen.isdisjoint(skeleton.lineage(bone)[1:])]
    entries = {entry.bone: entry for entry in layer.bones}
    for name in (skeleton.bones[bone].name for bone in tops):
        entry = entries.get(name, BoneWeight(name, branch=branch))
        entries[name] = replace(entry, branch=branch or entry.branch)
    properties.write(stored, replace(layer, bones=tuple(entries.values())))


def select_bones(rig: Object) -> None:
    """Selects the bones that the selected layer moves, and no others."""
    with open_rig(rig, body=read_controller(rig).body) as opened:
        mask = bone_mask(properties.read(_masked_layer(rig), Layer), opened.rig_map)
    for bone in pose_bones(rig):
        selectable(bone).select = bool(mask[opened.skeleton.index[bone.name]])


def _masked_layer(rig: Object) -> Any:
    controller = readable_store(rig).controller
    layer = active_item(controller, "layers")
    if layer is None or layer == controller.layers[0]:
        raise SurefootError("The first layer covers every bone: add another layer, or select one")
    return layer
