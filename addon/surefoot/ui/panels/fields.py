"""Draws settings."""

import textwrap
from typing import Any

from bpy.types import Panel

from ...engine.control.controller import FORMAT
from ...engine.control.jump import Strength
from ...engine.schema import Link, settings_of
from ...scene.store import store_of
from ..operators.base import active_rig

STRENGTH_FIELDS = {
    Strength.HEIGHT: ("height", "target"),
    Strength.IMPULSE: ("impulse", "mass"),
    Strength.LANDING_FRAME: ("landing_frame", "target"),
    Strength.FLIGHT_TIME: ("flight_time", "target"),
}


class Sidebar(Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Surefoot"


class Section(Sidebar):
    """A closed panel that shows part of a character's controller."""

    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        rig = active_rig(context)
        return rig is not None and store_of(rig).format == FORMAT

    def draw(self, context: Any) -> None:
        store = store_of(active_rig(context))
        self.draw_section(self.layout, store.controller, context)

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        raise NotImplementedError


def paragraph(layout: Any, context: Any, text: str, icon: str = "NONE") -> None:
    """Text that wraps to the width of the sidebar."""
    letters = int(context.region.width / (6.6 * context.preferences.system.ui_scale)) - (
        7 if icon == "NONE" else 11
    )
    column = layout.column(align=True)
    for number, line in enumerate(textwrap.wrap(text, max(letters, 12))):
        column.label(text=line, icon="BLANK1" if number and icon != "NONE" else icon, translate=False)


def form(layout: Any) -> Any:
    """A column with labels on the left."""
    column = layout.column()
    column.use_property_split, column.use_property_decorate = True, False
    return column


def folded(layout: Any, title: str) -> Any:
    """The inside of a closed sub-panel; None while it is closed."""
    header, panel = layout.panel(f"surefoot_{title}", default_closed=True)
    header.label(text=title)
    return panel


def draw_fields(layout: Any, group: Any, *names: str) -> None:
    bones = {entry.name for entry in settings_of(group.settings) if entry.spec.link is Link.BONE}
    for name in names:
        if name in bones:
            layout.prop_search(group, name, group.id_data.data, "bones")
        else:
            layout.prop(group, name)


def draw_leap(layout: Any, leap: Any, scene: Any, everything: bool = False) -> None:
    """`leap` is a stored one, or an operator's, which knows its target by name."""
    column = form(layout)
    column.prop(leap, "strength")
    for name in STRENGTH_FIELDS[Strength[leap.strength]]:
        if name == "target":
            column.prop_search(leap, name, scene, "objects")
        else:
            column.prop(leap, name)
    if everything:
        draw_leap_factors(column, leap)


def draw_leap_factors(column: Any, leap: Any) -> None:
    strength = Strength[leap.strength]
    if strength in (Strength.HEIGHT, Strength.IMPULSE):
        column.prop(leap, "intensity")
    if strength is Strength.IMPULSE or not leap.target:
        column.prop(leap, "momentum")
