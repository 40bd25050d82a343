"""The body map of real rigs, of control rigs, and of both with their names taken away."""

import bpy
import pytest
from mathutils import Matrix

from blender_tests.support import corpus, rigs
from surefoot.engine.anatomy.body import Body, Limb, Side
from surefoot.scene.rig.anatomy import find_body

UNREAL = (
    "root pelvis spine_01 spine_03 head",
    "thigh_{l} calf_{l} foot_{l} ball_{l}",
    "upperarm_{l} lowerarm_{l} hand_{l}",
)
CMU = (
    "Hips Hips LowerBack Spine1 Head",
    "{Left}UpLeg {Left}Leg {Left}Foot {Left}ToeBase",
    "{Left}Arm {Left}ForeArm {Left}Hand",
)
ROBOT = (
    "Bone Body Hips Torso Head",
    "UpperLeg.{L} LowerLeg.{L} Foot.{L} - - - - Foot.{L}",
    "UpperArm.{L} LowerArm.{L} Palm3.{L}",
)

# Model-labelled. The trunk, the legs and the arms, in the order of their fields; a dash is an empty one.
ANSWERS = {
    "quaternius": (
        "root DEF-hips DEF-spine.001 DEF-spine.003 DEF-head",
        "DEF-thigh.{L} DEF-shin.{L} DEF-foot.{L} DEF-toe.{L}",
        "DEF-upper_arm.{L} DEF-forearm.{L} DEF-hand.{L}",
    ),
    "knight": (
        "root hips spine chest head",
        "upperleg.{l} lowerleg.{l} foot.{l} toes.{l}",
        "upperarm.{l} lowerarm.{l} wrist.{l}",
    ),
    "sinbad": (
        "Root Root Waist Chest Head",
        "Thigh.{L} Calf.{L} Foot.{L} Toe.{L}",
        "Humerus.{L} Ulna.{L} Hand.{L}",
    ),
    "robot": ROBOT,
    "robot-ik": ROBOT,
    "unreal": UNREAL,
    "cesium": (
        "torso_joint_1 torso_joint_1 torso_joint_2 torso_joint_3 neck_joint_2",
        "leg_joint_{L}_1 leg_joint_{L}_2 leg_joint_{L}_3 leg_joint_{L}_5",
        "arm_joint_{L}_1 arm_joint_{L}_2 arm_joint_{L}_3",
    ),
    "fox": (
        "_rootJoint b_Hip_01 b_Spine01_02 b_Spine02_03 b_Head_05",
        "b_LeftLeg01_015 b_LeftLeg02_016 b_LeftFoot01_017 b_LeftFoot02_018,"
        "b_RightLeg01_019 b_RightLeg02_020 b_RightFoot01_021 b_RightFoot02_022,"
        "b_LeftUpperArm_09 b_LeftForeArm_010 b_LeftHand_011,"
        "b_RightUpperArm_06 b_RightForeArm_07 b_RightHand_08",
        "",
    ),
    "cmu": CMU,
    "cmu-fbx": CMU,
    "daz": ("hip hip abdomen chest head", "{l}Thigh {l}Shin {l}Foot", "{l}Shldr {l}ForeArm {l}Hand"),
    "ozz": (
        "Pelvis Pelvis Spine1 Neck Head",
        "{Left}UpLeg {Left}Leg {Left}Foot {Left}FootThumb1",
        "LeftArm LeftForeArm Lefthand, RightArm RightForeArm RightHand",
    ),
}
RIGIFY_LEG = (
    "DEF-#thigh.{L} DEF-#shin.{L} DEF-#foot.{L} DEF-#toe.{L} "
    "#thigh_fk.{L} #shin_fk.{L} #foot_fk.{L} #foot_ik.{L}"
)
RIGIFY_HUMAN = (
    "root DEF-spine DEF-spine.001 DEF-spine.003 DEF-spine.006 torso chest head",
    RIGIFY_LEG.replace("#", ""),
    "DEF-upper_arm.{L} DEF-forearm.{L} DEF-hand.{L} - "
    "upper_arm_fk.{L} forearm_fk.{L} hand_fk.{L} hand_ik.{L}",
)
RIGIFY_BEAST = (
    "root DEF-spine.005 DEF-spine.006 DEF-spine.008 DEF-spine.011 torso chest head",
    RIGIFY_LEG.replace("#", "") + "," + RIGIFY_LEG.replace("#", "front_"),
    "",
)
RIGIFY = {"basic_human": RIGIFY_HUMAN, "human": RIGIFY_HUMAN, "basic_quadruped": RIGIFY_BEAST}


def constrain(rig, bone, kind, target, **values):
    constraint = rig.pose.bones[bone].constraints.new(kind)
    constraint.target, constraint.subtarget = rig, target
    for name, value in values.items():
        setattr(constraint, name, value)
    return constraint


@pytest.mark.parametrize("name", corpus.CHARACTERS)
def test_corpus_character_with_and_without_names(name):
    rig, expected = corpus.character(name), rigs.body(*ANSWERS[name])
    assert find_body(rig) == expected
    names = rigs.scramble(rig, seed=1)
    assert find_body(rig) == rigs.renamed(expected, names)


@pytest.mark.parametrize(
    ("name", "clip", "frame"),
    [
        ("quaternius", "Roll", 12),
        ("quaternius", "Swim_Fwd_Loop", 5),
        ("knight", "Death_A", 19),
        ("robot", "Death", 23),
        ("fox", "Run", 9),
        ("daz", "05_20-daz", 600),
    ],
)
def test_the_pose_does_not_mislead(name, clip, frame):
    rig = corpus.character(name)
    action = next(action for action in bpy.data.actions if action.name in (clip, f"{clip}_{rig.name}"))
    rig.animation_data.action = action
    if hasattr(action, "slots"):
        rig.animation_data.action_slot = rig.animation_data.action_suitable_slots[0]
    bpy.context.scene.frame_set(frame)
    names = rigs.scramble(rig, seed=2)
    assert find_body(rig) == rigs.renamed(rigs.body(*ANSWERS[name]), names)


@pytest.mark.parametrize("name", ["knight", "fox", "daz", "ozz", "robot"])
def test_a_nameless_rig_lying_at_any_angle(name):
    rig = corpus.character(name)
    expected = rigs.renamed(rigs.body(*ANSWERS[name]), rigs.scramble(rig, seed=3))
    for angle, axis in [(1.57, "X"), (1.57, "Y"), (2.5, "Z"), (0.6, (1, 2, 3))]:
        placed = rig.matrix_world.copy()
        rig.matrix_world = Matrix.Rotation(angle, 4, axis) @ placed
        assert find_body(rig) == expected, (angle, axis)
        rig.matrix_world = placed


@pytest.mark.parametrize("metarig", RIGIFY)
def test_rigify_with_and_without_names(scene, metarig):
    rig, expected = rigs.rigify(metarig), rigs.body(*RIGIFY[metarig])
    assert find_body(rig) == expected
    names = rigs.scramble(rig, seed=4)
    assert find_body(rig) == rigs.renamed(expected, names)


@pytest.mark.parametrize("fk", [0.0, 1.0])
def test_rigify_joints_follow_their_controls_in_ik_and_fk(scene, fk):
    rig = rigs.rigify_human(basic=True)
    bones = rig.pose.bones
    bones["thigh_parent.L"]["IK_FK"] = fk
    rig.update_tag()
    leg = find_body(rig).legs[0]
    before = bones[leg.end].head.copy()
    bones[leg.upper_control if fk else leg.goal].matrix_basis = Matrix.Translation((0, 0, 0.1))
    bpy.context.view_layer.update()
    assert (bones[leg.end].head - before).length == pytest.approx(0.1, abs=1e-3)
    assert find_body(rig) == rigs.body(*RIGIFY_HUMAN)


def test_rigify_exported_without_its_constraints_keeps_its_joints(scene):
    rig = rigs.rigify_human(basic=True)
    for bone in rig.pose.bones:
        bone.bone.use_deform = True
        for constraint in list(bone.constraints):
            bone.constraints.remove(constraint)
    body = find_body(rig)
    assert (body.hips, body.head) == ("DEF-spine", "DEF-spine.006")
    assert body.legs[0] == Limb(Side.LEFT, "DEF-thigh.L", "DEF-shin.L", "DEF-foot.L", "DEF-toe.L")


def test_the_goal_of_a_reverse_foot_is_its_top_control(scene):
    controls = [
        ("root", None, (0, 0, 0), (0, 0.3, 0)),
        ("feet", "root", (0, 0, 0), (0, 0.2, 0)),
        ("boot.L", "feet", (0.1, 0, 0), (0.1, -0.2, 0)),
        ("heel.L", "boot.L", (0.1, 0.06, 0), (0.1, -0.2, 0)),
        ("tiptoe.L", "heel.L", (0.1, -0.2, 0), (0.1, -0.12, 0.02)),
        ("roll.L", "tiptoe.L", (0.1, -0.12, 0.02), (0.1, 0.01, 0.09)),
        ("socket.L", "roll.L", (0.1, 0.01, 0.09), (0.1, -0.12, 0.02)),
        ("point.L", "boot.L", (0.1, -0.8, 0.5), (0.1, -0.9, 0.5)),
    ]
    rig = rigs.biped(bones=[*controls, ("hips", "root", *rigs.BIPED[0][2:]), *rigs.BIPED[1:]])
    for side in "LR":
        constrain(
            rig,
            f"shin.{side}",
            "IK",
            f"socket.{side}",
            chain_count=2,
            pole_target=rig,
            pole_subtarget=f"point.{side}",
        )
        constrain(rig, f"foot.{side}", "COPY_ROTATION", f"socket.{side}")
    legs = rigs.PLAIN[1] + " - - - boot.{L}"
    expected = rigs.body("root hips spine chest head", legs, rigs.PLAIN[2])
    assert find_body(rig) == expected
    names = rigs.scramble(rig, seed=5)
    assert find_body(rig) == rigs.renamed(expected, names)


@pytest.mark.parametrize("ticked", [False, True])
@pytest.mark.parametrize("space", ["WORLD", "LOCAL"])
def test_deform_bones_that_copy_a_control_chain(scene, space, ticked):
    copies = [("c_" + name, parent and "c_" + parent, head, tail) for name, parent, head, tail in rigs.BIPED]
    rig = rigs.biped(bones=copies + rigs.BIPED)
    for name, *_ in rigs.mirrored(rigs.BIPED):
        constrain(rig, name, "COPY_TRANSFORMS", "c_" + name, target_space=space, owner_space=space)
        rig.data.bones["c_" + name].use_deform = ticked
    assert find_body(rig) == rigs.body(
        "c_hips hips spine chest head c_hips c_spine c_head",
        rigs.PLAIN[1] + " c_thigh.{L} c_shin.{L} c_foot.{L}",
        rigs.PLAIN[2] + " - c_upper_arm.{L} c_forearm.{L} c_hand.{L}",
    )


def test_constraints_that_are_unfinished_or_circular_are_harmless(scene):
    rig = rigs.biped()
    rig.pose.bones["shin.L"].constraints.new("IK")
    constrain(rig, "shin.R", "IK", "no such bone")
    constrain(rig, "neck", "COPY_TRANSFORMS", "head")
    constrain(rig, "head", "COPY_TRANSFORMS", "neck")
    assert find_body(rig) == rigs.body(*rigs.PLAIN)


def test_an_armature_with_no_bones_has_an_empty_body(scene):
    assert find_body(rigs.armature("Empty", [])) == Body()
