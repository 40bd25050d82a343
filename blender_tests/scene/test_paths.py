"""Follow Path, and marks."""

import re

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector

from blender_tests.support import paths, readback, shots
from surefoot.engine.inputs.playback import make_agent
from surefoot.engine.jobs import finish
from surefoot.engine.model.path import MarkKind, Waypoint
from surefoot.engine.model.take import Take
from surefoot.engine.runtime.simulation import Simulation
from surefoot.scene.bake.preview import Previewer
from surefoot.scene.character.sessions import open_session
from surefoot.scene.data import properties
from surefoot.scene.data.store import current_record, read_controller

WINDING = [(0, 0, 0), (2, -3, 0), (-1, -6, 0), (1, -9, 0)]
STRAIGHT = [(0, 0, 0), (0, -12, 0)]


def follow(**options):
    bpy.ops.surefoot.follow_path(**options)


def walked(rig):
    return readback.travel(rig, shots.baked_frames(rig))


def speeds(places, fps=24):
    return np.linalg.norm(np.diff(places[:, :2], axis=0), axis=1) * fps


def yaws(rig, frames):
    forward = -readback.matrices(rig, [""], frames)[:, 0, :2, 1]
    return np.unwrap(np.arctan2(forward[:, 0], -forward[:, 1]))


def miss(rig, name, frame):
    return np.linalg.norm(readback.travel(rig, [frame])[0] - bpy.data.objects[name].location)


def stored_take(rig):
    return properties.read(current_record(rig).take, Take)


def snappy(rig):
    rig.surefoot.controller.motor.feel = "SNAPPY"


@pytest.fixture
def rig():
    return shots.ready("sample")


def test_baking_after_the_curve_is_deleted_says_so(rig):
    way = paths.curve(STRAIGHT)
    follow(path="Way")
    bpy.data.objects.remove(way)
    bpy.ops.surefoot.simulate()
    assert "was deleted" in current_record(rig).report


@pytest.mark.parametrize("kind", ["BEZIER", "NURBS", "POLY"])
def test_follows_a_transformed_and_bevelled_curve(rig, kind):
    if kind == "POLY":  # A Natural character rounds the corners.
        snappy(rig)
    way = paths.curve(WINDING, kind)
    way.location, way.rotation_euler.z, way.scale = (3, 1, 0), 1.0, (1.2, -0.8, 1)
    line = paths.drawn(way)
    way.data.bevel_depth = 0.5
    objects = set(bpy.data.objects), set(bpy.data.curves)
    follow(path="Way", speed=1.2)
    places, turned = walked(rig), yaws(rig, shots.baked_frames(rig))
    assert paths.gaps(places, line).max() < 0.01
    assert places[[0, -1]] == pytest.approx(line[[0, -1]], abs=1e-3)
    assert np.abs(places[:, 2]).max() < 1e-3
    first = line[1] - line[0]
    assert np.cos(turned[0] - np.arctan2(first[0], -first[1])) > 0.999
    assert np.median(speeds(places)) == pytest.approx(1.2, rel=0.005)
    assert np.abs(np.diff(speeds(places))).max() * 24 < 0.35 * read_controller(rig).motor.acceleration
    assert np.abs(np.diff(turned)).max() < np.radians(12)
    assert shots.states(rig) == ["IDLE", "MOVE", "IDLE"]
    assert not shots.report(rig).messages
    assert (set(bpy.data.objects), set(bpy.data.curves)) == objects


@pytest.mark.parametrize(("speed", "state"), [(None, "MOVE"), (4.0, "RUN")])
def test_a_circle_is_walked_once_at_an_even_speed(rig, speed, state):
    if speed:  # No body runs so tight a circle at that speed.
        snappy(rig)
    paths.circle(2.0)
    follow(path="Way", **({"speed": speed} if speed else {}))
    places = walked(rig)
    assert np.abs(np.linalg.norm(places[:, :2], axis=1) - 2.0).max() < 0.005
    assert speeds(places).sum() / 24 == pytest.approx(4 * np.pi, rel=0.005)
    assert speeds(places)[30:-48] == pytest.approx(speed or read_controller(rig).motor.walk_speed, rel=0.01)
    assert shots.states(rig) == ["IDLE", state, "IDLE"]


def test_modifiers_shape_the_path(rig):
    snappy(rig)
    way = paths.curve([(0, -y / 4, 0) for y in range(25)])
    way.modifiers.new("Pull", "HOOK").object = shots.empty("Hook", (0, 0, 0))
    way.modifiers["Pull"].vertex_indices_set(range(12, 25))
    bpy.data.objects["Hook"].location.x = 2.0
    line = paths.drawn(way)
    way.modifiers.new("Wall", "SCREW").screw_offset = 1.0
    follow(path="Way")
    assert np.ptp(line[:, 0]) > 1.0
    assert paths.gaps(walked(rig), line).max() < 0.01


def test_copies_that_touch_are_one_path(rig):
    paths.curve([(0, 0, 0), (2, 0, 0)]).modifiers.new("Copies", "ARRAY").count = 3
    follow(path="Way")
    assert walked(rig)[-1] == pytest.approx((6, 0, 0), abs=1e-3)


@pytest.mark.parametrize("height", [-8.0, -0.6, 5.0])
def test_a_curve_above_or_below_the_ground_is_walked_on_it(rig, height):
    shots.floor()
    shots.stairs()
    paths.curve([(0, 0, height), (1, -6, height)])
    follow(path="Way")
    assert walked(rig)[[0, -1]] == pytest.approx(np.array([(0, 0, 0), (1, -6, 1.2)]), abs=2e-3)


def test_the_same_at_any_frame_rate():
    places = []
    for fps in (24, 60):
        rig = shots.ready("sample", fps)
        paths.curve(WINDING)
        follow(path="Way", speed=3.0)
        places.append(readback.travel(rig, 1 + np.arange(0, 6 * fps, fps // 12)))
    assert np.abs(places[0] - places[1]).max() < 1e-3


def test_a_jump_and_a_hit_stay_when_the_curve_is_edited(rig):
    way = paths.curve(WINDING, "BEZIER")
    follow(path="Way")
    plain = stored_take(rig).duration
    readback.go_to(40)
    bpy.ops.surefoot.simulate_jump()
    readback.go_to(100)
    bpy.ops.surefoot.add_key(kind="SKILL", name="hit")
    way.data.splines[0].bezier_points[-1].co.x = -1.0
    way.data.splines[0].bezier_points[0].co.x = -1.0
    follow(path="Way")
    places = walked(rig)
    assert len(rig.surefoot.takes) == 1
    assert shots.states(rig) == ["IDLE", "MOVE", "JUMP", "MOVE", "HIT", "MOVE", "IDLE"]
    assert paths.gaps(places, paths.drawn(way)).max() < 0.01
    assert places[:, 2].max() > 0.5
    assert speeds(places)[106:108].max() < 1e-3
    assert places[-1] == pytest.approx((-1, -9, 0), abs=1e-3)
    assert stored_take(rig).duration > plain


def test_rejoins_after_a_jump_to_the_side(rig):
    paths.curve(STRAIGHT)
    shots.empty("Aside", (1.5, -4, 0))
    follow(path="Way")
    readback.go_to(40)
    bpy.ops.surefoot.simulate_jump(target="Aside")
    places, landed = walked(rig), int(shots.event_frames(rig, "landing")[0]) + 1
    assert places[:, 0].max() == pytest.approx(1.5, abs=0.02)
    assert speeds(places)[landed:].max() < 1.02 * read_controller(rig).motor.walk_speed
    assert np.abs(np.diff(yaws(rig, shots.baked_frames(rig)))).max() < np.radians(13)
    assert np.abs(places[-30:, 0]).max() < 1e-3
    assert places[-1] == pytest.approx(STRAIGHT[1], abs=1e-3)


def test_a_roll_goes_along_the_curve_and_death_ends_the_take(rig):
    way = paths.circle(3.0)
    follow(path="Way")
    for frame, key in ((30, {"kind": "SKILL", "name": "roll"}), (120, {"name": "die", "value": 1})):
        readback.go_to(frame)
        bpy.ops.surefoot.add_key(**key)
    bpy.ops.surefoot.simulate()
    places = walked(rig)
    assert paths.gaps(places[:120], paths.drawn(way)).max() < 0.01
    assert speeds(places)[30:50].sum() / 24 > 1.0
    assert len(places) < 240


def test_a_wall_is_named_with_its_frame(rig):
    shots.floor()
    shots.box("Wall", (-3, -5, 0), (3, -4, 3))
    paths.curve(STRAIGHT)
    follow(path="Way", speed=1.0)
    (message,) = shots.report(rig).messages
    assert 90 < int(re.match(r'Frame (\d+): "Wall" blocks the path', message)[1]) < 104
    assert stored_take(rig).duration < 5.0


@pytest.mark.parametrize("name", ["sample", "quaternius", "knight", "sinbad"])
def test_the_roof_shot_and_again_with_the_marks_moved(name):
    rig = shots.ready(name)
    size = read_controller(rig).motor.run_speed / 4.5
    skill = "roll" if "roll" in rig.surefoot.controller.skills else ""
    paths.roofs(rig, size, skill)
    follow()
    # The origin of some rigs is not at their soles.
    origin = walked(rig)[0]
    origin_at_end = (*Matrix.Rotation(1.2, 2) @ Vector(origin[:2]), origin[2])
    for _ in range(2):
        frames, objects = shots.baked_frames(rig), bpy.data.objects
        landing, last = readback.travel(rig, [120, frames[-1]])
        assert np.linalg.norm(landing - origin - objects["Land"].location) < 0.01
        assert np.linalg.norm(last - origin_at_end - objects["End"].location) < 0.01
        assert shots.event_frames(rig, "landing") == pytest.approx([120], abs=0.02)
        assert np.diff(yaws(rig, frames)[[0, -1]]) == pytest.approx(1.2, abs=1e-3)
        assert skill in ("", *shots.report(rig).status(121 / 24).skills)
        assert not shots.report(rig).messages
        objects["Land"].location += Vector((size, -0.4 * size, 0))
        objects["End"].location.x -= 3 * size
        follow()
    assert len(rig.surefoot.takes) == 1


def test_an_impossible_frame_changes_nothing_and_gives_the_possible_ones(rig):
    route = paths.roofs(rig)
    follow()
    before = readback.all_keys()
    route.marks[2].frame = 30
    with pytest.raises(RuntimeError, match='Cannot land on "Land" on frame 30') as error:
        follow()
    assert readback.all_keys() == before
    first, last = map(int, re.search(r"frames (\d+) to (\d+)", str(error.value)).groups())
    for frame in (first, last):
        route.marks[2].frame = frame
        follow()
        assert miss(rig, "Land", frame) < 0.01
    route.marks[2].frame = first - 1
    with pytest.raises(RuntimeError, match="are possible"):
        follow()


def test_every_mark_of_the_roof_shot_can_be_pinned(rig):
    route = paths.roofs(rig)
    frames = {"Start": 10, "Edge": 98, "Land": 120, "End": 230}
    for mark, frame in zip(route.marks, frames.values(), strict=True):
        mark.pinned, mark.frame = True, frame
    follow()
    assert max(miss(rig, name, frame) for name, frame in frames.items()) < 0.01
    assert miss(rig, "End", 200) > 0.05


def test_marks_bend_a_curve_and_a_hold_stands_facing(rig):
    snappy(rig)
    paths.curve(WINDING, "BEZIER")
    shots.floor()
    shots.empty("Pass", (2.3, -3, 0))
    shots.box("Cone", (-0.2, -0.2, 0), (0.2, 0.2, 0.8)).location = (-1, -6, 0)
    bpy.data.objects["Cone"].rotation_euler.z = -2.0
    stop = Waypoint("Cone", pinned=True, frame=130, facing=True, hold=1.0)
    paths.set_path(rig, Waypoint("Pass", pinned=True, frame=50), stop, curve="Way")
    follow()
    assert max(miss(rig, "Pass", 50), miss(rig, "Cone", 130), miss(rig, "Cone", 154)) < 0.01
    assert np.cos(yaws(rig, [130, 154]) + 2.0) == pytest.approx(1.0, abs=1e-4)
    assert np.abs(np.diff(yaws(rig, shots.baked_frames(rig)))).max() < np.radians(16)
    assert shots.states(rig) == ["IDLE", "MOVE", "IDLE", "MOVE", "IDLE"]


def test_hops_from_a_standstill_over_stones(rig):
    shots.floor(height=-3.0)
    for number in range(3):
        shots.box(f"Stone {number}", (-0.5, -2 * number - 0.5, -3), (0.5, -2 * number + 0.5, 0.3 * number))
    hops = Waypoint("Stone 1", MarkKind.LANDING), Waypoint("Stone 2", MarkKind.LANDING, True, 66)
    paths.set_path(rig, Waypoint("Stone 0"), *hops)
    follow()
    assert readback.travel(rig, [66, 70]) == pytest.approx(np.array([(0, -4, 0.6)] * 2), abs=0.01)


def test_selected_objects_become_marks_nearest_first(rig):
    for name, y in (("A", -6), ("B", -1), ("C", -3)):
        shots.empty(name, (1, y, 0)).select_set(True)
    bpy.ops.surefoot.add_marks()
    assert [mark.target for mark in stored_take(rig).path.marks] == ["B", "C", "A"]
    bpy.context.view_layer.objects.active = bpy.data.objects["C"]
    follow()
    assert walked(rig)[[0, -1]] == pytest.approx(np.array([(1, -1, 0), (1, -6, 0)]), abs=1e-3)


def test_survives_a_take_file_and_a_saved_tick(rig, tmp_path):
    paths.roofs(rig)
    follow()
    take, keys = stored_take(rig), readback.keys_of(rig.animation_data.action)
    bpy.ops.surefoot.export_take(filepath=str(tmp_path / "roofs.json"))
    bpy.ops.surefoot.import_take(filepath=str(tmp_path / "roofs.json"))
    assert stored_take(rig) == take
    rig.surefoot.takes_index = 0
    bpy.ops.surefoot.simulate()
    assert readback.keys_of(rig.animation_data.action) == keys
    with (
        open_session(rig, bpy.context.scene, bpy.context.view_layer) as session,
        session.agent(take) as whole,
    ):
        resumed = make_agent(whole.character, take, whole.query)
        finish(Simulation([whole]).run(9.0))
        for seconds in (1.0, 4.0, 4.5, 5.3, 9.0):
            finish(Simulation([resumed]).run(seconds))
            resumed.retune(resumed.character)
        assert resumed.trace.path == whole.trace.path


def test_the_jump_preview_follows_the_path(rig):
    way = paths.circle(3.0)
    follow(path="Way")
    readback.go_to(50)
    preview = Previewer().preview(rig, bpy.context.scene, bpy.context.view_layer)
    assert preview.lands
    assert paths.gaps(preview.arc, paths.drawn(way)).max() < 0.01


def test_a_pinned_mark_is_met_after_a_hit_and_a_jump_on_the_way(rig):
    shots.empty("End", STRAIGHT[1])
    paths.curve(STRAIGHT)
    paths.set_path(rig, Waypoint("End", pinned=True, frame=200), curve="Way")
    for frame, name in ((30, "hit"), (90, "jump")):
        readback.go_to(frame)
        bpy.ops.surefoot.add_key(kind="SKILL", name=name)
    follow()
    assert miss(rig, "End", 200) < 0.01 < miss(rig, "End", 196)


def _off_the_edge():
    shots.floor(5.0)
    paths.curve(STRAIGHT)


def _two_splines():
    paths.curve(STRAIGHT).data.splines.new("POLY").points.add(1)


def _deleted():
    bpy.context.scene.collection.objects.unlink(paths.curve(STRAIGHT))


@pytest.mark.parametrize(
    ("make", "options", "message"),
    [
        (lambda: None, {"path": ""}, "no path to follow"),
        (lambda: None, {}, 'no object called "Way"'),
        (_deleted, {}, 'no object called "Way"'),
        (lambda: shots.empty("Way", (0, 0, 0)), {}, "is no curve"),
        (lambda: paths.curve(STRAIGHT).data.splines.clear(), {}, "is empty"),
        (lambda: paths.curve([(0, 0, 0), (0, 0, 3)]), {}, "no length"),
        (_off_the_edge, {}, 'no ground under "Way"'),
        (_two_splines, {}, "several splines"),
        (lambda: paths.curve(STRAIGHT), {"speed": 0.0}, "above zero"),
        (lambda: paths.curve(STRAIGHT), {"speed": 0.001}, "an hour at most"),
    ],
)
def test_bad_input_is_explained_and_changes_nothing(rig, make, options, message):
    make()
    before = readback.all_keys(), set(bpy.data.objects)
    with pytest.raises(RuntimeError, match=message):
        follow(**{"path": "Way", **options})
    assert (readback.all_keys(), set(bpy.data.objects)) == before
    assert not rig.surefoot.takes
