"""Builds the scene that is exported: the game's bones, and the character's meshes on them."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass

import numpy as np
from bpy.types import Object

from ...engine.export.bones import GameBones, game_bones
from ...engine.maths.arrays import Array
from ...engine.pose.kinematics import Joints, head
from ...engine.pose.skeleton import OBJECT
from ..character.sessions import Session
from .animations import GameAnimation
from .character_copy import CharacterCopy
from .export_scene import ExportScene
from .followers import SOLID, find_followers, shown_followers
from .likeness import NOTICEABLE, Sighting, gap, sightings
from .meshes import MOST_WEIGHTS, plain_mesh, weigh
from .parts import Part, find_part, offset_of, watch


@dataclass(frozen=True, eq=False)
class GameModel:
    scene: ExportScene
    bones: GameBones
    parts: list[Part]
    joints: list[Joints]
    """For each animation, with those of the bones that were added for loose parts."""
    messages: list[str]


def build_model(
    session: Session,
    animations: Sequence[GameAnimation],
    rate: int,
    scale: float,
    is_gltf: bool,
    undo: ExitStack,
) -> GameModel:
    """In a scene that is current until `undo` closes. Lengths are multiplied by `scale`."""
    rig, figure = session.rig, session.bound.character.rig
    skeleton, followers = figure.skeleton, find_followers(rig, session.view_layer)
    shown = shown_followers(rig, followers, session.view_layer)
    parts = [find_part(found, followers[found], rig, skeleton) for found in shown if found.type in SOLID]
    messages = [
        f'"{found.name}" is left out: only meshes are exported' for found in shown if found.type not in SOLID
    ]
    with ExitStack() as stack:
        copies = {
            timed: stack.enter_context(CharacterCopy(rig, followers, skeleton, session.scene, timed))
            for timed in {False, *(animation.frames is not None for animation in animations)}
        }
        watch(parts, animations, rig, skeleton, copies)
        standing = np.array([head(figure.standing, bone)[0] for bone in range(len(skeleton))])
        seen = sightings(parts, animations, copies, standing) if parts else []
        resting = copies[False]
        resting.rig.data.pose_position = "REST"
        resting.view_layer.update()

        holders = {part: skeleton.index.get(part.holder, OBJECT) for part in parts}
        bones = game_bones(figure, holders.values(), scale)
        rests = {part: bones.rest_of(holders[part]) @ offset_of(part, resting) for part in parts}
        joints = [dict(animation.joints) for animation in animations]
        for part in (part for part in parts if part.offsets):
            bones, source = bones.with_loose(part.original.name, holders[part], rests[part])
            for moved, offsets in zip(joints, part.offsets, strict=True):
                moved[source] = moved[holders[part]] @ offsets
            holders[part] = source

        exported = ExportScene(rig, bones, rate, undo)
        for part in parts:
            made, lost = plain_mesh(part, resting, bones.sizing @ rests[part], exported.scratch)
            if weigh(made, part, skeleton, bones.name_of(holders[part])) and is_gltf:
                lost.append(
                    f'glTF keeps only {MOST_WEIGHTS} weights for each vertex of "{part.original.name}"'
                )
            exported.add_mesh(made, part.original)
            messages += lost
    exported.enter()
    model = GameModel(exported, bones, parts, joints, messages)
    messages += _unlike(model, animations, seen)
    return model


def _unlike(model: GameModel, animations: Sequence[GameAnimation], seen: Sequence[Sighting]) -> list[str]:
    """A warning for each part that bones and shape keys alone do not bring to where Blender shows it."""
    bones, worst = model.bones, dict[Object, tuple[float, str]]()
    for number, row, points in seen:
        pose = bones.posed({bone: joint[row : row + 1] for bone, joint in model.joints[number].items()}, None)
        shapes = {part.original: part.shapes[number][row] for part in model.parts}
        exported: dict[Object, Array] = model.scene.points_in(pose, shapes)
        for part, shown in points.items():
            off = gap(shown, exported[part.original] / bones.scale), animations[number].name
            worst[part.original] = max(off, worst.get(part.original, off))
    return [
        f'"{found.name}" is up to {off:.3g} from where Blender shows it in "{name}": a game moves it only by '
        "bone weights and shape keys, so weight it, and put its other modifiers before the Armature one"
        for found, (off, name) in worst.items()
        if off > NOTICEABLE * bones.rig.leg
    ]
