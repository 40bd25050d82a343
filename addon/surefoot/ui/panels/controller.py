"""The controller's tabs, what Check has found, and the pages of skills and inputs."""

from typing import Any

from bpy.types import Menu

from ...engine.authoring.check import Problem
from ...engine.model.conditions import COMPARISONS, NAMED_SUBJECTS, Subject, Test
from ..authoring.checking import findings
from ..authoring.moves import SUREFOOT_OT_bind_key
from ..common.fields import (
    Section,
    draw_fields,
    draw_leap,
    draw_typed,
    draw_value,
    folded,
    form,
    labelled,
    paragraph,
)
from ..common.preferences import bound_keys, key_label
from ..translations import translated
from .lists import draw_boxes, draw_list
from .pins import draw_skill_pins
from .settings import draw_jump_clips, draw_jump_timing

MOST_PROBLEMS = 4


def draw_conditions(layout: Any, group: Any) -> None:
    for condition, top, box in draw_boxes(layout, group, "conditions", "Add Condition"):
        top.prop(condition, "subject", text="")
        if Subject[condition.subject] is Subject.ALWAYS:
            continue
        if Subject[condition.subject] in NAMED_SUBJECTS:
            draw_typed(box, condition, "name", text="")
        row = box.row(align=True)
        row.prop(condition, "test", text="")
        if Test[condition.test] in COMPARISONS:
            row.prop(condition, "value", text="")


class SUREFOOT_PT_controller(Section):
    bl_label = "Controller"
    bl_order = 3

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        row = layout.row(align=True)
        row.operator("surefoot.check", icon="CHECKMARK")
        row.menu("SUREFOOT_MT_controller", text="", icon="DOWNARROW_HLT")
        _draw_problems(layout, findings.get(controller.id_data.session_uid, []), context)
        tabs = layout.grid_flow(row_major=True, columns=3, even_columns=True, align=True)
        tabs.prop(context.window_manager, "surefoot_part", expand=True)


def _draw_problems(layout: Any, found: list[Problem], context: Any) -> None:
    for number, problem in enumerate(found[:MOST_PROBLEMS]):
        row = layout.box().row()
        row.alert = problem.fatal
        paragraph(row, context, problem.text, indent=8)
        if problem.culprit:
            row.operator("surefoot.show_problem", text="", icon="RESTRICT_SELECT_OFF").index = number
    if len(found) > MOST_PROBLEMS:
        draw_value(layout, "More", str(len(found) - MOST_PROBLEMS))


class SUREFOOT_MT_controller(Menu):
    """Copy or import a controller"""

    bl_label = "Controller"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.operator("surefoot.copy_controller", icon="DUPLICATE")
        layout.operator("surefoot.import_controller", icon="IMPORT")
        layout.operator("surefoot.paste_xml", icon="PASTEDOWN")


class ControllerSection(Section):
    """The page of one of the controller's tabs."""

    bl_parent_id = "SUREFOOT_PT_controller"
    bl_options = {"HIDE_HEADER"}
    part = ""

    @classmethod
    def poll(cls, context: Any) -> bool:
        return super().poll(context) and context.window_manager.surefoot_part == cls.part


class SUREFOOT_PT_skills(ControllerSection):
    bl_label = "Skills"
    part = "skills"

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        skill = draw_list(layout, controller, "skills")
        if skill is None:
            return
        column = form(layout)
        draw_fields(column, skill, "kind")
        draw_typed(column, skill, "input")
        if skill.kind == "CLIP":
            draw_fields(column, skill, "clip", "motion", "repeat", "duration", "root_motion")
        else:
            draw_jump_clips(column, skill.jump)
        draw_fields(
            column,
            skill,
            "speed",
            "fade",
            "fade_curve",
            "layers",
            "moving_layers",
            "move_factor",
            "turn_factor",
        )
        if skill.kind != "CLIP" and (panel := folded(layout, "Jump")):
            if skill.kind == "JUMP":
                draw_leap(panel, skill.jump.leap, context.scene, everything=True)
            draw_jump_timing(form(panel), skill.jump)
        if panel := folded(layout, "Who Wins"):
            draw_fields(form(panel), skill, "types", "priority", "overlaps", "interrupts", "cooldown")
            draw_fields(form(panel), skill, "locks_types", "locks_layers", "forced", "fatal")
        if panel := folded(layout, "Conditions"):
            draw_conditions(panel, skill)
        if panel := folded(layout, "Events"):
            for event, top, box in draw_boxes(panel, skill, "events", "Add Event"):
                top.prop(event, "title", text="")
                draw_fields(form(box), event, "at", "prop", *(("bone", "snap") if event.prop else ()))
                blow = ("reach", "spread", "damage", "knockback") if event.hit.enabled else ()
                draw_fields(form(box), event.hit, "enabled", *blow)
        if panel := folded(layout, "Reach and Look At"):
            draw_skill_pins(panel, skill, context)
        if panel := folded(layout, "Inheritance"):
            draw_fields(form(panel), skill, "extends", *(("own",) if skill.extends else ()))


class SUREFOOT_PT_inputs(ControllerSection):
    bl_label = "Inputs"
    part = "inputs"

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        if entry := draw_list(layout, controller, "inputs"):
            column = form(layout)
            draw_fields(column, entry, "kind")
            key = entry.key or bound_keys(context).get(entry.name, "")
            waiting = SUREFOOT_OT_bind_key.is_waiting
            text = translated("Press a Key") if waiting else key_label(key) or "–"
            labelled(column, "Key").operator("surefoot.bind_key", text=text, depress=waiting, translate=False)


CLASSES = (SUREFOOT_MT_controller, SUREFOOT_PT_controller, SUREFOOT_PT_skills, SUREFOOT_PT_inputs)
