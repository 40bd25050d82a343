"""Shows what Set Up Character took for the front and the floor, and corrects that and the limbs."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from bpy.types import Object, Scene, ViewLayer

from ...engine.anatomy import corrections
from ...engine.anatomy.rig import Rig
from ...engine.errors import SurefootError
from ...engine.maths.arrays import Array
from ...engine.model.controller import Controller
from ...engine.pose.skeleton import OBJECT
from ...engine.schema import Choice
from ..data import properties
from ..data.store import read_controller, store_of
from ..rig.armature import pose_bones, selectable
from .bound import bind_character
from .sessions import open_session
from .setup import set_up


class Correction(Choice):
    TURN = 0, "Turn Round", "Take the character's back for its front"
    FRONT = 1, "Set Front", "Take the side on which the selected bones lie for the front"
    FLOOR = 2, "Set Floor", "Put the floor at the lowest point of the selected bones"
    LEGS = 3, "Set Legs", "Make a leg of each line of selected bones: thigh, shin, foot and toe, or fewer"
    ARMS = 4, "Set Arms", "Make an arm of each line of selected bones: upper arm, forearm and hand, or fewer"


class CharacterSpace(NamedTuple):
    space: Array
    """The 4×4 from character space to the armature's."""
    leg: float


def read_space(rig: Object) -> CharacterSpace:
    with bind_character(rig, read_controller(rig), store_of(rig).pose) as bound:
        figure = bound.character.rig
        return CharacterSpace(np.linalg.inv(figure.reference.basis(OBJECT)[0]), figure.leg)


def correct_body(rig: Object, scene: Scene, view_layer: ViewLayer, correction: Correction) -> Controller:
    """The character is set up again afterwards, so that its soles and speeds follow."""
    with open_session(rig, scene, view_layer) as session:
        character = session.bound.character
        bones = [character.rig.number(bone.name) for bone in pose_bones(rig) if selectable(bone).select]
        if not bones and correction is not Correction.TURN:
            raise SurefootError("No bone is selected: select some in Pose Mode")
        corrected = _corrected(character.controller, character.rig, bones, correction)
        session.keep_set_up()
    properties.write(store_of(rig).controller, corrected)
    return set_up(rig, scene, view_layer)


def _corrected(controller: Controller, rig: Rig, bones: list[int], correction: Correction) -> Controller:
    body, stance = controller.body, controller.stance
    if correction is Correction.FLOOR:
        stance = replace(stance, sole_depth=stance.sole_depth - corrections.height_of(rig, bones))
    elif correction in (Correction.TURN, Correction.FRONT):
        angle = math.pi if correction is Correction.TURN else corrections.angle_to(rig, bones)
        body, stance = corrections.turned(body, stance, angle)
    elif rig.hips in bones and body.legs:
        raise SurefootError(f'"{body.hips}" is the hips: select only the bones of the limbs')
    else:
        with_limbs = corrections.with_legs if correction is Correction.LEGS else corrections.with_arms
        body = with_limbs(rig, corrections.limbs_of(rig, bones))
    return replace(controller, body=body, stance=stance)
