"""Skills, state machines and inputs."""

from typing import Any

from ...engine.model.conditions import COMPARISONS, NAMED_SUBJECTS, Subject, Test
from ..common.fields import Section, draw_fields, draw_leap, folded, form
from .lists import draw_boxes, draw_list
from .pins import draw_skill_pins
from .settings import draw_jump_clips, draw_jump_timing


def draw_conditions(layout: Any, group: Any) -> None:
    for condition, top, box in draw_boxes(layout, group, "conditions", "Add Condition"):
        top.prop(condition, "subject", text="")
        if Subject[condition.subject] in NAMED_SUBJECTS:
            box.prop(condition, "name", text="")
        row = box.row(align=True)
        row.prop(condition, "test", text="")
        if Test[condition.test] in COMPARISONS:
            row.prop(condition, "value", text="")


class SUREFOOT_PT_controller(Section):
    bl_label = "Controller"
    bl_order = 3

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        column = layout.column(align=True)
        column.operator("surefoot.check", icon="CHECKMARK")
        column.operator("surefoot.copy_controller", icon="DUPLICATE")
        column = layout.column(align=True)
        column.operator("surefoot.import_controller", icon="IMPORT")
        column.operator("surefoot.paste_xml", icon="PASTEDOWN")


class ControllerSection(Section):
    bl_parent_id = "SUREFOOT_PT_controller"


class SUREFOOT_PT_skills(ControllerSection):
    bl_label = "Skills"

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        skill = draw_list(layout, controller, "skills")
        if skill is None:
            return
        column = form(layout)
        draw_fields(column, skill, "kind", "input")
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
                top.prop(event, "name", text="")
                draw_fields(form(box), event, "at", "prop", *(("bone", "snap") if event.prop else ()))
                blow = ("reach", "spread", "damage", "knockback") if event.hit.enabled else ()
                draw_fields(form(box), event.hit, "enabled", *blow)
        if panel := folded(layout, "Reach and Look At"):
            draw_skill_pins(panel, skill, context)
        if panel := folded(layout, "Inheritance"):
            draw_fields(form(panel), skill, "extends", *(("own",) if skill.extends else ()))


class SUREFOOT_PT_machines(ControllerSection):
    bl_label = "State Machines"

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        machine = draw_list(layout, controller, "machines")
        if machine is None:
            return
        layout.prop(context.window_manager, "surefoot_machine_picture", toggle=True, icon="NODETREE")
        layout.label(text="States")
        if state := draw_list(layout, machine, "states", ordered=True):
            draw_fields(form(layout), state, "skill", "groups")
        layout.label(text="Transitions")
        if transition := draw_list(layout, machine, "transitions", ordered=True):
            draw_fields(form(layout), transition, "source", "target", "fade", "fade_curve", "exit_time")
            draw_conditions(layout, transition)


class SUREFOOT_PT_inputs(ControllerSection):
    bl_label = "Inputs"

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        if entry := draw_list(layout, controller, "inputs"):
            draw_fields(form(layout), entry, "kind")


CLASSES = (SUREFOOT_PT_controller, SUREFOOT_PT_skills, SUREFOOT_PT_machines, SUREFOOT_PT_inputs)
