"""What a bake leaves on shape keys and props."""

import bpy
import numpy as np
import pytest

from blender_tests.support import layering, readback, shots
from blender_tests.support.layering import run
from surefoot.scene.actions.slots import assign
from surefoot.scene.nla import stacked_actions

FRAMES = np.arange(1, 74)


def shape_values(shape, frames):
    values = []
    for frame in frames:
        readback.go_to(frame)
        values.append(shape.value)
    return values


def face(covers=True):
    """The sample with a smile on a layer of its own, as the attack."""
    rig = shots.ready("sample")
    mesh = next(child for child in rig.children if child.type == "MESH")
    for name in ("Basis", "Smile", "Blink"):
        mesh.shape_key_add(name=name).value = 0.0
    keys = mesh.data.shape_keys
    layering.layer(rig, "Face", shape_keys=covers)
    layering.attack_with(
        rig, layering.action("Smile", keys, {'key_blocks["Smile"].value': [0.8, 0.8]}), "Face"
    )
    return rig, keys


@pytest.mark.parametrize("covers", [True, False])
def test_a_face_layer_moves_shape_keys_and_no_bone(covers):
    rig, keys = face(covers)
    bones = [bone.name for bone in rig.pose.bones]
    run(attack=False)
    plain = readback.heads(rig, bones, FRAMES)
    run()
    assert readback.heads(rig, bones, FRAMES) == pytest.approx(plain, abs=1e-5)
    before, fading, during, after = shape_values(keys.key_blocks["Smile"], [20, 27, 35, 70])
    assert [before, during, after] == pytest.approx([0.0, 0.8 * covers, 0.0])
    assert (0.1 < fading < 0.7) == covers


def test_baking_again_replaces_the_shapes_and_keeps_the_users_own():
    _, keys = face()
    own = layering.action("Blinking", keys, {'key_blocks["Blink"].value': [0.0, 1.0]})
    assign(keys, own)
    own_keys = readback.keys_of(own)
    run()
    first = readback.all_keys()
    readback.go_to(35)
    bpy.ops.surefoot.simulate()
    assert readback.all_keys() == first
    assert shape_values(keys.key_blocks["Blink"], [13]) == pytest.approx([0.5])

    keys.key_blocks["Smile"].keyframe_insert("value", frame=5.5)
    bpy.ops.surefoot.simulate()
    assert any(action.name.endswith("(edited)") for action in bpy.data.actions)
    bpy.ops.surefoot.remove_take()
    assert stacked_actions(keys) == [own]
    assert readback.keys_of(own) == own_keys


def test_one_undo_takes_back_the_shapes_too():
    _, keys = face()
    run(attack=False)
    name, before = keys.name, readback.all_keys()
    bpy.context.object.surefoot.takes[0].take.keys[-2].value = 1.0
    bpy.ops.ed.undo_push()
    bpy.ops.surefoot.simulate("EXEC_DEFAULT", True)
    assert shape_values(bpy.data.shape_keys[name].key_blocks["Smile"], [35]) == pytest.approx([0.8])
    bpy.ops.ed.undo()
    assert readback.all_keys() == before


def test_an_imported_clip_brings_its_shape_keys():
    """In a slot of the same action or, before Blender 4.4, in a partner action."""
    rig = shots.ready("robot")
    keys = bpy.data.objects["Head"].data.shape_keys
    assign(keys, keys.animation_data.nla_tracks["Running"].strips[0].action)
    keys.key_blocks["Angry"].value = 0.6
    for frame in range(24):
        keys.key_blocks["Angry"].keyframe_insert("value", frame=frame)
    keys.key_blocks["Angry"].value = 0.0
    assign(keys, None)
    shots.take([(1.0, {"move": [0, 1], "run": True})], 3.0)
    assert rig.animation_data.action
    assert shape_values(keys.key_blocks["Angry"], [10, 70]) == pytest.approx([0.0, 0.6], abs=0.01)


def armed(holding):
    """Sinbad, with a sword on his back that the equip skill moves to his hand."""
    rig = shots.ready("sinbad")
    sword = shots.box("Blade", (-0.1, -0.1, 0.0), (0.1, 0.1, 3.0))
    if holding == "parent":
        sword.parent, sword.parent_type, sword.parent_bone = rig, "BONE", "Sheath.R"
    elif holding == "child of":
        constraint = sword.constraints.new("CHILD_OF")
        constraint.target, constraint.subtarget, constraint.set_inverse_pending = rig, "Sheath.R", False
    sword.location, sword.rotation_euler, sword.delta_location = (0.1, 0.2, 0.3), (0.3, 0.2, 0.1), (0, 0.1, 0)
    event = rig.surefoot.controller.skills["equip"].events.add()
    event.prop, event.bone = sword, "Handle.R"
    return rig, sword, event


def draw():
    readback.go_to(1)
    shots.take([(0.0, {"move": [0, 1], "run": True}), (1.0, {"equip": True})], 3.0)


def grips(rig, sword, bone, frames):
    return (
        np.linalg.inv(readback.matrices(rig, [bone], frames)[:, 0])
        @ readback.matrices(sword, [""], frames)[:, 0]
    )


@pytest.mark.parametrize("holding", ["parent", "child of"])
def test_a_drawn_sword_moves_from_sheath_to_hand_and_back_when_the_event_is_gone(holding):
    rig, sword, _ = armed(holding)
    grip, basis = grips(rig, sword, "Sheath.R", [1])[0], np.array(sword.matrix_basis)
    for _ in range(2):
        draw()
        drawn = shots.event_frames(rig, "event")[0] - 1e-3
        assert np.abs(grips(rig, sword, "Sheath.R", FRAMES[drawn > FRAMES]) - grip).max() < 1e-4
        assert np.abs(grips(rig, sword, "Handle.R", FRAMES[drawn < FRAMES]) - grip).max() < 1e-4
        assert len(stacked_actions(sword)) == 1
    assert (sword.parent_bone or sword.constraints[0].subtarget) == "Sheath.R"

    rig.surefoot.controller.skills["equip"].events.clear()
    draw()
    assert not stacked_actions(sword)
    assert not [action for action in bpy.data.actions if action.name.startswith("Blade")]
    assert np.array(sword.matrix_basis) == pytest.approx(basis)


def test_a_loose_prop_is_picked_up_where_it_lies_and_is_no_obstacle():
    rig, sword, event = armed("loose")
    event.snap, sword.location = False, (0.0, -4.0, -3.0)
    bpy.context.view_layer.update()
    lying = np.array(sword.matrix_world)
    draw()
    taken = np.ceil(shots.event_frames(rig, "event")[0] - 1e-3)
    assert np.abs(readback.matrices(sword, [""], FRAMES[taken >= FRAMES]) - lying).max() < 1e-4
    assert np.ptp(grips(rig, sword, "Handle.R", FRAMES[taken <= FRAMES]), axis=0).max() < 1e-4
    path = readback.travel(rig, [1, 73])
    assert np.linalg.norm(path[1] - path[0]) > 10.0 * np.linalg.norm(lying[:3, 3])
    bpy.ops.surefoot.remove_take()
    sword.location = (50.0, 0.0, 0.0)
    draw()
    assert readback.travel(rig, [1, 73]) == pytest.approx(path, abs=1e-3)


def test_a_prop_that_cannot_move_is_named_and_nothing_is_baked():
    rig, sword, event = armed("parent")
    event.bone = "Tail"
    with pytest.raises(RuntimeError, match='no bone "Tail"'):
        draw()
    event.bone = "Handle.R"
    sword.constraints.new("COPY_LOCATION").target = rig
    with pytest.raises(RuntimeError, match="Copy Location"):
        draw()
    assert rig.animation_data.action is None


def test_undoing_a_second_bake_brings_the_props_first_one_back():
    _, _, event = armed("parent")
    draw()
    event.at, before = 0.9, readback.all_keys()
    bpy.ops.ed.undo_push()
    bpy.ops.surefoot.simulate("EXEC_DEFAULT", True)
    assert readback.all_keys() != before
    bpy.ops.ed.undo()
    readback.go_to(40)
    assert readback.all_keys() == before
    assert bpy.data.objects["Blade"].animation_data.action.name in before
