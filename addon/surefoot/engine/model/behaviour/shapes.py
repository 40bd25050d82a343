"""What each type of node has: its settings, its input sockets, its children and its value."""

from typing import NamedTuple

from .choices import Gate, NodeType, ValueType
from .graph import Behaviour, BehaviourNode, BehaviourTree, NodeInput

MANY = 64
"""Children of one node."""


class Socket(NamedTuple):
    name: str
    type: ValueType
    default: float = 0.0
    required: bool = False

    @property
    def unlinked(self) -> NodeInput:
        on = self.type is ValueType.BOOLEAN and bool(self.default)
        return NodeInput(self.name, on=on, number=self.default if self.type is ValueType.NUMBER else 0.0)


class NodeShape(NamedTuple):
    menu: str
    settings: tuple[str, ...] = ()
    sockets: tuple[Socket, ...] = ()
    children: int = 0
    """At most."""
    gives: ValueType | None = None


FLOW, DECORATORS, ORDERS, STEPS, PLANS, VALUES = "Flow", "Decorators", "Orders", "Steps", "Plans", "Values"
BOOLEAN, NUMBER, PLACE = ValueType
_PLACE, _RUN = Socket("Place", PLACE, required=True), Socket("Run", BOOLEAN)
_SECONDS = Socket("Seconds", NUMBER, 1.0)
_NUMBERS = (Socket("A", NUMBER), Socket("B", NUMBER))

SHAPES = {
    NodeType.ROOT: NodeShape(FLOW, children=1),
    NodeType.SEQUENCE: NodeShape(FLOW, ("memory",), children=MANY),
    NodeType.SELECTOR: NodeShape(FLOW, ("memory",), children=MANY),
    NodeType.PARALLEL: NodeShape(FLOW, ("any_child",), children=MANY),
    NodeType.RANDOM: NodeShape(FLOW, children=MANY),
    NodeType.SUBTREE: NodeShape(FLOW, ("tree",)),
    NodeType.CONDITION: NodeShape(DECORATORS, (), (Socket("If", BOOLEAN, 1.0),), 1),
    NodeType.LOOP: NodeShape(DECORATORS, (), (Socket("Times", NUMBER),), 1),
    NodeType.TIME_LIMIT: NodeShape(DECORATORS, (), (_SECONDS,), 1),
    NodeType.COOLDOWN: NodeShape(DECORATORS, (), (_SECONDS,), 1),
    NodeType.INVERT: NodeShape(DECORATORS, children=1),
    NodeType.GO_TO: NodeShape(ORDERS, ("jumps",), (_PLACE, Socket("Distance", NUMBER), _RUN)),
    NodeType.FOLLOW: NodeShape(ORDERS, ("jumps",), (_PLACE, Socket("Distance", NUMBER, 2.0), _RUN)),
    NodeType.FACE: NodeShape(ORDERS, (), (_PLACE,)),
    NodeType.STOP: NodeShape(ORDERS),
    NodeType.WANDER: NodeShape(ORDERS, (), (Socket("Place", PLACE), Socket("Radius", NUMBER, 5.0), _RUN)),
    NodeType.PATROL: NodeShape(ORDERS, ("curve",), (_RUN,)),
    NodeType.USE: NodeShape(ORDERS, ("skill",), (_PLACE,)),
    NodeType.SKILL: NodeShape(STEPS, ("skill",)),
    NodeType.LOOK: NodeShape(STEPS, (), (Socket("Place", PLACE),)),
    NodeType.GLANCE: NodeShape(STEPS),
    NodeType.WAIT: NodeShape(STEPS, (), (_SECONDS,)),
    NodeType.SET: NodeShape(STEPS, ("variable",)),
    NodeType.INPUT: NodeShape(STEPS, ("input",), (Socket("Value", NUMBER, 1.0),)),
    NodeType.EVENT: NodeShape(STEPS, ("event",)),
    NodeType.FORGET: NodeShape(STEPS),
    NodeType.HTN: NodeShape(PLANS, children=MANY),
    NodeType.TASK: NodeShape(PLANS, children=MANY),
    NodeType.METHOD: NodeShape(PLANS, ("conditions",), children=MANY),
    NodeType.TASK_CALL: NodeShape(PLANS, ("task",)),
    NodeType.GOAP: NodeShape(PLANS, children=MANY),
    NodeType.GOAL: NodeShape(PLANS, ("priority", "conditions")),
    NodeType.ACTION: NodeShape(PLANS, ("cost", "conditions", "effects"), children=1),
    NodeType.VARIABLE: NodeShape(VALUES, ("variable",), gives=BOOLEAN),
    NodeType.SENSE: NodeShape(VALUES, ("sense",), gives=BOOLEAN),
    NodeType.COMPARE: NodeShape(VALUES, ("comparison",), _NUMBERS, gives=BOOLEAN),
    NodeType.MATH: NodeShape(VALUES, ("arithmetic",), _NUMBERS, gives=NUMBER),
    NodeType.LOGIC: NodeShape(VALUES, ("gate",), (Socket("A", BOOLEAN), Socket("B", BOOLEAN)), gives=BOOLEAN),
    NodeType.CHANCE: NodeShape(VALUES, (), (Socket("From", NUMBER), Socket("To", NUMBER, 1.0)), gives=NUMBER),
    NodeType.DISTANCE: NodeShape(
        VALUES, (), (Socket("A", PLACE, required=True), Socket("B", PLACE, required=True)), gives=NUMBER
    ),
    NodeType.FIRED: NodeShape(VALUES, ("event",), gives=BOOLEAN),
}

_TASKS = (NodeType.TASK, NodeType.TASK_CALL, NodeType.ACTION)
PLAN_CHILDREN = {
    NodeType.HTN: _TASKS,
    NodeType.METHOD: _TASKS,
    NodeType.TASK: (NodeType.METHOD,),
    NodeType.GOAP: (NodeType.GOAL, NodeType.ACTION),
}
"""The only children that the parts of a plan take."""
PLAN_PARTS = {kind for kinds in PLAN_CHILDREN.values() for kind in kinds}


def shape_of(behaviour: Behaviour, tree: BehaviourTree, node: BehaviourNode) -> NodeShape:
    """The shape of its type, with the sockets and the value that its own settings choose."""
    shape = SHAPES[node.type]
    if node.type is NodeType.SENSE:
        return shape._replace(gives=node.sense.value_type)
    if node.type is NodeType.LOGIC and node.gate is Gate.NOT:
        return shape._replace(sockets=shape.sockets[:1])
    if node.type is NodeType.SUBTREE and (called := behaviour.tree_named(node.tree)):
        defaults = {BOOLEAN: "on", NUMBER: "number"}
        sockets = (
            Socket(
                one.name, one.type, float(getattr(one, defaults[one.type])) if one.type in defaults else 0.0
            )
            for one in called.variables
        )
        return shape._replace(sockets=tuple(sockets))
    if "variable" in shape.settings and (variable := behaviour.variable(tree, node.variable)):
        if shape.gives:
            return shape._replace(gives=variable.type)
        return shape._replace(sockets=(Socket("Value", variable.type),))
    return shape


def input_of(node: BehaviourNode, socket: Socket) -> NodeInput:
    return next((one for one in node.inputs if one.name == socket.name), socket.unlinked)
