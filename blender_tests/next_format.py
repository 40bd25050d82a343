"""Run by test_old_formats.py, on a copy of the add-on whose format is one higher.

In that copy several classes have `gentle`, which is on in new data and off in old, and an upgrade step
counts its runs in `camera.upgrades`.
"""

import json

import bpy
import pytest

from surefoot.engine.errors import SurefootError
from surefoot.engine.model.controller import FORMAT
from surefoot.formats.map_file import read_map, write_map
from surefoot.scene.data.store import current_record, read_controller

from .support import rigs, shots
from .test_old_formats import FIXTURES

OLD = str(FIXTURES / "format_1.blend")


def gentle(rig):
    """The values that the new setting has, all over a controller."""
    controller = read_controller(rig)
    return {group.gentle for group in (controller, controller.motor, *controller.skills)}


def assert_upgraded_once(rig):
    store = rig.surefoot
    assert (store.format, store.controller.camera.upgrades, store.controller.gentle) == (FORMAT, 1, False)
    assert gentle(rig) == {False}
    for record in store.takes[:2]:
        assert record.format == FORMAT
        assert {group.gentle for group in (record.take, *record.take.keys)} == {False}


def reopened(folder):
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(folder / "saved.blend"))
    return bpy.context.object


def brought_in(scene, link):
    with bpy.data.libraries.load(OLD, link=link) as (found, wanted):
        wanted.objects = found.objects
    rig = next(found for found in wanted.objects if found.type == "ARMATURE")
    scene.collection.objects.link(rig)
    bpy.context.view_layer.objects.active = rig
    bpy.context.view_layer.update()
    return rig


def opened(_):
    bpy.ops.wm.open_mainfile(filepath=OLD, load_ui=False)
    return bpy.context.object


def appended(scene):
    return brought_in(scene, link=False)


def overridden(scene):
    layer = bpy.context.view_layer
    rig = brought_in(scene, link=True).override_hierarchy_create(scene, layer, do_fully_editable=True)
    layer.objects.active = rig
    layer.update()
    return rig


@pytest.mark.parametrize("bring", [opened, appended, overridden])
def test_an_old_character_is_upgraded_once(scene, tmp_path, bring):
    assert_upgraded_once(bring(scene))
    assert_upgraded_once(reopened(tmp_path))
    bpy.ops.surefoot.setup_character()
    bpy.ops.surefoot.simulate()
    assert_upgraded_once(reopened(tmp_path))

    bpy.context.object.surefoot.controller.motor.gentle = True
    bpy.ops.surefoot.add_take()
    rig = reopened(tmp_path)
    assert read_controller(rig).motor.gentle
    assert [record.take.gentle for record in rig.surefoot.takes] == [False, False, True]


def test_a_linked_character_is_read_as_upgraded_and_not_written(scene):
    rig = brought_in(scene, link=True)
    assert (gentle(rig), read_controller(rig).camera.upgrades) == ({False}, 1)
    assert (rig.surefoot.format, rig.surefoot.controller.camera.upgrades) == (1, 0)


def test_a_new_character_is_not_upgraded(scene, tmp_path):
    rigs.biped()
    reopened(tmp_path)
    bpy.ops.surefoot.simulate_jump()
    rig = reopened(tmp_path)
    assert (gentle(rig), read_controller(rig).camera.upgrades) == ({True}, 0)
    assert current_record(rig).take.gentle
    assert rig.surefoot.retargeting.gentle


def test_old_pins_and_bone_maps_are_upgraded_on_a_rig_that_was_never_set_up(scene, tmp_path):
    store = rigs.biped().surefoot
    store.pinning.pins.add()
    store.retargeting.maps.add().pairs.add()
    store.property_unset("tools_format")
    store = reopened(tmp_path).surefoot
    assert {
        group.gentle for group in (*store.pinning.pins, store.retargeting, *store.retargeting.maps[0].pairs)
    } == {False}
    assert store.format == 0


def test_a_newer_character_is_refused_and_left_whole(tmp_path):
    rig = opened(None)
    rig.surefoot.format, rig.surefoot.takes[0].format = FORMAT + 1, 0
    rig.surefoot.takes[0].take.property_unset("gentle")
    store = reopened(tmp_path).surefoot
    with pytest.raises(RuntimeError, match="newer Surefoot"):
        bpy.ops.surefoot.simulate()
    assert (store.format, store.takes[0].format, store.takes[0].take.gentle) == (FORMAT + 1, 0, True)


def test_a_controller_file_is_upgraded_once(scene, tmp_path):
    opened(None)
    file = tmp_path / "new.json"
    controller = bpy.context.object.surefoot.controller
    for source in (FIXTURES / "format_1.controller.json", file):
        controller.gentle, controller.motor.gentle, controller.camera.upgrades = True, True, 0
        bpy.ops.surefoot.import_controller(filepath=str(source))
        assert_upgraded_once(bpy.context.object)
        bpy.ops.surefoot.export_controller(filepath=str(file))
        assert json.loads(file.read_text())["format"] == FORMAT


def test_a_few_old_settings_leave_the_rest_of_a_new_character_alone(tmp_path):
    rig, file = shots.ready("sample"), tmp_path / "few.json"
    file.write_text('{"format": 1, "motor": {"air_jumps": 2}}')
    bpy.ops.surefoot.import_controller(filepath=str(file))
    assert (gentle(rig), read_controller(rig).motor.air_jumps) == ({True}, 2)


@pytest.mark.parametrize(
    ("head", "expected"),
    [({"format": 1}, False), ({}, False), ({"gentle": True}, True), ({"format": FORMAT}, True)],
)
def test_an_old_take_file_is_told_from_a_new_one(tmp_path, head, expected):
    rig, file = shots.ready("sample"), tmp_path / "take.json"
    file.write_text(json.dumps({**head, "keys": [{"time": 0.0, "run": True}]}))
    for _ in range(2):
        bpy.ops.surefoot.import_take(filepath=str(file))
        assert current_record(rig).take.gentle is expected
        bpy.ops.surefoot.export_take(filepath=str(file))
        assert json.loads(file.read_text())["format"] == FORMAT


def test_a_bone_map_is_upgraded_and_a_newer_one_refused(tmp_path):
    file = tmp_path / "map.json"
    for number, expected in ((1, False), (FORMAT, True)):
        file.write_text(json.dumps({"format": number, "pairs": [{}]}))
        write_map(file, read_map(file))
        assert [pair.gentle for pair in read_map(file)] == [expected]
    file.write_text(json.dumps({"format": FORMAT + 1, "pairs": [{}]}))
    with pytest.raises(SurefootError, match="newer"):
        read_map(file)
