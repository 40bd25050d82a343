"""Go To and Follow, read back from the bake."""

import json
import math

import bpy
import numpy as np
import pytest
from mathutils import Vector

from blender_tests.navigation.levels import baked_way, bare, go_to, length_of
from blender_tests.support import company, paths, readback, shots
from surefoot.engine.jobs import finish
from surefoot.engine.model.path import Waypoint
from surefoot.sample.course import add_course
from surefoot.scene.bake.preview import Previewer
from surefoot.scene.data.store import current_record
from surefoot.scene.navigation.preview import RoutePreview, fill_preview


@pytest.fixture
def rig():
    """It stands behind a wall that is open at the right."""
    rig = bare(shots.ready("sample"))
    shots.box("Floor", (-8, -12, -1), (8, 4, 0))
    shots.box("Wall", (-8, -3.2, 0), (2, -3, 3))
    return rig


@pytest.fixture
def course():
    rig = bare(shots.ready("sample"))
    add_course(bpy.context.scene.collection, Vector())
    return rig


def slide(found, frames, places):
    for frame, place in zip(frames, places, strict=True):
        found.location = place
        found.keyframe_insert("location", frame=frame)


def previewed(rig, ground=False, links=False):
    preview, context = RoutePreview(), bpy.context
    context.view_layer.update()
    finish(fill_preview(preview, Previewer().session(rig, context.scene, context.view_layer), ground, links))
    return preview


def test_the_samples_goal_takes_stairs_a_gap_and_a_drop(course):
    way = go_to(course, "Goal")
    assert way[-1] == pytest.approx(bpy.data.objects["Goal"].location[:], abs=0.01)
    ends = [*np.floor(shots.event_frames(course, "launch")), *np.ceil(shots.event_frames(course, "landing"))]
    assert readback.travel(course, ends)[:, 2] == pytest.approx([2.1, 2.1, 2.1, 1.2], abs=0.02)
    assert not shots.report(course).messages
    with pytest.raises(RuntimeError, match=r"allow jumps.*The nearest place that can be reached"):
        go_to(course, "Goal", start=(0, 0, 0), jumps=False)


def test_orders_follow_each_other_mix_with_jumps_and_go_through_a_file(rig, tmp_path):
    first = go_to(rig, (0, -6, 0), speed=3.0)
    assert first[:, 0].max() > 2.2
    bpy.context.scene.frame_set(len(first))
    bpy.ops.surefoot.simulate_jump(height=0.4)
    bpy.context.scene.frame_set(len(first) + 12)
    way = go_to(rig, (-4, -8, 0))
    assert way[: len(first) - 1] == pytest.approx(first[:-1], abs=1e-3)
    assert way[:, 2].max() == pytest.approx(0.4, abs=0.02)
    assert way[-1] == pytest.approx((-4, -8, 0), abs=0.01)

    bpy.ops.surefoot.export_take(filepath=str(file := tmp_path / "take.json"))
    assert json.loads(file.read_text())["keys"][0]["order"] == {"kind": "go_to", "target": "Goal", "speed": 3}
    bpy.ops.surefoot.import_take(filepath=str(file))
    bpy.ops.surefoot.simulate()
    assert baked_way(rig) == pytest.approx(way, abs=1e-3)


@pytest.mark.parametrize("frame", [110, 300])
def test_it_arrives_on_a_given_frame(rig, frame):
    gaps = np.linalg.norm(go_to(rig, (0, -6, 0), frame=frame) - (0, -6, 0), axis=1)
    assert gaps[frame - 1] < 0.05 < gaps[frame - 9]


def test_an_order_that_cannot_be_met_changes_nothing(rig):
    with pytest.raises(RuntimeError, match=r"choose frame \d+ or later"):
        go_to(rig, (0, -6, 0), frame=20)
    with pytest.raises(RuntimeError, match="no room to stand"):
        go_to(rig, (30, 0, 0))
    with pytest.raises(RuntimeError, match="no object called"):
        go_to(rig, "Nothing")
    assert current_record(rig) is None


def test_a_solid_target_is_gone_up_to(rig):
    shots.box("Pillar", (4, -1, 0), (4.3, -0.7, 2.5))
    assert 0.3 < math.dist(go_to(rig, "Pillar")[-1], (4, -0.7, 0)) < 0.4


def test_it_waits_for_a_door_to_open(rig):
    slide(shots.box("Door", (2, -3.2, 0), (8, -3, 3)), (150, 160), ((0, 0, 0), (0, 0, 3)))
    way = go_to(rig, (0, -6, 0), speed=3.0)
    assert way[:150, 1].min() > -3.0 and way[-1] == pytest.approx((0, -6, 0), abs=0.01)


def test_a_crate_that_moves_into_the_way_causes_a_new_route(rig):
    slide(shots.box("Crate", (1, -3.6, 0), (5, -2.6, 2)), (6, 14), ((0, 0, 4), (0, 0, 0)))
    way = go_to(rig, (0, -6, 0))
    assert way[:, 0].max() > 5.2 and way[-1] == pytest.approx((0, -6, 0), abs=0.01)


def test_a_corridor_that_somebody_stands_in_is_left_for_another_or_named(rig):
    shots.box("Block", (2.9, -5, 0), (6.5, -2, 3))
    shots.box("Side", (0, -5, 0), (2, -2, 3))
    company.twin(rig, "Guard", (2.45, -3.5, 0))
    way = go_to(rig, (2, -7, 0), speed=2.0, jumps=False)
    assert way[:, 0].max() > 6.7 and way[-1] == pytest.approx((2, -7, 0), abs=0.01)
    shots.box("Door", (6, -4, 0), (8, -3, 3))
    with pytest.raises(RuntimeError, match='"Guard" stands in the way'):
        go_to(rig, (2, -7, 0), start=(0, 0, 0), speed=2.0, jumps=False)


def test_follow_keeps_its_distance_round_a_wall(rig):
    leader = shots.empty("Leader", (0, 0, 0))
    slide(leader, (1, 60, 120, 200), ((1, -1.5, 0), (4, -2, 0), (3, -6, 0), (0, -6, 0)))
    bpy.ops.surefoot.follow(target="Leader", distance=1.5)
    way = baked_way(rig)
    assert len(way) == bpy.context.scene.frame_end
    assert math.dist(way[-1], (0, -6, 0)) == pytest.approx(1.5, abs=0.15)
    assert np.linalg.norm(way - readback.travel(leader, range(1, len(way) + 1)), axis=1).max() < 3.0


@pytest.mark.parametrize("marked_by", ["target", "collection", "material", "volume"])
def test_an_area_is_avoided_at_its_cost(rig, marked_by):
    pond = shots.box("Pond", (-5, -2, -0.5), (-2, 1, 1.0 if marked_by == "volume" else 0.01))
    pond.data.materials.append(bpy.data.materials.new("Water"))
    (collection := bpy.data.collections.new("Ponds")).objects.link(pond)
    bpy.context.scene.collection.children.link(collection)
    area = rig.surefoot.controller.navigation.areas.add()
    area.volume, field = marked_by == "volume", marked_by.replace("volume", "target")
    setattr(area, field, {"target": pond, "collection": collection, "material": "Water"}[field])
    rig.surefoot.controller.navigation.target = shots.empty("Goal", (-7, 0, 0))
    for area.cost, area.no_go, widest in ((1.02, False, 0.0), (5.0, False, 1.0), (1.0, True, 1.3)):
        assert previewed(rig).line[:, 1].max() == pytest.approx(widest + 0.1, abs=0.2)
    assert go_to(rig, "Goal", jumps=False)[:, 1].max() > 1.25


def test_a_link_can_be_added_and_one_forbidden(rig):
    shots.box("Island", (-3, 5.5, -1), (3, 9, 0))
    shots.box("Far Island", (-3, 13.5, -1), (3, 17, 0))
    settings = rig.surefoot.controller.navigation
    settings.target = shots.empty("Goal", (0, 15, 0))
    assert "the gap is 4." in previewed(rig).problem
    link = settings.links.add()
    link.start, link.end = shots.empty("From", (0, 8.6, 0)), shots.empty("To", (0, 14, 0))
    assert go_to(rig, "Goal")[-1] == pytest.approx((0, 15, 0), abs=0.01)
    link = settings.links.add()
    link.kind, link.start = "FORBIDDEN", shots.empty("Fence", (0, 4.7, 0))
    link.start.scale = (9, 0.2, 3)
    assert "forbidden" in previewed(rig).problem


def test_it_keeps_to_roads(rig):
    road = [(0, 0, 0), (0, 2, 0), (6, 2, 0), (6, -6, 0), (0, -6, 0)]
    rig.surefoot.controller.navigation.roads = paths.curve(road)
    way = go_to(rig, (0, -6, 0), speed=2.0)
    assert paths.gaps(way, road).max() < 0.5 and length_of(way) > 20.0


def test_marks_can_be_joined_by_routes(course):
    shots.empty("Start", (0, 0, 0))
    shots.empty("Behind", (0, -9, 0))
    paths.set_path(course, Waypoint("Start"), Waypoint("Behind", hold=0.3), Waypoint("Goal"), find_way=True)
    bpy.ops.surefoot.follow_path(speed=2.5)
    way = baked_way(course)
    assert np.linalg.norm(way - (0, -9, 0), axis=1).min() < 0.01
    assert way[-1] == pytest.approx(bpy.data.objects["Goal"].location[:], abs=0.01)
    assert not shots.report(course).messages


def test_the_preview_is_the_way_that_is_then_baked(course):
    settings = course.surefoot.controller.navigation
    settings.target, settings.speed = bpy.data.objects["Goal"], 2.5
    preview = previewed(course, ground=True)
    assert current_record(course) is None
    assert {0.0, 0.6, 0.9, 1.2, 2.1} <= set(np.round(preview.ground[..., 2] - 0.03, 1).flat)
    bpy.ops.surefoot.go_to()
    way = baked_way(course)
    assert paths.gaps(way, preview.line).max() < 0.2
    assert (preview.jumps, preview.seconds) == (2, pytest.approx(len(way) / 24, rel=0.15))


def test_the_preview_has_links_up_and_down(rig):
    shots.box("Crate", (3, -1, 0), (4.5, 0.5, 0.6))
    ends = {(round(arc[0, 2], 1), round(arc[-1, 2], 1)) for arc in previewed(rig, links=True).links}
    assert {(0.0, 0.6), (0.6, 0.0)} <= ends


def test_edit_route_leaves_a_path_that_goes_the_same_way(course):
    way = go_to(course, "Goal", speed=3.0)
    bpy.context.scene.frame_set(40)
    bpy.ops.surefoot.edit_route()
    take, edited = current_record(course).take, baked_way(course)
    assert (len(course.surefoot.takes), len(take.keys), len(take.path.marks)) == (1, 0, 6)
    assert paths.gaps(edited, way).max() < 0.5 and edited[-1] == pytest.approx(way[-1], abs=0.01)
    assert not shots.report(course).messages
    take.path.marks[-1].target.location.x += 0.5
    bpy.ops.surefoot.follow_path()
    assert baked_way(course)[-1] == pytest.approx(way[-1] + (0.5, 0, 0), abs=0.01)


def test_editing_a_later_route_keeps_what_came_before(rig):
    with pytest.raises(RuntimeError, match="no route to edit"):
        bpy.ops.surefoot.edit_route()
    count = len(go_to(rig, (-1, 0, 0)))
    bpy.context.scene.frame_set(count)
    way = go_to(rig, (3, -4, 0))
    bpy.ops.surefoot.edit_route()
    edited = readback.travel(rig, range(1, len(way) + 48))
    assert edited[:count] == pytest.approx(way[:count], abs=1e-3)
    assert edited[-1] == pytest.approx(way[-1], abs=0.01)
    assert np.linalg.norm(np.diff(edited, axis=0), axis=1).max() < 0.1
