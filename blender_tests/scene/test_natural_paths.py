"""Paths as a Natural character takes them."""

import math
import re

import bpy
import numpy as np
import pytest

from blender_tests.scene.test_paths import follow, miss, speeds, walked, yaws
from blender_tests.support import locomotion, paths, readback, shots
from surefoot.engine.model.path import MarkKind, Waypoint
from surefoot.scene.actions.slots import assign
from surefoot.scene.data.store import current_record

BEND = [(0, 0, 0), (0, -12, 0), (8, -20, 0)]


@pytest.fixture
def rig():
    return shots.ready("sample", 30)


def marks(*spots):
    return [shots.empty(f"M{number}", spot).name for number, spot in enumerate(spots)]


def motion(rig):
    return locomotion.read_motion(rig, *shots.baked_frames(rig)[[0, -1]])


@pytest.mark.parametrize("by_marks", [True, False])
def test_a_bend_of_45_degrees_is_run_at_speed(rig, by_marks):
    if by_marks:
        paths.set_path(rig, *map(Waypoint, marks(*BEND)), speed=5.0)
    else:
        paths.set_path(rig, curve=paths.curve(BEND).name, speed=5.0)
    follow()
    places, run = walked(rig), motion(rig)
    near = np.linalg.norm(places[1:] - BEND[1], axis=1) < 3.0
    assert speeds(places, 30)[near].min() > 4.8
    assert paths.gaps(places, BEND).max() < 0.6
    assert paths.gaps([BEND[1]], places)[0] < (0.01 if by_marks else 0.6)
    assert places[-1] == pytest.approx(BEND[-1], abs=1e-3)
    assert run.acceleration < 8.0 and 8.0 < run.lean < 40.0
    # The last mark ends the run.
    assert shots.states(rig) == ["IDLE", "RUN", "IDLE"]
    assert np.abs(run.balls[-1] - run.balls[-2]).max() < 1e-3


def test_a_corner_is_not_cut_through_a_wall(rig):
    shots.floor()
    shots.box("House", (0.4, -5.6, 0), (9, 0, 3))
    paths.curve([(0, 0, 0), (0, -6, 0), (6, -6, 0)])
    follow(path="Way", speed=4.5)
    assert not shots.report(rig).messages
    assert walked(rig)[-1] == pytest.approx((6, -6, 0), abs=1e-3)


def test_marks_have_their_own_speed_and_jump_height(rig):
    start, slow, edge, land, end = marks(*((0, -y, 0) for y in (0, 4, 16, 19, 24)))
    jump = Waypoint(edge, MarkKind.TAKE_OFF, speed=4.0, jump_height=0.45)
    paths.set_path(rig, Waypoint(start), Waypoint(slow, speed=0.8), jump, Waypoint(land), Waypoint(end))
    follow()
    places = walked(rig)
    found = np.interp((2, 10, 22.5), -places[1:, 1], speeds(places, 30))
    assert found == pytest.approx((0.8, 4.0, 1.4), rel=0.01)
    assert shots.flight_of(rig)[0] == pytest.approx(0.45, abs=1e-3)


@pytest.mark.parametrize("pinned", [False, True])
def test_face_like_object_stops_first_and_then_turns(rig, pinned):
    start, look, end = marks((0, 0, 0), (0, -3, 0), (0, -6, 0))
    bpy.data.objects[look].rotation_euler.z = 2.5
    paths.set_path(rig, Waypoint(start), Waypoint(look, pinned=pinned, frame=130, facing=True), Waypoint(end))
    follow()
    turned, gaps = yaws(rig, shots.baked_frames(rig)), np.linalg.norm(walked(rig) - (0, -3, 0), axis=1)
    assert np.abs(turned[: np.argmax(gaps < 1e-3)]).max() < 0.01
    assert turned[gaps < 1e-3].max() == pytest.approx(2.5, abs=0.01)
    assert not pinned or (gaps[129] < 0.01 and turned[129] == pytest.approx(2.5, abs=0.01))
    walk = motion(rig)
    assert walk.foot_twist < 60 and walk.turn_rate < 300 and walk.skate < 0.01 and walk.acceleration < 4


def test_the_first_and_last_frames_that_snappy_can_meet_are_met(rig):
    shots.floor()
    shots.stairs(start=-7, width=9)
    *way, end = marks((0, 0, 0), (3, -3, 0), (0, -6, 0), (0, -11, 1.2))
    bpy.data.objects[end].rotation_euler.z = 3.0
    route = paths.set_path(rig, *map(Waypoint, way), Waypoint(end, pinned=True, frame=2, facing=True))
    rig.surefoot.controller.motor.feel = "SNAPPY"
    with pytest.raises(RuntimeError, match="are possible") as error:
        follow()
    rig.surefoot.controller.motor.feel = "NATURAL"
    first, last = map(int, re.search(r"frames (\d+) to (\d+)", str(error.value)).groups())
    for frame in (first, 2 * first, last):
        route.marks[-1].frame = frame
        follow()
        assert miss(rig, end, frame) < 0.01
        assert frame == first or not shots.report(rig).messages


def test_stairs_slow_a_path(rig):
    shots.floor()
    shots.stairs(12, 0.17, 0.3, start=-3)
    paths.curve([(0, 0, 0), (0, -10, 2.04)])
    follow(path="Way")
    places = walked(rig)
    level, climbing, above = np.interp((1.2, 4.8, 8.5), -places[1:, 1], speeds(places, 30))
    assert (level, above) == pytest.approx((1.4, 1.4), rel=0.01) and 0.7 < climbing < 1.0


def test_a_delayed_path_starts_where_the_character_stands(rig):
    assign(rig, bpy.data.actions["Idle"])
    paths.curve([(2, 1, 0), (2, -3, 0)])
    readback.go_to(20)
    follow(path="Way")
    for start in (20, 45):
        current_record(rig).take.start.frame = start
        bpy.ops.surefoot.simulate()
        places = readback.travel(rig, range(1, math.ceil(shots.baked_frames(rig)[-1]) + 1))
        assert np.abs(places[:start]).max() < 1e-3
        assert speeds(places, 30).max() < 1.5
        assert paths.gaps([(2, 1, 0)], places)[0] < 0.01
        assert places[-1] == pytest.approx((2, -3, 0), abs=1e-3)
