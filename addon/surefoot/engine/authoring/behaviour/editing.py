"""Changes to a behaviour's trees that the node editor makes."""

from collections.abc import Container, Iterator
from dataclasses import replace
from itertools import count

from ...errors import SurefootError
from ...model.behaviour.choices import NodeType
from ...model.behaviour.graph import Behaviour, BehaviourNode, BehaviourTree, NodeInput
from ...model.behaviour.shapes import PLAN_PARTS, SHAPES
from ...schema import unused_name
from .drafts import COLUMN


def free_node_name(kind: NodeType, taken: Container[str]) -> str:
    return next(name for number in count() if (name := f"{kind.name.lower()}_{number}") not in taken)


def free_tree_name(behaviour: Behaviour, wanted: str) -> str:
    return unused_name(wanted, {tree.name for tree in behaviour.trees})


def with_subtree(behaviour: Behaviour, tree: BehaviourTree, top: BehaviourNode) -> Behaviour:
    """With the branch from `top` down moved into a tree of its own, and a Subtree node in its place."""
    if top.type is NodeType.ROOT or top.type in PLAN_PARTS or SHAPES[top.type].gives:
        raise SurefootError(f'"{top.title}" cannot begin a subtree: choose a node that its parent runs')
    inside = dict.fromkeys(_branch(tree, top.name, set()))
    shared = {
        name
        for node in tree.nodes
        if node.name not in inside
        for link in _links(node)
        if link != top.name
        for name in _branch(tree, link, {top.name})
    }
    name = free_tree_name(behaviour, top.title)
    start = BehaviourNode(
        free_node_name(NodeType.ROOT, inside), NodeType.ROOT, x=top.x - COLUMN, y=top.y, children=(top.name,)
    )
    # The first tree's variables are everybody's; those of another have to be handed on.
    variables = () if tree is behaviour.trees[0] else tree.variables
    moved = BehaviourTree(name, variables, (start, *(tree.by_name[one] for one in inside)))
    call = BehaviourNode(top.name, NodeType.SUBTREE, name, top.x, top.y, tree=name)
    left = [node for node in tree.nodes if node.name not in inside or node.name in shared]
    for variable in variables:
        reader = free_node_name(NodeType.VARIABLE, {*tree.by_name, *(node.name for node in left)})
        left.append(
            BehaviourNode(reader, NodeType.VARIABLE, x=top.x - COLUMN, y=top.y, variable=variable.name)
        )
        call = replace(call, inputs=(*call.inputs, NodeInput(variable.name, reader)))
    trees = (replace(one, nodes=(*left, call)) if one is tree else one for one in behaviour.trees)
    return replace(behaviour, trees=(*trees, moved))


def _links(node: BehaviourNode) -> tuple[str, ...]:
    return (*node.children, *(one.source for one in node.inputs if one.source))


def _branch(tree: BehaviourTree, name: str, seen: set[str]) -> Iterator[str]:
    if name in tree.by_name and name not in seen:
        seen.add(name)
        yield name
        for link in _links(tree.by_name[name]):
            yield from _branch(tree, link, seen)
