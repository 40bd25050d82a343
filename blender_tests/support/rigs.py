"""Rigs built from code. Each builder adds one to the current scene and makes it active."""

import contextlib
import math
import os
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import bpy
from mathutils import Matrix, Vector

from blender_tests.support import corpus
from surefoot.engine.anatomy.body import Body, Limb, Side

# A prefix; the trunk; an arm; a leg; the words that stand for {} on the left and on the right.
SCHEMES = {
    "plain": (
        "",
        "hips|spine|chest|neck|head",
        "shoulder.{}|upper_arm.{}|forearm.{}|hand.{}",
        "thigh.{}|shin.{}|foot.{}|toe.{}",
        "L|R",
    ),
    "mixamo": (
        "mixamorig7:",
        "Hips|Spine|Spine2|Neck|Head",
        "{}Shoulder|{}Arm|{}ForeArm|{}Hand",
        "{}UpLeg|{}Leg|{}Foot|{}ToeBase",
        "Left|Right",
    ),
    "unity": (
        "",
        "Hips|Spine|Chest|Neck|Head",
        "{} shoulder|{} arm|{} elbow|{} wrist",
        "{} leg|{} knee|{} ankle|{} toe",
        "Left|Right",
    ),
    "unreal": (
        "",
        "pelvis|spine_01|spine_03|neck_01|head",
        "clavicle_{}|upperarm_{}|lowerarm_{}|hand_{}",
        "thigh_{}|calf_{}|foot_{}|ball_{}",
        "l|r",
    ),
    "vrm": (
        "J_Bip_",
        "C_Hips|C_Spine|C_Chest|C_Neck|C_Head",
        "{}_Shoulder|{}_UpperArm|{}_LowerArm|{}_Hand",
        "{}_UpperLeg|{}_LowerLeg|{}_Foot|{}_ToeBase",
        "L|R",
    ),
    "mmd": (
        "",
        "センター|上半身|上半身2|首|頭",
        "{}肩|{}腕|{}ひじ|{}手首",
        "{}足|{}ひざ|{}足首|{}つま先",
        "左|右",
    ),
    "daz": (
        "",
        "hip|abdomen|chest|neck|head",
        "{}Collar|{}Shldr|{}ForeArm|{}Hand",
        "{}Thigh|{}Shin|{}Foot|{}Toe",
        "l|r",
    ),
    "biped": (
        "Bip01 ",
        "Pelvis|Spine|Spine1|Neck|Head",
        "{} Clavicle|{} UpperArm|{} Forearm|{} Hand",
        "{} Thigh|{} Calf|{} Foot|{} Toe0",
        "L|R",
    ),
    "smpl": (
        "",
        "pelvis|spine1|spine3|neck|head",
        "{}_collar|{}_shoulder|{}_elbow|{}_wrist",
        "{}_hip|{}_knee|{}_ankle|{}_foot",
        "left|right",
    ),
    "chinese": ("", "骨盆|脊柱|胸|脖子|头", "{}肩|{}上臂|{}前臂|{}手", "{}大腿|{}小腿|{}脚|{}脚趾", "左|右"),
    "quoted": ('"it\'s"] ', "a|b\\|c|d|e", "{} f|{} g|{} h|{} i", "{} j|{} k|{} m|{} n", "甲|乙"),
}

# Rows of (name, parent, head, tail). The body is 1.75 tall, faces −Y and has its soles at Z = 0.
BIPED = [
    ("hips", None, (0, 0, 0.95), (0, 0, 1.05)),
    ("spine", "hips", (0, 0, 1.05), (0, 0, 1.25)),
    ("chest", "spine", (0, 0, 1.25), (0, 0, 1.47)),
    ("neck", "chest", (0, 0, 1.47), (0, -0.01, 1.56)),
    ("head", "neck", (0, -0.01, 1.56), (0, -0.01, 1.75)),
    ("shoulder.L", "chest", (0.03, 0, 1.43), (0.18, 0, 1.43)),
    ("upper_arm.L", "shoulder.L", (0.18, 0, 1.43), (0.46, 0.02, 1.43)),
    ("forearm.L", "upper_arm.L", (0.46, 0.02, 1.43), (0.72, 0, 1.43)),
    ("hand.L", "forearm.L", (0.72, 0, 1.43), (0.86, 0, 1.43)),
    ("thigh.L", "hips", (0.1, 0, 0.92), (0.1, -0.02, 0.5)),
    ("shin.L", "thigh.L", (0.1, -0.02, 0.5), (0.1, 0.01, 0.09)),
    ("foot.L", "shin.L", (0.1, 0.01, 0.09), (0.1, -0.12, 0.02)),
    ("toe.L", "foot.L", (0.1, -0.12, 0.02), (0.1, -0.2, 0.02)),
]


PLAIN = (
    "hips hips spine chest head",
    "thigh.{L} shin.{L} foot.{L} toe.{L}",
    "upper_arm.{L} forearm.{L} hand.{L}",
)
"""The biped's body map, for `body`."""


@contextlib.contextmanager
def editing(rig):
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    yield rig.data.edit_bones
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.context.view_layer.update()


def armature(name, bones):
    """`bones` has rows of (name, parent or None, head, tail), in any order."""
    rig = bpy.data.objects.new(name, bpy.data.armatures.new(name))
    bpy.context.scene.collection.objects.link(rig)
    rig.select_set(True)
    with editing(rig) as edited:
        for label, _, head, tail in bones:
            bone = edited.new(label)
            bone.head, bone.tail = head, tail
        for label, parent, _, _ in bones:
            edited[label].parent = edited[parent] if parent else None
    return rig


def mirrored(bones):
    """The rows, and a right-hand copy of each whose name ends in `.L`."""
    return list(bones) + [
        (name[:-1] + "R", parent and parent.replace(".L", ".R"), (-head[0], *head[1:]), (-tail[0], *tail[1:]))
        for name, parent, head, tail in bones
        if name.endswith(".L")
    ]


def chain(name, parent, points):
    """Rows for bones from point to point; {} in `name` is each one's number, from 1."""
    names = [name.format(number) for number in range(1, len(points))]
    return list(zip(names, [parent, *names], points, points[1:], strict=False))


def scheme_names(names):
    """What each bone of the plain biped is called in one of `SCHEMES`."""

    def listed(prefix, trunk, arm, leg, sides):
        bones = f"{trunk}|{arm}|{leg}".split("|")
        return [prefix + bone.format(side) for bone in bones for side in sides.split("|")]

    return dict(zip(listed(*SCHEMES["plain"]), listed(*SCHEMES[names]), strict=True))


def biped(names="plain", facing=0.0, scale=1.0, rolls=None, bones=BIPED):
    """In a T-pose. `facing` (radians about Z, from −Y) and `scale` go into the bones; `rolls` is a seed."""
    matrix = Matrix.Rotation(facing, 3, "Z") * scale
    called = scheme_names(names)
    rows = [
        (called.get(name, name), called.get(parent, parent), matrix @ Vector(head), matrix @ Vector(tail))
        for name, parent, head, tail in mirrored(bones)
    ]
    rig = armature("Biped", rows)
    if rolls is not None:
        _roll(rig, random.Random(rolls))
    return rig


def snake(count=10):
    points = [(0.05 * math.sin(n), 1.0 - 0.2 * n, 0.05) for n in range(count + 1)]
    return armature("Snake", chain("segment{}", None, points))


def spider(pairs=4):
    """Faces −Y. Its legs are numbered from the back: `leg1_1.L` is the first bone of the left hind leg."""
    bones = [
        ("body", None, (0, 0.15, 0.3), (0, -0.15, 0.3)),
        ("head", "body", (0, -0.2, 0.32), (0, -0.35, 0.32)),
        ("abdomen", "body", (0, 0.2, 0.32), (0, 0.6, 0.36)),
    ]
    for pair in range(pairs):
        angle = 0.9 - 1.8 * pair / max(pairs - 1, 1)
        profile = [(0.15, 0.3), (0.45, 0.55), (0.75, 0.25), (0.85, 0.0)]
        points = [(out * math.cos(angle), out * math.sin(angle), height) for out, height in profile]
        bones += chain(f"leg{pair + 1}_{{}}.L", "body", points)
    return armature("Spider", mirrored(bones))


def scramble(rig, seed):
    """Gives every bone a meaningless name and a random roll, and keeps the pose. Returns {old name: new}.

    Actions are not converted to the new rolls, so the rig's active one is taken off, and its own clips,
    which would now show another walk, are deleted.
    """
    chance = random.Random(seed)
    bpy.context.view_layer.update()
    before = {bone.name: bone.matrix @ bone.bone.matrix_local.inverted() for bone in rig.pose.bones}
    if rig.animation_data:
        rig.animation_data.action = None
        bpy.data.batch_remove(
            {strip.action for track in rig.animation_data.nla_tracks for strip in track.strips}
        )
    _roll(rig, chance)
    if not any(bone.constraints for bone in rig.pose.bones):
        for bone in rig.pose.bones:
            moved = (
                before[bone.parent.name].inverted() @ before[bone.name] if bone.parent else before[bone.name]
            )
            bone.matrix_basis = bone.bone.matrix_local.inverted() @ moved @ bone.bone.matrix_local
    numbers = chance.sample(range(len(before)), len(before))
    names = {name: f"Node_{number}" for name, number in zip(before, numbers, strict=True)}
    for old, new in names.items():
        rig.data.bones[old].name = new
    bpy.context.view_layer.update()
    return names


def _roll(rig, chance):
    with editing(rig) as edited:
        for bone in edited:
            bone.roll = chance.uniform(-math.pi, math.pi)


def rigify_human(basic=False):
    return rigify("basic_human" if basic else "human")


def rigify(metarig):
    """A generated rig, its metarig removed: human, basic_human, basic_quadruped, wolf, cat, horse, bird.

    Each kind is generated once, and appended after that.
    """
    file = corpus.cached(("rigify", metarig))
    if not file.exists():
        script = Path(__file__).with_name("generate_rigify.py")
        blender = [bpy.app.binary_path, "-b", "--factory-startup", "--python", script, "--"]
        command = blender if bpy.app.binary_path else [sys.executable, script]
        partial = file.with_suffix(f".{os.getpid()}.blend")
        subprocess.run([*command, metarig, partial], check=True, capture_output=True, timeout=200)
        partial.replace(file)
    with bpy.data.libraries.load(str(file)) as (source, loaded):
        loaded.objects = [name for name in source.objects if not name.startswith("WGT-")]
    rig = next(found for found in loaded.objects if found.type == "ARMATURE")
    bpy.context.scene.collection.objects.link(rig)
    rig.select_set(True)
    bpy.context.view_layer.objects.active = rig
    bpy.context.view_layer.update()
    return rig


def body(trunk, legs="", arms=""):
    """A body map from names in the order of their fields, with a dash for an empty one.

    Commas part limbs, which go left, right, left and so on; one with {L}, {l} or {Left} in it is a pair.
    """

    def names(text):
        return ["" if name == "-" else name for name in text.split()]

    def limbs(text):
        sides = [{"L": "L", "l": "l", "Left": "Left"}, {"L": "R", "l": "r", "Left": "Right"}]
        lines = [
            line.format(**side) for line in text.split(",") if line for side in sides[: 1 + ("{" in line)]
        ]
        return tuple(Limb((Side.LEFT, Side.RIGHT)[n % 2], *names(line)) for n, line in enumerate(lines))

    return Body(*names(trunk), legs=limbs(legs), arms=limbs(arms))


def bones_only(found):
    """A body map without the points at which its limbs end."""
    legs, arms = (
        tuple(replace(limb, far_end=Limb.far_end) for limb in row) for row in (found.legs, found.arms)
    )
    return replace(found, legs=legs, arms=arms)


def renamed(part, names):
    """A body map or a limb, with its bones renamed by {old name: new}."""
    if isinstance(part, str):
        return names.get(part, part)
    if isinstance(part, tuple):
        return tuple(renamed(limb, names) for limb in part)
    if isinstance(part, Side | float):
        return part
    return type(part)(**{field: renamed(value, names) for field, value in vars(part).items()})
