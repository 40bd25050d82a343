"""Live play, without the window: real time is handed in."""

import bpy
import numpy as np
import pytest

from blender_tests.support import measures, readback, shots
from surefoot.scene.bake.live import Live
from surefoot.scene.data.store import current_record, read_controller


def start(rig, **options):
    return Live(rig, bpy.context.scene, bpy.context.view_layer, **options)


def play(live, seconds, frame=1 / 30):
    """The time, the object's place and the first ball's, as shown on each frame."""
    rig, shown = live.session.rig, []
    ball = rig.pose.bones[shots.balls(rig)[0]]
    for _ in range(round(seconds / frame)):
        live.advance(frame)
        bpy.context.view_layer.update()
        shown.append([live.agent.state.time, *rig.matrix_world.translation, *(rig.matrix_world @ ball.head)])
    return np.array(shown)


@pytest.mark.parametrize("name", ["sample", "quaternius", "robot-ik"])
def test_the_bake_follows_what_was_played(name):
    rig = shots.character(name, 60)
    bpy.ops.surefoot.setup_character()
    start_frame, live = bpy.context.scene.frame_current, start(rig)
    live.recorder.steer(0, 1, view_yaw=1.0)
    first = play(live, 2.0)
    live.recorder.set("jump", 1.0)
    live.recorder.steer(1, 1, view_yaw=0.3)
    shown = np.vstack([first, play(live, 2.0, frame=0.11)])
    live.keep()
    assert readback.travel(rig, start_frame + 60 * shown[:, 0]) == pytest.approx(shown[:, 1:4], abs=1e-3)
    heading = first[-1, 1:3] - first[-5, 1:3]
    assert heading / np.linalg.norm(heading) == pytest.approx((np.sin(1.0), -np.cos(1.0)), abs=2e-3)


def test_feet_hold_while_playing():
    rig = shots.ready("quaternius")
    rig.surefoot.controller.motor.walk_speed *= 0.6
    live = start(rig)
    live.recorder.steer(0, 1, 0.0)
    ball = play(live, 4.0)[30:, 4:]
    live.close()
    assert sum(last - first for first, last in measures.still_spans(ball, 2.0)) > 0.5 * len(ball)


def test_a_slow_frame_loses_no_input():
    rig = shots.ready("sample")
    live = start(rig)
    for value in (1.0, 0.0):
        live.recorder.set("attack", value)
        live.recorder.steer(0, value, 0.0)
    live.advance(30.0)
    assert live.agent.state.time == pytest.approx(0.5, abs=0.02)
    live.recorder.set("jump", 1.0)
    live.keep()
    assert {"attack", "walk", "jump"} <= {run[2] for run in shots.report(rig).runs}


def test_closing_puts_everything_back():
    rig = shots.character("quaternius")
    bpy.ops.surefoot.setup_character()
    names = ["", *(bone.name for bone in rig.pose.bones)]
    before = readback.matrices(rig, names, [1]), rig.animation_data.action, readback.all_keys()
    live = start(rig)
    live.recorder.steer(0, 1, 0.0)
    play(live, 1.0)
    live.close()
    assert (readback.matrices(rig, names, [1]) == before[0]).all()
    assert (rig.animation_data.action, readback.all_keys()) == before[1:]
    assert not rig.surefoot.takes


def test_playing_from_the_middle_of_a_take_records_over_the_rest():
    rig = shots.ready("sample")
    shots.take([(0.0, {"move": [0, 1]}), (3.0, {"die": True})], 5.0)
    early = readback.travel(rig, np.arange(1, 49))
    readback.go_to(49)
    live = start(rig)
    live.recorder.steer(1, 0, 0.0)
    play(live, 2.0)
    live.keep()
    assert len(rig.surefoot.takes) == 1
    assert current_record(rig).take.duration == pytest.approx(4.0, abs=0.05)
    assert "DEAD" not in shots.states(rig)
    assert readback.travel(rig, np.arange(1, 49)) == pytest.approx(early, abs=1e-5)


def test_practice_is_tuned_while_playing_and_respawns():
    rig = shots.ready("sample")
    live = start(rig, practice=True)
    play(live, 0.2)
    shots.jump_settings(rig).leap.height = 2.0
    rig.surefoot.rise_time, rig.surefoot.fall_time = 0.5, 0.25
    live.retune()
    live.recorder.set("jump", 1.0)
    live.recorder.steer(0, 1, 0.0)
    assert play(live, 2.0, frame=1 / 60)[:, 3].max() == pytest.approx(2.0, abs=0.01)
    flight = next(run.flight for run in live.agent.state.trace.skills if run.flight)
    assert (flight.apex - flight.launch, flight.contact - flight.apex) == pytest.approx((0.5, 0.25), abs=2e-3)
    live.respawn()
    assert play(live, 0.1)[-1, 1:4] == pytest.approx((0, 0, 0), abs=1e-5)
    live.close()


def test_play_needs_a_window():
    shots.ready("sample")
    with pytest.raises(RuntimeError, match="needs a window"):
        bpy.ops.surefoot.play()


def test_undoing_to_the_middle_of_practice_gives_the_animation_back():
    rig = shots.ready("sample")
    bpy.ops.surefoot.simulate_jump()
    name, place = rig.animation_data.action.name, rig.location[:]
    bpy.ops.ed.undo_push()
    live = start(rig, practice=True)
    live.recorder.steer(0, 1, 0.0)
    play(live, 1.0)
    assert not bpy.ops.surefoot.simulate.poll()
    bpy.ops.ed.undo_push()
    live.close()
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    rig = bpy.context.object
    assert (rig.animation_data.action.name, rig.animation_data.use_nla) == (name, True)
    assert rig.location[:] == pytest.approx(place, abs=1e-5)
    assert bpy.ops.surefoot.simulate.poll()


@pytest.mark.parametrize("name", ["sample", "quaternius", "robot-ik"])
def test_the_bake_poses_the_joints_as_they_were_played_pins_included(name):
    rig = shots.ready(name, 30)
    body, leg = read_controller(rig).body, shots.leg_length(rig)
    hand, head = body.arms[0].end, body.head
    arm = readback.heads(rig, [body.arms[0].upper, body.arms[0].lower, hand], [1])[0]
    spot = arm[0] + np.multiply((0.0, -0.8, 0.2), np.linalg.norm(np.diff(arm, axis=0), axis=1).sum())
    pin = rig.surefoot.controller.skills["idle"].pins.add()
    pin.bone, pin.target = hand, shots.empty("Lamp", spot)
    joints = [hand, head, *(name for limb in (*body.legs, *body.arms) for name in (limb.lower, limb.end))]
    live, shown = start(rig), []
    for frame in range(90):
        live.recorder.steer(0, frame >= 30, 0.0)
        live.advance(1 / 30 + 1e-9)
        bpy.context.view_layer.update()
        shown.append([rig.matrix_world @ rig.pose.bones[name].head for name in joints])
    live.keep()
    shown = np.array(shown)
    gaps = np.linalg.norm(readback.heads(rig, joints, np.arange(2, 92)) - shown, axis=2) / leg
    assert np.linalg.norm(shown[10:28, 0] - spot, axis=1).max() < 0.01 * leg
    assert gaps[10:25].max() < 0.01
    # The bake leans into a start before it happens, and live play just after.
    assert gaps[25:62, :2].max() < 0.25
    assert gaps[62:, :2].max() < 0.05
    # Only the bake knows where a foot will come down, and live play holds no feet of a control rig.
    assert gaps.mean() < (0.05 if name == "robot-ik" else 0.03)
