"""Finds what would stop a behaviour from running, and names the node."""

from collections.abc import Iterator
from typing import NamedTuple

from ...model.behaviour.choices import NodeType, Sense, ValueType
from ...model.behaviour.graph import BehaviourNode, BehaviourTree
from ...model.behaviour.shapes import PLAN_CHILDREN, PLAN_PARTS, SHAPES, input_of, shape_of
from ...model.controller import Controller

DEEPEST = 60
MOST_NODES = 5000
"""Once every subtree is put in its place."""
NEED_TARGET = {
    Sense.SEES,
    Sense.HEARS,
    Sense.REMEMBERS,
    Sense.TARGET,
    Sense.TARGET_DISTANCE,
    Sense.LAST_KNOWN,
}


class NodeFault(NamedTuple):
    tree: str
    node: BehaviourNode | None
    text: str
    fatal: bool = True

    def __str__(self) -> str:
        node = f'Node "{self.node.title}" of the' if self.node else "The"
        return f'{node} behaviour tree "{self.tree}" {self.text}'


def behaviour_faults(controller: Controller) -> list[NodeFault]:
    """Of the nodes that can run. One that is muted, or hangs from nothing, does no harm."""
    if not controller.behaviour:
        return []
    return list(dict.fromkeys(_Checker(controller).tree_faults(controller.behaviour.trees[0], ())))


Trail = tuple[tuple[str, str], ...]
"""The trees and nodes that lead to a node."""


class _Checker:
    def __init__(self, controller: Controller) -> None:
        self._behaviour = controller.behaviour
        self._known = {
            "skill": [skill.name for skill in controller.skills],
            "input": list(controller.input_kinds),
        }
        self._has_target = bool(controller.behaviour.target or controller.company.team)
        self._visits = 0

    def tree_faults(self, tree: BehaviourTree, trail: Trail) -> Iterator[NodeFault]:
        for variable in tree.variables:
            if variable.sense is not Sense.NONE and variable.sense.value_type is not variable.type:
                text = f'has the {variable.type.label} "{variable.name}" follow "{variable.sense.label}"'
                yield NodeFault(tree.name, None, f"{text}: make it a {variable.sense.value_type.label}")
        if tree.root is None:
            yield NodeFault(tree.name, None, "has no Start node: add one")
        else:
            yield from self._node_faults(tree, tree.root, trail)

    def _node_faults(self, tree: BehaviourTree, node: BehaviourNode, trail: Trail) -> Iterator[NodeFault]:
        self._visits += 1
        if (tree.name, node.name) in trail:
            yield NodeFault(tree.name, node, "is linked back to itself: cut one link of the cycle")
            return
        if len(trail) > DEEPEST or self._visits > MOST_NODES:
            text = (
                f"is more than {DEEPEST} nodes deep or {MOST_NODES:,} large, with its subtrees: simplify it"
            )
            yield NodeFault(self._behaviour.trees[0].name, None, text)
            return
        trail = (*trail, (tree.name, node.name))
        below = [tree.by_name[name] for name in node.children if name in tree.by_name]
        if node.muted:
            below = below if SHAPES[node.type].children == 1 and node.type not in PLAN_PARTS else []
        else:
            for texts in (self._children, self._sockets, self._settings):
                yield from (NodeFault(tree.name, node, text) for text in texts(tree, node))
            sockets = shape_of(self._behaviour, tree, node).sockets
            sources = (input_of(node, socket).source for socket in sockets)
            below += [tree.by_name[name] for name in sources if name in tree.by_name]
            yield from self._subtree_faults(tree, node, trail)
            if node.type is NodeType.SENSE and node.sense in NEED_TARGET and not self._has_target:
                yield NodeFault(
                    tree.name, node, "has no target: choose the behaviour's Target, or a Team", False
                )
        for other in below:
            yield from self._node_faults(tree, other, trail)

    def _subtree_faults(self, tree: BehaviourTree, node: BehaviourNode, trail: Trail) -> Iterator[NodeFault]:
        if node.type is not NodeType.SUBTREE:
            return
        called = self._behaviour.tree_named(node.tree)
        if called is None:
            yield NodeFault(tree.name, node, f'runs the unknown tree "{node.tree}": choose one')
        elif any(name == called.name for name, _ in trail):
            yield NodeFault(tree.name, node, f'makes "{called.name}" run itself: use a Loop instead')
        else:
            yield from self.tree_faults(called, trail)

    @staticmethod
    def _children(tree: BehaviourTree, node: BehaviourNode) -> Iterator[str]:
        if len(node.children) > (most := SHAPES[node.type].children):
            yield f"has {len(node.children)} children, and takes {most}: unlink the rest"
        for name in node.children:
            child, allowed = tree.by_name.get(name), PLAN_CHILDREN.get(node.type)
            if child is None:
                yield f'has the unknown child "{name}": link it again'
            elif allowed and child.type not in allowed:
                kinds = " or ".join(kind.label for kind in allowed)
                yield f'cannot plan with "{child.title}": it takes {kinds}'
            elif not allowed and child.type in PLAN_PARTS:
                yield f'cannot run "{child.title}", which is part of a plan: put a plan node between them'
            elif SHAPES[child.type].gives:
                yield f'cannot run "{child.title}", which is a value: link that to a socket of its colour'

    def _sockets(self, tree: BehaviourTree, node: BehaviourNode) -> Iterator[str]:
        for socket in shape_of(self._behaviour, tree, node).sockets:
            given = input_of(node, socket)
            source = tree.by_name.get(given.source)
            if given.source and source is None:
                yield f'takes {socket.name} from the unknown node "{given.source}": link it again'
            elif source and not source.muted:
                gives = shape_of(self._behaviour, tree, source).gives
                if gives is not socket.type:
                    kind = f"a {gives.label}" if gives else "no value"
                    yield f'needs a {socket.type.label} for {socket.name}, and "{source.title}" gives {kind}'
            elif socket.required and not given.target:
                yield f"has no target for {socket.name}: choose an object, or link a place"

    def _settings(self, tree: BehaviourTree, node: BehaviourNode) -> Iterator[str]:
        used = SHAPES[node.type].settings
        for name, known in self._known.items():
            if (
                name in used
                and getattr(node, name) not in known
                and (node.type, node.skill) != (NodeType.USE, "")
            ):
                yield f'names the unknown {name} "{getattr(node, name)}": choose one of {", ".join(known)}'
        for name in ("curve", "event"):
            if name in used and not getattr(node, name):
                yield f"has no {name}: choose one"
        if node.type is NodeType.SENSE and node.sense is Sense.NONE:
            yield "senses nothing: choose a sense"
        if "task" in used and not any(
            one.type is NodeType.TASK and one.title == node.task for one in tree.nodes
        ):
            yield f'names the unknown task "{node.task}": give a Compound Task that label'
        planned = [
            one.variable for name in {"conditions", "effects"} & {*used} for one in getattr(node, name)
        ]
        for name in [*sorted(planned), *([node.variable] if "variable" in used else [])]:
            variable = self._behaviour.variable(tree, name)
            if variable is None:
                yield f'names the unknown variable "{name}": add it, or choose another'
            elif name in planned and variable.type is ValueType.PLACE:
                yield f'cannot plan with the place "{name}": use a Boolean or a Number'
