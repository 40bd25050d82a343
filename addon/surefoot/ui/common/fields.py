"""Draws settings."""

import textwrap
import unicodedata
from typing import Any

from bpy.types import Panel

from ...engine.model.jump import Strength
from ...engine.schema import Kind, Link, settings_of
from ...scene.data.properties import TEXT_CONTEXT
from ...scene.data.store import is_set_up, store_of
from ..translations import translated
from .context import active_rig

FOLDS_START_CLOSED = True
FIELD_LETTERS = 20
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
    bl_translation_context = TEXT_CONTEXT


class RigTool(Sidebar):
    """A closed panel for any armature, set up or not."""

    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return active_rig(context) is not None


class Section(Sidebar):
    """A closed panel that shows part of a character's controller."""

    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        rig = active_rig(context)
        return rig is not None and is_set_up(rig)

    def draw(self, context: Any) -> None:
        store = store_of(active_rig(context))
        self.draw_section(self.layout, store.controller, context)

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        raise NotImplementedError


def paragraph(layout: Any, context: Any, text: str, icon: str = "NONE", indent: int = 0) -> None:
    """Text that wraps to the width of the sidebar, less `indent` letters."""
    letters = int(context.region.width / (6.6 * context.preferences.system.ui_scale)) - (
        7 if icon == "NONE" else 11
    )
    column = layout.column(align=True)
    for number, line in enumerate(wrapped(translated(text), max(letters - indent, 12))):
        column.label(text=line, icon="BLANK1" if number and icon != "NONE" else icon, translate=False)


def wrapped(text: str, letters: int) -> list[str]:
    """Lines of at most that many Latin letters. A Chinese character is as wide as two."""
    is_wide = any(unicodedata.east_asian_width(letter) == "W" for letter in text)
    return textwrap.wrap(text, letters // 2 if is_wide else letters)


def labelled(layout: Any, label: str) -> Any:
    """The room beside a label, lined up with the fields of a `form`."""
    split = layout.split(factor=0.4)
    left = split.row()
    left.alignment = "RIGHT"
    left.label(text=translated(label), translate=False)
    return split


def draw_value(layout: Any, label: str, value: str) -> None:
    labelled(layout, label).label(text=value or "–", translate=False)


def form(layout: Any) -> Any:
    """A column with labels on the left."""
    column = layout.column()
    column.use_property_split, column.use_property_decorate = True, False
    return column


def folded(layout: Any, title: str, number: int = 0, note: str = "") -> Any:
    """The inside of a sub-panel; None while it is closed. `number` tells apart those of one title."""
    header, panel = layout.panel(f"surefoot_{title}_{number}", default_closed=FOLDS_START_CLOSED)
    header.label(text=translated(title))
    if note:
        header.label(text=note, translate=False)
    return panel


def draw_fields(layout: Any, group: Any, *names: str) -> None:
    """A list of names that is too long for its field is also spelt out below it."""
    entries = {entry.name: entry for entry in settings_of(group.settings)}
    for name in names:
        entry = entries.get(name)
        if entry and entry.spec.link is Link.BONE:
            layout.prop_search(group, name, group.id_data.data, "bones")
        else:
            layout.prop(group, name)
        if entry and entry.kind is Kind.NAMES and len(text := getattr(group, name)) > FIELD_LETTERS:
            for line in wrapped(text, FIELD_LETTERS):
                labelled(layout, "").label(text=line, translate=False)


def draw_typed(layout: Any, group: Any, name: str, **options: Any) -> None:
    """A setting that names an input, where a new name adds one. An override can only store the name."""
    layout.prop(group, name if group.id_data.override_library else "typed", **options)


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
