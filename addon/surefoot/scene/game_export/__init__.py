"""Export for Game: the character with its clips and takes, and its controller beside it."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from bpy.types import Object, Scene, ViewLayer

from ...engine.control.controller import FORMAT
from ...engine.errors import SurefootError
from ...engine.pose.skeleton import OBJECT
from ...formats.text import write_text
from ...formats.values import to_json
from ..mount import mount_moves
from ..posing import Poser
from ..sessions import open_session
from ..stack import Made, made_as, playing_actions
from ..store import readable_store
from .animations import gather
from .bones import ROOT, game_bones
from .double import Double, exported_meshes
from .exporters import check_target, drafting, publish, write_scene

ROOT_BONE, IN_PLACE = "ROOT_BONE", "IN_PLACE"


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
    if root_motion not in (ROOT_BONE, IN_PLACE):
        raise SurefootError(f'Root motion is {ROOT_BONE} or {IN_PLACE}, not "{root_motion}"')
    bakes = [record.bake.name_full for record in readable_store(rig).takes if record.bake]
    with drafting(path) as draft, ExitStack() as undo:
        with open_session(rig, scene, view_layer, bakes) as session:
            figure, rate = session.cast.character.figure, max(round(session.fps), 1)
            meshes, animations = exported_meshes(rig, view_layer), gather(session, rate)
            bones = game_bones(figure, (figure.skeleton.index.get(b or "", OBJECT) for b in meshes.values()))
            poses = [bones.posed(a.poses, a.travel if root_motion == ROOT_BONE else None) for a in animations]
        facts: dict[str, Any] = {
            "model": path.name,
            "root_motion": root_motion.lower(),
            "root_bone": bones.skeleton.bones[ROOT].name,
            "frame_rate": rate,
            "animations": [animation.to_json(figure) for animation in animations],
        }
        messages = _cautions(rig, bool(animations))
        undo.enter_context(Poser(rig, figure.skeleton).restoring())
        double = Double(rig, bones, rate, undo)
        for mesh, holder in meshes.items():
            double.add_mesh(mesh, holder)
        double.enter()
        for animation, posed in zip(animations, poses, strict=True):
            double.add_animation(animation.name, double.write(posed), animation.poses)
        double.borrow_names()
        write_scene(draft / path.name)
        described = {"format": FORMAT, **to_json(session.cast.character.controller), "export": facts}
        text = json.dumps(described, indent=2, ensure_ascii=False)
        write_text(draft / f"{path.stem}.controller.json", text + "\n")
        return Exported(publish(draft, path), [animation.name for animation in animations], messages)


def _cautions(rig: Object, animated: bool) -> list[str]:
    messages = [] if animated else ["There are no clips and no baked takes, so the file has no animation"]
    messages += [
        f'The take "{record.take.name}" is left out: simulate it first'
        for record in readable_store(rig).takes
        if not record.bake
    ]
    if any(made_as(action) in (Made.POLISH, Made.PINS) for action in playing_actions(rig)):
        messages.append("Takes are exported as baked, without the polish and pin layers above them")
    if mount_moves(rig):
        messages.append("Takes are exported without the motion of the armature's parent or constraints")
    return messages
