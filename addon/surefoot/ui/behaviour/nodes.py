"""The node tree, the nodes and the sockets of the behaviour editor. They draw the controller's settings."""

from typing import TYPE_CHECKING, Any

import bpy
from bpy import props
from bpy.types import Node, NodeSocket, NodeTree, Object

from ...engine.model.behaviour.choices import NodeType, ValueType
from ...engine.model.behaviour.shapes import SHAPES
from ...scene.behaviour import editor
from ...scene.data.properties import TEXT_CONTEXT
from ...scene.data.store import store_of
from ..translations import translated

COLOURS = {
    ValueType.BOOLEAN: (0.8, 0.65, 0.84, 1.0),
    ValueType.NUMBER: (0.63, 0.63, 0.63, 1.0),
    ValueType.PLACE: (0.93, 0.62, 0.36, 1.0),
}
"""Blender's own for booleans, floats and objects."""
VALUE_FIELDS = {ValueType.BOOLEAN: "on", ValueType.NUMBER: "number", ValueType.PLACE: "target"}


class SurefootBehaviourEditor(NodeTree):
    """How a Surefoot character decides"""

    bl_idname = editor.TREE_TYPE
    bl_label = "Surefoot Behaviour"
    bl_icon = "OUTLINER_OB_ARMATURE"

    if TYPE_CHECKING:
        rig: Object | None
        number: int
        stored: str
    else:
        rig: props.PointerProperty(type=Object, options={"HIDDEN"})
        number: props.IntProperty(options={"HIDDEN"})  # Which of the behaviour's trees it shows.
        stored: props.StringProperty(options={"HIDDEN"})  # A digest of that tree when it was last shown.

    def update(self) -> None:
        editor.sync(self)


class BehaviourSocket(NodeSocket):
    colour: tuple[float, float, float, float] = (0.35, 0.85, 0.55, 1.0)
    field = ""

    def draw(self, context: Any, layout: Any, node: Any, text: str) -> None:
        stored = editor.stored_node(node) if self.field and not (self.is_output or self.is_linked) else None
        if given := stored and stored.inputs.get(self.name):
            layout.prop(
                given,
                self.field,
                text="" if self.field == "target" else translated(self.name),
                translate=False,
            )
        else:
            layout.label(text=translated(self.name), translate=False)

    @classmethod
    def draw_color_simple(cls) -> Any:
        return cls.colour


class BehaviourEditorNode(Node):
    node_type = NodeType.ROOT
    bl_translation_context = TEXT_CONTEXT
    bl_width_default = editor.NODE_WIDTH

    @classmethod
    def poll(cls, tree: Any) -> bool:
        return tree.bl_idname == editor.TREE_TYPE

    def draw_label(self) -> str:
        return translated(self.node_type.label)

    def draw_buttons(self, context: Any, layout: Any) -> None:
        if (stored := editor.stored_node(self)) is None:
            return
        for name in SHAPES[self.node_type].settings:
            if name in ("conditions", "effects"):
                self._draw_rows(layout, stored, name)
            elif name == "variable":
                self._draw_variable(layout, stored)
            elif name == "tree":
                layout.prop_search(
                    stored, name, store_of(stored.id_data).controller.behaviour, "trees", text=""
                )
            else:
                field = stored.bl_rna.properties[name]
                unnamed = {"text": "", "placeholder": translated(field.name)}
                layout.prop(stored, name, **({} if field.type in ("BOOLEAN", "INT", "FLOAT") else unnamed))

    def _draw_variable(self, layout: Any, holder: Any) -> None:
        """A subtree with parameters offers those, and any other the blackboard's variables."""
        own, first = editor.stored_tree(self.id_data), store_of(holder.id_data).controller.behaviour.trees[0]
        tree = own if own.variables and holder.variable not in first.variables else first
        layout.prop_search(holder, "variable", tree, "variables", text="", results_are_suggestions=True)

    def _draw_rows(self, layout: Any, stored: Any, name: str) -> None:
        heading = layout.row()
        heading.label(text=translated(stored.bl_rna.properties[name].name), translate=False)
        draw_row_button(heading, stored, name, -1)
        for index, item in enumerate(getattr(stored, name)):
            column = layout.column(align=True)
            top = column.row(align=True)
            self._draw_variable(top, item)
            draw_row_button(top, stored, name, index)
            row = column.row(align=True)
            row.prop(
                item,
                *(("test",) if name == "conditions" else ("add",)),
                **({"text": ""} if name == "conditions" else {"toggle": True}),
            )
            row.prop(item, "value", text="")


def draw_row_button(layout: Any, owner: Any, name: str, index: int) -> None:
    """Adds an item to one of a behaviour's lists, or with an `index` removes that one."""
    button = layout.operator("surefoot.edit_behaviour_list", text="", icon="ADD" if index < 0 else "X")
    button.rig, button.path, button.index = owner.id_data.name_full, owner.path_from_id(name), index


def _node_class(kind: NodeType) -> type:
    name = editor.node_idname(kind)
    members = {
        "bl_idname": name,
        "bl_label": kind.label,
        "bl_description": kind.tip,
        "node_type": kind,
        "__annotations__": {"key": props.StringProperty(options={"HIDDEN"})},
    }
    return type(name, (BehaviourEditorNode,), members)


def _socket_class(name: str, label: str, **members: Any) -> type:
    return type(name, (BehaviourSocket,), {"bl_idname": name, "bl_label": label, **members})


def _menu_class(title: str) -> type:
    def draw(self: Any, context: Any) -> None:
        for kind in (kind for kind in NodeType if SHAPES[kind].menu == title):
            button = self.layout.operator("node.add_node", text=translated(kind.label), translate=False)
            button.type, button.use_transform = editor.node_idname(kind), True

    members = {"bl_label": title, "bl_translation_context": TEXT_CONTEXT, "draw": draw}
    return type(f"SUREFOOT_MT_nodes_{title.lower()}", (bpy.types.Menu,), members)


MENUS = tuple(_menu_class(title) for title in dict.fromkeys(shape.menu for shape in SHAPES.values()))


def draw_add_menu(menu: Any, context: Any) -> None:
    if getattr(context.space_data, "tree_type", "") == editor.TREE_TYPE:
        for made in MENUS:
            menu.layout.menu(made.__name__)


CLASSES = (
    SurefootBehaviourEditor,
    _socket_class(editor.FLOW_SOCKET, "Flow"),
    *(
        _socket_class(editor.socket_idname(kind), kind.label, colour=COLOURS[kind], field=VALUE_FIELDS[kind])
        for kind in ValueType
    ),
    *map(_node_class, NodeType),
    *MENUS,
)
