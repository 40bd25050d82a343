"""Make Cycle, read back through Blender's evaluation."""

import bpy
import numpy as np
import pytest

from blender_tests.support import corpus, measures, readback, retargets, shots
from surefoot.engine.schema import Link, linked
from surefoot.scene.actions.slots import assign
from surefoot.scene.data.store import read_controller
from surefoot.scene.rig.anatomy import find_body

WALK, RUN = "cmu/02_01.bvh", "cmu/02_03.bvh"


def joints(rig, frames):
    """[frame, joint, 3] in legs: the hips, then each limb's top, middle and end, legs first."""
    body = find_body(rig)
    limbs = [name for limb in (*body.legs, *body.arms) for name in (limb.upper, limb.lower, limb.end)]
    points = readback.heads(rig, [body.hips, *limbs], frames)
    return points / np.linalg.norm(np.diff(points[0, 1:4], axis=0), axis=1).sum()


def made(rig, **options):
    assert bpy.ops.surefoot.make_cycle(**options) == {"FINISHED"}
    action = rig.animation_data.action
    return action, round(action.frame_end - action.frame_start)


def changes(points, order):
    return np.linalg.norm(np.diff(points, order, axis=0), axis=-1)


@pytest.mark.parametrize("root_motion", [False, True])
@pytest.mark.parametrize(("clip", "name"), [(WALK, "Walk Cycle"), (RUN, "Run Cycle")])
def test_ten_loops_show_no_seam(clip, name, root_motion):
    rig = corpus.character(clip)
    original = joints(rig, np.arange(3, 170, 5))
    action, count = made(rig, root_motion=root_motion, source_rate=120)
    assert (action.name, action.use_fake_user, action.use_cyclic) == (name, True, True)
    points = joints(rig, range(10 * count + 3))
    for order in (1, 2):
        change = changes(points, order)
        at_seam = np.arange(len(change)) % count <= 2 - order
        assert (change[at_seam].max(axis=0) <= change[~at_seam].max(axis=0)).all()
    # The cut in the recording is somewhere inside the loop, so that has to be as smooth as the recording.
    assert changes(points, 2).max() < 1.3 * changes(original, 2).max()
    travel = points[1 + 10 * count, 0] - points[1, 0]
    assert np.abs(travel[[0, 2]]).max() < 1e-3
    assert -travel[1] > 12.0 if root_motion else abs(travel[1]) < 1e-3
    assert np.linalg.norm(points[1, 0, :2]) < 0.1
    assert 0.0 < points[:, [3, 6], 2].min() < 0.15


def test_it_keeps_the_frames_of_fast_mocap_and_leaves_the_original_alone():
    rig = corpus.character(WALK)
    source, before = rig.animation_data.action, readback.all_keys()
    action, count = made(rig, start=100, end=300, root_motion=True, name="Stroll")
    assert action.name == "Stroll"
    assert 120 < count < 145
    assert readback.keys_of(source) == before[source.name]
    assert source.users
    assert not rig.surefoot.format
    balls = readback.heads(rig, [leg.tip for leg in find_body(rig).legs], range(1, 2 * count))
    assert (changes(balls[..., :2], 1).min(axis=1) < 1e-3).all()


@pytest.mark.parametrize("rate", [0, 120])
def test_the_controller_picks_cycles_and_walks_without_skating(rate):
    rig = corpus.character(WALK)
    made(rig, source_rate=rate)
    runner = corpus.load(RUN)[0]
    bpy.context.view_layer.objects.active = runner
    made(runner, source_rate=rate)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.surefoot.setup_character()
    assert {"Walk Cycle", "Run Cycle"} <= set(linked(read_controller(rig), Link.ACTION))
    shots.take([(0.0, {"move": [0, 1]})], 6.0)
    assert measures.skate(rig, shots.baked_frames(rig)[12:]) < 0.01


@pytest.mark.parametrize(
    ("name", "clip"),
    [("cmu-fbx", "07_01"), ("ozz", "Hips|walk"), ("robot-ik", "Robot_Walking"), ("fox", "Walk")],
)
def test_other_rigs_come_round(name, clip):
    rig = corpus.character(name)
    assign(rig, next(action for action in bpy.data.actions if action.name.startswith(clip)))
    _, count = made(rig, root_motion=True)
    first, last = joints(rig, [1, 1 + count])
    assert np.ptp(last - first, axis=0).max() < 1e-3
    assert np.linalg.norm(last[0] - first[0]) > 1.0


@pytest.mark.parametrize(("start", "end"), [(1, 60), (200, 100), (900, 1000)])
def test_no_stride_is_a_message(start, end):
    corpus.character(WALK)
    before = readback.all_keys()
    with pytest.raises(RuntimeError, match="No stride was found"):
        bpy.ops.surefoot.make_cycle(start=start, end=end)
    assert readback.all_keys() == before


@pytest.mark.parametrize("target", ["quaternius", "rigify"])
def test_a_retargeted_walk_becomes_a_cycle(target):
    rig, source = retargets.pair_up(target, WALK)
    rig.surefoot.retargeting.source_rate = 120
    bpy.ops.surefoot.retarget(source=source.name)
    action, count = made(rig, root_motion=True)
    assert action.name == "Walk Cycle"
    motion = retargets.Motion(rig, range(1, 2 * count + 2))
    assert changes(motion.legs[:, :, 3, :2], 1).min(axis=1).max() < 0.002 * motion.leg
    assert np.abs(motion.centre[0, :2]).max() < 0.15 * motion.leg
    assert motion.centre[0, 1] - motion.centre[count, 1] == pytest.approx(1.56 * motion.leg, rel=0.1)
