"""However a corpus character is disguised, it gets the same front, floor and legs."""

import random
import re

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector

from blender_tests.support import readback, rigs, skins
from surefoot.scene.actions.slots import all_curves, assign
from surefoot.scene.character.corrections import read_space
from surefoot.scene.data.store import read_controller
from surefoot.scene.rig.fitting import fitting_actions

NAMES = ("soldier", "godot", "man", "raptor", "fox", "unreal", "cesium", "bird", "spider", "guy", "horse")
SWAPS = {"L": "R", "l": "r", "Left": "Right", "left": "right"}
SIDE = re.compile(r"Left|Right|left|right|(?<![A-Za-z])[LRlr](?![A-Za-z])")


def rename(rig, names):
    """Blender follows a bone's name only in the actions that the rig holds."""
    paths = {f'pose.bones["{old}"]': f'pose.bones["{new}"]' for old, new in names.items()}
    curves = [(curve, curve.data_path) for action in fitting_actions(rig) for curve in all_curves(action)]
    for step in ({old: f"{old}~" for old in names}, {f"{old}~": new for old, new in names.items()}):
        for old, new in step.items():
            rig.data.bones[old].name = new
    for curve, path in curves:
        owner, _, attribute = path.rpartition(".")
        curve.data_path = f"{paths[owner]}.{attribute}" if owner in paths else path
    return names


def nameless(rig, body, chance):
    numbers = chance.sample(range(999), len(rig.data.bones))
    return rename(rig, {bone.name: f"Node_{n}" for bone, n in zip(rig.data.bones, numbers, strict=True)})


def sides_swapped(rig, body, chance):
    other = SWAPS | {right: left for left, right in SWAPS.items()}
    return rename(rig, {b.name: SIDE.sub(lambda side: other[side[0]], b.name) for b in rig.data.bones})


def leaves(rig, body, chance):
    with rigs.editing(rig) as bones:
        for bone in [bone for bone in bones if not bone.children]:
            leaf = bones.new(f"{bone.name}_end")
            leaf.head, leaf.tail, leaf.parent = bone.tail, 2 * bone.tail - bone.head, bone


def helpers(rig, body, chance):
    with rigs.editing(rig) as bones:
        for number, leg in enumerate(body.legs):
            knee, end = bones[leg.lower or leg.upper], bones.get(leg.end) or bones[leg.upper]
            away = Vector([chance.uniform(-1.0, 1.0) for _ in range(3)]) * knee.length
            goal, pole = bones.new(f"Extra{number}"), bones.new(f"Spare{number}")
            goal.head, goal.tail, pole.head, pole.tail = (
                end.head,
                end.tail,
                knee.head + away,
                knee.tail + away,
            )
            goal.parent = bones[body.root] if body.root != body.hips else None
            pole.parent = goal


def feet_removed(rig, body, chance):
    """Their skin goes to the shins."""
    for leg in (leg for leg in body.legs if leg.lower and leg.end and not leg.goal):
        gone = [leg.end, *(bone.name for bone in rig.data.bones[leg.end].children_recursive)]
        for mesh in skins.meshes_of(rig):
            groups = {mesh.vertex_groups[name].index for name in gone if name in mesh.vertex_groups}
            for vertex in mesh.data.vertices if groups else ():
                if weight := sum(entry.weight for entry in vertex.groups if entry.group in groups):
                    mesh.vertex_groups[leg.lower].add([vertex.index], weight, "ADD")
        with rigs.editing(rig) as bones:
            for name in gone:
                bones.remove(bones[name])


def feet_reparented(rig, body, chance):
    """The clips no longer fit such feet, so they go."""
    if not any(leg.lower and leg.end and not leg.goal for leg in body.legs):
        return
    bpy.data.batch_remove(fitting_actions(rig))
    with rigs.editing(rig) as bones:
        for leg in (leg for leg in body.legs if leg.lower and leg.end):
            # On a leg that stands on its toes, the end bone is the hock and the foot comes after it.
            end = bones[leg.end]
            is_hock = (
                end.children
                and (end.children[0].head - end.head).length > 0.6 * (end.head - bones[leg.lower].head).length
            )
            foot = end.children[0] if is_hock else end
            foot.use_connect = False
            foot.parent = bones[body.root] if body.root != body.hips else None
    for bone in rig.pose.bones:
        bone.matrix_basis = Matrix()


def turned_and_scaled(rig, body, chance):
    turn = Matrix.Rotation(chance.choice((-0.5 * np.pi, np.pi, chance.uniform(-3.0, 3.0))), 4, "Z")
    holder = rig.parent or rig
    holder.matrix_world = turn @ Matrix.Scale(chance.choice((0.01, 0.4, 30.0)), 4) @ holder.matrix_world


def another_clip(rig, body, chance):
    if actions := fitting_actions(rig):
        assign(rig, chance.choice(actions))
        readback.go_to(chance.randrange(1, 30))


def found(rig):
    """The front and the floor in the armature's own space, and the body."""
    bpy.ops.surefoot.setup_character()
    space = read_space(rig).space
    front, up = (-space[:3, 1] / np.linalg.norm(space[:3, 1]), space[:3, 2] / np.linalg.norm(space[:3, 2]))
    body = read_controller(rig).body
    height = read_controller(rig).motor.height * np.linalg.norm(space[:3, 2])
    rig.property_unset("surefoot")
    return front, space[:3, 3] @ up, height, body


@pytest.mark.parametrize("seed", [*range(len(NAMES)), 20, 22, 31])
def test_a_disguise_changes_neither_front_nor_floor_nor_legs(seed):
    chance, rig = random.Random(seed), skins.imported(NAMES[seed % len(NAMES)])
    front, floor, height, body = found(rig)
    disguises = [
        *chance.sample([feet_removed, feet_reparented, None], 1),
        *chance.sample([leaves, helpers, None], 2),
        *chance.sample([another_clip, turned_and_scaled], chance.randint(1, 2)),
        chance.choice([nameless, sides_swapped]),
    ]
    disguises = list(filter(None, disguises))
    names = [disguise(rig, body, chance) for disguise in disguises][-1]
    now_front, now_floor, _, now = found(rig)
    story = [disguise.__name__ for disguise in disguises]
    assert now_front @ front > 0.99, story
    assert abs(now_floor - floor) < 0.05 * height, story
    assert [leg.side for leg in now.legs] == [leg.side for leg in body.legs], story
    for old, new in zip(body.legs, now.legs, strict=True):
        # A leg of three long bones may be taken from either of its first two.
        tops = [rig.data.bones[name] for name in (names[old.upper], new.upper)]
        assert tops[0] in (tops[1], tops[1].parent) or tops[1] == tops[0].parent, story
