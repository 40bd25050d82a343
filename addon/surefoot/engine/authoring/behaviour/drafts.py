"""A short way to write a behaviour tree in Python, which lays its nodes out for the editor."""

from dataclasses import replace
from typing import Any

from ...model.behaviour.choices import NodeType
from ...model.behaviour.graph import BehaviourNode, BehaviourTree, NodeInput, Variable

COLUMN, ROW, LINE = 230.0, 90.0, 26.0
"""In the editor's units: the step to a child, the height of a bare node, and of each line in it."""


class Draft:
    """A node with its children. A keyword with a capital is a socket: a draft, a value or an object."""

    def __init__(self, kind: NodeType, *children: "Draft", **values: Any) -> None:
        self.children = children
        self.sockets = {name: value for name, value in values.items() if name[0].isupper()}
        self.node = BehaviourNode(type=kind, **{k: v for k, v in values.items() if k not in self.sockets})


def draft_tree(name: str, body: Draft | None, variables: tuple[Variable, ...] = ()) -> BehaviourTree:
    nodes: list[BehaviourNode] = []
    _lay_out(Draft(NodeType.ROOT, *([body] if body else [])), 0.0, 0.0, nodes)
    return BehaviourTree(name, variables, tuple(nodes))


def _lay_out(draft: Draft, x: float, y: float, nodes: list[BehaviourNode]) -> tuple[str, float]:
    """Children go to the right, and values below. Returns the node's name, and the next free y."""
    number, node = len(nodes), draft.node
    nodes.append(node)
    lines = len(draft.children) + len(draft.sockets) + len(node.conditions) + len(node.effects)
    inputs, children, own_end, children_end = [], [], y - ROW - LINE * (lines + 1), y
    for socket, value in draft.sockets.items():
        if isinstance(value, Draft):
            source, own_end = _lay_out(value, x - 0.2 * COLUMN, own_end, nodes)
            inputs.append(NodeInput(socket, source))
        else:
            field = {bool: "on", str: "target"}.get(type(value), "number")
            inputs.append(replace(NodeInput(socket), **{field: value}))
    for child in draft.children:
        name, children_end = _lay_out(child, x + COLUMN, children_end, nodes)
        children.append(name)
    name = f"{node.type.name.lower()}_{number}"
    nodes[number] = replace(node, name=name, x=x, y=y, children=tuple(children), inputs=tuple(inputs))
    return name, min(own_end, children_end)
