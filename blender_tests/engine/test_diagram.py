from dataclasses import replace
from itertools import combinations, pairwise

from hypothesis import given, seed, settings
from hypothesis import strategies as st

from surefoot.engine.authoring.defaults import default_machines
from surefoot.engine.diagrams import machine as diagrams
from surefoot.engine.diagrams.blend_space import chart_of
from surefoot.engine.diagrams.grid import Rect
from surefoot.engine.diagrams.machine import NodeKind, Pick, diagram_of
from surefoot.engine.model.machines import Machine, State, Transition
from surefoot.engine.model.motions import Motion, Sample, Space

BODY = default_machines()[0]
NAMES = st.sampled_from(["", "A", "B", "C", "D", "a name that is far too long for a box", "up", "down"])
GROUPS = st.lists(st.sampled_from(["up", "down", "left"]), max_size=3).map(tuple)
MACHINES = st.builds(
    Machine,
    states=st.lists(st.builds(State, name=NAMES, groups=GROUPS), max_size=8).map(tuple),
    transitions=st.lists(st.builds(Transition, source=NAMES, target=NAMES), max_size=8).map(tuple),
)


@seed(1)
@settings(max_examples=40, deadline=None)
@given(MACHINES)
def test_any_machine_is_laid_out_clearly_and_always_alike(machine):
    diagram = diagram_of(machine)
    assert sum(node.kind is NodeKind.STATE for node in diagram.boxes) == len(machine.states)
    for first, second in combinations(diagram.boxes.values(), 2):
        assert not first.cells() & second.cells()
    for group, frame in diagram.frames.items():
        for node, box in diagram.boxes.items():
            belongs = node.kind is NodeKind.STATE and group in machine.states[node.number].groups
            assert box.cells() & frame.cells() == (box.cells() if belongs else set())
    boxed = set().union(*(box.cells() for box in diagram.boxes.values()))
    for way, arrow in zip(machine.transitions, diagram.arrows, strict=True):
        cells = set().union(*(Rect(*min(ends), *max(ends)).cells() for ends in pairwise(arrow)))
        assert cells & boxed <= {arrow[0], arrow[-1]}
        assert any(node.name == way.target and arrow[-1] in box.edge() for node, box in diagram.boxes.items())
    diagrams._diagram.cache_clear()
    assert diagram_of(machine) == diagram


def test_every_state_and_transition_of_the_default_body_can_be_clicked():
    diagram = diagram_of(BODY)
    assert set(diagram.frames) == {"alive", "standing", "passing"}
    for node, box in diagram.boxes.items():
        assert diagram.pick(box.centre) == (Pick("states", node.number) if node.name else None)
    for number, (*_, (x, y), (tip_x, tip_y)) in enumerate(diagram.arrows):
        near_tip = (tip_x + 0.2 * (x - tip_x), tip_y + 0.2 * (y - tip_y))
        assert diagram.pick(near_tip) == Pick("transitions", number)
    assert diagram.pick((0.0, 0.0)) is None


def test_editing_a_fade_keeps_the_layout():
    slower = tuple(replace(way, fade=2.0) for way in BODY.transitions)
    assert diagram_of(replace(BODY, transitions=slower)) is diagram_of(BODY)


def test_a_chart_has_y_up_and_picks_samples_past_empty_ones():
    samples = (Sample(), Sample("a"), Sample("b", x=2.0), Sample("c", y=50.0))
    chart = chart_of(Motion(space=Space.PLANE, samples=samples))
    origin, right, up = chart.dots
    assert right[0] > origin[0] and up[1] < origin[1]
    assert (len(chart.triangles), len(chart.lines)) == (1, 3)
    assert chart.pick(up) == Pick("samples", 3)
    assert not Rect(0, 0, *chart.size).distance(chart.spot((1e6, -1e6)))
    assert chart_of(Motion()).pick(origin) is None
