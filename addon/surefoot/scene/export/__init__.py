"""Export for Game: the character with its clips and takes, and its controller beside it."""

import math
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from bpy.types import Object, Scene, ViewLayer

from ...engine.errors import SurefootError
from ...engine.export.bones import ROOT
from ...formats.controller_file import controller_to_json, laid_out
from ...formats.text import write_text
from ..character.sessions import open_session
from ..data.store import readable_store
from ..io.importing import selection_restored
from ..refine.reduction import FINEST_MM
from ..rig.posing import Poser
from .animations import GameAnimation, gather
from .exporters import check_target, draft_folder, publish, write_scene
from .keys import SMOOTHING_SHARE, moving_channels, reduced
from .model import GameModel, build_model

ROOT_BONE, IN_PLACE = "ROOT_BONE", "IN_PLACE"
FBX_ARMATURE = "Armature"
"""Unreal passes over a node of this name. Any other above the root bone becomes the root bone."""


class Exported(NamedTuple):
    files: list[Path]
    """The model first."""
    clips: list[str]
    """The animations' names in the file."""
    messages: list[str]


def export_game(
    rig: Object,
    scene: Scene,
    view_layer: ViewLayer,
    path: Path,
    root_motion: str,
    tolerance_mm: float = 0.0,
    quantise: bool = False,
) -> Exported:
    """Writes glTF or FBX, by the suffix of `path`. A set-up that the rig needs is used but not stored."""
    check_target(path)
    _check_options(root_motion, tolerance_mm, quantise)
    bakes = [record.bake.name_full for record in readable_store(rig).takes if record.bake]
    is_gltf = path.suffix.lower() != ".fbx"
    units: Any = scene.unit_settings
    metres = 1.0 if units.system == "NONE" else units.scale_length
    # glTF is always in metres. FBX says what its unit is.
    scale = metres if is_gltf else 1.0
    with draft_folder(path) as draft, ExitStack() as undo:
        with open_session(rig, scene, view_layer, bakes) as session:
            figure, rate = session.bound.character.rig, max(round(session.fps), 1)
            animations, renamed = gather(session, rate)
        undo.enter_context(Poser(rig, figure.skeleton).restoring())
        undo.enter_context(selection_restored(view_layer))
        model = build_model(session, animations, rate, scale, is_gltf, undo)
        model.scene.scene.unit_settings.scale_length = metres / scale
        _animate(model, animations, root_motion == ROOT_BONE, tolerance_mm, quantise)
        model.scene.borrow_names(rig.name if is_gltf else FBX_ARMATURE)
        write_scene(draft / path.name)

        described = controller_to_json(session.bound.character.controller)
        described["export"] = {
            "model": path.name,
            "root_motion": root_motion.lower(),
            "root_bone": model.bones.skeleton.bones[ROOT].name,
            "frame_rate": rate,
            "scale": round(scale, 9),
            "animations": [animation.to_json(figure, scale) for animation in animations],
        }
        write_text(draft / f"{path.stem}.controller.json", f"{laid_out(described)}\n")
        files = publish(draft, path)
    names = [animation.name for animation in animations]
    messages = [*model.messages, *renamed, *_cautions(rig, names, path, tolerance_mm, quantise)]
    return Exported(files, names, messages)


def _check_options(root_motion: str, tolerance_mm: float, quantise: bool) -> None:
    if root_motion not in (ROOT_BONE, IN_PLACE):
        raise SurefootError(f'Root motion is {ROOT_BONE} or {IN_PLACE}, not "{root_motion}"')
    if quantise and not tolerance_mm:
        raise SurefootError("Quantise counts against the tolerance: set one above 0, or turn Quantise off")
    if tolerance_mm and not FINEST_MM / SMOOTHING_SHARE <= tolerance_mm < math.inf:
        raise SurefootError(f"The tolerance must be 0, or at least {FINEST_MM / SMOOTHING_SHARE:g} mm")


def _animate(
    model: GameModel, animations: list[GameAnimation], travels: bool, tolerance_mm: float, quantise: bool
) -> None:
    exported, skeleton = model.scene, model.bones.skeleton
    exact = [
        model.bones.posed(joints, animation.travel if travels else None)
        for animation, joints in zip(animations, model.joints, strict=True)
    ]
    fitted = [
        reduced(exported.rig, exported.scene, skeleton, poses, tolerance_mm, quantise)
        if tolerance_mm
        else (poses, {})
        for poses in exact
    ]
    channels = moving_channels(skeleton, (poses for poses, _ in fitted))
    shaped = [part for part in model.parts if part.changes_shape]
    for number, (animation, (poses, keyed)) in enumerate(zip(animations, fitted, strict=True)):
        shapes = {part.original: part.shapes[number] for part in shaped}
        exported.add_animation(animation.name, channels, poses, keyed, shapes)


def _cautions(rig: Object, names: list[str], path: Path, tolerance_mm: float, quantise: bool) -> list[str]:
    messages = [
        f'The take "{record.take.name}" is left out: simulate it first'
        for record in readable_store(rig).takes
        if not record.bake
    ]
    if not names:
        messages.append("There are no clips and no baked takes, so the file has no animation")
    if tolerance_mm and path.suffix.lower() == ".fbx":
        messages.append("The FBX exporter keys every frame, so a tolerance saves little: use glTF for that")
    if quantise:
        messages.append(
            "Blender's exporters store 32-bit numbers, so Quantise does not make the file smaller"
        )
    return messages
