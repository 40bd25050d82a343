"""Keys on the weights of layers. They sit in whichever action was active, and that may be the bake."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
import numpy as np
from bpy.types import Action, FCurve, Object

from ...engine.maths.arrays import Array
from ..actions.slots import add_curve, curves_for, frame_span
from ..actions.write import copy_keys
from ..data.store import store_of
from ..evaluation.frames import sample_frames
from ..evaluation.scratch import ScratchScene
from ..nla import playing_actions, stacked_actions

LAYERS = "surefoot.controller.layers"


def keyed_weights(rig: Object, frames: Array) -> dict[str, Array]:
    """By layer, for those whose weight is keyed or driven."""
    animation = rig.animation_data
    curves = [*weight_curves(rig, playing_actions(rig)), *(animation.drivers if animation else ())]
    paths = {curve.data_path for curve in curves}
    keyed = {name: path for name, path in _weight_paths(rig).items() if path in paths}
    if not keyed:
        return {}
    # Blender adds up the NLA's strips for us, on a copy that has no meshes to deform.
    with ScratchScene() as scratch:
        copy = scratch.add_copy(rig)
        rows = sample_frames(
            scratch.scene, frames, lambda: list(map(scratch.evaluated(copy).path_resolve, keyed.values()))
        )
    return dict(zip(keyed, np.array(rows, dtype=float).T, strict=True))


def carry_over(rig: Object, replaced: list[Action], bake: Action) -> None:
    """Copies the weight keys that the user set in the `replaced` bakes to the new one."""
    curves = {curve.data_path: curve for curve in weight_curves(rig, replaced)}
    if curves:
        # Keys outside the take must not make the bake start sooner.
        bake.frame_start, bake.frame_end = frame_span(bake)
        bake.use_frame_range = True
    for path, curve in curves.items():
        copy_keys(curve, add_curve(bake, rig, path))


@contextmanager
def keys_following_layers(rig: Object) -> Iterator[None]:
    """Curves know a layer by its number, which changes when layers are moved or removed."""
    before = {path: name for name, path in _weight_paths(rig).items()}
    yield
    after = _weight_paths(rig)
    for curve in weight_curves(rig, stacked_actions(rig)):
        if name := before.get(curve.data_path):
            path = after.get(name, f'{LAYERS}["{bpy.utils.escape_identifier(name)}"].weight')
            if path != curve.data_path:
                curve.data_path = path


def _weight_paths(rig: Object) -> dict[str, str]:
    return {layer.name: layer.path_from_id("weight") for layer in store_of(rig).controller.layers}


def weight_curves(rig: Object, actions: list[Action]) -> list[FCurve]:
    curves = (curve for action in dict.fromkeys(actions) for curve in curves_for(action, rig))
    return [curve for curve in curves if curve.data_path.startswith(LAYERS)]
