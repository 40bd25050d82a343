"""Adds to a behaviour and takes from it: trees, variables, and the rows of plan nodes."""

from dataclasses import replace
from typing import Any

from bpy.types import Object

from ...engine.authoring.behaviour.drafts import draft_tree
from ...engine.authoring.behaviour.editing import free_tree_name, with_subtree
from ...engine.errors import SurefootError
from ...engine.model.behaviour.graph import Behaviour, Variable
from ..data import properties
from ..data.store import read_controller, store_of
from . import editor


def add_tree(rig: Object) -> int:
    """With only a Start node. Returns its number."""
    behaviour = read_controller(rig).behaviour
    name = free_tree_name(behaviour, "Subtree" if behaviour.trees else "Main")
    _store(rig, replace(behaviour, trees=(*behaviour.trees, draft_tree(name, None))))
    return len(behaviour.trees)


def make_subtree(node: Any) -> None:
    """Of the branch from that node of the editor down."""
    shown = node.id_data
    editor.sync(shown)
    behaviour = read_controller(shown.rig).behaviour
    tree = behaviour.trees[shown.number]
    _store(shown.rig, with_subtree(behaviour, tree, tree.by_name[node.key]))


def remove_behaviour(rig: Object) -> None:
    _store(rig, Behaviour())


def edit_list(rig: Object, path: str, index: int) -> None:
    """Removes that item of one of the behaviour's lists, or with a negative `index` adds one."""
    if not path.startswith("surefoot.controller.behaviour."):
        raise SurefootError(f'"{path}" is no list of a behaviour')
    items: Any = rig.path_resolve(path)
    if index >= len(items):
        raise SurefootError(f"There is no item {index} to remove: the list has {len(items)}")
    if index >= 0:
        properties.remove_item(items, index, "items")
    elif path.endswith(".trees"):
        add_tree(rig)
    elif (item := items.add()).settings is Variable:
        item.name = next(
            name for number in range(len(items) + 1) if (name := f"variable_{number + 1}") not in items
        )
    editor.sync_all()


def _store(rig: Object, behaviour: Behaviour) -> None:
    properties.write(store_of(rig).controller.behaviour, behaviour)
    editor.sync_all()
