"""Every character of the corpus, from a raw import and one click, judged on its evaluated mesh."""

import json

import bpy
import numpy as np
import pytest

from blender_tests.support import corpus, readback, retargets, shots, skins
from surefoot.scene.actions.slots import assign
from surefoot.scene.data.store import read_controller

# Model-labelled from pictures: as they are imported, they stand on Z = 0 and face −Y, but for these.
FLOORS, FRONTS = {"sinbad": -5.046}, {"guy": np.pi}
SKINNED = [*corpus.STYLISED, "quaternius", "knight", "sinbad", "robot", "robot-ik", "unreal", "cesium", "fox"]
BIPEDS = [name for name in SKINNED if name not in ("horse", "spider", "fox", "bird", "raptor")]
OFF_FLOOR = 0.05
"""Of the height."""
TORN = 0.3
"""Of the height: no edge grows this much in any character's own clips."""


def assert_steps_along_the_floor(points, standing, name):
    """`points` are [frame, vertex, 3] of about one stride straight ahead."""
    height, floor = np.ptp(standing[:, 2]), FLOORS.get(name, 0.0)
    assert abs(points[..., 2].min() - floor) < OFF_FLOOR * height
    middle = points.mean(axis=1)
    travel = middle[-1] - middle[0]
    assert -travel[1] * np.cos(FRONTS.get(name, 0.0)) > max(0.15 * height, 3.0 * abs(travel[0]))
    body, before = points - middle[:, None], standing - standing.mean(axis=0)
    assert np.einsum("fv,v->", body[..., 0], before[:, 0]) > 0.0, "it goes backwards"
    soles = np.median(points[..., 2], axis=0) < np.median(points[..., 2], axis=0).min() + 0.03 * height
    assert np.median(np.ptp(body[:, soles, 1], axis=0)) > 0.08 * height, "its legs are frozen"


@pytest.mark.parametrize("name", SKINNED)
def test_it_jumps_walks_and_runs(name):
    rig, floor = skins.set_up(name), FLOORS.get(name, 0.0)
    shots.jump_settings(rig).leap.height = min(shots.jump_settings(rig).leap.height, 1.0)
    keys = {"move": [0, 1]}, {"run": True}, {"move": [0, 0], "run": False}, {"jump": True}
    shots.take(list(zip((0.5, 2.25, 3.75, 4.5), keys, strict=True)), 7.5)
    assert shots.report(rig).messages == []

    launch, landing = (shots.event_frames(rig, event)[0] for event in ("launch", "landing"))
    jump = [*np.arange(109, launch, 3), *np.arange(np.ceil(landing), landing + 16, 3)]
    standing, apex = skins.vertices(rig, [9, 0.5 * (launch + landing)])
    walk, run, jump = (skins.vertices(rig, at) for at in (range(31, 55, 2), range(75, 91, 2), jump))
    height = np.ptp(standing[:, 2])
    assert abs(standing[:, 2].min() - floor) < OFF_FLOOR * height
    for gait in (walk, run):
        assert_steps_along_the_floor(gait, standing, name)
    assert abs(jump[..., 2].min() - floor) < OFF_FLOOR * height
    assert apex[:, 2].min() - floor > 0.5 * shots.jump_settings(rig).leap.height
    assert skins.stretch(rig, standing, np.concatenate([walk, run, jump])) < TORN * height


@pytest.mark.parametrize("name", ["soldier", "robot"])
def test_a_big_head_stays_out_of_the_floor_in_a_death(name):
    rig = skins.set_up(name)
    shots.take([(0.3, {"die": True})], 2.5)
    heights = skins.vertices(rig, range(1, 60, 2))[..., 2]
    assert heights.min() > -OFF_FLOOR * np.ptp(heights[0])
    assert shots.report(rig).messages == []


@pytest.mark.parametrize("name", BIPEDS)
def test_it_takes_a_captured_walk(name):
    rig = skins.set_up(name)
    standing = skins.vertices(rig, [1])[0]
    source = retargets.short_walk()
    bpy.context.view_layer.objects.active = rig
    bpy.ops.surefoot.retarget(source=source.name, source_rate=120.0)
    report = json.loads(rig.surefoot.retarget_report)
    assert report["messages"] == []
    assert 0.0 < report["leg_error"] < 20.0
    walk = skins.vertices(rig, retargets.played_frames(rig)[1::2])
    assert_steps_along_the_floor(walk, standing, name)
    assert skins.stretch(rig, standing, walk) < TORN * np.ptp(standing[:, 2])


@pytest.mark.parametrize(
    ("name", "legs", "arms"), [("raptor", 2, 2), ("spider", 8, 0), ("horse", 4, 0), ("man", 2, 2)]
)
def test_its_limbs_are_found_and_no_pole_is_a_toe(name, legs, arms):
    body = read_controller(skins.set_up(name)).body
    assert (len(body.legs), len(body.arms)) == (legs, arms)
    assert not any("Pole" in leg.tip or "Front" in leg.upper * (name == "raptor") for leg in body.legs)


def test_rigid_parts_become_a_rigged_copy_that_plays_as_they_do():
    top = skins.imported("platformer")
    parts = [part for part in bpy.data.objects if part.type == "MESH"]
    keys = readback.all_keys()
    bpy.context.view_layer.objects.active = parts[0]
    bpy.ops.surefoot.setup_character()
    rig = bpy.context.object
    assert rig.type == "ARMATURE"
    assert keys.items() <= readback.all_keys().items()
    for holder in (rig, *top.children_recursive):
        holder.hide_set(False)
        walk = next(track for track in holder.animation_data.nla_tracks if track.name.endswith("walk"))
        assign(holder, walk.strips[0].action)
    assert skins.vertices(rig, [0, 4, 8]) == pytest.approx(skins.vertices(top, [0, 4, 8], parts), abs=2e-3)
