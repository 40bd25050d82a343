"""What the user has placed in a strip, or changed in one of ours, stays as it is."""

import bpy
import pytest

from blender_tests.support import editing, readback, shots
from blender_tests.support.editing import jump
from blender_tests.test_old_formats import FIXTURES
from surefoot.scene.actions.slots import assign
from surefoot.scene.data.store import current_record
from surefoot.scene.nla import Made, made_as, strips_of


def strip_of(rig, made):
    return next(strip for _, strip in strips_of(rig) if made_as(strip.action) == made)


def play_clip_in_a_new_take():
    readback.go_to(1)
    bpy.ops.surefoot.add_take()
    bpy.ops.surefoot.play_clip(clip="Nod")


@pytest.mark.parametrize(
    "then", [play_clip_in_a_new_take, lambda: jump(1, height=0.4), lambda: bpy.ops.surefoot.remove_take()]
)
def test_a_bake_on_a_track_of_the_users_stays(then, tmp_path):
    rig = editing.small_character()
    jump(1)
    bake = current_record(rig).bake
    name, keys = editing.place(rig, bake, [100, 200, 300]).name, readback.keys_of(bake)
    placed = {names: settings for names, settings in editing.strips(rig).items() if names[0] == name}
    then()
    rig = editing.reopen(tmp_path)
    assert len(placed) == 3
    assert placed.items() <= editing.strips(rig).items()
    assert [readback.keys_of(strip.action) for strip in rig.animation_data.nla_tracks[name].strips] == [
        keys
    ] * 3


@pytest.mark.parametrize("then", ["add_polish_layer", "simulate", "remove_take"])
@pytest.mark.parametrize("retimed", [True, False])
def test_a_bake_that_the_user_pushed_down_stays(then, retimed):
    rig = editing.small_character()
    assign(rig, None)
    jump(1)
    strip = editing.push_down(rig)
    if retimed:
        strip.frame_start_ui, strip.scale = 30, 2.0
    before = editing.strips(rig)
    getattr(bpy.ops.surefoot, then)()
    assert before.items() <= editing.strips(rig).items()


def test_a_jump_after_a_slid_strip_starts_where_that_ends():
    rig = editing.small_character()
    assign(rig, None)
    jump(1, target=shots.empty("Mark", (0.0, -2.0, 0.0)).name)
    editing.push_down(rig).frame_start_ui = 100
    shown = readback.travel(rig, [50, 115, 200])
    jump(200)
    assert len(rig.surefoot.takes) == 2
    assert readback.travel(rig, [115, 200]) == pytest.approx(shown[1:], abs=0.01)


@pytest.mark.parametrize(
    ("made", "name", "value"),
    [(Made.BAKE, "use_reverse", True), (Made.PINS, "repeat", 2.0), (Made.HOLD, "blend_type", "ADD")],
)
def test_a_strip_of_ours_that_the_user_changed_stays(made, name, value):
    rig = editing.small_character()
    jump(10)
    bpy.ops.surefoot.look_at(target=shots.empty("Mark", (2.0, -2.0, 1.0)).name, start=5, end=20)
    strip = strip_of(rig, made)
    setattr(strip, name, value)
    before = editing.settings_of_strip(strip), readback.keys_of(strip.action)
    jump(10, height=0.4)
    assert before in [(editing.settings_of_strip(s), readback.keys_of(s.action)) for _, s in strips_of(rig)]


def test_pins_leave_a_later_strip_of_the_users_where_it_is():
    rig = editing.small_character()
    bpy.ops.surefoot.look_at(target=shots.empty("Mark", (2.0, -2.0, 1.0)).name, start=5, end=20)
    track = editing.place(rig, bpy.data.actions["Nod"].copy(), [1])
    name = track.name
    bpy.ops.surefoot.remove_pin()
    assert len(rig.animation_data.nla_tracks[name].strips) == 1


def test_baking_again_leaves_no_more_strips_or_actions():
    rig = editing.small_character()
    jump(10)
    bpy.ops.surefoot.add_polish_layer()
    bpy.ops.surefoot.look_at(target=shots.empty("Mark", (2.0, -2.0, 1.0)).name, start=5, end=20)
    before = len(editing.strips(rig)), sorted(bpy.data.actions.keys())
    for height in (0.4, 0.6):
        jump(10, height=height)
        assert shots.report(rig).messages == []
    assert (len(editing.strips(rig)), sorted(bpy.data.actions.keys())) == before


def test_an_edited_hold_is_kept():
    rig = editing.small_character()
    jump(10)
    hold = strip_of(rig, Made.HOLD).action
    editing.edit(hold)
    keys = readback.keys_of(hold)
    readback.go_to(10)
    rig.location.x = 2.0
    bpy.ops.surefoot.simulate_jump()
    assert readback.keys_of(hold) == keys


def test_keys_on_a_layers_weight_outlive_their_take(tmp_path):
    rig = editing.small_character()
    jump(1)
    rig.surefoot.controller.layers[1].keyframe_insert("weight", frame=5)
    name = rig.animation_data.action.name
    bpy.ops.surefoot.remove_take()
    editing.reopen(tmp_path)
    assert any(path.endswith("weight") for path, _ in readback.keys_of(bpy.data.actions[name]))


def test_a_marker_that_switches_cameras_stays():
    editing.small_character()
    jump(1)
    marker = bpy.context.scene.timeline_markers["Apex"]
    marker.camera = bpy.data.objects.new("Cut", bpy.data.cameras.new("Cut"))
    cut = marker.name, marker.frame
    jump(1, height=2.0)
    assert [(one.name, one.frame) for one in bpy.context.scene.timeline_markers if one.camera] == [cut]


def test_a_refused_jump_moves_no_key():
    rig = editing.small_character()
    jump(10)
    bpy.ops.surefoot.toggle_markers(kind="keys")
    next(one for one in bpy.context.scene.timeline_markers if one.name.startswith("▸")).frame = 20
    before = editing.markers(), readback.all_keys()
    with pytest.raises(RuntimeError, match="Cannot land"):
        jump(80, target=shots.empty("High", (0.0, -2.0, 9.0)).name, height=1.0)
    assert current_record(rig).take.keys[0].time == 0.0
    assert (editing.markers(), readback.all_keys()) == before


def test_an_override_keeps_keys_of_the_same_name(tmp_path):
    rig = editing.small_character()
    jump(1)
    editing.overridden(rig, tmp_path)
    for frame, height in ((1, 0.4), (80, 2.0), (160, 1.5)):
        jump(frame, height=height)
    keys = current_record(editing.reopen(tmp_path)).take.keys
    assert [key.leap.height for key in keys] == pytest.approx([0.4, 2.0, 1.5])
    assert [1 + 24 * key.time for key in keys] == pytest.approx([1, 80, 160])


def test_a_renamed_bake_of_format_1_is_kept():
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "format_1.blend"), load_ui=False)
    current_record(bpy.context.object).bake.name = "Mine"
    bpy.ops.surefoot.simulate()
    assert bpy.data.actions["Mine"].use_fake_user
