"""Set Up Character."""

import bpy
import numpy as np
import pytest

from blender_tests.support import corpus, readback, shots
from surefoot.scene.bake.preview import Previewer
from surefoot.scene.data.store import current_record, read_controller


@pytest.mark.parametrize(
    ("name", "idle", "jump"),
    [
        ("quaternius", "Idle_Loop", ("Jump_Start", "Jump_Loop", "Jump_Land", "")),
        ("knight", "Idle", ("Jump_Start", "Jump_Idle", "Jump_Land", "")),
        ("sinbad", "IdleBase", ("JumpStart", "JumpLoop", "JumpEnd", "")),
        ("robot", "Idle", ("", "", "", "Jump")),
        ("unreal", "", ("", "", "", "")),
    ],
)
def test_picks_clips_and_soles(name, idle, jump):
    rig = shots.ready(name)
    skills = {skill.name: skill for skill in read_controller(rig).skills}
    phases = skills["jump"].jump
    chosen = (skills["idle"].clip, phases.take_off, phases.air, phases.landing, phases.whole)
    assert [clip.removesuffix(f"_{rig.name}") for clip in chosen] == [idle, *jump]
    bpy.ops.surefoot.simulate_jump()
    readback.go_to(shots.baked_frames(rig)[-1])
    graph = bpy.context.evaluated_depsgraph_get()
    meshes = [child.evaluated_get(graph) for child in rig.children if child.type == "MESH"]
    lowest = min((mesh.matrix_world @ vertex.co).z for mesh in meshes for vertex in mesh.data.vertices)
    assert lowest == pytest.approx(
        current_record(rig).take.start.position[2], abs=0.03 * shots.leg_length(rig)
    )


def test_passes_over_bakes_and_other_rigs_clips():
    rig = shots.character("unreal")
    corpus.load("robot")
    bpy.context.view_layer.objects.active = rig
    bpy.ops.surefoot.simulate_jump()
    rig.animation_data.action.name = "Idle"
    bpy.ops.surefoot.setup_character()
    assert [skill.clip for skill in read_controller(rig).skills if skill.clip] == []


def test_setting_up_again_keeps_edits_and_follows_a_new_size():
    rig = shots.ready("sample")
    controller = rig.surefoot.controller
    controller.motor.turn_speed, controller.skills["idle"].clip = 2.0, bpy.data.actions["Wave"]
    controller.skills.remove(controller.skills.find("roll"))
    controller.skills.add().name = "mine"
    height = controller.motor.height
    rig.scale *= 2.0
    bpy.ops.surefoot.simulate_jump()
    assert (controller.motor.turn_speed, controller.skills["idle"].clip.name) == (2.0, "Wave")
    assert "mine" in controller.skills
    assert "roll" not in controller.skills
    assert controller.motor.height == pytest.approx(2.0 * height, rel=0.05)
    assert readback.matrices(rig, [""], [5])[0, 0, 2, 2] == pytest.approx(2.0)


def hand_keyed_rigify():
    rig = shots.character("rigify")
    torso = rig.pose.bones["torso"]
    for frame, height in ((1, -0.03), (13, -0.06), (25, -0.03)):
        torso.location.z = height
        torso.keyframe_insert("location", frame=frame)
    rig.pose.bones["thigh_parent.R"]["IK_FK"] = 0.0
    rig.pose.bones["thigh_parent.R"].keyframe_insert('["IK_FK"]', frame=1)
    rig.animation_data.action.name = "Idle"
    return rig


def assert_crouches_with_planted_feet(rig):
    balls, hips = shots.balls(rig), read_controller(rig).body.hips
    joints = readback.heads(rig, [*balls, hips], np.arange(1, 10))
    assert np.ptp(joints[:, :2], axis=0).max() < 3e-3
    assert np.ptp(joints[:, 2, 2]) > 0.15


def test_rigify_with_hand_keyed_actions_linked_and_overridden(tmp_path):
    rig = hand_keyed_rigify()
    characters = bpy.data.collections.new("Hero")
    characters.objects.link(rig)
    characters.use_fake_user = True
    library, shot = str(tmp_path / "hero.blend"), str(tmp_path / "shot.blend")
    bpy.ops.wm.save_as_mainfile(filepath=library)

    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(library, link=True) as (_, wanted):
        wanted.collections = ["Hero"]
    scene, layer = bpy.context.scene, bpy.context.view_layer
    override = wanted.collections[0].override_hierarchy_create(scene, layer, do_fully_editable=True)
    layer.objects.active = rig = next(found for found in override.all_objects if found.type == "ARMATURE")
    bpy.ops.surefoot.simulate_jump(height=0.7)
    assert_crouches_with_planted_feet(rig)
    controller = read_controller(rig)
    assert controller.skills[0].clip.startswith("Idle")

    bpy.ops.wm.save_as_mainfile(filepath=shot)
    bpy.ops.wm.open_mainfile(filepath=shot)
    rig = bpy.context.object
    assert read_controller(rig) == controller
    assert shots.flight_of(rig)[0] == pytest.approx(0.7, abs=1e-3)
    readback.go_to(80)
    bpy.ops.surefoot.simulate_jump(height=0.4)
    assert [shots.flight_of(rig, number)[0] for number in range(2)] == pytest.approx([0.7, 0.4], abs=1e-3)
    assert_crouches_with_planted_feet(rig)


def test_the_preview_follows_the_target_and_matches_the_bake():
    rig = shots.ready("sample")
    spot = shots.jump_settings(rig).leap.target = shots.empty("Spot", (0, -2, 0))
    previewer, context = Previewer(), bpy.context
    previewer.preview(rig, context.scene, context.view_layer)
    spot.location.x, shots.jump_settings(rig).leap.height = 1.0, 0.6
    context.view_layer.update()
    arc = previewer.preview(rig, context.scene, context.view_layer).arc
    assert arc[-1] == pytest.approx((1, -2, 0), abs=1e-3)
    assert not rig.surefoot.takes
    bpy.ops.surefoot.simulate_jump()
    frames = np.linspace(
        shots.event_frames(rig, "launch")[0], shots.event_frames(rig, "landing")[0], len(arc)
    )
    assert readback.travel(rig, frames[4:-4]) == pytest.approx(arc[4:-4], abs=1e-3)


def test_a_copied_controller_walks_with_the_targets_own_clips():
    source = shots.ready("sample")
    rig = bpy.context.view_layer.objects.active = next(o for o in corpus.load("fox") if o.type == "ARMATURE")
    bpy.ops.surefoot.setup_character()
    own, bpy.context.view_layer.objects.active = read_controller(rig), source
    rig.select_set(True)
    bpy.ops.surefoot.copy_controller()
    copied = read_controller(rig)
    assert (copied.motions, copied.motor.walk_speed) == (own.motions, own.motor.walk_speed)
