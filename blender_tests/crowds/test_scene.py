"""Simulate Scene, read back through Blender."""

import bpy
import numpy as np
import pytest

from blender_tests.engine.runtime.plays import ask, move
from blender_tests.scene.test_refusals import snapshot
from blender_tests.support import readback
from blender_tests.support.company import activate, give_take, twin
from surefoot.engine.model.take import Take
from surefoot.scene.character.sessions import open_session
from surefoot.scene.data.store import current_record

ops = bpy.ops.surefoot


def keys_of(rig):
    return readback.all_keys()[current_record(rig).bake.name]


def test_characters_far_apart_get_the_keys_that_each_gets_alone(rig):
    other = give_take(twin(rig, "Other"), [move(0), ask(0.5, "jump")], (20, 0, 0), frame=10, duration=2.0)
    give_take(rig, [ask(0.2, "jump")], fit_length=True)
    ops.simulate_scene()
    together = readback.all_keys()
    for one in (rig, other):
        activate(one)
        ops.simulate()
    assert readback.all_keys() == together


def test_a_locked_attacker_keeps_its_keys_and_still_hits(rig):
    victim = give_take(twin(rig, "Victim"), at=(0, -1, 0), duration=2.0)
    give_take(rig, [ask(0.2, "attack")], duration=2.0)
    ops.simulate_scene()
    bake, path = current_record(rig).bake, readback.travel(victim, range(1, 49))
    assert path[-1, 1] < -1.3
    rig.surefoot.controller.company.locked = True
    ops.simulate_scene()
    assert current_record(rig).bake == bake
    assert readback.travel(victim, range(1, 49)) == pytest.approx(path, abs=2e-3)


def test_a_hand_animated_character_is_seen_where_its_body_is(rig):
    walker = twin(rig, "Walker", (3, 0, 0))
    walker.rotation_mode, walker.rotation_euler.z = "XYZ", 1.0
    root = next(bone for bone in walker.pose.bones if not bone.parent)
    for frame, reach in ((1, 0.0), (25, 4.0)):
        root.location.x = reach
        root.keyframe_insert("location", frame=frame)
    with (
        open_session(rig, bpy.context.scene, bpy.context.view_layer) as session,
        session.agent(Take()) as agent,
    ):
        first, last = agent.others()[0], agent.query.bystanders.presences(25.0)[0]
    assert (first.name, first.position, first.yaw) == ("Walker", (3, 0, 0), pytest.approx(1.0))
    assert np.linalg.norm(np.subtract(last.position, first.position)) == pytest.approx(4.0, abs=0.05)
    assert len(bpy.data.scenes) == 1


def test_one_who_fails_is_named_and_nobody_changes(rig):
    give_take(twin(rig, "Zed"), [ask(0, "fly")], (5, 0, 0))
    give_take(rig, [move(0)])
    before = snapshot()
    with pytest.raises(RuntimeError, match=r'"Zed": .*fly'):
        ops.simulate_scene()
    assert snapshot() == before
