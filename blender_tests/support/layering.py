"""Hand-made clips, layers and props."""

import bpy
import numpy as np

from blender_tests.support import readback, shots
from surefoot.engine.maths import rotations
from surefoot.scene.actions.slots import CurveMaker
from surefoot.scene.actions.write import write_keys


def action(name, owner, curves, frames=(1, 25)):
    """`curves` is {path: a row of values for each of `frames`}."""
    made = bpy.data.actions.new(name)
    maker = CurveMaker(made, owner)
    for path, rows in curves.items():
        for component, values in enumerate(np.array(rows, dtype=float).reshape(len(frames), -1).T):
            write_keys(maker.new(path, component, ""), np.array(frames, dtype=float), values)
    made.use_frame_range, made.frame_start, made.frame_end = True, frames[0], frames[-1]
    return made


def imported(rig, name):
    """Before Blender 4.4 the importer adds the armature's name to a clip's."""
    return bpy.data.actions.get(name) or bpy.data.actions[f"{name}_{rig.name}"]


def layer(rig, name, **settings):
    bpy.ops.surefoot.edit_list(owner="surefoot.controller", field="layers", change="ADD")
    made = rig.surefoot.controller.layers[-1]
    for field, value in {"name": name, **settings}.items():
        setattr(made, field, value)
    return made


def attack_with(rig, clip, layer_name):
    """Makes the attack input play `clip` on that layer alone."""
    skill = rig.surefoot.controller.skills["attack"]
    skill.clip, skill.layers, skill.moving_layers, skill.locks_layers = clip, layer_name, "", ""
    return skill


def run(attack=True, duration=3.0):
    """A straight run; the attack is on frame 25."""
    keys = [(0.0, {"move": [0, 1], "run": True}), (1.0, {"attack": attack}), (1.1, {"attack": False})]
    readback.go_to(1)
    shots.take(keys, duration)


def turns(rig, bone, frames, parent=""):
    """Quaternions of a bone as seen from `parent`, or from the object."""
    both = readback.matrices(rig, [parent, bone], frames)
    return rotations.from_matrix(np.linalg.inv(both[:, 0]) @ both[:, 1])


def degrees_apart(first, second):
    between = rotations.multiply(rotations.inverse(first), second)
    return np.degrees(np.linalg.norm(rotations.to_vector(between), axis=-1))
