"""Trees of the user's own: how they run, what Check finds, and how they are edited and stored."""

from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
import pytest

from blender_tests.support import readback, shots
from surefoot.engine.authoring.behaviour.drafts import Draft, draft_tree
from surefoot.engine.model.behaviour.choices import Comparison, Sense, ValueType
from surefoot.engine.model.behaviour.choices import NodeType as N
from surefoot.engine.model.behaviour.graph import Effect, Fact, Variable
from surefoot.scene.behaviour import editor, trees
from surefoot.scene.character.sessions import find_problems
from surefoot.scene.data import properties
from surefoot.scene.data.store import read_controller
from surefoot.scene.tools import editing

SAMPLES = Path(__file__).parents[2] / "samples" / "behaviours"


def after(seconds):
    return Draft(N.COMPARE, comparison=Comparison.GREATER, A=Draft(N.SENSE, sense=Sense.TIME), B=seconds)


def orders(shot):
    bpy.ops.surefoot.convert_to_take()
    return [(round(key.time, 2), key.order.kind) for key in shot.rig.surefoot.takes[0].take.keys]


def test_a_branch_is_halted_before_the_next_starts_and_a_running_child_is_not_reset(pair):
    shot = pair()
    shots.empty("West", (-9, 0, 0)), shots.empty("East", (9, 0, 0))
    west = Draft(N.SEQUENCE, Draft(N.CONDITION, If=True), Draft(N.GO_TO, Place="West"), memory=False)
    shot.give(
        Draft(
            N.SELECTOR, Draft(N.CONDITION, Draft(N.GO_TO, Place="East"), If=after(1.05)), west, memory=False
        )
    )
    bpy.ops.surefoot.simulate_scene()
    assert shot.path()[2, 0] < -0.3 and shot.path()[-1, 0] > shot.path()[3, 0] + 1.0
    assert orders(shot) == [(0.0, "GO_TO"), (1.1, "GO_TO")]


def test_decorators_count_and_keep_time(pair):
    shot = pair(seconds=6.0)

    def count(name):
        return Draft(N.SET, variable=name, Value=Draft(N.MATH, A=Draft(N.VARIABLE, variable=name), B=1.0))

    body = Draft(
        N.PARALLEL,
        Draft(N.LOOP, count("looped"), Times=3.0),
        Draft(
            N.LOOP,
            Draft(N.SELECTOR, Draft(N.COOLDOWN, count("cooled"), Seconds=2.5), Draft(N.WAIT, Seconds=0.0)),
        ),
        Draft(
            N.LOOP,
            Draft(
                N.SEQUENCE,
                Draft(N.INVERT, Draft(N.TIME_LIMIT, Draft(N.WAIT, Seconds=9.0), Seconds=1.3)),
                count("cut"),
            ),
        ),
        Draft(
            N.SEQUENCE,
            Draft(N.WAIT, Seconds=9.0, muted=True),
            Draft(N.CONDITION, count("muted"), If=False, muted=True),
        ),
    )
    shot.give(body, *(Variable(name, ValueType.NUMBER) for name in ("looped", "cooled", "cut", "muted")))
    bpy.ops.surefoot.simulate_scene()
    assert shot.decisions[-1].board == {"looped": "3", "cooled": "3", "cut": "4", "muted": "1"}


def test_a_subtree_runs_with_each_callers_values(pair):
    shot = pair(seconds=9.0)
    shots.empty("A", (2, 0, 0)), shots.empty("B", (2, 3, 0))
    visit = draft_tree(
        "Visit",
        Draft(N.GO_TO, Place=Draft(N.VARIABLE, variable="Spot")),
        (Variable("Spot", ValueType.PLACE),),
    )
    calls = (Draft(N.SUBTREE, tree="Visit", Spot=name) for name in "AB")
    shot.give(Draft(N.SEQUENCE, *calls, Draft(N.WAIT, Seconds=99.0)), subtrees=[visit])
    bpy.ops.surefoot.simulate_scene()
    assert np.linalg.norm(shot.path() - (2, 0, 0), axis=1).min() < 0.3
    assert shot.path()[-1] == pytest.approx((2, 3, 0), abs=0.05)


def test_only_one_character_uses_a_seat(pair):
    shot = pair((4, 0, 0), 7.0)
    shots.empty("Seat", (1.5, -2, 0)).rotation_euler.z = 1.5
    shot.give(Draft(N.SEQUENCE, Draft(N.USE, Place="Seat", skill="attack"), Draft(N.WAIT, Seconds=99.0)))
    properties.write(
        shot.hero.surefoot.controller.behaviour, replace(read_controller(shot.rig).behaviour, target="")
    )
    bpy.ops.surefoot.simulate_scene()
    first, second = sorted(
        (shot.rig, shot.hero), key=lambda one: shots.event_frames(one, "strike") or [np.inf]
    )
    sat = shots.event_frames(first, "strike")[0]
    place = readback.matrices(first, [""], [sat])[0, 0]
    assert (*place[:3, 3], np.arctan2(place[1, 0], place[0, 0])) == pytest.approx((1.5, -2, 0, 1.5), abs=0.06)
    assert np.ptp(readback.travel(second, [1, sat]), axis=0).max() < 1e-3


@pytest.mark.parametrize("planner", ["htn", "goap"])
def test_the_sample_plans_fetch_the_key_open_the_door_and_then_fight(pair, planner):
    shot = pair((0, -9, 0), 20.0)
    shot.hero.name = "Enemy"
    shots.empty("Key", (3, 1, 0)), shots.empty("Door", (0, -4, 0))
    bpy.ops.surefoot.import_controller(filepath=str(SAMPLES / f"key_and_door_{planner}.json"))
    bpy.ops.surefoot.simulate_scene()
    assert shot.decisions[0].plan == ["Fetch Key", "Open Door", "Fight"]
    near = [np.linalg.norm(shot.path() - spot, axis=1) for spot in ((3, 1, 0), (0, -4, 0))]
    assert max(one.min() for one in near) < 0.3 and near[0].argmin() < near[1].argmin()
    assert shots.event_frames(shot.rig, "strike")
    shot.rig.surefoot.controller.company.health = 20.0
    bpy.ops.surefoot.simulate_scene()
    assert shot.decisions[0].plan == ["Fetch Key", "Open Door", "Flee"]


@pytest.mark.parametrize("planner", [N.HTN, N.GOAP])
def test_a_plan_says_why_there_is_none_tries_again_and_replans(pair, planner):
    shot = pair(seconds=6.0)

    def way(name, fact):
        return Draft(
            N.ACTION, Draft(N.WAIT, Seconds=9.0), label=name, conditions=(fact,), effects=(Effect("done"),)
        )

    ways = (
        way("Early", Fact("clock", Comparison.LESS, 3.0)),
        way("Late", Fact("clock", Comparison.AT_LEAST, 3.0)),
    )
    wait = Fact("clock", Comparison.GREATER, 0.5)
    if planner is N.HTN:
        parts = [Draft(N.TASK, *(Draft(N.METHOD, one, conditions=(wait,)) for one in ways), label="Go")]
    else:
        for one in ways:
            one.node = replace(one.node, conditions=(*one.node.conditions, wait))
        parts = [Draft(N.GOAL, conditions=(Fact("done"),), label="Go"), *ways]
    shot.give(Draft(planner, *parts), Variable("done"), Variable("clock", ValueType.NUMBER, sense=Sense.TIME))
    bpy.ops.surefoot.simulate_scene()
    firsts = {tuple(one.plan): one.time for one in reversed(shot.decisions)}
    assert firsts == pytest.approx({(): 0.0, ("Early",): 1.0, ("Late",): 3.0}, abs=0.11)
    assert any('"Go"' in message for message in shots.report(shot.rig).messages)


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        (Draft(N.GO_TO, label="Here"), 'Node "Here" .* has no target for Place'),
        (
            Draft(N.WAIT, Seconds=Draft(N.SENSE), label="Here"),
            'Node "Here" .* needs a Number .* gives a Boolean',
        ),
        (Draft(N.SUBTREE, tree="Main", label="Here"), 'Node "Here" .* makes "Main" run itself'),
        (Draft(N.SEQUENCE, label="Here"), 'Node "Here" .* linked back to itself'),
        (Draft(N.SKILL, skill="fly", label="Here"), 'Node "Here" .* unknown skill "fly"'),
        (Draft(N.GOAP, Draft(N.WAIT), label="Here"), 'Node "Here" .* cannot plan with "Wait"'),
        (Draft(N.SET, variable="__import__('os')", label="Here"), 'Node "Here" .* unknown variable'),
    ],
)
def test_check_names_the_node(pair, body, fault):
    shot = pair()
    shot.give(body)
    if body.node.type is N.SEQUENCE:
        node = shot.rig.surefoot.controller.behaviour.trees[0].nodes[1]
        node.children = node.name
    first = find_problems(shot.rig, shot.scene, bpy.context.view_layer)[0]
    with pytest.raises(RuntimeError, match=fault) as refusal:
        bpy.ops.surefoot.simulate_scene()
    assert first.fatal and first.text in str(refusal.value)
    bpy.ops.surefoot.check()
    bpy.ops.surefoot.show_problem(index=0)
    (shown,) = editor.editors()
    assert [node.label for node in shown.nodes if node.select] == [shown.nodes.active.label] == ["Here"]


def test_check_counts_the_inputs_and_events_of_nodes(pair):
    shot = pair()
    controller = shot.rig.surefoot.controller
    controller.inputs.add().name = "alarm"
    waiting = controller.machines[0].transitions[0].conditions.add()
    waiting.subject, waiting.name = "EVENT", "shout"

    def complaints():
        found = find_problems(shot.rig, shot.scene, bpy.context.view_layer)
        return [problem for problem in found if '"alarm"' in problem.text or '"shout"' in problem.text]

    assert len(complaints()) == 2
    shot.give(Draft(N.SEQUENCE, Draft(N.INPUT, input="alarm"), Draft(N.EVENT, event="shout")))
    assert not complaints()
    assert editing.uses_of(controller.inputs["alarm"]) == ['the node "Set Input"']


def test_a_tree_that_is_made_in_the_editor_runs(pair):
    shot = pair()
    goal = shots.empty("Goal", (2, 0, 0))
    bpy.ops.surefoot.edit_behaviour()
    (shown,) = editor.editors()
    steps, go, wait = (shown.nodes.new(editor.node_idname(kind)) for kind in (N.SEQUENCE, N.GO_TO, N.WAIT))
    editor.sync(shown)
    reroute = shown.nodes.new("NodeReroute")
    shown.links.new(shown.nodes[0].outputs[0], reroute.inputs[0])
    for origin, node in (
        (lambda: reroute.outputs[0], steps),
        (lambda: steps.outputs[0], wait),
        (lambda: steps.outputs[1], go),
    ):
        shown.links.new(origin(), node.inputs[0])
        editor.sync(shown)
    editor.stored_node(go).inputs["Place"].target = goal
    editor.stored_node(wait).inputs["Seconds"].number = 99.0
    wait.mute = True
    editor.sync(shown)
    bpy.ops.surefoot.simulate_scene()
    assert shot.path()[-1] == pytest.approx((2, 0, 0), abs=0.05)
    shot.scene.frame_set(10)
    assert [node.use_custom_color for node in (steps, go, wait)] == [True, True, False]


@pytest.mark.parametrize("preset", ["GUARD", "PATROL", "WANDER", "FLEE", "FIGHT", "COMPANION"])
def test_a_preset_opens_in_the_editor_unchanged_and_travels_in_json(pair, preset, tmp_path):
    shot = pair()
    bpy.ops.surefoot.add_behaviour(preset=preset, target="Hero")
    made = read_controller(shot.rig).behaviour
    bpy.ops.surefoot.edit_behaviour()
    editor.sync_all()
    (shown,), opened = editor.editors(), read_controller(shot.rig).behaviour
    for old, new in zip(made.trees[0].nodes, opened.trees[0].nodes, strict=True):
        assert replace(old, inputs=()) == replace(new, inputs=()) and set(old.inputs) <= set(new.inputs)
    assert len(shown.links) == len(shown.nodes) - 1 and all(link.is_valid for link in shown.links)
    assert not [
        one for one in find_problems(shot.rig, shot.scene, bpy.context.view_layer) if "Node" in one.text
    ]
    bpy.ops.surefoot.export_controller(filepath=str(tmp_path / "mind.json"))
    bpy.ops.surefoot.remove_behaviour()
    bpy.ops.surefoot.import_controller(filepath=str(tmp_path / "mind.json"))
    assert read_controller(shot.rig).behaviour == opened


def test_making_a_subtree_changes_no_decision(pair):
    shot = pair((3, -8, 0))
    shot.behave("GUARD")
    before = shot.path()
    bpy.ops.surefoot.edit_behaviour()
    trees.make_subtree(next(node for node in editor.editors()[0].nodes if node.label == "Chase"))
    assert [tree.name for tree in shot.rig.surefoot.controller.behaviour.trees] == [
        "Guard",
        "Search",
        "Chase",
    ]
    bpy.ops.surefoot.simulate_scene()
    assert shot.path() == pytest.approx(before, abs=1e-5)


@pytest.mark.parametrize("link", [False, True])
def test_a_behaviour_survives_append_and_link(pair, link, tmp_path):
    shot = pair()
    bpy.ops.surefoot.add_behaviour(preset="GUARD", target="Hero")
    bpy.ops.surefoot.edit_behaviour()
    name, made = shot.rig.name, read_controller(shot.rig).behaviour
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "guard.blend"), copy=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "guard.blend"), link=link) as (_, wanted):
        wanted.objects = [name]
    brought = read_controller(wanted.objects[0]).behaviour
    assert brought.trees == made.trees and brought.target.startswith("Hero")
