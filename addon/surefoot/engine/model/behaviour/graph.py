"""A behaviour: what a character senses, and the trees of nodes by which it decides."""

from dataclasses import dataclass
from functools import cached_property
from math import radians, tau

from ...schema import Link, Names, Unit, setting, stored_as
from .choices import Arithmetic, Comparison, Gate, NodeType, Sense, ValueType


@stored_as("BehaviourVariable")
@dataclass(frozen=True)
class Variable:
    name: str = setting("variable", "Name", "What nodes and plans call it")
    type: ValueType = setting(ValueType.BOOLEAN, "Type", "What values it holds")
    on: bool = setting(False, "Value", "Its value at the start")
    number: float = setting(0.0, "Value", "Its value at the start")
    target: str = setting("", "Value", "Its value at the start", link=Link.OBJECT)
    sense: Sense = setting(
        Sense.NONE, "Follows", "A sense that keeps it up to date, so that plans can use it"
    )


@stored_as("BehaviourInput")
@dataclass(frozen=True)
class NodeInput:
    name: str = setting("", "Socket", "The socket that this is the value of")
    source: str = setting("", "From", "The node that gives the value, if it is linked")
    on: bool = setting(False, "Value", "The value while nothing is linked")
    number: float = setting(0.0, "Value", "The value while nothing is linked")
    target: str = setting("", "Value", "The value while nothing is linked", link=Link.OBJECT)


@stored_as("BehaviourFact")
@dataclass(frozen=True)
class Fact:
    variable: str = setting("", "Variable", "A variable of the behaviour")
    test: Comparison = setting(Comparison.EQUAL, "Test", "How the two are compared")
    value: float = setting(1.0, "Value", "What it is compared with; true is 1 and false is 0")

    def __str__(self) -> str:
        return f"{self.variable} {self.test.label} {self.value:g}"


@stored_as("BehaviourEffect")
@dataclass(frozen=True)
class Effect:
    variable: str = setting("", "Variable", "A variable of the behaviour")
    add: bool = setting(False, "Add", "Add the value to the variable, instead of replacing it")
    value: float = setting(1.0, "Value", "The new value; true is 1 and false is 0")


@stored_as("BehaviourNode")
@dataclass(frozen=True)
class BehaviourNode:
    """Each type of node uses a few of these settings; `shapes.py` says which."""

    name: str = setting("", "Name", "What other nodes call it")
    type: NodeType = setting(NodeType.SEQUENCE, "Type", "What the node does")
    label: str = setting("", "Label", "What the editor, plans and messages call it")
    x: float = setting(0.0, "X", "Its place in the editor")
    y: float = setting(0.0, "Y", "Its place in the editor")
    muted: bool = setting(False, "Muted", "Leave it out. A muted decorator still runs its child")
    children: Names = setting((), "Children", "The nodes that it runs, in order")
    inputs: tuple[NodeInput, ...] = setting((), "Inputs", "The values of its sockets")
    memory: bool = setting(
        True, "Memory", "Go on with the running child, instead of checking those before it"
    )
    any_child: bool = setting(False, "Any Child", "Succeed as soon as one child does, instead of all")
    jumps: bool = setting(True, "Jumps", "Let the route jump gaps and drop from ledges")
    tree: str = setting("", "Tree", "The tree to run")
    task: str = setting("", "Task", "The label of a compound task")
    variable: str = setting("", "Variable", "A variable of the behaviour")
    skill: str = setting("", "Skill", "The skill to play", link=Link.SKILL)
    input: str = setting("", "Input", "The input to set", link=Link.INPUT)
    event: str = setting("", "Event", "The name of the event", link=Link.EVENT)
    curve: str = setting("", "Curve", "The curve to walk along", link=Link.OBJECT)
    sense: Sense = setting(Sense.SEES, "Sense", "What to find out")
    comparison: Comparison = setting(Comparison.LESS, "Test", "How the two are compared")
    arithmetic: Arithmetic = setting(Arithmetic.ADD, "Operation", "What to work out")
    gate: Gate = setting(Gate.AND, "Operation", "What to work out")
    cost: float = setting(1.0, "Cost", "What the action adds to the price of a goal plan", low=0.0)
    priority: int = setting(0, "Priority", "Of the goals that are not met, the highest is planned for first")
    conditions: tuple[Fact, ...] = setting((), "Conditions", "All of these must hold")
    effects: tuple[Effect, ...] = setting((), "Effects", "What the action changes once it is done")

    @property
    def title(self) -> str:
        return self.label or self.type.label


@stored_as("BehaviourTree")
@dataclass(frozen=True)
class BehaviourTree:
    KNOWN_BY = "name"

    name: str = setting("Main", "Name", "What Subtree nodes call it")
    variables: tuple[Variable, ...] = setting(
        (), "Variables", "The first tree's are the blackboard, and another's are its parameters"
    )
    nodes: tuple[BehaviourNode, ...] = setting((), "Nodes", "The tree's nodes")

    @cached_property
    def by_name(self) -> dict[str, BehaviourNode]:
        return {node.name: node for node in self.nodes}

    @property
    def root(self) -> BehaviourNode | None:
        return next((node for node in self.nodes if node.type is NodeType.ROOT), None)


@stored_as("Senses")
@dataclass(frozen=True)
class Senses:
    sight: float = setting(15.0, "Sight", "How far the character sees", unit=Unit.LENGTH, low=0.0)
    cone: float = setting(radians(130), "Cone", "How wide it sees", unit=Unit.ANGLE, low=0.0, high=tau)
    reaction: float = setting(
        0.3, "Reaction", "How long a target is in view before it is noticed", unit=Unit.TIME, low=0.0
    )
    hearing: float = setting(
        8.0, "Hearing", "How far away it hears a landing. Steps carry less far", unit=Unit.LENGTH, low=0.0
    )
    memory: float = setting(
        20.0, "Memory", "How long it remembers where the target was", unit=Unit.TIME, low=0.0
    )


@stored_as("Behaviour")
@dataclass(frozen=True)
class Behaviour:
    enabled: bool = setting(True, "Decide", "Let the behaviour steer the character")
    target: str = setting(
        "", "Target", "Whom it looks out for; empty means all of other teams", link=Link.OBJECT
    )
    seed: int = setting(0, "Seed", "Another number gives other random choices", low=0)
    senses: Senses = setting(Senses(), "Senses", "What the character can notice")
    trees: tuple[BehaviourTree, ...] = setting((), "Trees", "The first is run, and may run the others")

    def __bool__(self) -> bool:
        return self.enabled and bool(self.trees)

    def tree_named(self, name: str) -> BehaviourTree | None:
        return next((tree for tree in self.trees if tree.name == name), None)

    def variable(self, tree: BehaviourTree, name: str) -> Variable | None:
        """The tree's own variable of that name, or else the blackboard's."""
        return next((one for one in (*tree.variables, *self.trees[0].variables) if one.name == name), None)
