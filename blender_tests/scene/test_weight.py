"""The weight of jumps, starts, stops and turns, against the bounds that captured people set."""

import bpy
import numpy as np
import pytest

from blender_tests.support import corpus, locomotion, manoeuvres, readback, shots, weight
from surefoot.scene.data.store import read_controller


def assert_has_weight(found, height, leg):
    assert found.off_arc < weight.OFF_ARC
    assert found.least_load > weight.LEAST_LOAD
    assert found.greatest_load < weight.greatest_load(height, leg)


@pytest.mark.parametrize(
    ("name", "clips"), [("sample", True), ("knight", True), ("quaternius", False), ("godot", False)]
)
def test_a_jump_has_weight(name, clips):
    rig = manoeuvres.character(name, clips)
    leg, (low, high) = shots.leg_length(rig), (manoeuvres.standing_jump(rig, up) for up in (0.4, 1.7))
    assert_has_weight(low, 0.4, leg)
    assert_has_weight(high, 1.7, leg)
    assert low.push_off > weight.SHORTEST_PUSH - 1e-6
    assert high.crouch > 1.2 * low.crouch
    assert high.sink > low.sink
    assert shots.report(rig).weight[:3] == pytest.approx(high[:3], abs=0.02)
    for pressed in (2.0, 2.17):
        running, feet_down, speed_kept = manoeuvres.running_jump(rig, pressed)
        assert_has_weight(running, shots.jump_settings(rig).leap.height, leg)
        assert feet_down == 1
        assert speed_kept > 0.95


def test_the_report_gives_the_worst_frame():
    rig = manoeuvres.character("sample")
    shots.jump_settings(rig).as_authored = True
    found = manoeuvres.standing_jump(rig, 0.4)
    off_arc, least, greatest, when = shots.report(rig).weight
    assert (off_arc, least, greatest) == pytest.approx(found[:3], rel=0.02)
    frame = 1 + round(when * manoeuvres.FPS)
    centre = weight.centre_of_mass(rig, np.arange(frame - 1, frame + 2))
    load = np.diff(centre[:, 2], 2)[0] * manoeuvres.FPS**2 / 9.81
    in_flight = shots.event_frames(rig, "launch")[0] <= frame <= shots.event_frames(rig, "landing")[0]
    assert off_arc > weight.OFF_ARC
    assert in_flight or min(abs(load - least), abs(load - greatest)) < 0.05


def test_a_live_jump_has_weight():
    rig = manoeuvres.character("sample")
    leg, height = shots.leg_length(rig), shots.jump_settings(rig).leap.height
    standing, running = (manoeuvres.played_jump(rig, running) for running in (False, True))
    assert_has_weight(standing, height, leg)
    assert standing.crouch == pytest.approx(manoeuvres.standing_jump(rig, height).crouch, abs=0.03)
    assert running.off_arc < weight.OFF_ARC


def test_a_flip_turns_about_the_centre_of_mass_and_fastest_when_tucked():
    rig = manoeuvres.character("sample")
    assert_has_weight(manoeuvres.standing_jump(rig, 1.5, flips=1), 1.5, shots.leg_length(rig))
    frames = np.arange(np.ceil(shots.event_frames(rig, "launch")[0]), shots.event_frames(rig, "landing")[0])
    sides = readback.matrices(rig, [read_controller(rig).body.hips], frames)[:, 0, :3, 1]
    angles = np.unwrap(np.arctan2(-sides[:, 1], sides[:, 2]))
    assert angles[-1] - angles[0] == pytest.approx(2.0 * np.pi, abs=0.5)
    assert np.diff(angles)[len(frames) // 2] > 1.5 * np.diff(angles)[3]


@pytest.mark.parametrize(
    ("name", "clips"),
    [
        *((name, True) for name in ("sample", "quaternius", "knight", "sinbad", "robot", "robot-ik", "ozz")),
        *((name, True) for name in ("godot", "man", "fox", "horse", "raptor")),
        *((name, False) for name in ("cesium", "knight", "godot", "unreal", "cmu", "guy", "fox")),
    ],
)
def test_starts_stops_and_turns_have_weight(name, clips):
    rig = manoeuvres.character(name, clips)
    for way in ("right", "back", "half left"):
        motion = manoeuvres.setting_off(rig, way)
        assert motion.hip_range < 0.12
        assert motion.foot_twist < 60.0
        assert motion.turn_rate < 300.0
        assert motion.acceleration < 4.0
        assert motion.skate < 0.01
    stop, turn = manoeuvres.run_and_stop(rig), manoeuvres.running_turn(rig, "left")
    assert max(stop.acceleration, turn.acceleration) < 8.0
    assert max(stop.running_skate, turn.running_skate) < 0.01
    assert 8.0 < turn.lean < 40.0


@pytest.mark.parametrize(("name", "clips"), [("bird", True), ("spider", True), ("spider", False)])
def test_a_body_far_from_a_persons_sets_off_without_skating_or_sinking(name, clips):
    motion = manoeuvres.setting_off(manoeuvres.character(name, clips), "right")
    assert motion.skate < 0.01
    assert motion.hip_range < 0.12


def test_a_bouncy_walk_is_steadied_on_the_same_path_unless_that_is_turned_off():
    rig = manoeuvres.character("robot")
    keys, steady = readback.all_keys(), manoeuvres.setting_off(rig, "ahead")
    path = readback.travel(rig, shots.baked_frames(rig))
    rig.surefoot.controller.motor.steady_gaits = False
    own = manoeuvres.setting_off(rig, "ahead")
    assert 0.04 < steady[60:].hip_range < 0.1 < 0.17 < own[60:].hip_range
    assert readback.travel(rig, shots.baked_frames(rig)) == pytest.approx(path, abs=1e-6)
    assert keys.items() <= readback.all_keys().items()


def test_a_steady_walk_plays_as_it_was_made():
    rig = manoeuvres.character("sample")
    steady = manoeuvres.setting_off(rig, "right")
    rig.surefoot.controller.motor.steady_gaits = False
    assert manoeuvres.setting_off(rig, "right").balls == pytest.approx(steady.balls, abs=1e-6)


def test_a_rig_that_was_left_in_mid_stride_stands_up():
    motion = manoeuvres.setting_off(manoeuvres.character("ozz"), "ahead")
    assert np.linalg.norm(motion.tops[0] - motion.ankles[0], axis=1).min() > 0.95


def test_a_gallop_launches_from_a_hind_hoof():
    assert manoeuvres.running_jump(manoeuvres.character("horse"), 2.0)[1] > 0


def test_a_swinging_knee_does_not_flip_as_a_runner_sinks_to_jump():
    rig = manoeuvres.character("robot-ik", clips=False)
    running, feet_down, _ = manoeuvres.running_jump(rig, 2.0)
    assert_has_weight(running, shots.jump_settings(rig).leap.height, shots.leg_length(rig))
    assert feet_down == 1


def test_a_walk_that_its_exporter_padded_is_cut_to_its_stride():
    assert manoeuvres.setting_off(manoeuvres.character("raptor"), "ahead").skate < 0.01


def test_the_made_walk_is_no_longer_than_splayed_legs_reach():
    assert manoeuvres.setting_off(manoeuvres.character("spider", clips=False), "ahead").hip_range < 0.12


def test_a_hoof_comes_down_to_the_floor_however_its_hock_dips():
    motion = manoeuvres.setting_off(manoeuvres.character("horse"), "ahead")
    assert motion.balls[60:, :, 2].min(axis=0) == pytest.approx(motion.balls[0, :, 2], abs=0.01)


def test_a_snappy_character_answers_at_once():
    rig = manoeuvres.character("sample")
    rig.surefoot.controller.motor.feel = "SNAPPY"
    assert manoeuvres.run_and_stop(rig).acceleration > 8.0


def test_a_hard_landing_rolls_and_a_death_carries_the_run_on():
    rig = manoeuvres.character("quaternius")
    bpy.ops.surefoot.simulate_jump(height=4.0)
    (roll,) = (run for run in shots.report(rig).runs if run[2] == "roll")
    assert 1 + roll[0] * manoeuvres.FPS == pytest.approx(shots.event_frames(rig, "landing")[0], abs=1.0)
    manoeuvres.afresh(rig)
    shots.take([(0, {"move": [0, 1], "run": True}), (2.5, {"die": True})], 5)
    speeds = np.linalg.norm(np.diff(readback.travel(rig, range(74, 151)), axis=0), axis=1) * manoeuvres.FPS
    assert speeds[8] > 0.7 * speeds[0]
    assert speeds[-1] == 0.0


def test_start_and_stop_clips_are_found_and_played():
    rig = manoeuvres.character("sample")
    plain = manoeuvres.run_and_stop(rig)
    manoeuvres.afresh(rig)
    for name in ("C01_StandToRun", "C02_RunToStand", "C11_RunTurnLeft90"):
        (source,) = corpus.load(f"accad/Male1_{name}.bvh")
        bpy.context.view_layer.objects.active = rig
        bpy.ops.surefoot.retarget(source=source.name)
        rig.animation_data.action.use_fake_user = True
        bpy.data.objects.remove(source)
    captured = locomotion.read_motion(rig, *rig.animation_data.action.frame_range)
    assert 20.0 < captured.lean < 23.0, "the ruler gives a person's own figures"
    assert 2.6 < captured.acceleration < 6.5
    shots.assign(rig, None)
    for bone in rig.pose.bones:
        bone.matrix_basis.identity()
    bpy.ops.surefoot.setup_character()
    assert [note.clip[6:9] for note in read_controller(rig).clips if note.footwork] == ["C01", "C02"]
    fitted = manoeuvres.run_and_stop(rig)
    lower = np.abs(fitted.shoulders - plain.shoulders)[:, 2]
    assert min(lower[15:45].max(), lower[90:120].max()) > 0.03
    assert fitted.acceleration < 8.0
    assert fitted.running_skate < 0.01
