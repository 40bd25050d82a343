"""Add Crowd, read back through Blender."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix

from blender_tests.scene.test_refusals import snapshot
from blender_tests.support import editing, paths, readback, shots
from blender_tests.support.company import activate, deepest_overlap, skates, tracks, twin
from surefoot.engine.model.crowds import Crowd
from surefoot.scene.crowds import previews
from surefoot.scene.crowds.adding import add_crowd
from surefoot.scene.data.store import current_record, read_controller

ops = bpy.ops.surefoot


@pytest.fixture
def square(rig):
    shots.box("Square", (2, -4, -0.5), (10, 4, 0))
    return rig


def added(**settings):
    """The new members, and where they are on each frame."""
    before = set(bpy.data.objects)
    ops.add_crowd(**{"area": "Square", **settings})
    members = sorted((one for one in set(bpy.data.objects) - before if one.pose), key=lambda one: one.name)
    return members, None if settings.get("preview") else tracks(members, shots.baked_frames(members[0]))


def keys_of(members):
    return [readback.keys_of(current_record(member).bake) for member in members]


def test_a_crowd_wanders_on_its_area_and_shares_all_but_its_actions(square):
    shots.box("House", (5, -1, 0), (7.5, 1.5, 3))
    meshes, actions = len(bpy.data.meshes), len(bpy.data.actions)
    members, places = added(count=6, duration=4.0)
    assert places.shape[:2] == (97, 6)
    assert (np.abs(places - (6, 0, 0)) < (4.2, 4.2, 0.01)).all()
    assert not (np.abs(places[..., :2] - (6.25, 0.25)) < 1.25).all(axis=-1).any()
    assert np.linalg.norm(np.diff(places, axis=0), axis=-1).sum(axis=0).min() > 1.0
    assert deepest_overlap(places, square) < 0.01
    assert max(skates(members, range(1, 97))) < 0.02
    assert (len(bpy.data.meshes), len(bpy.data.actions)) == (meshes, actions + 6)
    for member in members:
        (body,) = member.children
        assert (member.data, body.data, body.find_armature()) == (
            square.data,
            square.children[0].data,
            member,
        )
    takes = [current_record(member).take for member in members]
    assert len({take.keys[0].order.speed for take in takes}) == len({take.start.phase for take in takes}) == 6
    assert len({member.delta_scale.x for member in members}) == 3
    assert not square.surefoot.takes


@pytest.mark.parametrize("area", ["Square", ""])
def test_nobody_starts_on_a_block_that_cannot_be_walked_onto(square, area):
    shots.box("Block", (2.5, -3.5, 0), (9.5, 0, 0.9))
    shots.box("Rug", (2.5, 1, 0), (9.5, 3.5, 0.1))
    _, places = added(area=area, count=24, duration=0.2)
    assert places[0, :, 2].max() == pytest.approx(0.1, abs=0.02)


def test_a_new_crowd_leaves_the_selection_as_it_was(square):
    editing.select(*square.children, square)
    added(count=2, duration=0.5)
    assert set(bpy.context.selected_objects) == {square, *square.children}


def test_a_member_keeps_the_shape_that_a_hook_gives_its_model(square):
    (body,) = square.children
    hook = body.modifiers.new("Hook", "HOOK")
    hook.object, hook.subtarget = square, "head"
    hook.matrix_inverse = bound = Matrix.Translation((0.1, 0.2, 0.3))
    (member,), _ = added(count=1, duration=0.5)
    copy = member.children[0].modifiers["Hook"]
    assert (copy.object, copy.subtarget, copy.matrix_inverse) == (member, "head", bound)


def test_a_seed_gives_the_same_keys_again_and_so_does_simulate_scene(square):
    found = []
    for seed in (2, 1, 1):
        if found:
            bpy.data.batch_remove(bpy.data.collections["Crowd"].objects)
            bpy.data.collections.remove(bpy.data.collections["Crowd"])
        members = added(count=3, duration=1.0, seed=seed)[0]
        found.append(keys_of(members))
    ops.simulate_scene()
    assert found[0] != found[1] == found[2] == keys_of(members)


def test_many_pass_a_door_on_a_flow_field_and_settle_round_their_goal(square):
    shots.box("Left", (-60, 5, 0), (5.5, 5.3, 3))
    shots.box("Right", (6.5, 5, 0), (60, 5.3, 3))
    shots.empty("Goal", (3, 8, 0))
    bpy.context.scene.frame_end = 24
    members, places = added(count=8, goal="Goal", size_variety=0.0)
    assert np.linalg.norm(places[-1] - (3, 8, 0), axis=1).max() < 2.3
    assert np.linalg.norm(places[-1].mean(axis=0) - (3, 8, 0)) < 0.3, "they stand all round it"
    assert deepest_overlap(places, square) < 0.01
    assert not [text for member in members for text in shots.report(member).messages]


def test_a_crowd_stands_along_a_curve_out_of_step(rig):
    paths.curve([(3, 0, 0), (9, 0, 0), (15, 0, 0)])
    members, places = added(count=5, area="Way", activity="STAND", duration=1.0, size_variety=0.0)
    assert np.ptp(places, axis=0).max() < 1e-4
    assert (np.abs(places[0, :, :2] - (9, 0)) < (6, 1.5)).all()
    assert len({round(member.pose.bones["head"].matrix[2][3], 5) for member in members}) > 2


def test_groups_stay_together(square):
    members, places = added(count=5, duration=5.0, group_size=3, seed=1, size_variety=0.0)
    leaders = [current_record(member).take.keys[0].order.target for member in members]
    pairs = [(number, members.index(leader)) for number, leader in enumerate(leaders) if leader in members]
    assert pairs
    assert max(np.linalg.norm(places[:, a] - places[:, b], axis=1).max() for a, b in pairs) < 2.5


@pytest.mark.parametrize("medium", ["FLY", "WALK"])
def test_a_flock_keeps_together_in_line_and_apart(model, medium):
    model.surefoot.controller.navigation.medium = medium
    _, places = added(count=6, area="Floor", activity="FLOCK", duration=4.0, size_variety=0.0)
    steps = np.diff(places[-24:], axis=0)
    assert (
        np.linalg.norm((steps / np.linalg.norm(steps, axis=-1, keepdims=True)).mean(axis=1), axis=-1).min()
        > 0.8
    )
    assert np.linalg.norm(places[-1] - places[-1].mean(axis=0), axis=1).max() < 6.0
    assert deepest_overlap(places, model) < 0.0
    assert (places[..., 2].min() > 1.0) == (medium == "FLY")


def test_one_can_be_moved_removed_or_redirected_and_the_rest_keep_their_keys(square):
    (moved, removed, sent), places = added(count=3, duration=2.0, size_variety=0.0)
    keys = keys_of([moved])
    bpy.data.batch_remove([removed, *removed.children])
    bpy.context.scene.frame_set(12)
    activate(sent)
    ops.go_to(target=shots.empty("Door", places[0, 2] + (0, 2, 0)).name)
    assert tracks([sent], shots.baked_frames(sent)[-1:])[0, 0] == pytest.approx(
        places[0, 2] + (0, 2, 0), abs=0.05
    )
    assert keys_of([moved]) == keys
    bpy.context.scene.frame_set(1)
    moved.location.x += 0.5
    ops.simulate_scene()
    assert tracks([moved], [1])[0, 0] == pytest.approx(places[0, 0] + (0.5, 0, 0), abs=1e-3)


def test_members_take_over_changes_to_their_models_controller_and_keep_their_own(square):
    members = added(count=2, duration=0.5, size_variety=0.0)[0]
    members[0].surefoot.controller.company.priority = 3
    company = square.surefoot.controller.company
    company.priority, company.team, company.locked = 1, "Town", True
    ops.simulate_scene()
    found = [read_controller(member).company for member in members]
    assert [(one.priority, one.team, one.locked) for one in found] == [(3, "Town", False), (1, "Town", False)]


def test_members_run_their_models_behaviour(square):
    ops.add_behaviour(preset="FLEE", target=twin(square, "Wolf", (-1, 0, 0)).name)
    _, places = added(count=2, duration=3.0, area="", distance=1.5, size_variety=0.0)
    before, after = np.linalg.norm(places[[0, -1]] - (-1, 0, 0), axis=-1)
    assert (after > before + 1.0).all()


def test_a_preview_poses_nobody_and_shows_the_paths_that_a_bake_then_takes(square):
    actions = len(bpy.data.actions)
    members = added(count=3, duration=2.0, preview=True)[0]
    shown = np.array([track.soles for track in previews.shown[bpy.context.scene.session_uid]]).swapaxes(0, 1)
    assert len(bpy.data.actions) == actions
    assert tracks(members, [1])[0] == pytest.approx(shown[0], abs=1e-3)
    ops.simulate_scene()
    assert tracks(members, range(1, 50)) == pytest.approx(shown, abs=1e-3)
    before = snapshot()
    ops.preview_scene()
    assert previews.shown and snapshot() == before


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"count": 5000}, "1 to 2,000"),
        ({"count": 2000, "duration": 60.0}, "lower Count or Duration"),
        ({"count": 400, "area": "Square"}, "room for only"),
        ({"area": "Nowhere"}, "no object called"),
        ({"goal": "Nowhere"}, "no object called"),
    ],
)
def test_a_crowd_that_cannot_be_made_is_refused_and_leaves_nothing(square, settings, message):
    before = snapshot()
    with pytest.raises(RuntimeError, match=message):
        ops.add_crowd(**settings)
    assert snapshot() == before


def test_a_cancelled_crowd_leaves_nothing(square):
    before, collections = snapshot(), len(bpy.data.collections)
    job = add_crowd(square, bpy.context.scene, bpy.context.view_layer, Crowd(3, "Square", duration=0.5))
    next(done for done in job if done > 0.7)
    job.close()
    assert snapshot() == before and len(bpy.data.collections) == collections
