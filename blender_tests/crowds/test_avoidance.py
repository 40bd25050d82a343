"""Characters that avoid each other, read back through Blender."""

import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector

from blender_tests.engine.runtime.plays import move
from blender_tests.support import paths, readback, shots
from blender_tests.support.company import (
    activate,
    circle,
    deepest_overlap,
    give_take,
    order,
    send,
    skates,
    tracks,
    twin,
)
from surefoot.engine.model.orders import OrderKind
from surefoot.scene.data.store import current_record

ops = bpy.ops.surefoot


def simulated(rigs):
    ops.simulate_scene()
    return tracks(rigs, max(map(shots.baked_frames, rigs), key=len))


def messages(rigs):
    return [text for rig in rigs for text in shots.report(rig).messages]


@pytest.mark.parametrize("count", [12, 2])
def test_all_cross_a_circle_in_good_time_without_overlap_or_skate(model, count):
    starts = circle(count, 4.0)
    rigs = [send(model, f"Walker {number}", start, -start) for number, start in enumerate(starts)]
    places = simulated(rigs)
    straight = 8.0 / model.surefoot.controller.motor.walk_speed * 24
    there = np.linalg.norm(places + starts, axis=2) < 0.1
    assert there[-1].all() and there.argmax(axis=0).max() < 2.0 * straight
    assert deepest_overlap(places, model) < 0.01
    assert max(skates(rigs, range(1, len(places)))) < 0.02
    assert not messages(rigs)


def test_two_pass_at_a_corner_without_touching_its_walls(model):
    shots.box("Inner", (1, 1, 0), (9, 9, 3))
    shots.box("West", (-2, -2, 0), (-1, 9, 3))
    shots.box("South", (-1, -2, 0), (9, -1, 3))
    ends = (0, 3.5, 0), (3.5, 0, 0)
    places = simulated([send(model, "A", *ends), send(model, "B", *ends[::-1])])
    assert places[-1] == pytest.approx(np.array(ends[::-1]), abs=0.05)
    assert deepest_overlap(places, model) < 0.0
    to_inner = np.linalg.norm(np.maximum(1.0 - places[..., :2], 0.0), axis=-1)
    assert min(to_inner.min(), places[..., :2].min() + 1.0) > model.surefoot.controller.motor.radius


def test_one_on_a_bridge_and_one_under_it_do_not_swerve(model):
    shots.box("Bridge", (-2, -5, 2.4), (2, 5, 2.6))
    rigs = [send(model, "Over", (0, 2, 2.6), (0, -2, 2.6)), send(model, "Under", (0, -2, 0), (0, 2, 0))]
    assert np.abs(simulated(rigs)[..., 0]).max() < 1e-3


@pytest.mark.parametrize("by_priority", [True, False])
def test_the_higher_priority_keeps_its_line_and_an_extra_makes_way(model, by_priority):
    rigs = [send(model, "King", (0, 3, 0), (0, -3, 0)), send(model, "Page", (0, -3, 0), (0, 3, 0))]
    rigs[0].surefoot.controller.company.priority = int(by_priority)
    current_record(rigs[1]).take.background = not by_priority
    king, page = np.abs(simulated(rigs)[..., 0]).max(axis=0)
    assert king < 0.05 and page > 0.5


def test_a_follower_walks_up_stairs_to_one_who_stands_and_does_not_creep(model):
    shots.stairs(count=10)
    give_take(twin(model, "Leader"), at=(0, -5.2, 2), duration=7.0)
    give_take(follower := twin(model, "Follower"), [order(OrderKind.FOLLOW, target="Leader")], duration=7.0)
    way = -simulated([follower])[:, 0, 1]
    assert way[-1] == pytest.approx(5.2 - 2 * shots.leg_length(model), abs=0.2)
    on_the_way = (way > 1.0) & (way < way[-1] - 0.25)
    assert (np.gradient(way) * bpy.context.scene.render.fps)[on_the_way].min() > 0.55


def test_simulating_one_again_leaves_the_others_keys_and_avoids_them(model):
    first = send(model, "First", (0, 3, 0), (0, -3, 0))
    ops.simulate_scene()
    keys = readback.keys_of(current_record(first).bake)
    activate(second := send(model, "Second", (0, -3, 0), (0, 3, 0)))
    ops.simulate()
    places = tracks([first, second], shots.baked_frames(second))
    assert readback.keys_of(current_record(first).bake) == keys
    assert deepest_overlap(places, model) < 0.0
    assert places[-1, 1] == pytest.approx((0, 3, 0), abs=0.05)


def test_a_hand_animated_character_is_avoided(model):
    hero, walker = twin(model, "Hero"), send(model, "Walker", (0, -3, 0), (0, 3, 0))
    for frame, y in ((1, 3.0), (120, -3.0)):
        hero.location.y = y
        hero.keyframe_insert("location", frame=frame)
    ops.simulate_scene()
    assert deepest_overlap(tracks([hero, walker], shots.baked_frames(walker)), model) < 0.0


def test_a_path_is_left_for_somebody_who_stands_on_it_and_taken_up_again(model):
    activate(walker := twin(model, "Walker", (0, 3, 0)))
    paths.set_path(walker, curve=paths.curve([(0, 3, 0), (0, -4, 0)]).name)
    current_record(walker).take.fit_length = True
    stander = twin(model, "Stander")
    ops.simulate()
    places = tracks([walker, stander], shots.baked_frames(walker))
    assert deepest_overlap(places, model) < 0.0
    assert places[-1, 0] == pytest.approx((0, -4, 0), abs=0.05)


def test_without_avoid_they_pass_through_each_other(model):
    model.surefoot.controller.company.avoid = False
    rigs = [
        give_take(twin(model, name), [move(0)], (0, y, 0), facing, duration=3.0)
        for name, y, facing in (("A", 2, 0.0), ("B", -2, np.pi))
    ]
    assert deepest_overlap(simulated(rigs), model) > 0.4


def test_neither_the_order_nor_the_names_of_the_objects_change_the_keys(model):
    starts, found = circle(4, 2.0), []
    for numbers in ((0, 1, 2, 3), (2, 0, 3, 1)):
        rigs = {at: send(model, f"Walker {name}", starts[at], -starts[at]) for name, at in enumerate(numbers)}
        ops.simulate_scene()
        found.append([readback.keys_of(current_record(rigs[at]).bake) for at in range(4)])
        bpy.data.batch_remove(rigs.values())
    assert found[0] == found[1]


@pytest.mark.parametrize("other_way", [True, False])
def test_a_plugged_corridor_is_gone_round_or_reported_and_the_rest_go_on(model, other_way):
    shots.box("Block", (0.5, -1, 0), (2, 1, 3))
    shots.box("West", (-60, -1, 0), (-0.5, 1, 3))
    shots.box("East", (3.2 if other_way else 2, -1, 0), (60, 1, 3))
    twin(model, "Plug")
    rigs = [send(model, "Walker", (0, 3, 0), (0, -3, 0)), send(model, "Free", (5, 3, 0), (8, 3, 0))]
    walker, free = simulated(rigs)[-1]
    assert free == pytest.approx((8, 3, 0), abs=0.05)
    assert (np.linalg.norm(walker - (0, -3, 0)) < 0.05) == other_way
    assert other_way or '"Plug" stands in the way' in " ".join(messages(rigs))


def test_those_sent_to_one_point_settle_round_it(model):
    rigs = [
        send(model, f"Walker {n}", start, (0, 0, 0), fit_length=False, duration=7.0)
        for n, start in enumerate(circle(6, 3.0))
    ]
    places = simulated(rigs)
    assert np.linalg.norm(places[-1], axis=1).max() < 1.6
    assert np.ptp(places[-24:], axis=0).max() < 1e-4
    assert deepest_overlap(places, model) < 0.01


def test_the_camera_keeps_a_partner_in_the_picture(model):
    rigs = [send(model, "Hero", (0, 0, 0), (0, -3, 0)), send(model, "Friend", (4, 0, 0), (8, -1, 0))]
    ops.simulate_scene()
    activate(rigs[0])
    rigs[0].surefoot.controller.camera.partner = rigs[1]
    ops.bake_camera()
    scene = bpy.context.scene
    for frame in shots.baked_frames(rigs[0])[::4]:
        points = [Vector(place) + Vector((0, 0, up)) for place in tracks(rigs, [frame])[0] for up in (0, 1.8)]
        seen = np.array([world_to_camera_view(scene, scene.camera, point) for point in points])
        assert (np.abs(seen[:, :2] - 0.5) < 0.5).all() and (seen[:, 2] > 0).all()
