"""What Set Up Character chose, so that each can be changed."""

from typing import Any

from ...scene.character.corrections import Correction
from ..common.fields import Section, draw_fields, draw_leap_factors, folded, form
from ..translations import marked, translated


def jump_of(controller: Any) -> Any:
    skill = controller.skills.get(controller.jump)
    return skill.jump if skill else None


def draw_jump_clips(column: Any, jump: Any) -> None:
    draw_fields(column, jump, "take_off", "air", "landing", "whole", "running", "as_authored")


def draw_jump_timing(column: Any, jump: Any) -> None:
    draw_fields(column, jump, "launch_at_lift", *(() if jump.launch_at_lift else ("launch_time",)))
    draw_fields(
        column, jump, "take_off_time", "air_time", "landing_time", "air_loop", "timeout", "intensity_source"
    )
    draw_fields(column, jump, "roll", *(("roll_drop",) if jump.roll else ()))


class SUREFOOT_PT_character(Section):
    bl_label = "Settings"
    bl_parent_id = "SUREFOOT_PT_main"

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        column = form(layout)
        column.row().prop(controller.motor, "feel", expand=True)
        if controller.motor.feel == "NATURAL":
            draw_fields(column, controller.motor, "agility", "steady_gaits")
        draw_fields(column, controller.output, "travel", "plant_feet", "reduce_keys")
        if controller.output.reduce_keys:
            draw_fields(column, controller.output, "tolerance", "quantise")


class CharacterSection(Section):
    bl_parent_id = "SUREFOOT_PT_character"


class SUREFOOT_PT_clips(CharacterSection):
    bl_label = "Clips"

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        column = form(layout)
        if idle := controller.skills.get(controller.idle):
            column.prop(idle, "clip", text="Idle")
        for kind, text in (
            ("attack", translated("Attack")),
            ("skin", translated("Equip")),
            ("hurt", translated("Hit")),
            ("dead", translated("Death")),
        ):
            if skill := next((skill for skill in controller.skills if skill.types == kind), None):
                column.prop(skill, "clip", text=text)
        column.separator()
        if jump := jump_of(controller):
            draw_jump_clips(column, jump)
        column.separator()
        draw_fields(column, controller, "idle", "clip_rate")


class SUREFOOT_PT_jump(CharacterSection):
    bl_label = "Jump"

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        column = form(layout)
        draw_fields(column, controller, "jump")
        if jump := jump_of(controller):
            draw_leap_factors(column, jump.leap)
            draw_jump_timing(column, jump)


class SUREFOOT_PT_body(CharacterSection):
    bl_label = "Body"

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        layout.prop(context.window_manager, "surefoot_body_overlay", toggle=True, icon="OVERLAY")
        buttons = layout.grid_flow(row_major=True, columns=2, align=True)
        for part in (Correction.LEGS, Correction.ARMS, Correction.FRONT, Correction.FLOOR, Correction.TURN):
            buttons.operator("surefoot.correct_body", text=part.label).part = part.name
        body, column = controller.body, form(layout)
        draw_fields(column, controller.stance, "sole_depth", "turn", "clears_floor", "makes_strafes")
        draw_fields(column, body, "root", "hips", "spine", "chest", "head")
        draw_fields(column, body, "hips_control", "spine_control", "head_control")
        for kind, limbs in ((marked("Leg"), body.legs), (marked("Arm"), body.arms)):
            for number, limb in enumerate(limbs):
                if panel := folded(layout, kind, number, limb.upper):
                    draw_fields(form(panel), limb, "side", "upper", "lower", "end", "tip")
                    if not limb.end:
                        draw_fields(form(panel), limb, "far_end")
                    draw_fields(form(panel), limb, "upper_control", "lower_control", "end_control", "goal")


MOTOR_FIELDS = (
    ("colliders", "radius", "height", "centre", "skin_width"),
    ("walk_speed", "run_speed", "acceleration", "turn_speed", "strafe", "minimum_move"),
    ("slope_limit", "step_height", "snap_distance", "ground_check_radius"),
    ("gravity_scale", "fall_gravity", "terminal_speed", "air_control", "air_turn"),
    ("coyote_time", "jump_buffer", "air_jumps", "variable_jump"),
)


class SUREFOOT_PT_motor(CharacterSection):
    bl_label = "Motor"

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        for names in MOTOR_FIELDS:
            draw_fields(form(layout), controller.motor, *names)


CLASSES = (SUREFOOT_PT_character, SUREFOOT_PT_clips, SUREFOOT_PT_jump, SUREFOOT_PT_body, SUREFOOT_PT_motor)
