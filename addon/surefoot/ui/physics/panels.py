"""The Ragdoll and Springs panels."""

from typing import Any

from ...scene.data.store import active_item, store_of
from ..common.context import active_rig
from ..common.fields import RigTool, draw_fields, folded, form
from ..panels.lists import Rows


def _draw_items(layout: Any, items: Any, remover: str, *names: str) -> None:
    for index, item in enumerate(items):
        row = layout.box().row()
        draw_fields(form(row), item, *names)
        row.operator(remover, text="", icon="X", emboss=False).index = index
    if items:
        layout.operator("surefoot.update_physics", icon="FILE_REFRESH")


class SUREFOOT_PT_ragdoll(RigTool):
    bl_label = "Ragdoll"
    bl_parent_id = "SUREFOOT_PT_tools"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        controller = store_of(active_rig(context)).controller
        physics = controller.physics
        layout.operator("surefoot.ragdoll", icon="PHYSICS")
        _draw_items(
            layout, physics.ragdolls, "surefoot.remove_ragdoll", "start", "end", "strength", "layer", "push"
        )
        if controller.skills:
            timed = () if physics.get_up else ("get_up_time",)
            draw_fields(form(layout), physics, "get_up", *timed, "resume")
        if (skill := active_item(controller, "skills")) and (inside := folded(layout, "In a Skill")):
            inside.template_list(
                "SUREFOOT_UL_ragdoll_skills", "", controller, "skills", controller, "skills_index", rows=3
            )
            column = form(inside)
            column.active = skill.ragdoll.enabled
            draw_fields(column, skill.ragdoll, "strength", "layer", "delay", "duration")
        if (part := active_item(physics, "parts")) and (inside := folded(layout, "Body Parts")):
            inside.template_list(
                "SUREFOOT_UL_body_parts", "", physics, "parts", physics, "parts_index", rows=3
            )
            draw_fields(form(inside), part, "bone", "radius", "mass", "lowest", "highest")


class SUREFOOT_UL_ragdoll_skills(Rows):
    def draw_row(self, layout: Any, item: Any, owner: Any, context: Any) -> None:
        layout.label(text=item.name, translate=False)
        layout.prop(item.ragdoll, "enabled", text="")


class SUREFOOT_UL_body_parts(Rows):
    def draw_row(self, layout: Any, item: Any, owner: Any, context: Any) -> None:
        layout.label(text=item.bone, icon="BONE_DATA", translate=False)


class SUREFOOT_PT_springs(RigTool):
    bl_label = "Springs"
    bl_parent_id = "SUREFOOT_PT_tools"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        column = layout.column(align=True)
        column.operator("surefoot.add_spring", icon="FORCE_HARMONIC")
        column.operator("surefoot.find_springs", icon="VIEWZOOM")
        springs = store_of(active_rig(context)).controller.physics.springs
        _draw_items(
            layout,
            springs,
            "surefoot.remove_spring",
            "bone",
            "stiffness",
            "drag",
            "gravity",
            "hit_radius",
            "collide",
        )


CLASSES = (SUREFOOT_UL_ragdoll_skills, SUREFOOT_UL_body_parts, SUREFOOT_PT_ragdoll, SUREFOOT_PT_springs)
