"""Ragdolls, read back through Blender. Physics is chaotic, so these test properties and not end poses."""

import bpy
import numpy as np
import pytest

from blender_tests.support import readback, shots
from surefoot.engine.anatomy.masses import masses_of
from surefoot.engine.maths import rotations
from surefoot.engine.physics.body import turn_of
from surefoot.engine.physics.parts import solid_parts
from surefoot.engine.physics.ragdoll import joint_angles
from surefoot.scene.character.sessions import open_session
from surefoot.scene.data.store import read_controller

FPS, START = 30, 46


def runner(name, seconds=6.5):
    rig = shots.ready(name, FPS)
    if name == "sinbad":
        rig.location.z -= lowest_skin(rig, 1)
    shots.floor(400 * shots.leg_length(rig))
    rig.surefoot.controller.motor.gravity_scale = shots.leg_length(rig) / 0.85
    shots.take([(0, {"move": [0, 1], "run": True})], seconds)
    bpy.context.scene.frame_end = 1 + round(seconds * FPS)
    return rig


def opened(rig):
    return open_session(rig, bpy.context.scene, bpy.context.view_layer)


def lowest_skin(rig, frame):
    readback.go_to(frame)
    graph, heights = bpy.context.evaluated_depsgraph_get(), []
    for mesh in (one.evaluated_get(graph) for one in rig.children_recursive if one.type == "MESH"):
        points = np.empty((len(mesh.data.vertices), 3), dtype=np.float32)
        mesh.data.vertices.foreach_get("co", points.ravel())
        heights.append((points @ np.array(mesh.matrix_world)[2, :3]).min() + mesh.matrix_world[2][3])
    return min(heights)


def past_limits(rig, frames):
    """Degrees by which any joint gets further past its limits than it was at the start."""
    with opened(rig) as session:
        body = session.bound.character.rig
        parts = solid_parts(body, read_controller(rig).physics.parts)
        bones = sorted({*(part.bone for part in parts), *(limb.lower for limb in (*body.legs, *body.arms))})
        bones = [bone for bone in bones if not body.skeleton.bones[bone].stands_in]
        posed = readback.matrices(rig, [body.skeleton.bones[bone].name for bone in bones], frames)
        joints = dict(zip(bones, posed.swapaxes(0, 1), strict=True))
        turns = [turn_of(body, joints, part.bone) for part in parts]
    worst = 0.0
    for part, turn in zip(parts[1:], turns[1:], strict=True):
        angles = rotations.wrapped(joint_angles(part, turns[part.parent], turn))
        low, high = np.minimum(part.limits[0], angles[0]), np.maximum(part.limits[1], angles[0])
        worst = max(worst, (low - angles).max(), (angles - high).max())
    return np.degrees(worst)


@pytest.mark.parametrize("name", ["sample", "quaternius", "fox", "robot-ik", "cesium", "knight"])
def test_a_runner_falls_with_its_own_speed_and_comes_to_rest(name):
    rig = runner(name)
    leg, end = shots.leg_length(rig), bpy.context.scene.frame_end
    with opened(rig) as session:
        body = session.bound.character.rig
        masses = masses_of(body)
    bones = [body.skeleton.bones[bone].name for bone in masses.bones]
    counts = [
        len(some) for some in (bpy.data.objects, bpy.data.scenes, bpy.data.meshes, bpy.data.collections)
    ]
    before = readback.heads(rig, bones, range(START - 3, START + 1))
    bpy.ops.surefoot.ragdoll(start=START)
    assert counts == [
        len(some) for some in (bpy.data.objects, bpy.data.scenes, bpy.data.meshes, bpy.data.collections)
    ]
    assert bpy.context.scene.rigidbody_world is None
    points = readback.heads(rig, bones, range(START - 3, end + 1))
    assert points[:4] == pytest.approx(before, abs=0.006 * leg)
    speeds = np.diff(masses.shares @ points, axis=0)[:, :2]
    assert np.linalg.norm(speeds[3] - speeds[2]) < 0.05 * np.linalg.norm(speeds[2])
    # These heads are so wide that they hold the trunk off the floor even when it lies on its side.
    assert (masses.shares @ points)[-1, 2] < {"robot-ik": 0.7, "knight": 1.1}.get(name, 0.5) * leg
    assert np.ptp(points[-10:], axis=0).max() < 1e-3 * leg
    assert min(lowest_skin(rig, frame) for frame in (START + 15, START + 30, end)) > -0.02 / 0.85 * leg
    assert past_limits(rig, range(START, end, 2)) < 5.0


@pytest.mark.parametrize(
    ("name", "start"), [("robot-ik", 52), ("robot-ik", 56), ("knight", 56), ("rigify", 52)]
)
def test_limits_and_the_floor_hold_from_a_deep_stride(name, start):
    rig = runner(name, 4.5)
    bpy.ops.surefoot.ragdoll(start=start)
    frames = range(start, bpy.context.scene.frame_end, 2)
    assert past_limits(rig, frames) < 5.0
    if name != "rigify":  # It has no skin.
        assert min(lowest_skin(rig, frame) for frame in frames[3:]) > -0.02 / 0.85 * shots.leg_length(rig)


def test_a_first_fall_does_not_depend_on_the_playhead():
    falls = []
    for frame in (1, START):
        runner("sample", 3.0)
        readback.go_to(frame)
        bpy.ops.surefoot.ragdoll(start=START)
        falls.append(readback.all_keys())
    assert falls[0] == falls[1]


def test_every_bake_is_the_same_and_removing_it_leaves_no_trace():
    runner("sample", 3.0)
    before, results = readback.all_keys(), []
    for frame in (1, 1, 30, 70):
        readback.go_to(frame)
        bpy.ops.surefoot.ragdoll(start=START)
        results.append(readback.all_keys())
    assert all(one == results[0] != before for one in results)
    bpy.ops.surefoot.remove_ragdoll()
    assert readback.all_keys() == before


def test_at_full_strength_it_follows_the_animation():
    rig = runner("sample", 3.0)
    bones, frames = [bone.name for bone in rig.pose.bones], range(START, 80)
    before = rotations.from_matrix(readback.matrices(rig, bones, frames))
    bpy.ops.surefoot.ragdoll(start=START, end=80, strength=1.0)
    turns = rotations.multiply(
        rotations.from_matrix(readback.matrices(rig, bones, frames)), rotations.inverse(before)
    )
    assert np.degrees(np.linalg.norm(rotations.to_vector(turns), axis=-1)).max() < 2.0


def test_a_push_on_a_layer_is_a_flinch():
    rig = shots.ready("sample", FPS)
    shots.take([], 3.0)
    bones, frames = [read_controller(rig).body.head, *shots.balls(rig)], range(1, 80)
    before = readback.heads(rig, bones, frames)
    bpy.ops.surefoot.ragdoll(start=10, end=40, strength=0.4, layer="Upper Body", push=(0, 2.5, 0))
    moved = readback.heads(rig, bones, frames) - before
    assert moved[:, 0, 1].max() > 0.05
    assert np.abs(moved[:, 1:]).max() < 1e-4 and np.abs(moved[-20:]).max() < 1e-4


def test_a_fatal_skill_can_be_a_ragdoll_and_follows_the_take():
    rig = shots.ready("sample", FPS)
    shots.floor()
    bpy.context.scene.frame_end = 120
    rig.surefoot.controller.skills["die"].ragdoll.enabled = True
    shots.take([(0, {"move": [0, 1], "run": True}), (1.5, {"request": "die"})], 4.0)
    strips = [
        strip
        for track in rig.animation_data.nla_tracks
        for strip in track.strips
        if "Ragdoll" in strip.action.name
    ]
    assert [strip.frame_start for strip in strips] == [47]
    assert readback.heads(rig, [read_controller(rig).body.head], [120])[0, 0, 2] < 0.4


def test_a_backward_range_is_refused():
    shots.ready("sample")
    with pytest.raises(RuntimeError, match="end it later"):
        bpy.ops.surefoot.ragdoll(start=20, end=10)


def test_rigifys_limbs_keep_their_lengths():
    rig = runner("rigify", 3.0)
    bpy.ops.surefoot.ragdoll(start=START)
    body = read_controller(rig).body
    for limb in (*body.legs, *body.arms):
        points = readback.heads(rig, [limb.upper, limb.lower, limb.end], range(START, 90, 8))
        lengths = np.linalg.norm(np.diff(points, axis=1), axis=-1)
        assert lengths / lengths[0] == pytest.approx(1.0, abs=0.03)  # The run itself stretches them by 2%.
    assert points[-1, 0, 2] < 0.5 * points[0, 0, 2]


def test_a_body_that_starts_in_the_level_is_refused():
    shots.ready("sinbad", FPS)
    shots.floor()  # His origin is at his hips.
    with pytest.raises(RuntimeError, match="clear of it"):
        bpy.ops.surefoot.ragdoll(start=2, end=20)
