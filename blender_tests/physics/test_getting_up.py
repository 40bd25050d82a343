"""After a fall the character gets up where it lies, and goes on from there."""

import bpy
import numpy as np
import pytest

from blender_tests.engine.runtime.plays import ask
from blender_tests.physics.test_ragdoll import FPS, lowest_skin
from blender_tests.support import measures, paths, readback, shots
from blender_tests.support.company import give_take, twin
from surefoot.engine.model.orders import Order, OrderKind
from surefoot.engine.model.path import Waypoint
from surefoot.engine.model.take import Key, KeyKind
from surefoot.scene.data.store import current_record, read_controller


def hips_of(rig, frames):
    return readback.heads(rig, [read_controller(rig).body.hips], frames)[:, 0]


def test_it_tumbles_down_stairs_gets_up_where_it_lies_and_goes_on():
    rig = shots.ready("sample", FPS)
    shots.floor(200.0, -2.0)
    for step in range(10):
        shots.box(f"Step {step}", (-4, -3.5 - 0.3 * step, -2), (4, 5, -0.2 * step))
    shots.take([(0, {"move": [0, 1], "run": True})], 9.0)
    bpy.ops.surefoot.ragdoll(start=38, end=130)
    hips = readback.heads(rig, [read_controller(rig).body.hips], range(1, 271))[:, 0]
    assert hips[129, 2] < -0.8
    assert np.linalg.norm((hips[145] - hips[129])[:2]) < 0.3
    assert np.linalg.norm(np.diff(hips, axis=0), axis=1).max() < 0.25
    assert hips[-1, 1] < hips[129, 1] - 3.0
    assert lowest_skin(rig, 265) == pytest.approx(-2.0, abs=0.2)


@pytest.mark.parametrize("is_take", [False, True])
def test_what_follows_a_fall_stays_out_of_a_wall_that_it_would_have_missed(capfd, is_take):
    rig = shots.ready("sample", FPS)
    shots.floor()
    shots.box("Wall", (0.6, -5.5, 0), (9, -5, 3))
    bpy.context.scene.frame_end = 330
    shots.take([(0, {"move": [0, 1]})], 11.0)
    if not is_take:
        current_record(rig).bake.name = "The user's own"
    bpy.ops.surefoot.ragdoll(start=20, end=90, push=(5, 0, 0))
    hips = readback.heads(rig, [read_controller(rig).body.hips], range(90, 330, 5))[:, 0]
    assert hips[0, 0] > 0.8
    assert -5.0 < hips[:, 1].min() < -4.5
    assert ("runs into a wall" in capfd.readouterr().out) != is_take


@pytest.mark.parametrize("has_clip", [False, True])
def test_it_gets_up_through_a_squat_or_through_its_clip(has_clip):
    rig = shots.ready("sample", FPS)
    shots.floor()
    rig.surefoot.controller.physics.get_up = bpy.data.actions["Wave"] if has_clip else None
    shots.take([], 7.0)
    bpy.ops.surefoot.ragdoll(start=5, end=80, push=(0, 3, 0))
    body = read_controller(rig).body
    joints = readback.heads(rig, [body.hips, body.head, body.legs[0].end], [1, 80, 121, 200])
    standing, lying, rising, risen = joints[..., 2]
    assert lying[1] < 0.3 and risen == pytest.approx(standing, abs=0.05)
    assert rising[2] == pytest.approx(standing[2], abs=0.05) and rising[1] > rising[0] + 0.2
    assert rising[0] == pytest.approx(standing[0] - (0.0 if has_clip else 0.5), abs=0.1)


@pytest.mark.parametrize("name", ["sample", "quaternius", "fox"])
def test_go_to_finds_a_new_route_from_where_it_lay(name):
    rig = shots.ready(name, FPS)
    leg = shots.leg_length(rig)
    rig.surefoot.controller.motor.gravity_scale = leg / 0.85
    shots.floor(60 * leg)
    shots.box("Wall", (1.5 * leg, -8 * leg, 0), (12 * leg, -7.5 * leg, 4 * leg))
    goal = shots.empty("Goal", (0, -12 * leg, 0))
    bpy.ops.surefoot.go_to(target="Goal")
    keys = readback.keys_of(current_record(rig).bake)
    bpy.ops.surefoot.ragdoll(start=40, end=130, push=(7 * leg, 0, 0))
    end = bpy.context.scene.frame_end
    hips = hips_of(rig, range(1, end + 1))
    assert hips[129, 0] > leg
    assert readback.travel(rig, [end])[0] == pytest.approx(goal.location[:], abs=0.02 * leg)
    assert hips[np.abs(hips[:, 1] + 7.75 * leg).argmin(), 0] < 1.5 * leg
    assert np.linalg.norm(np.diff(hips[130:], axis=0), axis=1).max() < 0.12 * leg
    assert measures.skate(rig, range(200, 260)) < 0.01
    assert readback.keys_of(current_record(rig).bake) == keys


def test_a_path_is_joined_again_after_each_of_two_falls():
    rig = shots.ready("sample", FPS)
    shots.floor()
    for name, y in (("Start", 0), ("Goal", -14)):
        shots.empty(name, (0, y, 0))
    paths.set_path(rig, Waypoint("Start"), Waypoint("Goal"))
    bpy.ops.surefoot.follow_path(speed=1.4)
    bpy.ops.surefoot.ragdoll(start=30, end=100, push=(5, 0, 0))
    before = hips_of(rig, range(1, 250, 5))
    bpy.ops.surefoot.ragdoll(start=260, end=330, push=(-5, 0, 0))
    assert hips_of(rig, range(1, 250, 5)) == pytest.approx(before, abs=1e-4)
    first, second, last = hips_of(rig, [100, 330, bpy.context.scene.frame_end])
    assert first[0] > 0.8 and second[0] < -0.5
    assert last[:2] == pytest.approx((0, -14), abs=0.1)


def test_one_who_is_knocked_down_takes_up_the_chase_again():
    hero = shots.ready("sample", FPS)
    shots.floor()
    guard = twin(hero, "Guard")
    knocked = guard.surefoot.controller.skills["hit"].ragdoll
    knocked.enabled, knocked.duration = True, 2.0
    shots.empty("Goal", (7, 0, 0))
    leave = Key(1.5, KeyKind.ORDER, order=Order(OrderKind.GO_TO, "Goal"))
    give_take(hero, [ask(0.2, "attack"), leave], duration=12.0)
    chase = Key(0.6, KeyKind.ORDER, order=Order(OrderKind.FOLLOW, hero.name))
    give_take(guard, [chase], at=(0, -1, 0), duration=12.0)
    bpy.ops.surefoot.simulate_scene()
    lying, last = hips_of(guard, [70, 12 * FPS])
    assert lying[2] < 0.3 and last[2] > 0.8
    assert 1.0 < np.linalg.norm(last[:2] - (7, 0)) < 2.2
