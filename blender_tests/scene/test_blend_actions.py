"""Blend Actions, read back through Blender's evaluation."""

import bpy
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from blender_tests.support import layering, readback, shots
from surefoot.engine.animation.pairing import schedule
from surefoot.engine.maths import rotations
from surefoot.engine.model.pairing import Pairing
from surefoot.scene.actions.channels import bone_path
from surefoot.scene.actions.slots import assign, frame_span
from surefoot.scene.nla import stacked_actions
from surefoot.scene.rig.anatomy import find_body

PAIRS = {
    "sinbad": ("RunBase", "SliceHorizontal"),
    "quaternius": ("Jog_Fwd_Loop", "Sword_Attack"),
    "robot": ("Walking", "Wave"),
}


def clips(name):
    return [layering.imported(bpy.context.object, clip) for clip in PAIRS[name]]


def blend(lower, upper, **settings):
    assert bpy.ops.surefoot.blend_actions(lower=lower.name, upper=upper.name, **settings) == {"FINISHED"}


def both_results(rig, lower, upper, **settings):
    bones, results = [bone.name for bone in rig.pose.bones], []
    for result in ("ACTION", "NLA"):
        blend(lower, upper, result=result, **settings)
        results.append(readback.matrices(rig, bones, range(1, 60)))
    return results


@pytest.mark.parametrize("settings", [{}, {"loop": False, "start": 7, "fade": 3, "space": "CHARACTER"}])
@pytest.mark.parametrize("name", PAIRS)
def test_the_action_and_the_tracks_play_the_same_and_nothing_else_changes(name, settings):
    rig = shots.character(name)
    before, active = readback.all_keys(), rig.animation_data.action
    baked, tracks = both_results(rig, *clips(name), **settings)
    assert np.abs(baked - tracks).max() < 1e-4 * np.abs(baked).max()
    assert len([track for track in rig.animation_data.nla_tracks if not track.mute]) == 2
    assert before.items() <= readback.all_keys().items()
    assert active in stacked_actions(rig)
    assert not rig.surefoot.format


def test_each_half_plays_its_own_action():
    rig = shots.character("sinbad")
    lower, upper = clips("sinbad")
    body = find_body(rig)
    feet, hand = [leg.end for leg in body.legs], body.arms[1].end
    assign(rig, lower)
    stride = readback.heads(rig, feet, frame_span(lower)[0] + np.arange(32) % 16)
    running = layering.turns(rig, hand, frame_span(lower)[0] + np.arange(32) % 16, body.chest)
    assign(rig, upper)
    slicing = layering.turns(rig, hand, frame_span(upper)[0] + np.arange(13), body.chest)

    blend(lower, upper, loop=False, start=9, fade=2)
    assert frame_span(rig.animation_data.action) == (1, 33)
    assert readback.heads(rig, feet, range(1, 33)) == pytest.approx(stride, abs=1e-3)
    blended = layering.turns(rig, hand, range(1, 33), body.chest)
    assert layering.degrees_apart(blended[10:19], slicing[2:11]).max() < 0.1
    assert layering.degrees_apart(blended, running)[[*range(9), *range(20, 32)]].max() < 0.1
    blend(lower, upper)
    assert frame_span(rig.animation_data.action) == (1, 49)


def test_a_clip_that_travels_goes_on():
    rig = shots.character("cmu")
    clip = rig.animation_data.action
    clip.use_frame_range, clip.frame_start, clip.frame_end = True, 10, 50
    baked, tracks = both_results(rig, clip, clip, loop=False, start=20)
    assert np.abs(baked - tracks).max() < 1e-4 * np.abs(baked).max()
    steps = np.linalg.norm(np.diff(baked[:, 0, :3, 3], axis=0), axis=1)
    assert steps.max() < 2.0 * np.median(steps)


def test_on_rigify_the_controls_are_blended():
    rig = shots.character("rigify")
    still, raised = rotations.IDENTITY, rotations.about(np.eye(3)[0], 1.2)
    lower = layering.action("Step", rig, {f"{bone_path('foot_ik.L')}.location": [(0, 0, 0), (0, -0.3, 0.2)]})
    waving = {
        f"{bone_path('foot_ik.L')}.location": [(0.5, 0, 0)] * 2,
        f"{bone_path('upper_arm_fk.L')}.rotation_quaternion": [still, raised],
        f'{bone_path("upper_arm_parent.L")}["IK_FK"]': [1.0, 1.0],
    }
    upper, alone = layering.action("Wave", rig, waving), []
    for action, bone in ((lower, "DEF-foot.L"), (upper, "DEF-hand.L")):
        assign(rig, action)
        alone.append(readback.heads(rig, [bone], [20])[0, 0])
    baked, tracks = both_results(rig, lower, upper)
    assert np.abs(baked - tracks).max() < 1e-3
    assert readback.heads(rig, ["DEF-foot.L", "DEF-hand.L"], [20])[0] == pytest.approx(
        np.array(alone), abs=1e-3
    )


def test_a_wrong_action_is_named():
    rig = shots.character("sinbad")
    other = layering.action("Wag", rig, {f"{bone_path('Tail')}.location": [(0, 0, 0), (1, 0, 0)]})
    for upper, message in (
        ("", "Choose an action"),
        ("Gone", "no action called"),
        (other.name, "does not key"),
    ):
        with pytest.raises(RuntimeError, match=message):
            bpy.ops.surefoot.blend_actions(lower=clips("sinbad")[0].name, upper=upper)


LENGTHS = st.just(0.0) | st.floats(0.5, 200.0)


@given(LENGTHS, LENGTHS, st.integers(0, 50), st.integers(0, 20), st.booleans())
def test_any_lengths_give_whole_cycles_and_show_the_upper_action(lower, upper, delay, fade, loop):
    timing = schedule(Pairing(loop=loop, fade=fade), lower, upper, delay)
    assert timing.lower[-1] == pytest.approx(round(timing.lower[-1]))
    assert timing.upper[-1] == pytest.approx(round(timing.upper[-1]))
    assert 0.0 < timing.weights.max() <= 1.0
    assert not timing.weights[:delay].any()
