"""Takes: scripted inputs, simulated and baked."""

import bpy
import numpy as np
import pytest

from blender_tests.support import corpus, readback, shots
from blender_tests.support.shots import take
from surefoot.engine.model.take import Take
from surefoot.scene.bake import requests
from surefoot.scene.character.sessions import open_session
from surefoot.scene.data import properties
from surefoot.scene.data.store import current_record, read_controller

FORWARD, STOP = {"move": [0, 1]}, {"move": [0, 0]}
EVERYTHING = [
    (0.5, FORWARD),
    (1.5, {"run": True, "move": [0.5, 1]}),
    (2.0, {"jump": True}),
    (2.4, {"jump": False, "attack": True}),
    (5.0, {"attack": False, **STOP}),
    (5.5, {"hit": True}),
    (7.0, {"die": True}),
    (7.5, {"jump": True, **FORWARD}),
]


def stored_take(rig):
    return properties.read(current_record(rig).take, Take)


@pytest.mark.parametrize("name", ["sample", "quaternius", "knight", "sinbad", "robot", "unreal"])
def test_walks_runs_jumps_attacks_is_hit_and_dies(name):
    rig = shots.ready(name)
    rig.surefoot.controller.motor.agility = 4.0  # Each is up to speed by the time that it is measured.
    take(EVERYTHING, 9.0)
    assert shots.states(rig) == ["IDLE", "MOVE", "RUN", "JUMP", "RUN", "IDLE", "HIT", "IDLE", "DEAD"]
    assert shots.states(rig, "Arms") == ["READY", "ATTACK", "READY"]
    path, motor = (
        readback.travel(rig, 1 + 24 * np.array([1.0, 1.5, 4.5, 5.0, 7.0, 9.0])),
        read_controller(rig).motor,
    )
    assert path[1] - path[0] == pytest.approx((0, -0.5 * motor.walk_speed, 0), abs=1e-3 * motor.height)
    assert np.linalg.norm(path[3] - path[2]) == pytest.approx(0.5 * motor.run_speed, rel=1e-3)
    assert path[3, 0] < 0.0  # To the right of someone who faces −Y.
    refusals = [(round(time, 2), text) for time, kind, _, text in shots.report(rig).log if kind == "refused"]
    assert refusals == [(7.5, "the character is dead")]
    assert shots.report(rig).status(2.5).phase == "Air"
    assert shots.report(rig).status(2.5).skills == ["jump", "attack"]
    assert shots.report(rig).status(2.5).ground == "Airborne"


@pytest.mark.parametrize("name", ["quaternius", "robot-ik"])
def test_the_same_take_gives_identical_keys(name):
    rig = shots.character(name)
    take(EVERYTHING, 4.0)
    first = readback.keys_of(rig.animation_data.action)
    readback.go_to(50)
    bpy.ops.surefoot.simulate()
    assert readback.keys_of(rig.animation_data.action) == first


@pytest.mark.parametrize("name", ["sample", "quaternius", "knight"])
def test_the_path_does_not_depend_on_the_frame_rate(name):
    paths = []
    for fps in (24, 60):
        rig = shots.ready(name, fps)
        shots.floor()
        shots.stairs()
        take(EVERYTHING, 8.0)
        paths.append(readback.travel(rig, 1 + np.arange(0, 8 * fps, fps // 12)))
    assert np.abs(paths[0] - paths[1]).max() < 1e-3


def test_a_late_change_leaves_early_keys_alone():
    rig = shots.ready("quaternius")
    early = []
    for late in ({"attack": True, **STOP}, {"jump": True, "move": [1, 0]}):
        take([*EVERYTHING[:3], (6.0, late)], 8.0)
        keys = readback.keys_of(rig.animation_data.action)
        early.append(
            {path: np.interp(np.arange(1, 110), *np.transpose(points)) for path, points in keys.items()}
        )
    for path in early[0].keys() & early[1].keys():
        assert early[0][path] == pytest.approx(early[1][path], abs=2e-6), path


def test_climbs_stairs_smoothly_and_falls_off_the_top():
    rig = shots.ready("sample", 30)
    shots.floor()
    shots.stairs(width=1.0)
    take([(0.0, FORWARD), (4.0, {"move": [1, 0]}), (5.1, STOP)], 7.0)
    heights = readback.travel(rig, shots.baked_frames(rig))[:, 2]
    assert heights[119] == pytest.approx(1.2, abs=1e-3)
    assert np.diff(heights[:120]).min() > -1e-3
    assert np.diff(heights[:120]).max() < 0.3 * 0.2
    assert shots.states(rig)[-2:] == ["FALL", "IDLE"]
    assert heights[-1] == pytest.approx(0.0, abs=1e-3)


def test_walks_the_stairs_of_a_real_level():
    rig = shots.ready("quaternius")
    corpus.load("level-zdm2/zdm2.glb")
    bpy.context.view_layer.objects.active = rig
    take([(0.0, FORWARD)], 6.0, start={"position": [-3, 6.6, -6.8], "facing": 0.0})
    assert shots.states(rig) == ["IDLE", "MOVE"]
    assert readback.travel(rig, [145])[0, 2] > -4.9


def test_feet_ride_a_moving_platform():
    rig = shots.ready("sample")
    lift = shots.floor(size=2.0)
    for frame, place, turn in ((1, (0, 0, 0), 0.0), (49, (3, 0, 1), 2.0)):
        lift.location, lift.rotation_euler.z = place, turn
        lift.keyframe_insert("location", frame=frame)
        lift.keyframe_insert("rotation_euler", frame=frame)
    take([], 2.5)
    spots = []
    for frame in range(1, 61, 4):
        readback.go_to(frame)
        spots.append(lift.matrix_world.inverted() @ rig.matrix_world @ rig.pose.bones["toe.L"].head)
    assert np.ptp(spots, axis=0).max() < 2e-3


def test_a_jump_drops_into_a_run_and_lengthens_the_take():
    rig = shots.ready("sample")
    take([(0.0, {**FORWARD, "run": True})], 2.0)
    readback.go_to(40)
    bpy.ops.surefoot.simulate_jump(height=0.8)
    assert shots.states(rig) == ["IDLE", "RUN", "JUMP", "RUN"]
    assert shots.flight_of(rig)[0] == pytest.approx(0.8, abs=1e-3)
    speeds = -24 * np.diff(readback.travel(rig, shots.baked_frames(rig)[20:])[:, 1])
    assert speeds == pytest.approx(read_controller(rig).motor.run_speed, rel=1e-3)


def test_play_clip_here_on_landing_and_trimmed():
    rig = shots.ready("sample")
    shots.floor()
    shots.box("Wall", (-3, -2.0, 0), (3, -1.5, 3))
    bpy.ops.surefoot.simulate_jump()
    readback.go_to(20)
    bpy.ops.surefoot.play_clip(clip="Roll", on_landing=True)
    readback.go_to(100)
    bpy.ops.surefoot.play_clip(clip="Wave", trim_start=0.2, trim_end=0.3)
    runs = {name: (start, end) for start, end, name, *_ in shots.report(rig).runs}
    assert 1 + 24 * runs["Roll"][0] == pytest.approx(shots.event_frames(rig, "landing")[0], abs=0.5)
    whole = np.diff(bpy.data.actions["Wave"].frame_range)[0] / 24
    assert np.diff(runs["Wave"])[0] == pytest.approx(whole - 0.5, abs=0.02)
    assert readback.travel(rig, [100])[0, 1] == pytest.approx(
        -1.5 + read_controller(rig).motor.radius, abs=0.03
    )
    with pytest.raises(RuntimeError, match="trim less"):
        bpy.ops.surefoot.play_clip(clip="Wave", trim_start=9.0)


def test_keys_are_added_dragged_and_duplicated_as_markers():
    rig, scene = shots.ready("sample"), bpy.context.scene
    scene.timeline_markers.new("Mine", frame=7)
    bpy.ops.surefoot.add_key(name="move", forward=1.0)
    scene.frame_set(25)
    bpy.ops.surefoot.add_key(kind="SKILL", name="attack")
    marker = next(marker for marker in scene.timeline_markers if "attack" in marker.name)
    marker.frame = 13
    scene.timeline_markers.new(marker.name, frame=61)
    bpy.ops.surefoot.simulate()
    assert [key.time for key in stored_take(rig).keys] == [0.0, 0.5, 2.5]
    current_record(rig).take.keys_index = 2
    current_record(rig).key_frame = 73
    assert [m.frame for m in scene.timeline_markers if "attack" in m.name] == [13, 73]
    bpy.ops.surefoot.toggle_markers(kind="states")
    assert (13, "ATTACK") in [(marker.frame, marker.name) for marker in scene.timeline_markers]
    for kind in ("states", "keys"):
        bpy.ops.surefoot.toggle_markers(kind=kind)
    assert [marker.name for marker in scene.timeline_markers] == ["Mine"]


def test_takes_are_kept_apart_and_travel_through_files(tmp_path):
    rig = shots.ready("sample")
    shots.empty("Spot", (1, -2, 0))
    bpy.ops.surefoot.simulate_jump(target="Spot", height=0.7)
    first, keys = stored_take(rig), readback.keys_of(rig.animation_data.action)
    bpy.ops.surefoot.export_take(filepath=str(tmp_path / "jump.json"))
    take([(0.0, FORWARD)], 1.0)
    assert readback.keys_of(rig.surefoot.takes[0].bake) == keys
    bpy.ops.surefoot.import_take(filepath=str(tmp_path / "jump.json"))
    bpy.ops.surefoot.simulate()
    assert stored_take(rig) == first
    assert readback.keys_of(rig.animation_data.action).items() >= keys.items()
    bpy.ops.surefoot.remove_take()
    assert len(rig.surefoot.takes) == 2


def test_a_cancelled_bake_changes_nothing():
    rig = shots.character("sample")
    take([(0.0, FORWARD)], 1.0)
    current_record(rig).take.duration = 60.0
    before = readback.all_keys(), rig.animation_data.action, len(rig.animation_data.nla_tracks)
    with open_session(rig, bpy.context.scene, bpy.context.view_layer) as session:
        job = requests.bake_current(session)
        progress = [next(job) for _ in range(8)]
        job.close()
    assert progress == sorted(progress)
    assert 0.0 < progress[0] < progress[-1] < 1.0
    assert (readback.all_keys(), rig.animation_data.action, len(rig.animation_data.nla_tracks)) == before


def test_the_check_lists_what_is_wrong(capfd):
    rig = shots.ready("sample")
    controller = rig.surefoot.controller
    owner = controller.machines[0].path_from_id()
    bpy.ops.surefoot.edit_list(owner=owner, field="states", change="ADD")
    bpy.data.actions.remove(controller.skills["hit"].clip)
    controller.machines[0].transitions[0].conditions[0].name = "dye"
    bpy.ops.surefoot.check()
    printed = capfd.readouterr().out
    for text in (
        'Nothing leads to the state "STATE"',
        'Skill "hit" has no clip',
        'unknown input "dye". Known: jump',
    ):
        assert text in printed
    with pytest.raises(RuntimeError, match='unknown input "dye"'):
        bpy.ops.surefoot.simulate_jump()


def test_a_controller_is_copied_to_a_twin_and_to_a_stranger():
    source = shots.ready("sample")
    source.surefoot.controller.skills["attack"].cooldown = 2.0
    source.surefoot.controller.motor.walk_speed = 1.0
    bpy.ops.surefoot.add_sample()
    twin = bpy.context.object
    twin.scale *= 2.0
    stranger = next(found for found in corpus.load("robot") if found.type == "ARMATURE")
    for rig in (source, twin, stranger):
        rig.select_set(True)
    bpy.context.view_layer.objects.active = source
    bpy.ops.surefoot.copy_controller()
    assert twin.surefoot.controller.motor.walk_speed == pytest.approx(2.0, rel=0.01)
    assert twin.surefoot.controller.skills["idle"].clip == source.surefoot.controller.skills["idle"].clip
    assert stranger.surefoot.controller.skills["attack"].cooldown == 2.0
    assert stranger.surefoot.controller.skills["attack"].clip.name.startswith("Punch")
    bpy.context.view_layer.objects.active = stranger
    take([(0.0, FORWARD)], 1.0)
    assert shots.states(stranger) == ["IDLE", "MOVE"]


def test_a_short_dodge_travels_as_its_root_bone_says():
    rig = shots.ready("knight")
    dodge = next(action.name for action in bpy.data.actions if action.name.startswith("Dodge_Forward"))
    bpy.ops.surefoot.play_clip(clip=dodge)
    assert readback.travel(rig, shots.baked_frames(rig))[-1, 1] == pytest.approx(-0.33, abs=0.05)
