"""A retarget takes what its source does in the world, onto a target of any scale."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix

from blender_tests.support import corpus, editing, layering, readback, retargets, rigs, shots
from surefoot.engine.maths.placement import yaw_of
from surefoot.scene.actions.slots import HAS_SLOTS, CurveMaker, assign, frame_span
from surefoot.scene.actions.write import write_keys
from surefoot.scene.retarget.bone_maps import kept_pairs, stored_map

ROOTED = [("root", None, (0, 0, 0), (0, 0.2, 0)), ("hips", "root", *rigs.BIPED[0][2:]), *rigs.BIPED[1:]]
HIPS = 'pose.bones["hips"].location'


def sliding(name="Slide"):
    """A biped whose hips go 2 forward over frames 1 to 25."""
    source = rigs.biped()
    assign(source, layering.action(name, source, {HIPS: [(0, 0, 0), (0, 0, 2.0)]}))
    return source


def retargeted(source, **settings):
    rig = editing.select(rigs.biped("mixamo", bones=ROOTED))
    bpy.ops.surefoot.retarget(source=source.name, plant_feet=False, **settings)
    return rig


def way_of(rig, frames):
    path = readback.heads(rig, ["mixamorig7:Hips"], frames)[:, 0]
    return np.linalg.norm(path - path[0], axis=1)


@pytest.mark.skipif(not HAS_SLOTS, reason="actions have slots from Blender 4.4 on")
def test_the_slot_that_plays_is_taken(scene):
    source = sliding()
    action = source.animation_data.action
    write_keys(CurveMaker(action, source).new(HIPS, 2, ""), np.array([1.0, 25.0]), np.array([0.0, 0.7]))
    assign(source, action, action.slots[1])
    assert way_of(retargeted(source), [1, 25])[1] == pytest.approx(0.7, abs=0.01)


def test_travel_on_a_parent_is_taken(scene):
    source, parent = sliding(), shots.empty("Carrier", (0, 0, 0))
    source.parent = parent
    assign(parent, layering.action("Carried", parent, {"location": [(0, 0, 0), (0, -3.0, 0)]}))
    readback.go_to(9)
    rig = retargeted(source)
    assert scene.frame_current == 9
    assert way_of(rig, [1, 13, 25]) == pytest.approx([0.0, 2.5, 5.0], abs=0.02)


def test_strips_are_taken_with_their_timing(scene):
    source = sliding()
    editing.push_down(source)
    strip = source.animation_data.nla_tracks[0].strips[0]
    strip.frame_start_ui, strip.scale = 41, 2.0
    rig = retargeted(source)
    assert frame_span(rig.animation_data.action) == (41, 89)
    assert way_of(rig, [41, 65, 89]) == pytest.approx([0.0, 1.0, 2.0], abs=0.02)


def test_an_edited_map_serves_a_second_source_with_the_same_bones(scene):
    first, second = sliding(), sliding("Other")
    rig = retargeted(first)
    next(pair for pair in stored_map(rig, first).pairs if pair.source == "head").source = "neck"
    bpy.ops.surefoot.retarget(source=second.name)
    assert kept_pairs(rig, second) == kept_pairs(rig, first)


def test_a_root_bone_turns_with_a_walk_that_turns(scene):
    source = corpus.load("accad/Male1_B11_WalkTurnLeft135.bvh")[0]
    paths = []
    for travel in ("HIPS", "ROOT_BONE"):
        rig = retargeted(source, root_motion=travel)
        frames = retargets.played_frames(rig)[::8]
        paths.append(readback.heads(rig, ["mixamorig7:LeftHand", "mixamorig7:RightFoot"], frames))
    yaws = np.unwrap(yaw_of(-readback.matrices(rig, ["root"], frames)[:, 0, :3, 1]))
    assert np.degrees(yaws[-1] - yaws[0]) == pytest.approx(135.0, abs=20.0)
    assert paths[1] == pytest.approx(paths[0], abs=1e-3)


def stretched(rig, where, scale=(1.0, 1.0, 1.1)):
    holder = rig if where == "rig" else shots.empty("Holder", (0, 0, 0))
    rig.parent = None if holder == rig else holder
    holder.matrix_world = Matrix.Diagonal((*scale, 1.0))
    bpy.context.view_layer.update()
    return rig


@pytest.mark.parametrize("where", ["rig", "parent"])
def test_an_unevenly_scaled_target_keeps_its_limbs(scene, where):
    source = retargets.short_walk()
    result, theirs, ours = retargets.retargeted(stretched(rigs.biped(rolls=1), where), source)
    ways = [np.diff(motion.arms, axis=2) for motion in (theirs, ours)]
    ways = [way / np.linalg.norm(way, axis=-1, keepdims=True) for way in ways]
    assert np.degrees(np.arccos((ways[0] * ways[1]).sum(axis=-1).clip(-1, 1))).max() < 5.0
    assert result.leg_error < 5.0


def test_a_parent_that_is_stretched_sideways_is_named(scene):
    rig = stretched(rigs.biped(), "parent", (1.0, 1.25, 1.0))
    bpy.ops.surefoot.simulate_jump()
    assert any("stretched sideways" in message for message in shots.report(rig).messages)


@pytest.mark.parametrize(
    ("where", "scale"), [("rig", (1, 1, 1.25)), ("rig", (1, 1.25, 1)), ("parent", (1, 1, 1.25))]
)
def test_an_unevenly_scaled_character_walks_on_the_floor(scene, where, scale):
    rig = stretched(rigs.biped(rolls=1), where, scale)
    before = rig.scale[:]
    shots.take([(0.0, {"move": [0.6, 0.8]})], 3.0)
    frames = range(25, 73)
    feet = readback.heads(rig, ["toe.L", "toe.R", "foot.L", "foot.R"], frames)
    assert np.median(feet[..., 2].min(axis=1)) == pytest.approx(0.02 * scale[2], abs=0.01)
    skate = np.linalg.norm(np.diff(feet[..., :2], axis=0), axis=-1).min(axis=1).sum()
    assert skate < 0.05 * np.linalg.norm(np.ptp(readback.travel(rig, frames), axis=0))
    assert rig.scale[:] == pytest.approx(before)
