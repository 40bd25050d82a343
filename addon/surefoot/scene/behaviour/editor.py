"""Keeps a node tree in step with one tree of a character's behaviour.

The controller is what counts, and the node tree is only a view of it: nodes draw the controller's own
settings. So a behaviour travels with its armature, and a file needs no node tree to be whole.
"""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import bpy
from bpy.types import Object

from ...engine.authoring.behaviour.editing import free_node_name
from ...engine.model.behaviour.choices import NodeType, ValueType
from ...engine.model.behaviour.graph import Behaviour, BehaviourNode, BehaviourTree, NodeInput
from ...engine.model.behaviour.shapes import NodeShape, input_of, shape_of
from ..data import properties
from ..data.store import store_of

TREE_TYPE, FLOW_SOCKET = "SurefootBehaviourEditor", "SurefootSocketFlow"
PARENT, VALUE = "Parent", "Value"
NODE_WIDTH = 170.0
_syncing: set[int] = set()


def node_idname(kind: NodeType) -> str:
    return f"SurefootNode{kind.name.title().replace('_', '')}"


def socket_idname(kind: ValueType) -> str:
    return f"SurefootSocket{kind.name.title()}"


def editors() -> list[Any]:
    return [tree for tree in bpy.data.node_groups if tree.bl_idname == TREE_TYPE and not tree.library]


def stored_tree(editor: Any) -> Any:
    """The property group that an editor shows; None once its character or its tree is gone."""
    trees = store_of(editor.rig).controller.behaviour.trees if editor.rig else ()
    return trees[editor.number] if editor.number < len(trees) else None


def stored_node(node: Any) -> Any:
    tree = stored_tree(node.id_data)
    return tree.nodes.get(node.key) if tree else None


def open_editor(rig: Object, number: int) -> Any:
    """The node tree for one of the rig's trees, made if there is none."""
    editor = next((one for one in editors() if (one.rig, one.number) == (rig, number)), None)
    if editor is None:
        groups: Any = bpy.data.node_groups
        editor = groups.new(rig.name, TREE_TYPE)
        editor.rig, editor.number = rig, number
    editor.name = f"{rig.name}: {stored_tree(editor).name}"
    sync(editor)
    return editor


def select(editor: Any, key: str) -> None:
    for node in editor.nodes:
        node.select = getattr(node, "key", None) == key
    editor.nodes.active = next(node for node in editor.nodes if node.select)


def sync(editor: Any) -> None:
    """Stores what the user has done in the editor since the last call, then shows what is stored."""
    if editor.as_pointer() in _syncing or stored_tree(editor) is None:
        return
    with _alone(editor):
        behaviour = _behaviour(editor)
        tree = behaviour.trees[editor.number]
        in_step = editor.stored == _digest(_wiring(tree))
        if editor.rig.is_editable:
            tree = _edited(editor, tree) if in_step else tree
            tree = replace(tree, nodes=tuple(_with_inputs(behaviour, tree, node) for node in tree.nodes))
            if tree != behaviour.trees[editor.number]:
                properties.write(stored_tree(editor), tree)
        _show(editor, behaviour, tree, move=not in_step)
        if editor.stored != (digest := _digest(_wiring(tree))):
            editor.stored = digest


def sync_all() -> None:
    for editor in editors():
        sync(editor)


def distrust_all() -> None:
    """For a file that has just been opened: another version of Blender may have lost what its nodes held."""
    for editor in editors():
        editor.stored = ""


@contextmanager
def _alone(editor: Any) -> Iterator[None]:
    """Changing a node tree makes Blender call its `update`, which would start another sync."""
    _syncing.add(editor.as_pointer())
    try:
        yield
    finally:
        _syncing.discard(editor.as_pointer())


def _behaviour(editor: Any) -> Behaviour:
    return properties.read(store_of(editor.rig).controller.behaviour, Behaviour)


def _wiring(tree: BehaviourTree) -> list[object]:
    """All of a tree that the editor holds too."""
    return [
        (
            node.name,
            node.type.number,
            node.label,
            node.muted,
            node.children,
            [one.source for one in node.inputs if one.source],
        )
        for node in tree.nodes
    ]


def _digest(value: object) -> str:
    return hashlib.sha1(repr(value).encode()).hexdigest()


def _ours(editor: Any) -> list[Any]:
    """Without frames and reroutes."""
    return [node for node in editor.nodes if hasattr(node, "node_type")]


def _edited(editor: Any, tree: BehaviourTree) -> BehaviourTree:
    """The tree with the editor's nodes and links. A duplicated node starts with its original's settings."""
    settings: dict[str, BehaviourNode] = {}
    for node in sorted(_ours(editor), key=lambda one: one.name != one.key):
        old = tree.by_name.get(node.key)
        if old is None or old.type is not node.node_type:
            old = BehaviourNode(type=node.node_type, memory=node.node_type is not NodeType.SELECTOR)
        if node.key != old.name or node.key in settings or not node.key:
            node.name = node.key = free_node_name(old.type, {*tree.by_name, *settings})
        settings[node.key] = old
    links = _links(editor)
    nodes = []
    for node in _ours(editor):
        old = settings[node.key]
        sources = {
            to.name: origin.node.key
            for origin, to in links
            if to.node == node and to.bl_idname != FLOW_SOCKET
        }
        known = {one.name for one in old.inputs}
        inputs = [*old.inputs, *(NodeInput(name) for name in sources if name not in known)]
        children = [
            to.node.key
            for socket in node.outputs
            for origin, to in links
            if origin == socket and to.bl_idname == FLOW_SOCKET
        ]
        x, y = (float(round(part)) for part in node.location)
        wired = tuple(replace(one, source=sources.get(one.name, "")) for one in inputs)
        nodes.append(
            replace(
                old,
                name=node.key,
                label=node.label,
                x=x,
                y=y,
                muted=node.mute,
                children=tuple(children),
                inputs=wired,
            )
        )
    order = {name: number for number, name in enumerate(tree.by_name)}
    return replace(tree, nodes=tuple(sorted(nodes, key=lambda one: order.get(one.name, len(order)))))


def _links(editor: Any) -> list[tuple[Any, Any]]:
    """(from, to) between the sockets of our nodes, followed through reroutes."""
    feeds = {link.to_socket: link.from_socket for link in editor.links if link.to_node.type == "REROUTE"}
    found = []
    for link in editor.links:
        origin = link.from_socket
        for _ in feeds:
            origin = feeds.get(origin.node.inputs[0], origin) if origin.node.type == "REROUTE" else origin
        if not link.is_muted and all(
            hasattr(socket.node, "node_type") for socket in (origin, link.to_socket)
        ):
            found.append((origin, link.to_socket))
    return found


def _with_inputs(behaviour: Behaviour, tree: BehaviourTree, node: BehaviourNode) -> BehaviourNode:
    """With one stored input for each socket, so that the socket has something to draw."""
    return replace(
        node, inputs=tuple(input_of(node, socket) for socket in shape_of(behaviour, tree, node).sockets)
    )


def _show(editor: Any, behaviour: Behaviour, tree: BehaviourTree, move: bool) -> None:
    """Changes only what differs, so that the user's selection, frames and reroutes stay."""
    shown = {}
    for node in _ours(editor):
        stored = tree.by_name.get(node.key)
        if stored and stored.type is node.node_type and node.key not in shown:
            shown[node.key] = node
        else:
            editor.nodes.remove(node)
    for stored in tree.nodes:
        if (node := shown.get(stored.name)) is None:
            node = shown[stored.name] = editor.nodes.new(node_idname(stored.type))
            node.name, node.key, node.width, node.select = stored.name, stored.name, NODE_WIDTH, False
        if move or not editor.rig.is_editable:
            node.location, node.label, node.mute = (stored.x, stored.y), stored.label, stored.muted
        _fit_sockets(node, shape_of(behaviour, tree, stored), len(stored.children))
    _show_links(editor, tree, shown)


def _fit_sockets(node: Any, shape: NodeShape, children: int) -> None:
    inputs = [] if shape.gives or node.node_type is NodeType.ROOT else [(FLOW_SOCKET, PARENT)]
    inputs += [(socket_idname(socket.type), socket.name) for socket in shape.sockets]
    # There is always one free socket for the next child.
    outputs = [(FLOW_SOCKET, str(number + 1)) for number in range(min(children + 1, shape.children))]
    outputs += [(socket_idname(shape.gives), VALUE)] if shape.gives else []
    for sockets, wanted in ((node.inputs, inputs), (node.outputs, outputs)):
        have = [(socket.bl_idname, socket.name) for socket in sockets]
        same = next(
            (at for at, pair in enumerate(zip(have, wanted, strict=False)) if pair[0] != pair[1]),
            min(len(have), len(wanted)),
        )
        for socket in sockets[same:]:
            sockets.remove(socket)
        for idname, name in wanted[same:]:
            made = sockets.new(idname, name)
            if idname == FLOW_SOCKET and made.is_output:
                made.link_limit = 1


def _show_links(editor: Any, tree: BehaviourTree, shown: dict[str, Any]) -> None:
    wanted = []
    for stored in tree.nodes:
        node = shown[stored.name]
        for socket, name in zip(node.outputs, stored.children, strict=False):
            wanted += (
                [(socket, shown[name].inputs[PARENT])]
                if name in shown and PARENT in shown[name].inputs
                else []
            )
        for one in stored.inputs:
            if one.source in shown and shown[one.source].outputs and one.name in node.inputs:
                wanted.append((shown[one.source].outputs[0], node.inputs[one.name]))
    have = _links(editor)
    unwanted = {to for origin, to in have if (origin, to) not in wanted}
    for link in [link for link in editor.links if link.to_socket in unwanted]:
        editor.links.remove(link)
    for origin, to in wanted:
        if (origin, to) not in have or to in unwanted:
            editor.links.new(origin, to)
