"""A name is followed wherever it is used, and the take still bakes the same keys."""

import bpy
import pytest

from blender_tests.support import readback, shots
from surefoot.engine.schema import Link
from surefoot.scene.data import naming
from surefoot.scene.data.store import current_record, read_controller

ops = bpy.ops.surefoot
KEYS = [
    (0.0, {"move": [0, 1]}),
    (0.2, {"attack": True}),
    (0.9, {"request": "jump"}),
    (1.0, {"clip": "Idle", "layer": "Upper Body"}),
]


def baked_keys(rig):
    ops.simulate()
    return readback.keys_of(current_record(rig).bake)


def test_everything_can_be_renamed_and_the_take_bakes_the_same_keys():
    rig = shots.ready("sample")
    controller = rig.surefoot.controller
    controller.skills["attack"].events.add().name = "swish"
    controller.camera.shake_events = "landing, swish"
    condition = controller.machines["Arms"].transitions[0].conditions[0]
    condition.subject, condition.name = "EVENT", "swish"
    shots.take(KEYS, 2.0)
    before = baked_keys(rig)

    items = [*controller.skills, *controller.inputs, *controller.layers, *controller.motions]
    items += [state for machine in controller.machines for state in machine.states]
    for number, item in enumerate([*items, controller.skills["attack"].events["swish"]]):
        setattr(item, "name" if number % 2 else "title", f'新 "{item.name}" {number}')
    assert "attack" not in controller.skills and condition.name != "swish"
    assert controller.camera.shake_events == f"landing, {condition.name}"
    assert baked_keys(rig) == before

    renamed = read_controller(rig)
    ops.setup_character()
    assert read_controller(rig).skills == renamed.skills
    assert read_controller(rig).machines == renamed.machines


def test_a_name_is_followed_only_within_its_kind_and_its_machine():
    rig = shots.ready("sample")
    controller = rig.surefoot.controller
    shots.take([(0.0, {"jump": True}), (0.1, {"request": "jump"})], 0.2)
    arms, keys = controller.machines["Arms"], current_record(rig).take.keys
    controller.inputs["jump"].name = "hop"
    assert [key.name for key in keys] == ["hop", "jump"]
    assert (controller.jump, controller.skills["jump"].input) == ("jump", "hop")

    arms.states["READY"].name = "IDLE"
    controller.machines["Body"].states["IDLE"].name = "REST"
    assert arms.transitions[0].target == "IDLE"


@pytest.mark.parametrize(("wanted", "got"), [("hit", "hit 2"), ("run", "run 2"), (" ", "die")])
def test_a_name_that_is_taken_or_empty_merges_nothing(wanted, got):
    controller = shots.ready("sample").surefoot.controller
    controller.inputs["die"].name = wanted
    assert [way.conditions[0].name for way in controller.machines["Body"].transitions[:2]] == [got, "hit"]
    assert got in controller.inputs


def test_a_listener_hears_of_a_rename(monkeypatch):
    heard = []
    monkeypatch.setattr(naming, "LISTENERS", [lambda _, *change: heard.append(change)])
    shots.ready("sample").surefoot.controller.skills["hit"].name = "ouch"
    assert heard == [(Link.SKILL, "hit", "ouch")]
