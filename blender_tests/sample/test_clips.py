import bpy
import numpy as np
import pytest

from surefoot.sample import add_sample, bones
from surefoot.sample.clips import CLIPS
from surefoot.scene.actions.slots import assign

from ..support import readback

FPS = 60
BALLS = ["toe.L", "toe.R"]
GAITS = {
    "Walk": (0.0, -1.4),
    "Run": (0.0, -4.0),
    "Walk Back": (0.0, 1.0),
    "Strafe Left": (0.8, 0.0),
    "Strafe Right": (-0.8, 0.0),
}


@pytest.fixture(scope="module")
def rig():
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.render.fps = FPS
    return add_sample(bpy.context)


def play(rig, name):
    action = bpy.data.actions[name]
    assign(rig, action)
    return range(1, round(action.frame_range[1]) + 1)


def lowest_point(rig, frame):
    readback.go_to(frame)
    vertices = rig.children[0].evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices
    points = np.empty(3 * len(vertices), dtype=np.float32)
    vertices.foreach_get("co", points)
    return points[2::3].min()


def pose(rig, name, index):
    return readback.matrices(rig, rig.pose.bones.keys(), [play(rig, name)[index]])


@pytest.mark.parametrize("name", CLIPS)
def test_nothing_goes_through_the_floor(rig, name):
    assert min(lowest_point(rig, frame) for frame in play(rig, name)[::2]) > -0.004


@pytest.mark.parametrize("name", CLIPS)
def test_knees_bend_forwards_and_never_lock(rig, name):
    frames = play(rig, name)
    for side in bones.SIDES:
        leg = readback.matrices(rig, [f"thigh.{side}", f"shin.{side}"], frames)
        sine = np.einsum("fi,fi->f", np.cross(leg[:, 0, :3, 1], leg[:, 1, :3, 1]), leg[:, 0, :3, 0])
        assert sine.min() > np.sin(np.radians(3.0))


@pytest.mark.parametrize(("name", "velocity"), GAITS.items())
def test_planted_balls_move_back_at_the_gaits_speed(rig, name, velocity):
    for path in readback.heads(rig, BALLS, play(rig, name)).swapaxes(0, 1):
        down = np.abs(path[:, 2] - bones.BALL[2]) < 1e-5
        speeds = FPS * np.diff(path[:, :2], axis=0)[down[1:] & down[:-1]]
        assert len(speeds) > 0.13 * FPS
        assert np.abs(speeds + velocity).max() < 0.01


def test_a_walk_keeps_a_foot_down_and_a_run_flies(rig):
    assert max(lowest_point(rig, frame) for frame in play(rig, "Walk")) < 0.005
    assert max(lowest_point(rig, frame) for frame in play(rig, "Run")) > 0.03


@pytest.mark.parametrize("name", [*GAITS, "Idle", "Jump Air"])
def test_loops_close(rig, name):
    assert np.allclose(pose(rig, name, 0), pose(rig, name, -1), atol=1e-4)


@pytest.mark.parametrize("name", ["Jump Land", "Attack", "Hit", "Wave"])
def test_actions_end_in_the_idle_pose_with_the_balls_still(rig, name):
    assert np.allclose(pose(rig, name, -1), pose(rig, "Idle", 0), atol=1e-4)
    assert np.ptp(readback.heads(rig, BALLS, play(rig, name)), axis=0).max() < 1e-4


def test_the_balls_stay_put_until_take_off(rig):
    balls = readback.heads(rig, BALLS, play(rig, "Jump Start"))
    assert np.ptp(balls[: round(0.35 * FPS) + 1], axis=0).max() < 1e-4
    assert balls[-1, :, 2].min() > 0.1


def test_the_roll_travels_on_the_root_bone(rig):
    root = readback.heads(rig, ["root"], play(rig, "Roll"))[:, 0]
    assert root[-1] - root[0] == pytest.approx([0.0, -2.3, 0.0], abs=1e-4)
