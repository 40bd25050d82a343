"""What the preset behaviours do, read from the baked motion."""

import bpy
import numpy as np
import pytest

from blender_tests.support import paths, readback, shots
from surefoot.scene.data.store import current_record


def gaps(shot):
    return np.linalg.norm(shot.path() - shot.path(shot.hero), axis=1)


@pytest.mark.parametrize("place", ["behind its back", "behind a wall", "out of range"])
def test_a_guard_does_not_react_to_a_still_hero(pair, place):
    shot = pair(
        {"behind its back": (0.3, 1.5, 0), "behind a wall": (0, -5, 0), "out of range": (0, -22, 0)}[place]
    )
    if place == "behind a wall":
        shots.box("Wall", (-4, -3.2, 0), (4, -3, 3))
    shot.behave("GUARD")
    assert np.abs(shot.path()).max() < 1e-3
    assert shot.labels()[0] == "Keep Post" and not any(one.known for one in shot.decisions)


def test_a_guard_runs_at_a_hero_in_view_after_its_reaction_time(pair):
    shot = pair((3, -8, 0), 6.0)
    shot.behave("GUARD")
    assert next(one.time for one in shot.decisions if one.sees) == pytest.approx(0.3)
    assert 0.8 < gaps(shot)[-1] < 2.0


def test_a_guard_hears_a_landing_behind_its_back(pair):
    shot = pair((0, 4, 0), 6.0)
    shot.direct([(1.0, {"request": "jump"})], 6.0)
    shot.behave("GUARD")
    assert 1.0 < next(one.time for one in shot.decisions if one.hears) < 2.5
    assert gaps(shot)[-1] < 2.0


def test_a_guard_chases_loses_searches_and_goes_back(pair):
    shot = pair((0, -7, 0), 24.0)
    shots.box("House", (1.5, -12, 0), (9, -8, 4))
    shot.hero.keyframe_insert("location", frame=1)
    for frame, spot in ((25, (0, -13, 0)), (49, (11, -13, 0)), (73, (24, 14, 0))):
        shot.hero.location = spot
        shot.hero.keyframe_insert("location", frame=frame)
    shot.behave("GUARD")
    story = [label for label in shot.labels() if label != "Look About"]
    assert story[:3] == ["Keep Post", "Chase", "Investigate"] and story[-2:] == ["Search", "Keep Post"]
    assert np.linalg.norm(shot.path(), axis=1).max() > 6.0
    assert np.linalg.norm(shot.path()[-1]) < 0.15


def test_a_guard_turns_its_head(pair):
    shot = pair((0, 20, 0), 8.0)
    shot.behave("GUARD")
    head = shot.rig.surefoot.controller.body.head
    turns = readback.matrices(shot.rig, [head], range(1, 193, 2))[:, 0, :3, :3]
    angles = np.degrees(np.arccos(((np.einsum("fij,ij->f", turns, turns[0]) - 1) / 2).clip(-1, 1)))
    assert 25 < angles.max() < 80 and np.abs(np.diff(angles)).max() < 25


def test_two_fighters_fight_to_the_end(pair):
    shot = pair((2, -5, 0), 20.0)
    bpy.context.view_layer.objects.active = shot.hero
    bpy.ops.surefoot.add_behaviour(preset="FIGHT", target=shot.rig.name)
    bpy.context.view_layer.objects.active = shot.rig
    shot.behave("FIGHT")
    assert sorted(len(shots.event_frames(one, "death")) for one in (shot.rig, shot.hero)) == [0, 1]
    assert all(shots.event_frames(one, "hit") for one in (shot.rig, shot.hero))


def test_one_that_flees_gets_out_of_sight(pair):
    shot = pair((0, -3, 0), 8.0)
    shots.box("Shed", (3, 3, 0), (6, 5, 3))
    shot.behave("FLEE")
    start, end = np.array([0, -3, 1.6]), np.add(shot.path()[-1], (0, 0, 1.0))
    shed = bpy.data.objects["Shed"]
    assert shed.ray_cast(start, end - start, distance=np.linalg.norm(end - start))[0]
    assert gaps(shot).min() > 2.9


def test_a_companion_keeps_near(pair):
    shot = pair((0, -2, 0), 9.0)
    shot.direct([(0.5, {"move": [0.3, 1]}), (3.0, {"run": True}), (5.0, {"move": [0, 0]})], 9.0)
    shot.behave("COMPANION")
    assert gaps(shot).min() > 0.8 and gaps(shot).max() < 7.0 and gaps(shot)[-1] < 2.6


def test_a_patrol_walks_its_curve_both_ways(pair):
    shot = pair((20, 20, 0), 22.0)
    way = paths.curve([(0, 0, 0), (0, -5, 0), (4, -5, 0)])
    shot.behave("PATROL", way.name)
    path = shot.path()
    assert paths.gaps(path, paths.drawn(way)).max() < 1.0
    turned = np.linalg.norm(path - (4, -5, 0), axis=1).argmin()
    assert (
        np.linalg.norm(path[turned] - (4, -5, 0)) < 0.1 and np.linalg.norm(path[turned:], axis=1).min() < 0.1
    )


def test_the_seed_decides_the_path_at_any_frame_rate(pair):
    def wandered(fps, seed):
        shot = pair((20, 20, 0), 8.0, fps)
        bpy.ops.surefoot.add_behaviour(preset="WANDER")
        shot.rig.surefoot.controller.behaviour.seed = seed
        bpy.ops.surefoot.simulate_scene()
        return shot.path()

    first = wandered(24, 1)
    assert np.ptp(first, axis=0).max() > 1.5
    assert wandered(30, 1) == pytest.approx(first, abs=1e-4)
    assert np.abs(wandered(24, 2) - first).max() > 0.5


def test_converting_keeps_the_motion_as_keys(pair):
    shot = pair((3, -8, 0), 6.0)
    shot.behave("GUARD")
    bones = ["", shot.rig.surefoot.controller.body.head]
    before = readback.matrices(shot.rig, bones, range(1, 146, 6))
    bpy.ops.surefoot.convert_to_take()
    assert len(current_record(shot.rig).take.keys) > 1 and not shot.rig.surefoot.controller.behaviour.enabled
    bpy.ops.surefoot.simulate_scene()
    assert readback.matrices(shot.rig, bones, range(1, 146, 6)) == pytest.approx(before, abs=0.01)
    assert not current_record(shot.rig).journal


def test_adding_a_behaviour_bakes_nothing_and_refuses_a_bad_target(pair):
    shot = pair()
    actions = len(bpy.data.actions)
    for target, cause in (
        ("", "needs a target"),
        ("Nobody", "no object called"),
        (shot.rig.name, "its own target"),
    ):
        bpy.ops.object.select_all(action="DESELECT")
        with pytest.raises(RuntimeError, match=cause):
            bpy.ops.surefoot.add_behaviour(preset="GUARD", target=target)
    bpy.ops.surefoot.add_behaviour(preset="GUARD", target="Hero")
    assert len(bpy.data.actions) == actions and not shot.rig.surefoot.takes


def test_teams_find_each_other_with_no_target(pair):
    shot = pair((1, -6, 0), 5.0)
    shot.rig.surefoot.controller.company.team, shot.hero.surefoot.controller.company.team = "red", "blue"
    bpy.ops.object.select_all(action="DESELECT")
    shot.behave("GUARD", "")
    assert gaps(shot)[-1] < 2.0
