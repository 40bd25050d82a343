"""The Behaviour panel of the viewport, and the sidebar of the node editor."""

from typing import Any

from ...engine.inputs.behaviour.journal import Decision
from ...engine.model.behaviour.choices import NodeType, ValueType
from ...scene.behaviour import editor
from ...scene.behaviour.decisions import current_decision
from ...scene.data.store import store_of
from ..common.context import active_rig
from ..common.fields import RigTool, Sidebar, draw_fields, draw_value, folded, form, paragraph
from ..translations import marked, translated
from .nodes import VALUE_FIELDS, draw_row_button


class SUREFOOT_PT_behaviour(RigTool):
    bl_label = "Behaviour"
    bl_parent_id = "SUREFOOT_PT_scene"

    def draw(self, context: Any) -> None:
        layout, rig = self.layout, active_rig(context)
        assert layout and rig
        behaviour = store_of(rig).controller.behaviour
        row = layout.row(align=True)
        row.operator("surefoot.add_behaviour", icon="LIGHT")
        if behaviour.trees:
            row.operator("surefoot.remove_behaviour", text="", icon="X")
        layout.operator("surefoot.edit_behaviour", icon="NODETREE")
        if not behaviour.trees:
            return
        draw_fields(form(layout), behaviour, "enabled", "target", "seed")
        if senses := folded(layout, "Senses"):
            draw_fields(form(senses), behaviour.senses, "sight", "cone", "reaction", "hearing", "memory")
            form(senses).prop(context.window_manager, "surefoot_senses")
        draw_decision(layout, context, rig)


class SUREFOOT_PT_behaviour_trees(Sidebar):
    bl_label = "Behaviour"
    bl_space_type: Any = "NODE_EDITOR"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.space_data.tree_type == editor.TREE_TYPE

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        shown = context.space_data.node_tree
        if (tree := shown and editor.stored_tree(shown)) is None:
            layout.operator("surefoot.edit_behaviour", icon="NODETREE")
            return
        behaviour = store_of(shown.rig).controller.behaviour
        row = layout.row()
        row.template_list("SUREFOOT_UL_items", "trees", behaviour, "trees", behaviour, "trees_index", rows=2)
        buttons = row.column(align=True)
        draw_row_button(buttons, behaviour, "trees", -1)
        draw_row_button(buttons, behaviour, "trees", behaviour.trees_index)
        row = layout.row(align=True)
        row.operator("surefoot.edit_behaviour", text="Open Tree")
        row.operator("surefoot.make_subtree")
        draw_decision(layout, context, shown.rig)
        _draw_variables(layout, tree, is_first=not shown.number)


def _draw_variables(layout: Any, tree: Any, is_first: bool) -> None:
    heading = layout.row()
    heading.label(
        text=translated(marked("Blackboard") if is_first else marked("Parameters")), translate=False
    )
    draw_row_button(heading, tree, "variables", -1)
    for index, variable in enumerate(tree.variables):
        column = layout.box().column(align=True)
        top = column.row(align=True)
        top.prop(variable, "name", text="")
        top.prop(variable, "type", text="")
        draw_row_button(top, tree, "variables", index)
        draw_fields(
            form(column),
            variable,
            *([VALUE_FIELDS[ValueType[variable.type]]] if variable.sense == "NONE" else []),
            "sense",
        )


def draw_decision(layout: Any, context: Any, rig: Any) -> None:
    """What the character was doing and knew on the current frame."""
    if (decision := current_decision(rig, context.scene)) is None:
        return
    box = layout.box()
    row = box.row(align=True)
    row.operator("surefoot.step_decision", text="", icon="PREV_KEYFRAME").forward = False
    row.operator("surefoot.step_decision", icon="NEXT_KEYFRAME")
    paragraph(box, context, " › ".join(_titles(rig, decision)) or "–")
    column = box.column(align=True)
    flags = (
        (marked("Sees"), decision.sees),
        (marked("Hears"), decision.hears),
        (marked("Remembers"), decision.known),
    )
    draw_value(column, "Target", next((translated(label) for label, holds in flags if holds), ""))
    for name, value in decision.board.items():
        draw_value(column, name, value)
    if decision.plan:
        paragraph(box, context, f"{translated('Plan')}: {' → '.join(decision.plan)}")
    if decision.reason:
        paragraph(box, context, decision.reason, "INFO")
    layout.operator("surefoot.convert_to_take", icon="KEYFRAME")


def _titles(rig: Any, decision: Decision) -> list[str]:
    """Of the running nodes that have a label, and of the last."""
    trees = store_of(rig).controller.behaviour.trees
    nodes = [
        trees[tree].nodes[name]
        for tree, name in decision.running
        if tree in trees and name in trees[tree].nodes
    ]
    return [
        node.label or translated(NodeType[node.type].label)
        for node in nodes
        if node.label or node == nodes[-1]
    ]


CLASSES = (SUREFOOT_PT_behaviour, SUREFOOT_PT_behaviour_trees)
