"""An operator that is refused or cancelled changes nothing."""

import shutil
from itertools import islice

import bpy
import pytest

from blender_tests.support import corpus, readback, rigs, shots
from blender_tests.support import paths as curves
from surefoot.engine.errors import SurefootError
from surefoot.engine.jobs import finish
from surefoot.scene.actions.ownership import drafting
from surefoot.scene.actions.slots import all_curves
from surefoot.scene.bake import baking
from surefoot.scene.bake.live import Live
from surefoot.scene.bake.takes import retimed_take
from surefoot.scene.character.sessions import open_session
from surefoot.scene.data.store import current_record
from surefoot.ui.operators.baking import JobOperator

ops = bpy.ops.surefoot


def values_of(struct):
    """All that a piece of Blender's data holds, with other data-blocks by name."""
    if isinstance(struct, bpy.types.ID):
        return struct.name
    if isinstance(struct, bpy.types.bpy_prop_collection):
        return [values_of(item) for item in struct]
    if isinstance(struct, bpy.types.bpy_struct):
        names = set(struct.bl_rna.properties.keys()) - {"rna_type", "active", "select"}
        return {name: values_of(getattr(struct, name)) for name in names if "slot" not in name}
    return tuple(struct) if hasattr(struct, "__len__") and not isinstance(struct, str) else struct


def snapshot():
    scene, data = bpy.context.scene, bpy.data
    kinds = ("objects", "armatures", "meshes", "cameras", "scenes", "collections", "materials")
    return {
        "keys": readback.all_keys(),
        "actions": {action.name: (action.users, dict(action.items())) for action in data.actions},
        "nla": {owner.name: values_of(owner.animation_data) for owner in (*data.objects, *data.shape_keys)},
        "markers": sorted((marker.name, marker.frame) for marker in scene.timeline_markers),
        "settings": {found.name: values_of(found.surefoot) for found in data.objects if found.pose},
        "blocks": {kind: sorted(getattr(data, kind).keys()) for kind in kinds},
        "places": {found.name: (found.location[:], found.scale[:]) for found in data.objects},
        "scene": (scene.frame_start, scene.frame_end, scene.frame_current, scene.render.fps, scene.camera),
    }


def shot():
    """A jump over the user's own action, with a pin over it, and its key's marker dragged."""
    rig = shots.character("sample")
    shots.floor()
    readback.go_to(10)
    ops.simulate_jump()
    ops.toggle_markers(kind="keys")
    ops.look_at(target=shots.empty("Ball", (1.0, -2.0, 1.0)).name, start=12, end=20)
    curves.curve([(0, 0, 0), (0, -2, 0)])
    next(marker for marker in bpy.context.scene.timeline_markers if marker.name[0] == "▸").frame += 3
    readback.go_to(60)
    return rig


def lose_prop(rig):
    """Refused last of all, when the armature's action has been made."""
    for skill in rig.surefoot.controller.skills:
        event = skill.events.add()
        event.prop, event.bone, event.at = bpy.data.objects["Ball"], "Gone", 0.0


def tie_camera(rig):
    camera = rig.surefoot.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    bpy.context.scene.collection.objects.link(camera)
    camera.constraints.new("COPY_LOCATION")


def stretch_pin(rig):
    rig.surefoot.pinning.pins[0].end = 300_000


def stretch_two_pins(rig):
    ops.look_at(target="Ball", start=30, end=32)
    rig.surefoot.pinning.pins[1].end = 300_000


def reverse_ragdoll(rig):
    ops.ragdoll(start=12, end=16)
    rig.surefoot.controller.physics.ragdolls[0].end = 5


def stray_key(rig):
    """With its strip grown to fit, as on leaving Tweak Mode."""
    all_curves(current_record(rig).bake)[0].keyframe_points.insert(200_000, 0.0)
    strips = (strip for track in rig.animation_data.nla_tracks for strip in track.strips)
    next(strip for strip in strips if strip.action == current_record(rig).bake).action_frame_end = 200_000


def stretch_arc(rig):
    ops.fix_arc()
    rig.surefoot.arcs.fixes[0].end = 300_000


def aim_at_ball(rig):
    rig.surefoot.controller.navigation.target = bpy.data.objects["Ball"]
    return rig


def tweak_pin_strip(rig):
    rig.animation_data.nla_tracks[-1].strips[0].blend_in = 2.0


def add_bare_rig(rig):
    bare = rig.copy()
    bare.name = "Bare"
    bare.animation_data_clear()
    bpy.context.scene.collection.objects.link(bare)
    bpy.context.view_layer.objects.active = rig


def play_solo(rig):
    """Each clip of a batch is refused in its turn."""
    add_bare_rig(rig)
    rig.animation_data.nla_tracks[0].is_solo = True


def as_it_is(rig):
    pass


REFUSALS = {
    "simulate_jump": (lose_prop, {}, 'no bone "Gone"'),
    "simulate": (lose_prop, {}, 'no bone "Gone"'),
    "simulate_scene": (lose_prop, {}, 'no bone "Gone"'),
    "add_cue": (lose_prop, {"kind": "WALK"}, 'no bone "Gone"'),
    "add_move": (as_it_is, {"clip": "Walk", "name": "jump"}, "already"),
    "play_clip": (lose_prop, {"clip": "Walk"}, 'no bone "Gone"'),
    "follow_path": (lose_prop, {"path": "Way"}, 'no bone "Gone"'),
    "go_to": (lose_prop, {"target": "Ball"}, 'no bone "Gone"'),
    "follow": (lose_prop, {"target": "Ball"}, 'no bone "Gone"'),
    "edit_route": (lambda rig: lose_prop(aim_at_ball(rig)), {}, 'no bone "Gone"'),
    "add_crowd": (lose_prop, {"count": 2, "area": "Gone", "duration": 0.5}, '"Gone"'),
    "fix_arc": (tweak_pin_strip, {"start": 1, "end": 8}, "does not leave the ground"),
    "update_arcs": (stretch_arc, {}, "shorten the range"),
    "remove_arc": (tweak_pin_strip, {"index": 3}, "no such arc"),
    "bake_camera": (tie_camera, {}, "A constraint"),
    "reach": (tweak_pin_strip, {"bone": "head", "target": "Ball", "spine": True}, "no hand on a spine"),
    "look_at": (tweak_pin_strip, {"target": "Ball", "end": 300_000}, "span more than"),
    "update_pins": (stretch_pin, {}, "span more than"),
    "remove_pin": (stretch_two_pins, {"index": 0}, "span more than"),
    "ragdoll": (tweak_pin_strip, {"layer": "Gone"}, "no layer"),
    "add_spring": (tweak_pin_strip, {"bone": "Gone"}, "no bone"),
    "find_springs": (tweak_pin_strip, {}, "No more chains"),
    "update_physics": (reverse_ragdoll, {}, "end it later"),
    "remove_ragdoll": (tweak_pin_strip, {"index": 3}, "no such item"),
    "remove_spring": (tweak_pin_strip, {"index": 3}, "no such item"),
    "make_cycle": (lambda rig: None, {"start": 20, "end": 15}, "No stride"),
    "blend_actions": (tweak_pin_strip, {"lower": "Walk", "upper": "Gone"}, "no action"),
    "reduce_keys": (stray_key, {}, "longer than"),
    "retarget": (add_bare_rig, {"source": "Bare"}, "no action"),
    "retarget_all": (play_solo, {"source": "Bare"}, "plays solo"),
    "retarget_controller": (play_solo, {"source": "Bare"}, "plays solo"),
    "retarget_files": (as_it_is, {"directory": "no such folder"}, "Cannot read the folder"),
}
"""For each operator that bakes: how to spoil `shot`, its arguments, and its message."""


def walk_folder(folder):
    shots.character("sample")
    for name in ("one.glb", "two.glb"):
        shutil.copy(corpus.path("cesium"), folder / name)
    return {"directory": str(folder)}


def from_fox(folder):
    source = corpus.character("fox")
    rigs.biped()
    return {"source": source.name}


def on_shot(**arguments):
    return lambda folder: shot() and arguments


JOBS = {
    "simulate_jump": on_shot(),
    "simulate": on_shot(),
    "simulate_scene": on_shot(),
    "add_cue": on_shot(kind="RUN"),
    "play_clip": on_shot(clip="Walk"),
    "follow_path": on_shot(path="Way"),
    "go_to": on_shot(target="Ball"),
    "follow": on_shot(target="Ball"),
    "edit_route": lambda folder: aim_at_ball(shot()) and {},
    "add_crowd": on_shot(count=2, duration=0.5, size_variety=0.0),
    "bake_camera": on_shot(),
    "retarget_all": from_fox,
    "retarget_controller": from_fox,
    "retarget_files": walk_folder,
}
"""For each operator that Esc can cancel: what makes its scene and returns its arguments."""
BAKE_NOTHING = set(
    """
    add_clips add_key add_marks add_polish_layer add_sample add_take auto_map body_layers check
    copy_controller edit_list export_controller export_game export_take find_contacts import_controller
    import_take layer_add_collection layer_add_selected layer_select load_map paste_xml pick remove_take
    save_map setup_character start_here toggle_markers
    add_behaviour convert_to_take edit_behaviour edit_behaviour_list make_subtree remove_behaviour
    step_decision
    ask_crowd correct_body hide_arc preview_scene show_arc
    bind_key delete_picked move_key show_problem
    """.split()  # noqa: SIM905
)


def test_every_operator_that_bakes_is_tested_here():
    assert {*REFUSALS, "play"} == set(dir(ops)) - BAKE_NOTHING
    classes = {name: bpy.types.Operator.bl_rna_get_subclass_py(f"SUREFOOT_OT_{name}") for name in dir(ops)}
    assert (
        set(JOBS) == {name for name, made in classes.items() if issubclass(made, JobOperator)} - BAKE_NOTHING
    )


@pytest.mark.parametrize("name", REFUSALS)
def test_a_refused_operator_changes_nothing(name):
    spoil, arguments, message = REFUSALS[name]
    spoil(shot())
    before = snapshot()
    with pytest.raises(RuntimeError, match=message) as error:
        getattr(ops, name)(**arguments)
    assert "Traceback" not in str(error.value)
    assert snapshot() == before


@pytest.mark.parametrize("name", JOBS)
def test_a_cancelled_operator_changes_nothing(name, monkeypatch, tmp_path):
    """At the first and at the last moment at which Esc is heard."""
    taken = []

    def run(most_steps, arguments):
        def act(operator, context):
            job = operator.work(context)
            taken[:] = islice(job, most_steps)
            job.close()

        monkeypatch.setattr(JobOperator, "act", act)
        getattr(ops, name)(**arguments)
        monkeypatch.undo()

    arguments = JOBS[name](tmp_path)
    before = snapshot()
    run(None, arguments)
    assert snapshot() != before
    arguments = JOBS[name](tmp_path)
    before = snapshot()
    for steps in (len(taken), 1):
        run(steps, arguments)
        assert snapshot() == before


@pytest.mark.parametrize("refused", [False, True])
def test_play_that_is_discarded_or_refused_changes_nothing(refused):
    rig = shots.character("sample")
    shots.empty("Ball", (1.0, -2.0, 1.0))
    ops.simulate_jump()
    lose_prop(rig)
    readback.go_to(10)
    before = snapshot()
    live = Live(rig, bpy.context.scene, bpy.context.view_layer)
    for _ in range(5):
        live.advance(1 / 30)
    if refused:
        with pytest.raises(SurefootError, match='no bone "Gone"'):
            live.keep()
    else:
        live.close()
    assert snapshot() == before


def test_a_refused_jump_leaves_a_move_by_hand_unkeyed():
    rig = shot()
    lose_prop(rig)
    readback.go_to(5)
    rig.location.x += 1.0
    before = snapshot()
    with pytest.raises(RuntimeError, match='no bone "Gone"'):
        ops.simulate_jump()
    assert snapshot() == before


def test_bakes_that_are_prepared_together_are_all_committed_or_none():
    first = shots.ready("sample")
    ops.simulate_jump()
    second = rigs.biped()
    second.location.x = 3.0
    ops.simulate_jump()
    scene, both = bpy.context.scene, (first, second)

    def bake_both():
        prepared = []
        with drafting() as drafts:
            for rig in both:
                record = current_record(rig)
                with open_session(rig, scene, bpy.context.view_layer) as session:
                    simulated = finish(baking.simulate(session, retimed_take(scene, rig, record), record))
                    prepared.append(baking.prepare(simulated, drafts))
        baking.commit(prepared)

    for rig in both:
        current_record(rig).take.keys[0].leap.height = 0.4
    actions = bpy.data.actions.keys()
    bake_both()
    assert [shots.flight_of(rig)[0] for rig in both] == pytest.approx([0.4, 0.4], abs=1e-3)
    assert bpy.data.actions.keys() == actions

    shots.empty("Ball", (1.0, -2.0, 1.0))
    lose_prop(second)
    before = snapshot()
    with pytest.raises(SurefootError, match='no bone "Gone"'):
        bake_both()
    assert snapshot() == before
