import bpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from blender_tests.support import corpus
from surefoot.engine.authoring.clip_names import Role, pick_clips, spare_skills, upper_partners

# Model-labelled.
CORPUS = {
    "quaternius": "IDLE=Idle_Loop WALK=Walk_Loop RUN=Jog_Fwd_Loop SPRINT=Sprint_Loop JUMP_START=Jump_Start "
    "JUMP_AIR=Jump_Loop JUMP_LAND=Jump_Land ATTACK=Sword_Attack HIT=Hit_Head DEATH=Death01 ROLL=Roll_RM",
    "knight": "IDLE=Idle WALK=Walking_A RUN=Running_A WALK_BACK=Walking_Backwards "
    "RUN_LEFT=Running_Strafe_Left "
    "RUN_RIGHT=Running_Strafe_Right JUMP_START=Jump_Start JUMP_AIR=Jump_Idle JUMP_LAND=Jump_Land "
    "JUMP_WHOLE=Jump_Full_Short ATTACK=1H_Melee_Attack_Chop HIT=Hit_A DEATH=Death_A",
    "sinbad": "IDLE=IdleBase RUN=RunBase JUMP_START=JumpStart JUMP_AIR=JumpLoop JUMP_LAND=JumpEnd "
    "ATTACK=SliceVertical EQUIP=DrawSwords",
    "robot-ik": "IDLE=Robot_Idle WALK=Robot_Walking RUN=Robot_Running JUMP_WHOLE=Robot_Jump "
    "ATTACK=Robot_Punch DEATH=Robot_Death",
    "fox": "IDLE=Survey WALK=Walk RUN=Run",
}
SETS = {
    "mixamo": {
        "Breathing Idle": "IDLE",
        "Walking": "WALK",
        "Running": "RUN",
        "Fast Run": "SPRINT",
        "Walking Backwards": "WALK_BACK",
        "Left Strafe Walking": "WALK_LEFT",
        "Right Strafe Walking": "WALK_RIGHT",
        "Left Strafe": "RUN_LEFT",
        "Right Strafe": "RUN_RIGHT",
        "Jumping Up": "JUMP_START",
        "Falling Idle": "JUMP_AIR FALL",
        "Hard Landing": "JUMP_LAND",
        "Jump": "JUMP_WHOLE",
        "Standing React Large From Front": "HIT",
        "Falling Back Death": "DEATH",
        "Stand To Roll": "ROLL",
        "Sword And Shield Slash": "ATTACK",
        "Draw Sword 1": "EQUIP",
        "Left Turn": "",
        "Jumping Jacks": "",
    },
    "unreal": {
        "MM_Idle": "IDLE",
        "MM_Walk_Fwd": "WALK",
        "MM_Run_Fwd": "RUN",
        "MM_Jump": "JUMP_START",
        "MM_Fall_Loop": "JUMP_AIR FALL",
        "MM_Land": "JUMP_LAND",
        "MM_T_Pose": "",
        "MF_Unarmed_Jog_Bwd": "RUN_BACK",
        "MF_Unarmed_Walk_Fwd_Left": "",
        "MM_HitReact_Front_Lgt_01": "HIT",
    },
    "exported": {
        "Armature|walk|walk:BaseAnimation": "WALK",
        "Runner|Idle": "IDLE",
        "Idle.001": "",
        "Hips|jog|jog": "",
        "Hips|run|run:BaseAnimation": "RUN",
        "Armature|mixamo.com|Layer0": "",
    },
    "chinese": {
        "待机": "IDLE",
        "走路": "WALK",
        "跑步": "RUN",
        "向后走": "WALK_BACK",
        "起跳": "JUMP_START",
        "跳跃循环": "JUMP_AIR",
        "落地": "JUMP_LAND",
        "攻击01": "ATTACK",
        "受击": "HIT",
        "死亡": "DEATH",
        "跳舞": "",
        "坐下待机": "",
    },
    "japanese": {"待機": "IDLE", "歩き": "WALK", "走り": "RUN", "ジャンプ": "JUMP_WHOLE", "攻撃": "ATTACK"},
    "glued": {"walkcycle": "WALK", "idleloop": "IDLE", "runleft": "RUN_LEFT", "JUMPSTART": "JUMP_START"},
    "prefixed": {"Fire_Golem_Idle": "IDLE", "Fire_Golem_Walk": "WALK", "Fire_Golem_Attack": "ATTACK"},
}


def clips_of(character):
    rig = corpus.character(character)
    # Before 4.4 the glTF importer adds the rig's name to each clip's.
    return [action.name.removesuffix(f"_{rig.name}") for action in bpy.data.actions]


@pytest.mark.parametrize("name", CORPUS)
def test_corpus_clips(name):
    picked = {f"{role.name}={clip}" for role, clip in pick_clips(clips_of(name)).items()}
    assert picked == set(CORPUS[name].split())


@pytest.mark.parametrize("style", SETS)
def test_naming_style(style):
    expected = {Role[role]: name for name, roles in SETS[style].items() for role in roles.split()}
    assert pick_clips(list(SETS[style])) == expected


@pytest.mark.parametrize(
    "name",
    [
        "Crouch_Idle_Loop",
        "Sit_Chair_Idle",
        "Swim_Fwd_Loop",
        "Death_A_Pose",
        "WalkJump",
        "IdleTop",
        "Walk_Start",
        "Block_Hit",
        "Standing",
        "Action",
        "",
    ],
)
def test_a_role_stays_empty_rather_than_take_a_wrong_clip(name):
    assert pick_clips([name]) == {}
    assert pick_clips([name, name + ".001"]) == {}


def test_halves_of_the_body_pair_up():
    names = ["IdleBase", "IdleTop", "Run_Lower", "Run_Upper", "WalkBase", "Wave_Upper", "Dance"]
    assert upper_partners(names) == {"IdleBase": "IdleTop", "Run_Lower": "Run_Upper"}
    assert pick_clips(names)[Role.RUN] == "Run_Lower"


def test_spare_skills_are_varied_one_shots_that_have_no_role():
    names = clips_of("knight")
    spare = spare_skills(names, pick_clips(names).values())
    assert len(set(spare)) == 7
    assert {"Spellcast_Shoot", "Unarmed_Melee_Attack_Kick", "Block"} <= set(spare)
    assert not {"1H_Melee_Attack_Chop", "Blocking", "Spellcasting", "Block_Hit"} & set(spare)


def test_spare_skills_skip_loops_stances_and_travelling_copies():
    names = clips_of("quaternius")
    spare = spare_skills(names, pick_clips(names).values())
    assert set(spare) == {"Spell_Simple_Shoot", "Punch_Jab", "Punch_Cross", "Pistol_Shoot"}


PIECES = st.sampled_from(
    ["Idle", "walk", "Run", "Jump", "_", "|", ":", "Top", "Base", "跳", "'", "01", "Fall", "Kick"]
)


@given(st.lists(st.lists(PIECES | st.text(max_size=3), max_size=4).map("".join), max_size=8, unique=True))
def test_any_names_give_the_same_choice_in_any_order(names):
    picked = pick_clips(names)
    assert picked == pick_clips(names[::-1])
    assert {*picked.values(), *spare_skills(names, ()), *upper_partners(names).values()} <= set(names)
