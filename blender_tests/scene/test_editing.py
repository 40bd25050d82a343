"""What the + and − buttons do, and what Check finds."""

import bpy
import pytest

from blender_tests.support import readback, shots
from surefoot.engine.schema import Kind, settings_of
from surefoot.scene.character.sessions import find_problems
from surefoot.scene.data.store import active_item, current_record
from surefoot.scene.tools import editing

ops = bpy.ops.surefoot


def edit(group, field, change="ADD"):
    ops.edit_list(owner=group.path_from_id(), field=field, change=change)
    return active_item(group, field)


def problems(rig):
    return find_problems(rig, bpy.context.scene, bpy.context.view_layer)


def lists_of(group):
    return [entry.name for entry in settings_of(group.settings) if entry.kind is Kind.LIST]


def test_whatever_the_plus_buttons_add_leaves_the_bake_as_it_was():
    rig = shots.ready("sample")
    shots.take([(0.0, {"move": [0, 1]}), (0.3, {"attack": True}), (1.0, {"jump": True})], 2.0)
    before, controller = readback.keys_of(current_record(rig).bake), rig.surefoot.controller
    owners = (
        lambda: controller,
        lambda: controller.skills["attack"],
        lambda: controller.machines["Body"],
        lambda: controller.machines["Body"].transitions[5],
        lambda: controller.motions[0],
        lambda: controller.layers[1],
    )
    for owner in owners:
        for field in lists_of(owner()) * 2:
            edit(owner(), field)
    assert not any(
        problem.fatal or "way out" in problem.text or "never" in problem.text for problem in problems(rig)
    )
    ops.simulate()
    assert readback.keys_of(current_record(rig).bake) == before


def test_a_new_skill_in_a_new_state_plays_and_comes_back():
    rig = shots.ready("sample")
    controller = rig.surefoot.controller
    skill, body = edit(controller, "skills"), controller.machines["Body"]
    skill.clip = controller.skills["attack"].clip
    edit(body, "states").skill = skill.name
    editing.add_transition(body, "standing", "STATE")
    body.transitions[-1].conditions[0].typed = "salute"
    shots.take([(0.2, {"salute": True})], 3.0)
    assert shots.states(rig) == ["IDLE", "STATE", "IDLE"]


def test_the_manuals_new_state_is_entered_each_time_that_its_input_is_added_to_the_take():
    rig = shots.ready("sample")
    controller = rig.surefoot.controller
    skill, body = edit(controller, "skills"), controller.machines["Body"]
    skill.name, skill.clip = "greet", controller.skills["attack"].clip
    state = edit(body, "states")
    state.name, state.skill = "GREET", "greet"
    editing.add_transition(body, "IDLE", "GREET")
    ops.add_cue(kind="STOP")
    for frame in (10, 130):
        bpy.context.scene.frame_set(frame)
        ops.add_cue(input="greet")
    assert shots.states(rig) == ["IDLE", "GREET", "IDLE", "GREET", "IDLE"]


def test_removing_says_what_uses_it_and_a_state_takes_its_transitions_along():
    rig = shots.ready("sample")
    controller = rig.surefoot.controller
    shots.take([(0.0, {"request": "jump"})], 0.2)
    controller.skills_index = controller.skills.find("jump")
    (warning,) = editing.remove_item(rig, controller.path_from_id(), "skills", -1)
    for use in ("Jump Skill", 'the skill "fall"', 'the state "JUMP"', 'the take "shot"'):
        assert use in warning

    body = controller.machines["Body"]
    body.states_index = body.states.find("RUN")
    edit(body, "states", "REMOVE")
    assert len(body.transitions) == 8 and all(way.target in body.states for way in body.transitions)


def dead_end(controller):
    body = controller.machines["Body"]
    edit(body, "states").skill = "idle"
    editing.add_transition(body, "IDLE", "STATE")
    return lambda: active_item(active_item(controller, "machines"), "states").name == "STATE"


def weak_skill(controller):
    skill = controller.skills.add()
    skill.name, skill.clip = "weak", controller.skills["attack"].clip
    return lambda: active_item(controller, "skills").name == "weak"


def unread_input(controller):
    controller.inputs.add().name = "spare"
    return lambda: active_item(controller, "inputs").name == "spare"


def turn_without_strafe(controller):
    shots.take([(0.0, {"run": True}), (0.1, {"turn": 1.0})], 0.2)
    return lambda: active_item(current_record(controller.id_data).take, "keys").name == "turn"


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (dead_end, "no way out"),
        (weak_skill, "never start"),
        (unread_input, "Nothing reads"),
        (turn_without_strafe, "without Strafe"),
    ],
)
def test_check_finds_it_and_selects_the_culprit(spoil, words):
    rig = shots.ready("sample")
    controller, before = rig.surefoot.controller, problems(rig)
    is_selected = spoil(controller)
    controller.machines_index = 1
    found = problems(rig)
    (new,) = set(found) - set(before)
    assert words in new.text and not is_selected()
    ops.check()
    ops.show_problem(index=found.index(new))
    assert is_selected()
