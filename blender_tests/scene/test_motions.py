"""Blend spaces, blend trees and transitions on real clips."""

from dataclasses import replace

import bpy
import numpy as np
import pytest

from blender_tests.support import measures, readback, shots, weight
from blender_tests.support.shots import take
from surefoot.engine.model.controller import Input, InputKind
from surefoot.engine.model.motions import Motion, Sample, Space
from surefoot.engine.model.skills import Fade
from surefoot.scene.actions.slots import assign
from surefoot.scene.data import properties
from surefoot.scene.data.store import read_controller

FORWARD = {"move": [0, 1]}


def change(rig, **settings):
    properties.write(rig.surefoot.controller, replace(read_controller(rig), **settings))


def local_rotation(rig, bone, frame):
    readback.go_to(frame)
    return rig.pose.bones[bone].matrix_basis.to_quaternion()


@pytest.mark.parametrize(
    ("name", "space", "clips"),
    [
        ("quaternius", Space.LINE, {"Walk_Loop", "Jog_Fwd_Loop", "Sprint_Loop"}),
        (
            "knight",
            Space.PLANE,
            {"Walking_A", "Running_A", "Walking_Backwards", "Running_Strafe_Left", "Running_Strafe_Right"},
        ),
    ],
)
def test_set_up_builds_the_locomotion_space(name, space, clips):
    (motion,) = read_controller(shots.ready(name)).motions
    assert motion.space is space
    assert {sample.clip.removesuffix("_Rig") for sample in motion.samples} == clips


def test_speeds_come_from_the_feet():
    motor = read_controller(shots.ready("sample")).motor
    assert (motor.walk_speed, motor.run_speed) == pytest.approx((1.4, 4.0), rel=0.02)


@pytest.mark.parametrize("name", ["sample", "knight"])
@pytest.mark.parametrize("move", [[1, 0], [0, -1], [-0.7, 0.7]])
def test_strafing_keeps_the_facing_and_the_plants(name, move):
    rig = shots.ready(name, 30)
    rig.surefoot.controller.motor.strafe = True
    take([(0.0, {"move": move})], 3.0)
    last = readback.matrices(rig, [""], [91])[0, 0]
    assert last[:3, :3] == pytest.approx(np.eye(3), abs=1e-5)
    assert last[:2, 3] / np.linalg.norm(last[:2, 3]) == pytest.approx(
        -np.array(move) / np.hypot(*move), abs=1e-3
    )
    assert shots.report(rig).slide[1] < 0.01


def test_a_blend_from_walk_to_sprint_keeps_the_feet_in_step():
    rig = shots.ready("quaternius", 60)
    rig.surefoot.controller.motor.run_speed = 9.0
    take([(t, {"move": [0, 0.1 + t / 6.7], "run": True}) for t in np.arange(0.0, 6.0, 0.1)], 6.0)
    leg, balls = shots.leg_length(rig), measures.feet(rig, shots.baked_frames(rig)[30:])[:, :, 1]
    plants = sorted(
        (first, foot) for foot in range(2) for first, _ in measures.still_spans(balls[:, foot], leg, 3)
    )
    assert len(plants) > 10
    assert np.diff([foot for _, foot in plants]).all()


def test_a_tree_of_nested_spaces_follows_its_inputs():
    rig = shots.ready("quaternius")
    controller = read_controller(rig)
    aims = [
        next(a.name for a in bpy.data.actions if a.name.startswith(f"Pistol_Aim_{way}"))
        for way in ("Down", "Up")
    ]
    aim = Motion("Aim", x="pitch", smoothing=0.0, samples=(Sample(aims[0], x=-1.0), Sample(aims[1], x=1.0)))
    tree = Motion(
        "Tree",
        x="armed",
        smoothing=0.0,
        samples=(Sample(controller.skills[0].clip), Sample(motion="Aim", x=1.0)),
    )
    inputs = (*controller.inputs, Input("pitch", InputKind.NUMBER), Input("armed", InputKind.NUMBER))
    skills = (replace(controller.skills[0], motion="Tree"), *controller.skills[1:])
    change(rig, motions=(*controller.motions, aim, tree), inputs=inputs, skills=skills)
    bone, pure = "DEF-upper_arm.R", []
    for clip in aims:
        assign(rig, bpy.data.actions[clip])
        pure.append(local_rotation(rig, bone, 1))
    assign(rig, None)
    take([(0.5, {"armed": 1.0, "pitch": -1.0}), (1.0, {"pitch": 0.0}), (1.5, {"pitch": 3.0})], 2.0)
    for frame, expected in ((20, pure[0]), (32, pure[0].slerp(pure[1], 0.5)), (44, pure[1])):
        assert abs(local_rotation(rig, bone, frame).dot(expected)) > 0.9999
    assert abs(local_rotation(rig, bone, 5).dot(pure[0])) < 0.99

    change(rig, motions=(*controller.motions, replace(aim, samples=(Sample(motion="Tree"),)), tree))
    with pytest.raises(RuntimeError, match="Aim → Tree → Aim"):
        bpy.ops.surefoot.simulate()


@pytest.mark.parametrize("curve", list(Fade))
def test_every_kind_of_fade_is_continuous_even_when_interrupted(curve):
    rig = shots.ready("sample", 60)
    controller = read_controller(rig)
    body = controller.machines[0]
    ways = tuple(replace(way, fade=0.3, fade_curve=curve) for way in body.transitions)
    change(rig, machines=(replace(body, transitions=ways),))
    take(
        [(0.2, {**FORWARD, "run": True}), (1.2, {"move": [0, 0]}), (1.3, FORWARD), (1.4, {"hit": True})], 3.0
    )
    frames = shots.baked_frames(rig)
    hand = readback.heads(rig, ["hand.L"], frames)[:, 0] - readback.travel(rig, frames)
    steps = np.linalg.norm(np.diff(hand, axis=0), axis=1)
    assert steps.max() < 1.5 * steps[36:70].max()


def test_an_inertial_transition_keeps_the_old_momentum_and_then_is_the_new_clip():
    rig = shots.ready("sample", 60)
    controller, results = read_controller(rig), {}
    for curve, fade in ((Fade.INERTIAL, 0.3), (Fade.EASED, 0.0)):
        skills = tuple(
            replace(skill, fade=fade, fade_curve=curve) if skill.name == "attack" else skill
            for skill in controller.skills
        )
        change(rig, skills=skills)
        readback.go_to(1)
        take([(0.0, {**FORWARD, "run": True}), (1.0, {"attack": True})], 2.0)
        results[curve] = np.array([local_rotation(rig, "upper_arm.R", frame) for frame in range(59, 85)])
    inertial, cut = results[Fade.INERTIAL], results[Fade.EASED]
    assert inertial[2] - inertial[1] == pytest.approx(inertial[1] - inertial[0], abs=0.015)
    assert np.abs(cut[2] - cut[1]).max() > 0.1
    assert inertial[-4:] == pytest.approx(cut[-4:], abs=1e-5)


def test_sinbad_runs_draws_and_slices_in_mid_jump():
    rig = shots.ready("sinbad", 30)
    run = [(0.0, {**FORWARD, "run": True}), (1.0, {"jump": True})]
    body, frames, played = read_controller(rig).body, np.arange(1, 110), []
    for keys in (run, [*run, (1.3, {"equip": True}), (1.8, {"attack": True})]):
        readback.go_to(1)
        take(keys, 4.0)
        played.append(readback.heads(rig, [body.legs[0].end, body.arms[1].end, body.hips], frames))
    assert shots.states(rig, "Arms") == ["READY", "EQUIP", "READY", "ATTACK", "READY"]
    assert [shots.report(rig).status(time).phase for time in (1.4, 2.0)] == ["Air", "Air"]
    legs, arms, _ = np.linalg.norm(played[0] - played[1], axis=-1).T / shots.leg_length(rig)
    # In the air the whole body gives way to the arms, since its centre of mass keeps to the arc.
    launch, landing = (shots.event_frames(rig, name)[0] for name in ("launch", "landing"))
    bends = np.linalg.norm(np.diff(played[0][:, ::2] - played[1][:, ::2], axis=1)[:, 0], axis=1)
    assert legs[(frames <= launch) | (frames >= landing)].max() < 0.002
    assert bends[44:68].max() < 0.002 * shots.leg_length(rig)
    assert weight.weigh_bake(rig).off_arc < weight.OFF_ARC
    assert min(arms[42:50].max(), arms[58:68].max()) > 0.3
    assert arms[95:].max() < 0.002
    swing = played[0][10:30, 1, 1] - played[0][10:30, 2, 1]
    assert np.ptp(swing) > 0.4 * shots.leg_length(rig), "RunTop swings the arms along with RunBase"
