"""Builds the running tree of a behaviour that has passed its check. Nothing in it is ever run as code."""

import math
import operator
from collections.abc import Callable
from typing import Any

from ...model.behaviour.choices import Arithmetic, Gate, NodeType
from ...model.behaviour.graph import Behaviour, BehaviourNode, BehaviourTree
from ...model.behaviour.shapes import PLAN_PARTS, SHAPES, input_of, shape_of
from ...model.orders import Order, OrderKind
from . import leaves, tree
from .blackboard import Blackboard, Reader, constant
from .leaves import Instant, Lasting, Sockets
from .mind import Mind
from .planning import COMPARE, CompoundTask, Method, PlanAction
from .plans import GoalPlan, PlanGoal, PlanNode, TaskPlan
from .tree import TreeNode

GLANCE = math.radians(30.0), math.radians(65.0)
N = NodeType
LASTING: dict[NodeType, type[Lasting]] = {
    N.GO_TO: leaves.GoToLeaf,
    N.FOLLOW: leaves.FollowLeaf,
    N.FACE: leaves.PlaceLeaf,
    N.STOP: leaves.OrderLeaf,
    N.WANDER: leaves.WanderLeaf,
    N.PATROL: leaves.PatrolLeaf,
    N.USE: leaves.UseLeaf,
    N.SKILL: leaves.SkillLeaf,
}
ARITHMETIC: dict[Arithmetic, Callable[[float, float], float]] = {
    Arithmetic.ADD: operator.add,
    Arithmetic.SUBTRACT: operator.sub,
    Arithmetic.MULTIPLY: operator.mul,
    Arithmetic.DIVIDE: lambda a, b: a / b if b else 0.0,
    Arithmetic.MINIMUM: min,
    Arithmetic.MAXIMUM: max,
}


class Brain:
    """A behaviour's running tree."""

    def __init__(self, behaviour: Behaviour, mind: Mind, in_use: Callable[[], list[str]]) -> None:
        """`in_use` names the objects that other characters are using."""
        self.behaviour, self.mind, self.in_use = behaviour, mind, in_use
        self.starting: list[Lasting] = []
        self.lasting: list[Lasting] = []
        self.planners: list[PlanNode] = []
        self.board = Blackboard(behaviour.trees[0].variables, mind.sensed)
        self.root = _Builder(self, behaviour.trees[0], self.board).root()

    def tick(self) -> None:
        self.root.tick()
        for leaf in self.starting:
            if leaf.status is tree.RUNNING and not leaf.started:
                leaf.started = True
                leaf.start()
        self.starting.clear()


class _Subtree(tree.Decorator):
    """Hands its sockets to the subtree's parameters: linked ones at each tick, others as it begins."""

    def __init__(self, root: TreeNode, board: Blackboard, sockets: Sockets, linked: set[str]) -> None:
        super().__init__([root])
        self._board, self._sockets, self._linked = board, sockets, linked

    def begin(self) -> None:
        for name in self._sockets.keys() - self._linked:
            self._board[name] = self._sockets[name]()

    def update(self) -> tree.TickStatus:
        for name, read in self._sockets.items():
            if name in self._linked:
                self._board[name] = read()
        return super().update()


class _Builder:
    def __init__(self, brain: Brain, graph: BehaviourTree, board: Blackboard) -> None:
        self._brain, self._mind, self._graph, self._board = brain, brain.mind, graph, board

    def root(self) -> TreeNode:
        return self._node(self._graph.root or BehaviourNode(type=N.ROOT))

    def _children(self, node: BehaviourNode) -> list[BehaviourNode]:
        """A muted decorator stays, to pass its child on."""
        children = (self._graph.by_name[name] for name in node.children)
        return [
            one
            for one in children
            if not one.muted
            or (SHAPES[one.type].children == 1 and one.children and one.type not in PLAN_PARTS)
        ]

    def _node(self, node: BehaviourNode) -> TreeNode:
        made = (
            tree.Decorator(self._below(node)) if node.muted else self._running_form(node, self._sockets(node))
        )
        made.name = (self._graph.name, node.name)
        return made

    def _below(self, node: BehaviourNode) -> list[TreeNode]:
        return [self._node(child) for child in self._children(node)]

    def _running_form(self, node: BehaviourNode, sockets: Sockets) -> TreeNode:
        mind = self._mind
        if node.type in LASTING:
            leaf = LASTING[node.type](mind, node, sockets, self._brain.starting)
            if isinstance(leaf, leaves.UseLeaf):
                leaf.users = self._brain.in_use
            self._brain.lasting.append(leaf)
            return leaf
        match node.type:
            case N.SEQUENCE | N.SELECTOR:
                return tree.Series(
                    self._below(node), tree.SUCCESS if node.type is N.SEQUENCE else tree.FAILURE, node.memory
                )
            case N.PARALLEL:
                return tree.Parallel(self._below(node), node.any_child)
            case N.RANDOM:
                return tree.RandomChoice(self._below(node), mind.chance)
            case N.SUBTREE:
                return self._subtree(node, sockets)
            case N.CONDITION:
                return tree.Guarded(self._below(node), sockets["If"])
            case N.LOOP:
                return tree.Looped(self._below(node), sockets["Times"])
            case N.TIME_LIMIT | N.COOLDOWN | N.WAIT:
                timed = {N.TIME_LIMIT: tree.TimeLimited, N.COOLDOWN: tree.CooledDown, N.WAIT: tree.Waiting}
                return timed[node.type](self._below(node), sockets["Seconds"], mind.time)
            case N.INVERT:
                return tree.Inverted(self._below(node))
            case N.LOOK:
                return Instant(lambda: mind.look(Order(OrderKind.LOOK, *(sockets["Place"]() or ()))))
            case N.GLANCE:
                return Instant(
                    lambda: mind.look(
                        Order(
                            OrderKind.LOOK, angle=mind.chance.choice((-1, 1)) * mind.chance.uniform(*GLANCE)
                        )
                    )
                )
            case N.SET:
                return Instant(lambda: self._board.__setitem__(node.variable, sockets["Value"]()))
            case N.INPUT:
                return Instant(lambda: mind.set_input(node.input, sockets["Value"]()))
            case N.EVENT:
                return Instant(lambda: mind.fire(node.event))
            case N.FORGET:
                return Instant(mind.perception.forget)
            case N.HTN | N.GOAP:
                self._brain.planners.append(
                    planner := self._task_plan(node) if node.type is N.HTN else self._goal_plan(node)
                )
                return planner
        return tree.Decorator(self._below(node))

    def _subtree(self, node: BehaviourNode, sockets: Sockets) -> TreeNode:
        called = self._brain.behaviour.tree_named(node.tree) or BehaviourTree()
        board = Blackboard(called.variables, self._mind.sensed, self._brain.board)
        linked = {one.name for one in node.inputs if one.source}
        return _Subtree(_Builder(self._brain, called, board).root(), board, sockets, linked)

    def _sockets(self, node: BehaviourNode) -> Sockets:
        sockets = {}
        for socket in shape_of(self._brain.behaviour, self._graph, node).sockets:
            given = input_of(node, socket)
            source = self._graph.by_name.get(given.source)
            sockets[socket.name] = (
                self._reader(source) if source and not source.muted else _always(constant(given, socket.type))
            )
        return sockets

    def _reader(self, node: BehaviourNode) -> Reader:
        mind, sockets = self._mind, self._sockets(node)
        a, b = [*sockets.values(), bool, bool][:2]
        match node.type:
            case N.VARIABLE:
                return lambda: self._board[node.variable]
            case N.SENSE:
                return lambda: mind.sensed(node.sense)
            case N.COMPARE:
                return lambda: COMPARE[node.comparison](a(), b())
            case N.MATH:
                return lambda: ARITHMETIC[node.arithmetic](a(), b())
            case N.LOGIC:
                gates = {
                    Gate.AND: lambda: a() and b(),
                    Gate.OR: lambda: a() or b(),
                    Gate.NOT: lambda: not a(),
                }
                return gates[node.gate]
            case N.CHANCE:
                return lambda: mind.chance.uniform(a(), b())
            case N.DISTANCE:
                return lambda: (
                    math.dist(*map(mind.position, places)) if all(places := (a(), b())) else math.inf
                )
        return lambda: node.event in mind.events

    def _action(self, node: BehaviourNode, doers: dict[PlanAction, TreeNode]) -> PlanAction:
        action = PlanAction(node.title, node.conditions, node.effects, node.cost)
        doers[action] = self._node(node)
        return action

    def _goal_plan(self, node: BehaviourNode) -> PlanNode:
        doers: dict[PlanAction, TreeNode] = {}
        goals = []
        for child in self._children(node):
            if child.type is N.GOAL:
                goals.append(PlanGoal(child.title, child.priority, child.conditions))
            else:
                self._action(child, doers)
        planner = GoalPlan(doers, self._board, self._mind.time)
        planner.goals = sorted(goals, key=lambda goal: -goal.priority)
        return planner

    def _task_plan(self, node: BehaviourNode) -> PlanNode:
        doers: dict[PlanAction, TreeNode] = {}
        made: dict[str, PlanAction | CompoundTask] = {}

        def task_of(part: BehaviourNode) -> PlanAction | CompoundTask:
            if part.type is N.TASK_CALL:
                part = next(one for one in self._graph.nodes if one.type is N.TASK and one.title == part.task)
            if part.name not in made and part.type is N.ACTION:
                made[part.name] = self._action(part, doers)
            elif part.name not in made:
                made[part.name] = task = CompoundTask(part.title)
                task.methods.extend(
                    Method(one.conditions, [*map(task_of, self._children(one))])
                    for one in self._children(part)
                )
            return made[part.name]

        tasks = [*map(task_of, self._children(node))]
        planner = TaskPlan(doers, self._board, self._mind.time)
        planner.tasks = tasks
        return planner


def _always(value: Any) -> Reader:
    return lambda: value
