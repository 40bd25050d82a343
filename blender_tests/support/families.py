"""Whole skeletons as the common character tools lay them out, helpers and all, on one body.

A line is a parent, then a chain of `name@place`. A place may be halfway between two, as `knee~ankle`.
`{}` stands for a side, `{f}` for a finger, and in a place `#` for that finger's number.
"""

from typing import NamedTuple

from mathutils import Matrix, Vector

from blender_tests.support import rigs

PLACES = {
    "floor": (0, 0, 0),
    "low": (0, 0, 0.7),
    "hips": (0, 0, 0.97),
    "waist": (0, 0, 1.06),
    "ribs": (0, 0, 1.18),
    "chest": (0, 0.01, 1.3),
    "neck": (0, 0.01, 1.48),
    "head": (0, -0.01, 1.57),
    "crown": (0, -0.01, 1.76),
    "eye": (0.03, -0.08, 1.65),
    "chin": (0, -0.07, 1.56),
    "nape": (0.06, 0.09, 1.66),
    "locks": (0.2, 0.14, 1.0),
    "bust": (0.08, -0.11, 1.32),
    "belt": (0.17, -0.06, 0.98),
    "hem": (0.26, -0.1, 0.55),
    "collar": (0.03, 0, 1.43),
    "shoulder": (0.18, 0.01, 1.43),
    "elbow": (0.46, 0.02, 1.43),
    "wrist": (0.72, 0.01, 1.43),
    "hip": (0.1, 0, 0.92),
    "knee": (0.1, -0.02, 0.5),
    "ankle": (0.1, 0.01, 0.09),
    "heel": (0.1, 0.01, 0.0),
    "ball": (0.1, -0.12, 0.02),
    "toe": (0.1, -0.2, 0.02),
    **{f"f0{n}": (0.72 + 0.022 * n, 0.005 - 0.024 * n, 1.42) for n in range(1, 5)},
    **{f"f{f}0": (0.745, 0.01 * f - 0.015, 1.43) for f in range(1, 5)},
    **{f"f{f}{n}": (0.78 + 0.03 * n, 0.02 * f - 0.04, 1.43) for f in range(1, 5) for n in range(1, 5)},
}
ARM_PLACES = ("shoulder", "elbow", "wrist", "f")


class Family(NamedTuple):
    sides: str
    fingers: str
    lines: str
    droop: float = 0.0
    """Radians by which the arms hang below a T-pose."""


FAMILIES = {
    "mixamo": Family(
        "Left Right",
        "Index Middle Ring Pinky",
        """
        - Hips@hips Spine@waist Spine1@ribs Spine2@chest Neck@neck Head@head HeadTop_End@crown
        Spine2 {}Shoulder@collar {}Arm@shoulder {}ForeArm@elbow {}Hand@wrist
        {}Hand {}HandThumb1@f01 {}HandThumb2@f02 {}HandThumb3@f03 {}HandThumb4@f04
        {}Hand {}Hand{f}1@f#1 {}Hand{f}2@f#2 {}Hand{f}3@f#3 {}Hand{f}4@f#4
        Hips {}UpLeg@hip {}Leg@knee {}Foot@ankle {}ToeBase@ball {}Toe_End@toe
        """,
    ),
    "unreal": Family(
        "l r",
        "index middle ring pinky",
        """
        - root@floor pelvis@hips spine_01@hips~waist spine_02@waist spine_03@ribs spine_04@ribs~chest
        spine_04 spine_05@chest neck_01@neck neck_02@neck~head head@head
        spine_05 clavicle_{}@collar upperarm_{}@shoulder lowerarm_{}@elbow hand_{}@wrist
        upperarm_{} upperarm_twist_01_{}@shoulder~elbow
        lowerarm_{} lowerarm_twist_01_{}@elbow~wrist
        hand_{} thumb_01_{}@f01 thumb_02_{}@f02 thumb_03_{}@f03
        hand_{} {f}_metacarpal_{}@f#0 {f}_01_{}@f#1 {f}_02_{}@f#2 {f}_03_{}@f#3
        pelvis thigh_{}@hip calf_{}@knee foot_{}@ankle ball_{}@ball
        thigh_{} thigh_twist_01_{}@hip~knee
        calf_{} calf_twist_01_{}@knee~ankle
        root ik_foot_root@floor ik_foot_{}@ankle
        root ik_hand_root@floor ik_hand_gun@floor ik_hand_{}@wrist
        root center_of_mass@floor
        """,
        0.9,
    ),
    "vrm": Family(
        "L R",
        "Index Middle Ring Little",
        """
        - Root@floor J_Bip_C_Hips@hips J_Bip_C_Spine@waist J_Bip_C_Chest@ribs J_Bip_C_UpperChest@chest
        J_Bip_C_UpperChest J_Bip_C_Neck@neck J_Bip_C_Head@head J_Adj_{}_FaceEye@eye
        J_Bip_C_Head J_Sec_Hair1_{}@nape J_Sec_Hair2_{}@nape~locks J_Sec_Hair3_{}@locks
        J_Bip_C_UpperChest J_Sec_{}_Bust1@chest~bust J_Sec_{}_Bust2@bust
        J_Bip_C_UpperChest J_Bip_{}_Shoulder@collar J_Bip_{}_UpperArm@shoulder J_Bip_{}_LowerArm@elbow
        J_Bip_{}_LowerArm J_Bip_{}_Hand@wrist J_Bip_{}_Thumb1@f01 J_Bip_{}_Thumb2@f02 J_Bip_{}_Thumb3@f03
        J_Bip_{}_Hand J_Bip_{}_{f}1@f#1 J_Bip_{}_{f}2@f#2 J_Bip_{}_{f}3@f#3
        J_Bip_C_Hips J_Bip_{}_UpperLeg@hip J_Bip_{}_LowerLeg@knee J_Bip_{}_Foot@ankle J_Bip_{}_ToeBase@ball
        J_Bip_{}_UpperLeg J_Sec_{}_SkirtSide0@belt J_Sec_{}_SkirtSide1@belt~hem J_Sec_{}_SkirtSide1_end@hem
        """,
    ),
    "mmd": Family(
        "左 右",
        "人指 中指 薬指 小指",
        """
        - 全ての親@floor センター@low グルーブ@low 腰@hips 上半身@waist 上半身2@ribs 首@neck 頭@head {}目@eye
        頭 {}髪１@nape {}髪２@nape~locks {}髪３@locks
        上半身2 {}肩P@collar {}肩@collar {}肩C@shoulder {}腕@shoulder {}腕捩@shoulder~elbow {}ひじ@elbow
        {}ひじ {}手捩@elbow~wrist {}手首@wrist {}親指０@f01 {}親指１@f02 {}親指２@f03 {}親指先@f04
        {}手首 {}{f}１@f#1 {}{f}２@f#2 {}{f}３@f#3 {}{f}先@f#4
        腰 下半身@waist 腰キャンセル{}@hip {}足@hip {}ひざ@knee {}足首@ankle {}つま先@ball
        腰キャンセル{} {}足D@hip {}ひざD@knee {}足首D@ankle {}足先EX@ankle~toe
        下半身 {}スカート１@belt {}スカート２@belt~hem {}スカート３@hem
        全ての親 {}足IK親@heel {}足ＩＫ@ankle {}つま先ＩＫ@ball
        """,
        0.65,
    ),
    "daz": Family(
        "l r",
        "Index Mid Ring Pinky",
        """
        - hip@hips~waist abdomenLower@waist abdomenUpper@waist~ribs chestLower@ribs chestUpper@chest
        chestUpper neckLower@neck neckUpper@neck~head head@head lowerJaw@chin
        head {}Eye@eye
        chestLower {}Pectoral@bust
        chestUpper {}Collar@collar {}ShldrBend@shoulder {}ShldrTwist@shoulder~elbow {}ForearmBend@elbow
        {}ForearmBend {}ForearmTwist@elbow~wrist {}Hand@wrist {}Thumb1@f01 {}Thumb2@f02 {}Thumb3@f03
        {}Hand {}Carpal#@f#0 {}{f}1@f#1 {}{f}2@f#2 {}{f}3@f#3
        hip pelvis@waist {}ThighBend@hip {}ThighTwist@hip~knee {}Shin@knee {}Foot@ankle {}Toe@ball
        {}Foot {}Metatarsals@ankle~heel
        {}Toe {}BigToe@ball~toe {}BigToe_2@toe
        """,
        0.8,
    ),
    "biped": Family(
        "L R",
        "1 2 3 4",
        """
        - Bip01@hips Bip01_Pelvis@hips Bip01_Spine@waist Bip01_Spine1@ribs Bip01_Spine2@chest
        Bip01 Bip01_Footsteps@floor
        Bip01_Spine2 Bip01_Neck@neck Bip01_Head@head Bip01_HeadNub@crown
        Bip01_Neck Bip01_{}_Clavicle@collar Bip01_{}_UpperArm@shoulder Bip01_{}_Forearm@elbow
        Bip01_{}_UpperArm Bip01_{}_ForeTwist@elbow Bip01_{}_ForeTwist1@elbow~wrist
        Bip01_{}_Forearm Bip01_{}_Hand@wrist Bip01_{}_Finger0@f01 Bip01_{}_Finger01@f02
        Bip01_{}_Finger01 Bip01_{}_Finger02@f03 Bip01_{}_Finger0Nub@f04
        Bip01_{}_Hand Bip01_{}_Finger{f}@f#1 Bip01_{}_Finger{f}1@f#2 Bip01_{}_Finger{f}2@f#3
        Bip01_{}_Finger{f}2 Bip01_{}_Finger{f}Nub@f#4
        Bip01_Spine Bip01_{}_Thigh@hip Bip01_{}_Calf@knee Bip01_{}_Foot@ankle Bip01_{}_Toe0@ball
        Bip01_Spine Bip01_{}ThighTwist@hip Bip01_{}ThighTwist1@hip~knee
        Bip01_{}_Toe0 Bip01_{}_Toe0Nub@toe
        """,
        0.7,
    ),
    "creator": Family(
        "L R",
        "Index Mid Ring Pinky",
        """
        - BoneRoot@floor Hip@hips Waist@waist Spine01@waist~ribs Spine02@chest NeckTwist01@neck
        NeckTwist01 NeckTwist02@neck~head Head@head FacialBone@head {}_Eye@eye
        Spine02 {}_RibsTwist@chest~bust {}_Breast@bust
        Spine02 {}_Clavicle@collar {}_Upperarm@shoulder {}_Forearm@elbow {}_Hand@wrist
        {}_Upperarm {}_UpperarmTwist01@shoulder {}_UpperarmTwist02@shoulder~elbow
        {}_Forearm {}_ForearmTwist01@elbow {}_ForearmTwist02@elbow~wrist
        {}_Forearm {}_ElbowShareBone@elbow
        {}_Hand {}_Thumb1@f01 {}_Thumb2@f02 {}_Thumb3@f03
        {}_Hand {}_{f}1@f#1 {}_{f}2@f#2 {}_{f}3@f#3
        Hip Pelvis@hips {}_Thigh@hip {}_Calf@knee {}_Foot@ankle {}_ToeBase@ball {}_BigToe1@ball~toe
        {}_Foot {}_ToeBaseShareBone@ball
        {}_Calf {}_KneeShareBone@knee
        {}_Calf {}_CalfTwist01@knee {}_CalfTwist02@knee~ankle
        {}_Thigh {}_ThighTwist01@hip {}_ThighTwist02@hip~knee
        """,
        0.5,
    ),
}


def build(name):
    """Adds that family's rig. Returns it, and each bone's (place, side), with 1 for left and −1 for right."""
    family, parents, places = FAMILIES[name], {}, {}
    for line in family.lines.strip().splitlines():
        for word, side in zip(family.sides.split(), (1, -1), strict=True):
            for number, finger in enumerate(family.fingers.split(), start=1):
                parent, *chain = line.replace("{f}", finger).replace("#", str(number)).split()
                for bone, place in (link.split("@") for link in chain):
                    parents[bone.format(word)] = None if parent == "-" else parent.format(word)
                    places[bone.format(word)], parent = (place, side * ("{}" in bone)), bone
    heads = {bone: _point(*place, family.droop) for bone, place in places.items()}
    # As from an importer, the tails say nothing.
    rows = [(bone, parents[bone], head, head + Vector((0, 0, 0.05))) for bone, head in heads.items()]
    return rigs.armature(name, rows), places


def _point(place, side, droop):
    point = sum((Vector(PLACES[end]) for end in place.split("~")), Vector()) / len(place.split("~"))
    if place.startswith(ARM_PLACES) and place != "floor":
        shoulder = Vector(PLACES["shoulder"])
        point = shoulder + Matrix.Rotation(droop, 3, "Y") @ (point - shoulder)
    return Vector((point.x * (side or 1), point.y, point.z))
