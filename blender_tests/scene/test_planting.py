"""Feet that stay planted, read back through Blender's evaluation."""

import math

import bpy
import numpy as np
import pytest

from blender_tests.support import measures, readback, shots, skins
from blender_tests.support.shots import take
from surefoot.scene.data.store import read_controller

FORWARD, STOP = {"move": [0, 1]}, {"move": [0, 0]}
WALKERS = ["sample", "quaternius", "knight", "robot", "robot-ik", "fox", "ozz", "unreal"]


@pytest.mark.parametrize(("name", "fps"), [(name, (24, 30, 60)[n % 3]) for n, name in enumerate(WALKERS)])
def test_walks_do_not_skate_at_any_speed(name, fps):
    rig = shots.ready(name, fps)
    motor = rig.surefoot.controller.motor
    natural = motor.walk_speed
    for share in (0.6, 1.0, 1.3):
        motor.walk_speed = share * natural
        readback.go_to(1)
        take([(0.0, FORWARD)], 3.0)
        assert measures.skate(rig, shots.baked_frames(rig)[fps // 2 :]) < 0.01


def test_without_planting_they_do():
    rig = shots.ready("quaternius")
    rig.surefoot.controller.output.plant_feet = False
    rig.surefoot.controller.motor.walk_speed *= 0.6
    take([(0.0, FORWARD)], 3.0)
    assert measures.skate(rig, shots.baked_frames(rig)) > 0.1
    assert shots.report(rig).slide[0] > 0.02


@pytest.mark.parametrize("name", ["sample", "quaternius", "knight", "rigify"])
def test_a_circle_of_two_metres_does_not_skate(name):
    rig = shots.ready(name)
    rate = read_controller(rig).motor.walk_speed / 2.0
    take([(t, {"move": [math.sin(rate * t), math.cos(rate * t)]}) for t in np.arange(0, 4, 0.05)], 4.0)
    assert measures.skate(rig, shots.baked_frames(rig)[12:]) < 0.01
    assert shots.report(rig).slide[1] < 0.005


@pytest.mark.parametrize("name", ["sample", "quaternius", "sinbad", "ozz"])
def test_runs_hold_their_plants(name):
    rig = shots.ready(name, 60)
    take([(0.0, {**FORWARD, "run": True})], 3.0)
    leg, balls = shots.leg_length(rig), measures.feet(rig, shots.baked_frames(rig)[40:])[:, :, 1]
    for ball in np.moveaxis(balls, 1, 0):
        low = ball[:, 2] < ball[:, 2].min() + 0.005 * leg
        speeds = np.linalg.norm(np.diff(ball[:, :2], axis=0), axis=1)[low[1:] & low[:-1]] * 60 / leg
        assert len(measures.still_spans(ball, leg, frames=3)) >= 2
        assert np.median(speeds) < 0.02


def ramp(degrees):
    top = 30.0 * math.tan(math.radians(degrees))
    shots.solid("Ramp", [(x, y, z) for x in (-9, 9) for y, h in ((-31, top), (-1, 0)) for z in (-0.5, h)])


@pytest.mark.parametrize("name", ["sample", "quaternius", "knight"])
@pytest.mark.parametrize(
    "build", [lambda: ramp(25), lambda: shots.stairs(12, 0.17, 0.3)], ids=["slope", "stairs"]
)
def test_planted_soles_are_on_the_ground_uphill_and_down(name, build):
    rig = shots.ready(name, 30)
    take([], 0.1)
    standing = measures.feet(rig, [1])[0, 0, :, 2]
    shots.floor()
    build()
    take([(0.0, FORWARD), (4.0, {"move": [0, -1]})], 7.0)
    leg, feet = shots.leg_length(rig), measures.feet(rig, shots.baked_frames(rig))
    level = [found for found in bpy.data.objects if found.type == "MESH" and not found.parent]

    def above_ground(joints):
        hits = [[found.ray_cast((x, y, 50.0), (0, 0, -1)) for found in level] for x, y, _ in joints]
        ground, upness = np.transpose([max((at.z, up.z) for hit, at, up, _ in row if hit) for row in hits])
        return ((joints[:, 2] - ground) * upness - standing).min() / leg

    gaps = [
        above_ground(foot[(first + last) // 2])
        for foot in np.moveaxis(feet, 1, 0)
        for first, last in measures.still_spans(foot[:, 1], leg, frames=5)
    ]
    assert len(gaps) > 10
    assert np.abs(gaps).max() < 0.02


@pytest.mark.parametrize("name", ["sample", "quaternius", "knight", "unreal"])
def test_starts_stops_turns_and_blends_add_no_pop(name):
    """A pop is a change of a joint's velocity between frames well beyond any that the clips have."""
    rig = shots.ready(name, 60)
    leg, output = shots.leg_length(rig), rig.surefoot.controller.output
    output.plant_feet = False
    take([(0.0, {**FORWARD, "run": True})], 2.5)
    in_clips = measures.jolts(rig, shots.baked_frames(rig)[60:], 60, leg).max()
    output.plant_feet = True
    readback.go_to(1)
    keys = [(0.3, FORWARD), (1.4, {"move": [1, 0]}), (2.2, {"run": True}), (3.3, {"run": False})]
    take([*keys, (4.0, {"move": [-1, 0]}), (5.0, STOP), (5.1, FORWARD), (5.3, STOP)], 6.5)
    assert measures.jolts(rig, shots.baked_frames(rig), 60, leg).max() < 1.5 * in_clips
    assert shots.report(rig).slide[1] < 0.005


@pytest.mark.parametrize("facing", [0.0, 1.0, math.pi])
def test_a_body_lies_on_a_slope_as_it_does_on_the_floor(facing):
    rig, slope = shots.ready("quaternius"), math.tan(math.radians(25))
    body, heights = read_controller(rig).body, []
    for rise in (0.0, slope):
        if rise:
            ramp(25)
        take([(0.2, {"die": True})], 3.5, start={"frame": 1, "position": [0, -6, 5 * rise], "facing": facing})
        points = readback.heads(rig, [body.head, body.hips], [80])[0]
        heights.append(points[:, 2] + (points[:, 1] + 1.0) * rise)
    assert heights[1] == pytest.approx(heights[0], abs=0.03)
    assert readback.matrices(rig, [""], [80])[0, 0, 2, 2] == pytest.approx(1.0)


@pytest.mark.parametrize("name", ["sample", "quaternius", "cesium", "man", "godot", "fox"])
def test_toes_stay_out_of_a_level_floor(name):
    rig = shots.ready(name, 30)
    take([(0.0, {**FORWARD, "run": True}), (1.5, {"move": [1, 0], "run": False}), (3.0, STOP)], 4.0)
    heights = skins.vertices(rig, shots.baked_frames(rig))[..., 2]
    assert heights.min() > heights[0].min() - 0.02 * np.ptp(heights[0])


def test_a_swinging_foot_stays_above_the_floor_as_a_walker_sinks_to_jump():
    rig = shots.ready("quaternius", 30)
    take([(0.0, FORWARD), (1.5, {"jump": True})], 2.0)
    assert skins.vertices(rig, range(40, 55))[..., 2].min() > -0.02


@pytest.mark.parametrize(
    ("name", "running"),
    [
        ("sample", False),
        ("quaternius", False),
        ("cesium", False),
        ("man", False),
        ("unreal", True),
        ("cesium", True),
    ],
)
def test_toes_stay_out_of_the_risers(name, running):
    rig = shots.ready(name, 30)
    size = shots.leg_length(rig) / 0.85
    rise, tread, start = np.array((0.17, 0.3, -1.5)) * size
    shots.floor()
    shots.stairs(10, rise, tread, start)
    take([(0.0, {"move": [0.2, 1], "run": running})], 2.5 if running else 4.5)
    _, y, z = np.moveaxis(skins.vertices(rig, shots.baked_frames(rig)), -1, 0)
    depths = np.max([np.minimum(start - n * tread - y, (n + 1) * rise - z) for n in range(10)], axis=(0, 2))
    assert z[-1].min() > 5 * rise
    assert depths.max() < 0.025 * size
    assert shots.report(rig).messages == []


def test_short_legs_do_not_fold_through_the_hip_going_downstairs():
    rig = shots.ready("knight", 25)
    leg = shots.leg_length(rig)
    shots.floor()
    for step in range(10):
        shots.box(
            "Step", np.array((-3, -20, 0)) * leg, np.array((3, -1.76 - 0.33 * step, 0.21 * (step + 1))) * leg
        )
    take([(0.0, FORWARD)], 4.0, start={"frame": 1, "position": [0, -7 * leg, 2.1 * leg], "facing": math.pi})
    for limb in read_controller(rig).body.legs:
        joints = readback.heads(rig, [limb.upper, limb.end], shots.baked_frames(rig))
        assert np.linalg.norm(joints[:, 0] - joints[:, 1], axis=1).min() > 0.3 * leg


def test_turning_on_the_spot_takes_steps():
    rig = shots.ready("sample", 30)
    rig.surefoot.controller.motor.strafe = True
    take([(0.2, {"turn": 1.5}), (2.3, {"turn": 0.0})], 4.0)
    leg, balls = shots.leg_length(rig), measures.feet(rig, shots.baked_frames(rig))[:, :, 1]
    moving = np.linalg.norm(np.diff(balls[..., :2], axis=0), axis=-1) > 1e-3 * leg
    assert moving.any(axis=0).all()
    assert not moving.all(axis=1).any()
    assert np.linalg.norm(balls[-1, 0] - balls[0, 0] * (-1, -1, 1)) < 0.15 * leg


def test_contacts_can_be_corrected():
    rig = shots.ready("sample")
    note = rig.surefoot.controller.clips.add()
    note.clip = bpy.data.actions["Walk"]
    bpy.ops.surefoot.find_contacts()
    assert {contact.leg for contact in note.contacts} == {1, 2}
    for number in reversed([n for n, contact in enumerate(note.contacts) if contact.leg == 2]):
        note.contacts.remove(number)
    rig.surefoot.controller.motor.walk_speed *= 0.6
    take([(0.0, FORWARD)], 3.0)
    balls = measures.feet(rig, shots.baked_frames(rig)[24:])[:, :, 1]
    left, right = (measures.still_spans(balls[:, foot], shots.leg_length(rig), frames=4) for foot in range(2))
    assert left
    assert not right
