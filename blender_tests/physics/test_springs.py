"""Springs, read back through Blender."""

import bpy
import numpy as np
import pytest

from blender_tests.support import readback, shots
from surefoot.engine.authoring.spring_chains import spring_preset_for
from surefoot.engine.physics.parts import nearest_on, solid_parts
from surefoot.scene.actions.slots import all_curves, assign
from surefoot.scene.bake.live import Live
from surefoot.scene.character.sessions import open_session
from surefoot.scene.data.store import read_controller
from surefoot.scene.refine.physics import spring_offer

TAIL = [f"tail.{number}" for number in range(5)]


def tailed(fps=24):
    """The sample, with a tail that points straight back."""
    rig = shots.ready("sample", fps)
    bpy.ops.object.mode_set(mode="EDIT")
    parent = rig.data.edit_bones[read_controller(rig).body.hips]
    for number, name in enumerate(TAIL):
        bone = rig.data.edit_bones.new(name)
        bone.head, bone.tail = (0, 0.16 + 0.12 * number, 0.95), (0, 0.28 + 0.12 * number, 0.95)
        bone.parent, parent = parent, bone
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def sway(rig, places, fps):
    """Keys the object's X at each half second."""
    for number, x in enumerate(places):
        rig.location.x = x
        rig.keyframe_insert("location", frame=1 + number * fps / 2)
    bpy.context.scene.frame_end = 1 + (len(places) - 1) * fps // 2


def degrees_between(a, b):
    cosines = (np.einsum("...ij,...ij->...", a[..., :3, :3], b[..., :3, :3]) - 1) / 2
    return np.degrees(np.arccos(cosines.clip(-1, 1)))


def test_the_tail_swings_the_same_at_any_frame_rate_and_keeps_its_length():
    def swung(fps):
        rig = tailed(fps)
        sway(rig, [0, 1, -0.5, 0.5, 0.5], fps)
        keys = readback.keys_of(own := rig.animation_data.action)
        bpy.ops.surefoot.add_spring(bone=TAIL[0])
        assert readback.keys_of(own) == keys
        return readback.matrices(rig, TAIL, 1 + np.arange(13) * fps / 6)

    first = swung(24)
    assert degrees_between(first, first[0]).max() > 20
    assert np.linalg.norm(np.diff(first[..., :3, 3], axis=1), axis=-1) == pytest.approx(0.12, abs=1e-5)
    assert max(degrees_between(first, swung(fps)).max() for fps in (30, 60)) < 0.1


def test_a_loop_has_no_seam():
    rig = tailed()
    sway(rig, [0, 0.6, 0], 24)
    bpy.ops.surefoot.add_spring(bone=TAIL[0], preset="ANTENNA")
    turns = readback.matrices(rig, TAIL, [1, 25, 13])
    assert degrees_between(turns[0], turns[1]).max() < 0.5 < degrees_between(turns[0], turns[2]).max()


def test_it_is_still_soon_after_a_teleport():
    rig = tailed()
    sway(rig, [0, 0, 500, 500, 500], 24)
    for curve in all_curves(rig.animation_data.action):
        for key in curve.keyframe_points:
            key.interpolation = "CONSTANT"
    bpy.ops.surefoot.add_spring(bone=TAIL[0])
    turns = readback.matrices(rig, TAIL, range(1, 49))
    assert degrees_between(turns, turns[0]).max() < 15 and degrees_between(turns[-1], turns[0]).max() < 0.5


def test_cloth_hangs_and_stays_out_of_the_running_body():
    rig = tailed(60)
    bpy.ops.surefoot.add_spring(bone=TAIL[0], preset="CLOTH")
    rig.surefoot.controller.physics.springs[0].gravity = 3.0
    bpy.context.scene.frame_end = 181
    shots.take([(0.3, {"move": [0, 1], "run": True}), (1.5, {"move": [0, 0]})], 3.0)
    assert not rig.animation_data.nla_tracks[:] or not any("Springs" in one.name for one in bpy.data.actions)
    with open_session(rig, bpy.context.scene, bpy.context.view_layer) as session:
        body = session.bound.character.rig
        parts = solid_parts(body, read_controller(rig).physics.parts)
    frames = range(1, 181, 2)
    tips = readback.heads(rig, TAIL[2:], frames)
    joints = readback.matrices(rig, [body.skeleton.bones[part.bone].name for part in parts], frames)
    assert tips[-1, -1, 2] < 0.65
    for number, part in enumerate(parts):
        ends = part.carried(body, {part.bone: joints[:, number]}, np.array([part.start, part.end]))
        assert np.linalg.norm(tips - nearest_on(ends[:, :1], ends[:, 1:], tips), axis=-1).min() > part.radius


def test_live_play_swings_as_the_bake_does():
    rig = tailed(60)
    bpy.ops.surefoot.add_spring(bone=TAIL[0])
    rig.surefoot.controller.output.plant_feet = False  # A bake plants better, which moves the hips.
    live, shown = Live(rig, bpy.context.scene, bpy.context.view_layer), []
    live.recorder.steer(1, 0, 0.0)
    for _ in range(120):
        live.advance(1 / 60 + 1e-9)
        bpy.context.view_layer.update()
        shown.append(np.array(rig.matrix_world @ rig.pose.bones[TAIL[-1]].matrix))
    own = np.array(rig.pose.bones[TAIL[1]].matrix_basis)
    live.keep()
    assert degrees_between(own, np.eye(4)) > 0.5
    assert (
        np.median(degrees_between(readback.matrices(rig, TAIL[-1:], range(2, 122))[:, 0], np.array(shown)))
        < 1
    )


def test_the_foxs_tail_is_found_and_swings_over_its_own_run():
    rig = shots.ready("fox")
    assign(rig, next(action for action in bpy.data.actions if action.name.startswith("Run")))
    bpy.context.scene.frame_end = 28
    tail = [bone.name for bone in rig.pose.bones if "Tail" in bone.name]
    before = readback.matrices(rig, tail, range(1, 28))
    assert tail[0] in spring_offer(rig, read_controller(rig))
    bpy.ops.surefoot.find_springs()
    assert not spring_offer(rig, read_controller(rig))
    assert [chain.bone for chain in rig.surefoot.controller.physics.springs] == tail[:1]
    assert np.abs(readback.matrices(rig, tail, range(1, 28)) - before)[..., :3, :3].max() > 0.05


def test_legs_whose_feet_hang_elsewhere_are_not_taken_for_tails():
    rig = shots.ready("spider")
    assert "Leg" not in spring_offer(rig, read_controller(rig))


@pytest.mark.parametrize(("bone", "cause"), [("nothing", "no bone called"), (None, "carries the body")])
def test_a_bad_bone_is_refused(bone, cause):
    rig = shots.ready("sample")
    with pytest.raises(RuntimeError, match=cause):
        bpy.ops.surefoot.add_spring(bone=bone or read_controller(rig).body.hips)


@pytest.mark.parametrize(
    ("bone", "preset"),
    [("左髪1", "HAIR"), ("スカート_0_1", "CLOTH"), ("Twin_Tail.L", "HAIR"), ("Hair_Tail", "TAIL")],
)
def test_a_name_chooses_the_preset_in_any_language_that_bones_are_read_in(bone, preset):
    assert spring_preset_for(bone).name == preset
