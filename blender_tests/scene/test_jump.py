"""Simulate Jump, read back through Blender's evaluation."""

import bpy
import numpy as np
import pytest

from blender_tests.support import corpus, layering, readback, rigs, shots
from blender_tests.support.shots import event_frames, flight_of, jump_settings
from surefoot.scene.actions.slots import all_curves, assign
from surefoot.scene.data.store import current_record, read_controller


def jump(**settings):
    return bpy.ops.surefoot.simulate_jump(**settings)


def assert_feet_hold(rig):
    """From the start to the launch, and from contact to the end."""
    frames, leg = shots.baked_frames(rig), shots.leg_length(rig)
    balls = readback.heads(rig, shots.balls(rig), frames)
    ground = balls[-1, :, 2]
    crouch, landing = frames <= event_frames(rig, "launch")[0], frames >= event_frames(rig, "landing")[0]
    down = balls[0, :, 2] < ground + 0.04 * leg
    assert down.any()
    for held in (balls[crouch][:, down], balls[landing]):
        assert np.ptp(held[..., :2], axis=0).max() < 0.002 * leg
    assert (balls[1:, :, 2] - ground.min()).min() > -0.01 * leg


@pytest.mark.parametrize(
    ("name", "fps"),
    [(name, (24, 30, 60)[n % 3]) for n, name in enumerate([*corpus.CHARACTERS, "sample", "rigify"])],
)
def test_every_rig_jumps_as_imported(name, fps):
    rig = shots.character(name, fps)
    before = readback.all_keys()
    start = np.array(rig.matrix_world)
    assert jump(height=0.8) == {"FINISHED"}
    apex, acceleration = flight_of(rig)
    assert apex == pytest.approx(0.8, abs=1e-3)
    assert acceleration == pytest.approx(-9.81, rel=1e-3)
    assert_feet_hold(rig)
    first = readback.matrices(rig, [""], shots.baked_frames(rig)[:1])[0, 0]
    assert np.abs(first - start).max() < 1e-3 * max(1.0, np.abs(start).max())
    assert before.items() <= readback.all_keys().items()
    assert len(bpy.data.scenes) == 1


@pytest.mark.parametrize("fps", [24, 30, 60])
@pytest.mark.parametrize(
    ("gravity", "settings", "apex", "flight"),
    [
        (9.8, {"height": 1.7}, 1.7, 1.178),
        (9.81, {"impulse": (0, 0, 400), "mass": 60}, 2.265, 1.359),
        (90.0, {"impulse": (0, 0, 30), "mass": 1}, 5.0, 0.667),
    ],
)
def test_the_reference_jumps(fps, gravity, settings, apex, flight):
    rig = shots.ready("sample", fps)
    bpy.context.scene.gravity[2] = -gravity
    phases = jump_settings(rig)
    phases.launch_at_lift, phases.take_off_time, phases.air_time, phases.landing_time = False, 0.5, 2.0, 0.5
    jump(**settings)
    assert flight_of(rig) == pytest.approx((apex, -gravity), rel=4e-4)
    (launch,), (landing,) = event_frames(rig, "launch"), event_frames(rig, "landing")
    assert (launch - 1) / fps == pytest.approx(0.3)
    assert (landing - launch) / fps == pytest.approx(flight, abs=1e-3)


@pytest.mark.parametrize("name", ["quaternius", "knight", "sinbad", "robot-ik", "fox", "cmu", "ozz"])
def test_lands_on_a_target(name):
    rig = shots.ready(name, 30)
    jump()
    start, size = np.array(current_record(rig).take.start.position), read_controller(rig).motor.height
    top = start + size * np.array([0.9, -1.3, 0.3])
    shots.box("Ledge", top - size * np.array([0.4, 0.4, 0.3]), top + size * np.array([0.4, 0.4, 0.0]))
    jump(height=0.6 * size, target="Ledge")
    first, last = readback.heads(rig, shots.balls(rig), shots.baked_frames(rig)[[0, -1]]).mean(axis=1)
    assert np.linalg.norm(last - top) < np.linalg.norm(first - start) + 0.05 * size
    if name not in ("cmu", "ozz"):  # Their objects are not under their feet.
        began, ended = readback.travel(rig, shots.baked_frames(rig)[[0, -1]])
        assert ended - began == pytest.approx(top - start, abs=0.01)


@pytest.mark.parametrize(("feel", "launch", "apex"), [("SNAPPY", 10, 25), ("NATURAL", 15, 27)])
def test_lands_on_a_frame_and_marks_it(feel, launch, apex):
    rig = shots.ready("sample")
    rig.surefoot.controller.motor.feel = feel
    scene = bpy.context.scene
    scene.timeline_markers.new("Landing", frame=3)
    shots.empty("Spot", (1.0, -2.0, 0.0))
    for _ in range(2):
        jump(target="Spot", landing_frame=40)
    before, on = readback.travel(rig, [39, 40])
    assert before[2] > 0.1
    assert on == pytest.approx((1.0, -2.0, 0.0), abs=1e-3)
    assert sorted((m.frame, m.name) for m in scene.timeline_markers) == [
        (3, "Landing"),
        (launch, "Launch"),
        (apex, "Apex"),
        (40, "Landing"),
    ]


def test_lands_on_a_slope():
    rig = shots.ready("sample")
    shots.floor()
    corners = [(x, y, z) for x in (-2, 2) for y, top in ((-4, 1.2), (-1, 0.0)) for z in (-0.5, top)]
    shots.solid("Ramp", corners)
    jump(height=1.2, target="Ramp")
    assert readback.travel(rig, shots.baked_frames(rig)[-1:])[0] == pytest.approx((0, -2.5, 0.6), abs=0.01)


def test_stops_at_walls_and_ceilings():
    rig = shots.ready("sample")
    shots.floor()
    shots.box("Wall", (-3, -1.5, 0), (3, -1.0, 9))
    shots.box("Ceiling", (-3, -3, 2.3), (3, 3, 2.4))
    jump(impulse=(0, 400, 400), mass=60)
    path, motor = readback.travel(rig, shots.baked_frames(rig)), read_controller(rig).motor
    assert path[:, 1].min() == pytest.approx(-1.0 + motor.radius, abs=0.03)
    assert path[:, 2].max() == pytest.approx(2.3 - motor.height, abs=0.1)
    assert path[-1, 2] == pytest.approx(0.0, abs=1e-3)


def test_jumps_out_of_the_default_cube():
    rig = shots.ready("quaternius")
    shots.box("Cube", (-1, -1, -1), (1, 1, 1))
    jump(height=1.0)
    assert flight_of(rig)[0] == pytest.approx(1.0, abs=1e-3)
    assert '"Cube"' in shots.report(rig).messages[0]


def test_pressing_again_replaces_and_pressing_later_chains():
    rig = shots.ready("sample")
    scene, actions = bpy.context.scene, len(bpy.data.actions)
    shots.empty("Spot", (2.0, 0.0, 0.0))
    jump(height=2.0)
    jump(height=0.5, target="Spot")
    scene.frame_set(70)
    jump(height=1.2)
    assert [flight_of(rig, number)[0] for number in range(2)] == pytest.approx([0.5, 1.2], abs=1e-3)
    assert readback.travel(rig, [70, shots.baked_frames(rig)[-1]]) == pytest.approx(
        np.tile((2, 0, 0), (2, 1)), abs=1e-3
    )
    scene.frame_set(1)
    jump(height=0.7, target="Spot")
    assert [flight_of(rig, number)[0] for number in range(2)] == pytest.approx([0.7, 1.2], abs=1e-3)
    assert len(bpy.data.actions) == actions + 1


def test_a_press_in_mid_air_waits_for_the_landing_and_an_earlier_one_goes_first():
    rig = shots.ready("sample")
    scene = bpy.context.scene
    for frame, height in ((100, 1.0), (120, 0.5), (10, 0.3)):
        scene.frame_set(frame)
        jump(height=height)
        if frame == 100:
            (launch,) = event_frames(rig, "launch")
    assert [flight_of(rig, number)[0] for number in range(3)] == pytest.approx([0.3, 1.0, 0.5], abs=1e-3)
    assert event_frames(rig, "launch")[1] == pytest.approx(launch, abs=0.5)


def test_goes_on_from_what_played_before():
    rig = shots.character("sample")
    rig.animation_data.action = rig.animation_data.action.copy()
    rig.location.x, rig.rotation_euler.z = 3.0, 0.4
    for frame, y in ((1, 0.0), (49, -3.0)):
        rig.location.y = y
        rig.keyframe_insert("location", index=1, frame=frame)
    for key in next(
        c for c in all_curves(rig.animation_data.action) if c.data_path == "location"
    ).keyframe_points:
        key.interpolation = "LINEAR"
    names, frames = ["", *shots.balls(rig), read_controller(rig).body.head], np.arange(1, 26)
    before = readback.matrices(rig, names, frames)
    for _ in range(2):
        bpy.context.scene.frame_set(25)
        jump(height=0.5)
        assert readback.matrices(rig, names, frames) == pytest.approx(before, abs=2e-3)
    speeds = np.diff(readback.travel(rig, np.arange(25, event_frames(rig, "landing")[0])), axis=0) * 24
    assert speeds[:, :2] == pytest.approx(np.tile((0.0, -1.5), (len(speeds), 1)), abs=1e-3)


@pytest.mark.parametrize("name", ["cmu", "ozz"])
def test_goes_on_from_travelling_mocap(name):
    rig = shots.character(name, 120 if name == "cmu" else 30)
    bpy.ops.surefoot.setup_character()
    frame = 150 if name == "cmu" else 20
    hips, leg = [read_controller(rig).body.hips], shots.leg_length(rig)
    feet = readback.heads(rig, shots.balls(rig), [frame])
    before = readback.heads(rig, hips, [frame - 1, frame])[:, 0]
    jump(height=0.2 * leg)
    after = readback.heads(rig, hips, [frame - 1, frame, frame + 1])[:, 0]
    assert after[:2] == pytest.approx(before, abs=0.03 * leg)
    assert readback.heads(rig, shots.balls(rig), [frame]) == pytest.approx(feet, abs=0.01 * leg)
    step = before[1] - before[0]
    assert np.linalg.norm((after[2] - after[1] - step)[:2]) < 0.6 * np.linalg.norm(step)


def test_a_move_by_hand_moves_the_jump():
    rig = shots.character("sample")
    jump()
    rig.location.x = 4.0
    jump()
    assert readback.travel(rig, [-5, 1, 200]) == pytest.approx(np.tile((4, 0, 0), (3, 1)), abs=1e-4)


@pytest.mark.parametrize("missing", [(), ("take_off",), ("air", "landing"), ("take_off", "air", "landing")])
def test_any_phases_may_be_missing(missing):
    rig = shots.ready("knight")
    for phase in missing:
        bpy.data.actions.remove(getattr(jump_settings(rig), phase))
    jump(height=1.0)
    assert_feet_hold(rig)
    hips = readback.heads(rig, ["hips"], np.arange(1, event_frames(rig, "launch")[0]))[:, 0, 2]
    assert hips.min() < hips[0] - 0.15 * shots.leg_length(rig)


@pytest.mark.parametrize(
    ("name", "clip"), [("knight", "Jump_Full_Short"), ("robot", "Jump"), ("cmu", "02_04")]
)
def test_a_whole_jump_does_not_add_its_own_rise(name, clip):
    rig = shots.ready(name, 120 if name == "cmu" else 24)
    if name == "cmu":
        bpy.data.objects.remove(corpus.load("cmu/02_04.bvh")[0])
        bpy.context.view_layer.objects.active = rig
    phases = jump_settings(rig)
    phases.take_off = phases.air = phases.landing = None
    phases.whole = next(action for action in bpy.data.actions if action.name.startswith(clip))
    leg = shots.leg_length(rig)
    jump(height=0.5 * leg)
    frames = shots.baked_frames(rig)
    hips = readback.heads(rig, [read_controller(rig).body.hips], frames[:: len(frames) // 100 + 1])[:, 0]
    assert hips[:, 2].max() - hips[-1, 2] == pytest.approx(0.5 * leg, abs=0.25 * leg)
    assert np.ptp(hips[:, :2], axis=0).max() < 0.6 * leg


@pytest.mark.parametrize("name", ["quaternius", "robot", "rigify"])
def test_travel_on_a_root_bone_shows_the_same(name):
    rig = shots.ready(name)
    shots.empty("Spot", (3.0, -1.0, 0.0))
    jump(height=1.0, target="Spot")
    names, frames = [*shots.balls(rig), read_controller(rig).body.head], shots.baked_frames(rig)[::3]
    on_object = readback.heads(rig, names, frames)
    readback.go_to(1)
    rig.surefoot.controller.output.travel = "ROOT_BONE"
    jump(height=1.0, target="Spot")
    assert readback.heads(rig, names, frames) == pytest.approx(on_object, abs=2e-3)
    assert np.ptp(readback.travel(rig, frames), axis=0).max() < 1e-6


@pytest.mark.parametrize("build", [rigs.snake, rigs.spider, lambda: rigs.biped(facing=1.0, scale=0.01)])
def test_other_bodies_jump(scene, build):
    rig = build()
    jump(height=0.3)
    assert flight_of(rig)[0] == pytest.approx(0.3, abs=1e-3)


def test_intensity_can_come_from_a_property():
    rig = shots.ready("sample")
    rig["power"] = 1.5
    jump_settings(rig).intensity_source = "power"
    jump(height=0.5, intensity=2.0)
    assert flight_of(rig)[0] == pytest.approx(0.5 * 3.0**2, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "clip", "frame"), [("robot", "Running", 5), ("knight", "Running_A", 10), ("fox", "Run", 5)]
)
def test_a_jump_out_of_a_run_on_the_spot_lands_on_the_same_floor(name, clip, frame):
    rig = shots.ready(name)
    assign(rig, layering.imported(rig, clip))
    readback.go_to(frame)
    bpy.ops.surefoot.simulate_jump()
    assert readback.travel(rig, shots.baked_frames(rig))[[0, -1], 2] == pytest.approx(
        0.0, abs=0.01 * shots.leg_length(rig)
    )
