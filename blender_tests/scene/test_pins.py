"""Reach and Look At, read back through Blender's evaluation."""

import bpy
import numpy as np
import pytest

from blender_tests.support import readback, rigs, shots
from surefoot.engine.animation.passes.planting.hocks import hock_roll
from surefoot.engine.maths import rotations
from surefoot.engine.maths.arrays import dot, length, unit
from surefoot.engine.pose.kinematics import head
from surefoot.scene.character.sessions import open_session
from surefoot.scene.rig.anatomy import find_body

ops = bpy.ops.surefoot
RANGE = {"start": 5, "end": 25, "ease_in": 4, "ease_out": 4}
HELD, OUTSIDE = range(9, 22), [1, 4, 5, 25, 26, 30]


def flying(name, *places, frames=(9, 21)):
    made = shots.empty(name, places[0])
    for frame, place in zip(frames, places, strict=False):
        made.location = place
        made.keyframe_insert("location", frame=frame)
    return made


def misses(rig, bone, target, frames=HELD):
    return length(readback.heads(rig, [bone], frames)[:, 0] - readback.travel(target, frames))


def limb_at(rig, limb, frame=15):
    """Its first joint, and its length."""
    joints = readback.heads(rig, [limb.upper, limb.lower, limb.end], [frame])[0]
    return joints[0], length(np.diff(joints, axis=0)).sum()


def everything(rig, frames):
    return readback.matrices(rig, [bone.name for bone in rig.pose.bones], frames)


def hand_and_ball(rig):
    arm = find_body(rig).arms[0]
    shoulder, size = limb_at(rig, arm)
    places = shoulder + size * np.array([(0.3, -0.6, -0.3), (0.1, -0.6, 0.4)])
    return arm.end, flying("Ball", *places), size


@pytest.mark.parametrize(
    ("name", "solver"),
    [
        *(("quaternius", solver) for solver in ("AUTO", "CCD", "FABRIK", "JACOBIAN")),
        *((name, "AUTO") for name in ("rigify", "unreal", "cesium", "knight")),
    ],
)
def test_a_hand_follows_a_moving_object_and_nothing_else_changes(name, solver):
    rig = shots.character(name)
    hand, ball, size = hand_and_ball(rig)
    before, keys = everything(rig, OUTSIDE), readback.all_keys()
    ops.reach(bone=hand, target="Ball", solver=solver, **RANGE)
    assert misses(rig, hand, ball).max() < 1e-3 * size
    assert np.allclose(everything(rig, OUTSIDE), before, atol=1e-3 * size)
    assert keys.items() <= readback.all_keys().items()
    assert not rig.surefoot.format


@pytest.mark.parametrize("name", ["quaternius", "rigify"])
def test_both_hands_reach_further_with_the_spine_and_the_feet_stay(name):
    rig = shots.character(name)
    body = find_body(rig)
    feet = [leg.end for leg in body.legs]
    before, balls = readback.heads(rig, feet, HELD), []
    for arm in body.arms:
        shoulder, size = limb_at(rig, arm)
        balls.append(flying(arm.end, shoulder + size * np.array([0.0, -1.1, -0.4])))
    for arm in body.arms:
        ops.reach(bone=arm.end, target=arm.end, spine=True, **RANGE)
    for arm, ball in zip(body.arms, balls, strict=True):
        assert misses(rig, arm.end, ball).max() < 1e-3 * size
    assert np.allclose(readback.heads(rig, feet, HELD), before, atol=1e-4)


@pytest.mark.parametrize("name", ["quaternius", "rigify", "robot-ik"])
def test_a_foot_is_lifted_onto_an_object(name):
    rig = shots.character(name)
    leg = find_body(rig).legs[0]
    hip, size = limb_at(rig, leg)
    step = flying("Step", hip + size * np.array([0.0, -0.4, -0.6]))
    ops.reach(bone=leg.end, target="Step", **RANGE)
    assert misses(rig, leg.end, step).max() < 1e-3 * size


def test_the_elbow_points_at_a_pole(scene):
    rig = rigs.biped()
    bpy.context.view_layer.objects.active = rig
    arm, (hand, ball, size) = find_body(rig).arms[0], hand_and_ball(rig)
    shoulder = limb_at(rig, arm)[0]
    for side in (1.0, -1.0):
        pole = shots.empty(f"Pole {side}", shoulder + np.array([0.0, 0.0, 9.0 * side]))
        ops.reach(bone=hand, target="Ball", pole=pole.name, **RANGE)
        elbow, wrist = readback.heads(rig, [arm.lower, hand], [15])[0]
        assert side * (elbow - 0.5 * (shoulder + wrist))[2] > 0.2 * size
        assert misses(rig, hand, ball).max() < 1e-3 * size


def test_a_tail_curls_to_its_target_within_its_own_ik_limits(scene):
    rig = rigs.armature("Tail", rigs.chain("tail{}", None, [(0, 0.2 * n, 0) for n in range(7)]))
    bpy.context.view_layer.objects.active = rig
    rig.data.bones.active = rig.data.bones["tail6"]
    for bone in rig.pose.bones:
        bone.lock_ik_y = bone.lock_ik_z = bone.use_ik_limit_x = True
        bone.ik_min_x, bone.ik_max_x = 0.0, 0.45
    shots.empty("Ball", (0.0, 0.53, 0.9)).select_set(True)
    scene.frame_end = 20
    ops.reach()
    readback.go_to(10)
    assert length(np.array(rig.pose.bones["tail6"].tail) - (0.0, 0.53, 0.9)) < 1.2e-3
    bends = np.array([bone.matrix_basis.to_euler()[:] for bone in rig.pose.bones])
    assert np.allclose(bends[:, 1:], 0.0, atol=1e-5)
    assert -1e-5 < bends[:, 0].min() < bends[:, 0].max() < 0.45 + 1e-5


def gaze(rig, bone, frames):
    """Where the bone is, and the way that is −Y at rest."""
    posed = readback.matrices(rig, [bone], frames)[:, 0]
    rest = np.array(rig.matrix_world @ rig.data.bones[bone].matrix_local)[:3, :3]
    return posed[:, :3, 3], unit(posed[:, :3, :3] @ np.linalg.solve(rest, (0.0, -1.0, 0.0)))


@pytest.mark.parametrize("name", ["quaternius", "rigify", "knight", "fox"])
def test_the_head_faces_its_target(name):
    rig = shots.character(name)
    body = find_body(rig)
    eye, size = readback.heads(rig, [body.head], [15])[0, 0], limb_at(rig, body.legs[0])[1]
    ball = flying("Ball", *(eye + size * np.array([(3.0, -1.0, 1.0), (-2.0, -2.0, -1.0)])))
    chest = readback.matrices(rig, [body.chest], [9])
    ops.look_at(target="Ball", **RANGE)
    eyes, ways = gaze(rig, body.head, HELD)
    assert dot(ways, unit(readback.travel(ball, HELD) - eyes)).min() > np.cos(np.radians(1.0))
    assert np.allclose(readback.matrices(rig, [body.chest], [9]), chest, atol=0.01) == (name == "fox")


def test_a_look_does_not_flip_when_the_target_passes_behind():
    rig = shots.character("quaternius")
    flying("Ball", (3.0, 0.5, 1.6), (-3.0, 0.5, 1.6), frames=(1, 48))
    ops.look_at(target="Ball", start=1, end=48, ease_in=0, ease_out=0)
    ways = gaze(rig, find_body(rig).head, range(1, 49))[1]
    assert ways[0, 0] > 0.9 > -0.9 > ways[-1, 0]
    assert dot(ways[1:], ways[:-1]).min() > np.cos(np.radians(25.0))
    assert ways[:, 1].max() < 0.25


def test_pins_are_edited_and_removed_without_a_trace():
    rig = shots.character("quaternius")
    hand, ball, size = hand_and_ball(rig)
    animation = rig.animation_data
    active, tracks, keys = animation.action, len(animation.nla_tracks), readback.all_keys()
    ops.reach(bone=hand, target="Ball", **RANGE)
    rig.surefoot.pinning.pins[0].end = 40
    ops.update_pins()
    assert misses(rig, hand, ball, [30]) < 1e-3 * size
    ops.remove_pin()
    assert (animation.action, len(animation.nla_tracks), readback.all_keys()) == (active, tracks, keys)


def test_a_pose_with_no_keys_is_kept_around_a_pin_and_after_it(scene):
    rig = rigs.biped()
    bpy.context.view_layer.objects.active = rig
    rig.pose.bones[find_body(rig).arms[0].upper].rotation_quaternion = rotations.from_vector(np.ones(3) / 3)
    hand, _, _ = hand_and_ball(rig)
    before = everything(rig, OUTSIDE)
    ops.reach(bone=hand, target="Ball", **RANGE)
    assert np.allclose(everything(rig, OUTSIDE), before, atol=1e-5)
    readback.go_to(15)
    ops.remove_pin()
    assert np.allclose(everything(rig, OUTSIDE), before, atol=1e-5)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"bone": "Wing"}, "no bone called"),
        ({"target": "Moon"}, "no object called"),
        ({"end": 2}, "before it starts"),
        ({"solver": "TWO_BONE", "chain_length": 4}, "needs two bones"),
        ({"spine": True, "chain_length": 2}, "With Spine"),
    ],
)
def test_a_bad_pin_says_why_and_leaves_the_others(scene, change, message):
    rig = rigs.biped()
    bpy.context.view_layer.objects.active = rig
    hand, ball, size = hand_and_ball(rig)
    ops.reach(bone=hand, target="Ball", **RANGE)
    keys = readback.all_keys()
    with pytest.raises(RuntimeError, match=message):
        ops.reach(**{"bone": hand, "target": "Ball", "start": 8, "end": 12, **change})
    assert (readback.all_keys(), len(rig.surefoot.pinning.pins)) == (keys, 1)
    assert misses(rig, hand, ball).max() < 1e-3 * size


@pytest.mark.parametrize("polished", [False, True])
def test_pins_are_applied_again_when_the_take_is_baked_again(polished):
    rig = shots.ready("sample")
    shots.take([(0.0, {"move": [0, 0.1]})], 1.5)
    hand, ball, size = hand_and_ball(rig)
    ops.reach(bone=hand, target="Ball", **RANGE)
    if polished:
        ops.add_polish_layer()
        ops.simulate()
    actions, before = len(bpy.data.actions), readback.travel(rig, [30])
    rig.surefoot.takes[0].take.keys[0].forward = 0.05
    ops.simulate()
    assert length(readback.travel(rig, [30]) - before) > 0.01
    assert misses(rig, hand, ball).max() < 1e-3 * size
    assert len(bpy.data.actions) == actions


def test_pins_are_applied_again_over_a_retarget():
    rig = shots.character("sample")
    hand, ball, size = hand_and_ball(rig)
    ops.reach(bone=hand, target="Ball", **RANGE)
    source = rigs.biped()
    spine = source.pose.bones[find_body(source).spine]
    for frame, bend in ((1, 0.0), (30, 0.2)):
        spine.rotation_quaternion = rotations.from_vector(np.array([bend, 0.0, 0.0]))
        spine.keyframe_insert("rotation_quaternion", frame=frame)
    bpy.context.view_layer.objects.active = rig
    ops.retarget(source=source.name)
    assert misses(rig, hand, ball).max() < 1e-3 * size


@pytest.mark.parametrize("result", ["ACTION", "NLA"])
def test_pins_are_applied_again_over_blended_actions(result):
    rig = shots.character("sample")
    hand, ball, size = hand_and_ball(rig)
    ops.reach(bone=hand, target="Ball", **RANGE)
    idle = next(action.name for action in bpy.data.actions if "Idle" in action.name)
    ops.blend_actions(lower=idle, upper=idle, result=result)
    assert misses(rig, hand, ball).max() < 1e-3 * size


def test_the_action_under_pins_can_be_reduced():
    rig = shots.ready("sample")
    shots.take([(0.0, {"move": [0, 0.1]})], 1.5)
    hand, ball, size = hand_and_ball(rig)
    ops.reach(bone=hand, target="Ball", **RANGE)
    assert ops.reduce_keys() == {"FINISHED"}
    assert misses(rig, hand, ball).max() < 1e-3 * size


def test_a_front_paw_of_a_control_rig_reaches_with_its_ball(scene):
    rig = rigs.rigify("wolf")
    leg = find_body(rig).legs[2]
    size, ball = limb_at(rig, leg)[1], readback.heads(rig, [leg.tip], [15])[0, 0]
    target = flying("Step", ball + size * np.array([0.0, -0.4, 0.4]))
    bpy.context.view_layer.objects.active = rig
    ops.reach(bone=leg.goal, target="Step", start=13, end=17, ease_in=1, ease_out=1)
    assert misses(rig, leg.tip, target, [15]).max() < 1e-3 * size


def test_the_head_and_the_toes_can_be_pinned():
    rig = shots.character("quaternius")
    body = find_body(rig)
    top, toes = readback.heads(rig, [body.head, body.legs[0].tip], [15])[0]
    ops.reach(bone=body.legs[0].tip, target=flying("Step", toes + np.array([0, -0.2, 0.3])).name, **RANGE)
    assert misses(rig, body.legs[0].tip, bpy.data.objects["Step"]).max() < 1e-3
    ops.reach(bone=body.head, target=flying("Gap", top + np.array([0, -0.2, -0.06])).name, start=30, end=50)
    assert misses(rig, body.head, bpy.data.objects["Gap"], [40]) < 1e-3


def test_soft_reach_keeps_a_bent_arm_from_snapping_straight():
    rig = shots.character("sample")
    arm = find_body(rig).arms[0]
    rig.pose.bones[arm.lower].rotation_quaternion = rotations.from_vector(np.array([1.0, 0.0, 0.0]))
    shoulder, size = limb_at(rig, arm)
    far = flying("Far", shoulder + np.array([0.0, -0.995 * size, 0.0]))
    ops.reach(bone=arm.end, target="Far", softness=0.2, **RANGE)
    assert 0.002 * size < misses(rig, arm.end, far).max() < 0.1 * size


def test_a_pin_in_a_skill_holds_over_its_share_of_the_skill():
    rig = shots.ready("quaternius")
    hand, ball, size = hand_and_ball(rig)
    skill = rig.surefoot.controller.skills["attack"]
    skill.duration = 1.0
    pin = skill.pins.add()
    pin.bone, pin.target, pin.spine = hand, ball, True
    pin.start, pin.end, pin.ease_in, pin.ease_out = 0.25, 1.0, 0.25, 0.25
    readback.go_to(1)
    shots.take([(0.5, {"request": "attack"})], 2.5)
    assert misses(rig, hand, ball, range(26, 31)).max() < 1e-3 * size
    assert misses(rig, hand, ball, [10, 55]).min() > 0.2 * size


def test_a_hock_opens_only_when_two_bones_cannot_reach():
    with open_session(shots.character("fox"), bpy.context.scene, bpy.context.view_layer) as session:
        figure = session.bound.character.rig
        leg, joints = figure.legs[0], figure.lower_joints(figure.reference.repeated(40))
    hip, hock, ball = (head(joints, bone) for bone in (leg.upper, leg.end, leg.ball))
    instep, longest = hock - ball, leg.length(joints)
    trailing = unit(np.array([0.0, 1.0, -1.0])) * (longest + length(instep))[:, None]
    balls = hip + trailing * np.linspace(0.5, 0.99, 40)[:, None]
    rolled = rotations.rotate(hock_roll(leg, joints, balls, instep, longest), instep)
    gaps = length(balls + instep - hip) / longest
    assert gaps[0] < 1.0 < 1.03 < gaps[-1]
    assert np.allclose(rolled[gaps < 1.0], instep[gaps < 1.0])
    assert (length(balls + rolled - hip) / longest).max() < 1.02


@pytest.mark.parametrize(("name", "hocks"), [("fox", 2), ("quaternius", 0), ("knight", 0), ("rigify", 0)])
def test_only_legs_that_stand_on_their_toes_have_hocks(name, hocks):
    with open_session(shots.character(name), bpy.context.scene, bpy.context.view_layer) as session:
        figure = session.bound.character.rig
        assert figure.hocks.sum() == hocks
