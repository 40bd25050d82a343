"""A duplicated character owns nothing of its original's, and starts where it is put."""

import bpy
import numpy as np
import pytest

from blender_tests.support import editing, layering, readback, shots
from blender_tests.support.editing import jump
from surefoot.scene.actions.slots import assign
from surefoot.scene.nla import stacked_actions

WAYS = ["shift-d", "alt-d", "copy", "append"]
FRAMES = [1, 19, 20, 30, 45, 90]


def looks(owner):
    return [(action.name, dict(action), readback.keys_of(action)) for action in stacked_actions(owner)]


def jumper():
    """It jumps on frame 20 over a clip of its own, with a pin and markers."""
    rig = editing.small_character()
    jump(20)
    bpy.ops.surefoot.toggle_markers(kind="keys")
    bpy.ops.surefoot.look_at(target=shots.empty("Mark", (2.0, -2.0, 1.0)).name, start=5, end=40)
    return rig


@pytest.mark.parametrize(
    ("way", "frame", "operator"),
    [
        ("shift-d", 20, "simulate_jump"),
        ("shift-d", 30, "simulate"),
        ("alt-d", 80, "simulate_jump"),
        ("copy", 20, "simulate_jump"),
        ("append", 30, "simulate"),
    ],
)
def test_a_moved_duplicate_leaves_its_original_alone(way, frame, operator, tmp_path):
    rig = jumper()
    path, before, markers = readback.travel(rig, FRAMES), looks(rig), editing.markers()
    readback.go_to(frame)
    twin = editing.duplicate(rig, way, tmp_path)
    twin.location.x += 3.0
    getattr(bpy.ops.surefoot, operator)()
    assert shots.report(twin).messages == []
    for _ in range(2):
        assert readback.travel(twin, FRAMES[:-1]) == pytest.approx(np.add(path[:-1], (3, 0, 0)), abs=1e-3)
        bpy.ops.surefoot.simulate()
    bpy.ops.surefoot.remove_take()
    assert readback.travel(rig, FRAMES) == pytest.approx(path)
    assert (looks(rig), editing.markers()) == (before, markers)
    assert [action.name for action in bpy.data.actions if "(edited)" in action.name] == []


@pytest.mark.parametrize("way", WAYS)
def test_an_original_leaves_its_duplicate_alone(way, tmp_path):
    rig = jumper()
    twin = editing.duplicate(rig, way, tmp_path)
    path, before = readback.travel(twin, FRAMES), looks(twin)
    editing.select(rig).name = "Renamed"
    readback.go_to(20)
    rig.location.y += 2.0
    bpy.ops.surefoot.simulate_jump(height=0.4)
    assert [name for name, _ in editing.markers()] == ["Apex", "Landing", "Launch", "▸1 jump"]
    assert readback.travel(rig, [1, 90])[:, 1] == pytest.approx(2.0)
    assert readback.travel(twin, FRAMES) == pytest.approx(path)
    assert looks(twin) == before


def test_duplicates_keep_their_places_until_each_is_simulated():
    rig = jumper()
    twins = [editing.duplicate(rig, "copy") for _ in range(3)]
    for number, twin in enumerate(twins):
        twin.location.x = 2.0 * (number + 1)
    for twin in twins:
        editing.select(twin)
        bpy.ops.surefoot.simulate()
    assert [readback.travel(twin, [30])[0, 0] for twin in twins] == pytest.approx([2, 4, 6], abs=1e-4)


def test_a_duplicate_turned_by_its_parent_goes_that_way():
    rig = editing.small_character()
    shots.take([(0.0, {"move": [0, 1]})], 2.0)
    path = readback.travel(rig, FRAMES)
    twin = editing.duplicate(rig, "shift-d")
    twin.parent = shots.empty("Holder", (5.0, 0.0, 0.0))
    twin.parent.rotation_euler.z = np.pi / 2
    for _ in range(2):
        bpy.ops.surefoot.simulate()
        expected = np.column_stack([5.0 - path[:, 1], path[:, 0], path[:, 2]])
        assert readback.travel(twin, FRAMES) == pytest.approx(expected, abs=1e-3)


def test_all_takes_of_a_duplicate_move_with_it():
    rig = jumper()
    readback.go_to(100)
    bpy.ops.surefoot.add_take()
    jump(100)
    twin = editing.duplicate(rig, "alt-d")
    twin.location.x += 3.0
    bpy.ops.surefoot.simulate()
    assert '"Take 1" has moved' in shots.report(twin).messages[0]
    for number in range(2):
        twin.surefoot.takes_index = number
        bpy.ops.surefoot.simulate()
    assert readback.travel(twin, [1, 30, 110])[:, 0] == pytest.approx(3.0, abs=1e-4)


def test_a_refused_jump_leaves_a_duplicate_as_it_was():
    twin = editing.duplicate(jumper(), "alt-d")
    twin.location.x += 3.0
    before = readback.all_keys(), editing.markers()
    with pytest.raises(RuntimeError, match="Cannot land"):
        bpy.ops.surefoot.simulate_jump(target=shots.empty("High", (0.0, -2.0, 9.0)).name, height=1.0)
    assert (readback.all_keys(), editing.markers(), twin.location.x) == (*before, 3.0)


def test_an_appended_character_takes_no_markers_of_another(tmp_path):
    name = jumper().name
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "other.blend"), copy=True)
    jumper().name = "Resident"
    bpy.ops.surefoot.simulate()
    markers = editing.markers()
    with bpy.data.libraries.load(str(tmp_path / "other.blend")) as (_, wanted):
        wanted.objects = [name]
    bpy.context.scene.collection.objects.link(wanted.objects[0])
    editing.select(wanted.objects[0])
    bpy.ops.surefoot.remove_take()
    assert editing.markers() == markers


@pytest.mark.parametrize("way", ["shift-d", "alt-d"])
def test_shape_keys_and_props_stay_with_the_original(way):
    rig = editing.small_character()
    assign(rig, None)
    face, sword = shots.box("Face", (0, 0, 1.6), (0.1, 0.1, 1.7)), shots.empty("Sword", (0.3, 0.0, 1.0))
    face.parent = rig
    for name in ("Basis", "Smile"):
        face.shape_key_add(name=name)
    keys = face.data.shape_keys
    layering.action("Nod_Face", keys, {'key_blocks["Smile"].value': [0.0, 1.0]})
    skill = rig.surefoot.controller.skills.add()
    skill.name, skill.clip, skill.priority = "draw", bpy.data.actions["Nod"], 5
    event = skill.events.add()
    event.at, event.prop, event.bone = 0.5, sword, rig.data.bones[1].name
    shots.take([(0.0, {"move": [0, 1]}), (0.2, {"request": "draw"})], 2.0)
    before = looks(keys), looks(sword)
    assert all(before)
    twin = editing.duplicate(rig, way)
    twin.location.x += 3.0
    bpy.ops.surefoot.simulate()
    messages = " ".join(shots.report(twin).messages)
    assert '"Sword" stays with' in messages
    assert ("shares its shape keys" in messages) == (way == "alt-d")
    bpy.ops.surefoot.remove_take()
    assert (looks(keys), looks(sword)) == before
