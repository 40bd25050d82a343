"""The skeletons of the common character tools, with all their helpers."""

import bpy
import numpy as np
import pytest

from blender_tests.support import families, measures, readback, shots
from blender_tests.support.retargets import assert_good, retargeted, short_walk
from surefoot.scene.retarget import bone_maps
from surefoot.scene.rig.anatomy import find_body

pytestmark = pytest.mark.parametrize("family", families.FAMILIES)

JOINTS = {"shoulder", "elbow", "wrist", "hip", "knee", "ankle", "head"}
FINGERS = {f"f{finger}{joint}" for finger in range(5) for joint in (1, 2, 3)}


def assert_in_one_piece(rig, places, frames):
    """Bones that start at one joint stay there, and those along a limb stay between its joints."""
    flesh = [bone for bone in places if "ik" not in bone.lower() and "ＩＫ" not in bone]
    heads = dict(zip(flesh, np.moveaxis(readback.heads(rig, flesh, frames), 1, 0), strict=True))
    joints = {places[bone]: heads[bone] for bone in reversed(flesh)}
    for bone in flesh:
        place, side = places[bone]
        if set(place.split("~")) <= JOINTS - {"head"}:
            ends = [joints[end, side] for end in place.split("~")]
            assert np.abs(heads[bone] - np.mean(ends, axis=0)).max() < 2e-3, bone
    for bone in flesh:
        if "pelvis" in bone.lower():
            assert np.ptp(np.linalg.norm(heads[bone] - joints["hip", 1], axis=1)) < 1e-3, bone


def test_joints_and_fingers_map_both_ways(scene, family):
    pair = families.build("mixamo"), families.build(family)
    for (target, ours), (source, theirs) in (pair, pair[::-1]):
        pairs = bone_maps.pairs_for(target, source, find_body(target), find_body(source))
        assert not any(pair.doubtful for pair in pairs)
        agreed = {ours[pair.target] for pair in pairs if ours[pair.target] == theirs[pair.source]}
        assert agreed >= {place for place in ours.values() if place[0] in JOINTS | FINGERS}


def test_as_a_target_and_as_a_source(scene, family):
    rig, places = families.build(family)
    assert_good(retargeted(rig, short_walk())[0])
    assert_in_one_piece(rig, places, np.arange(2, 130, 9))
    assert_good(retargeted(families.build("mixamo")[0], rig)[0])


def test_it_jumps_and_walks_with_no_clips(scene, family):
    rig, places = families.build(family)
    bpy.ops.surefoot.simulate_jump()
    assert_in_one_piece(rig, places, shots.baked_frames(rig))
    readback.go_to(1)
    shots.take([(0, {"move": [0, 1]})], 3)
    assert measures.skate(rig, np.arange(24, 70)) < 0.01
    assert_in_one_piece(rig, places, np.arange(24, 70, 3))
