"""Seeded random trees and plans, against py-trees, GTPyhop and pyperplan."""

import itertools
from random import Random

import pytest

from blender_tests.support.corpus import missing
from surefoot.engine.inputs.behaviour import planning, tree
from surefoot.engine.inputs.behaviour.planning import CompoundTask, Method, PlanAction
from surefoot.engine.model.behaviour.choices import Comparison
from surefoot.engine.model.behaviour.graph import Effect, Fact

pytestmark = pytest.mark.oracle
NAMES = "abcdef"


def oracle(name):
    try:
        return __import__(name, fromlist=["_"])
    except ImportError:
        return missing(f"{name} is not installed")


class Scripted(tree.TreeNode):
    def __init__(self, script, log):
        super().__init__()
        self.script, self.log = script, log

    def begin(self):
        self.log.append("begin")

    def update(self):
        self.log.append(status := self.script[len(self.log) % len(self.script)])
        return tree.TickStatus[status]

    def end(self):
        self.log.append("end")


def twin_trees(py_trees, chance, depth, logs):
    """The same random tree twice, with a pair of logs for each leaf."""
    status = py_trees.common.Status

    class Theirs(py_trees.behaviour.Behaviour):
        def initialise(self):
            self.log.append("begin")
            self.is_on = True

        def update(self):
            self.log.append(said := self.script[len(self.log) % len(self.script)])
            return status[said]

        def terminate(self, _):
            if getattr(self, "is_on", False):
                self.log.append("end")
            self.is_on = False

    kind = chance.choice(["sequence", "selector", "parallel", "invert", "leaf"]) if depth else "leaf"
    if kind == "leaf":
        theirs = Theirs("leaf")
        theirs.script, theirs.log = chance.choices(["RUNNING", "RUNNING", "SUCCESS", "FAILURE"], k=7), []
        logs.append((mine := [], theirs.log))
        return Scripted(theirs.script, mine), theirs
    count = 1 if kind == "invert" else chance.randint(1, 4)
    mine, theirs = zip(*(twin_trees(py_trees, chance, depth - 1, logs) for _ in range(count)), strict=True)
    flag, policies = chance.random() < 0.5, py_trees.common.ParallelPolicy
    if kind == "invert":
        return tree.Inverted(mine), py_trees.decorators.Inverter(kind, theirs[0])
    if kind == "parallel":
        policy = policies.SuccessOnOne() if flag else policies.SuccessOnAll(synchronise=True)
        return tree.Parallel(mine, flag), py_trees.composites.Parallel(kind, policy, theirs)
    made = py_trees.composites.Sequence if kind == "sequence" else py_trees.composites.Selector
    return tree.Series(mine, tree.SUCCESS if kind == "sequence" else tree.FAILURE, flag), made(
        kind, flag, theirs
    )


def test_random_trees_tick_as_py_trees_does():
    py_trees, seen = oracle("py_trees"), set()
    for seed in range(300):
        logs = []
        mine, theirs = twin_trees(py_trees, Random(seed), 3, logs)
        for _ in range(20):
            theirs.tick_once()
            assert mine.tick().name == theirs.status.name, seed
            assert all(ours == others for ours, others in logs), seed
            seen.add(mine.status)
    assert len(seen) == 3


def random_action(chance, name, cost=1.0):
    needs = [Fact(one, value=1.0) for one in chance.sample(NAMES, chance.randint(0, 2))]
    changes = [Effect(one, value=float(chance.random() < 0.7)) for one in chance.sample(NAMES, 2)]
    return PlanAction(name, tuple(needs), tuple(changes), cost)


def test_goal_plans_cost_what_pyperplan_finds():
    tasks, search = oracle("pyperplan.task"), oracle("pyperplan.search")
    solved = 0
    for seed in range(200):
        chance = Random(seed)
        actions = [random_action(chance, str(number), chance.randint(1, 3)) for number in range(7)]
        facts, goal = {one: float(chance.random() < 0.3) for one in NAMES}, chance.sample(NAMES, 3)
        # Its actions all cost one, so each of ours becomes a chain of as many as it costs.
        operators = []
        for action in actions:
            links = ["free", *(f"{action.name}.{step}" for step in range(1, action.cost)), "free"]
            for step, (before, after) in enumerate(itertools.pairwise(links)):
                effects = action.effects if step == action.cost - 1 else ()
                needs = {before, *(fact.variable for fact in action.conditions)}
                adds, drops = ({e.variable for e in effects if e.value == value} for value in (1.0, 0.0))
                operators.append(
                    tasks.Operator(f"{action.name}.{step}", needs, adds | {after}, drops | {before})
                )
        start = frozenset(["free", *(name for name, value in facts.items() if value)])
        theirs = search.breadth_first_search(
            tasks.Task("", set(), start, frozenset([*goal, "free"]), operators)
        )
        mine = planning.cheapest_plan([Fact(name) for name in goal], actions, facts).actions
        assert (mine is None) == (theirs is None), seed
        if mine:
            solved += 1
            assert sum(action.cost for action in mine) == len(theirs), seed
            assert not planning.unmet([Fact(name) for name in goal], planning.outcome(mine, facts))
    assert solved > 50


def test_task_plans_are_those_of_gtpyhop():
    gtpyhop, solved = oracle("gtpyhop"), 0
    gtpyhop.set_verbose_level(0)
    gtpyhop.set_recursive_planning(True)

    def as_action(action):
        def act(state):
            if not planning.unmet(action.conditions, state.facts):
                state.facts = planning.applied(action.effects, state.facts)
                state.steps += 1  # It leaves out of its plans an action that changes nothing.
                return state
            return None

        act.__name__ = action.name
        return act

    def as_method(method):
        return lambda state: (
            False
            if planning.unmet(method.conditions, state.facts)
            else [(one.name,) for one in method.subtasks]
        )

    for seed in range(150):
        chance = Random(seed)
        gtpyhop.Domain(f"domain {seed}")
        known = [random_action(chance, f"act{number}") for number in range(5)]
        gtpyhop.declare_actions(*map(as_action, known))
        for number in range(4):
            conditions = [random_action(chance, "").conditions[:1] for _ in range(3)]
            task = CompoundTask(
                f"task{number}", [Method(one, chance.choices(known, k=2)) for one in conditions]
            )
            gtpyhop.declare_task_methods(task.name, *map(as_method, task.methods))
            known.append(task)
        state = gtpyhop.State("start")
        state.facts = facts = {one: float(chance.random() < 0.5) for one in NAMES}
        state.steps = 0
        mine = planning.decompose(known[-2:], facts).actions
        theirs = gtpyhop.find_plan(state, [(task.name,) for task in known[-2:]])
        assert ([(action.name,) for action in mine] if mine else None) == (theirs or None), seed
        solved += bool(mine)
    assert 30 < solved < 150


def test_a_plan_can_need_one_action_twice():
    mine = PlanAction("mine", effects=(Effect("gold", add=True),))
    buy = PlanAction(
        "buy", (Fact("gold", Comparison.AT_LEAST, 1),), (Effect("gold", True, -1), Effect("pick"))
    )
    found = planning.cheapest_plan([Fact("pick"), Fact("gold")], [buy, mine], {"gold": 0.0, "pick": 0.0})
    assert [action.name for action in found.actions] == ["mine", "buy", "mine"]


@pytest.mark.parametrize("planner", ["goal", "task"])
def test_an_endless_search_is_bounded_and_says_so(planner):
    mine, again = PlanAction("mine", effects=(Effect("gold", add=True),)), CompoundTask("again")
    again.methods.append(Method((), [mine, again]))
    facts = {"gold": 0.0}
    found = (
        planning.decompose([again], facts)
        if planner == "task"
        else planning.cheapest_plan([Fact("gold", value=-1)], [mine], facts)
    )
    assert found == (None, "no plan was found in 2000 steps")
