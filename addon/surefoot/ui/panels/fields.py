"""Draws settings."""

from typing import Any

from ...engine.control.jump import Strength
from ...engine.schema import Link, settings_of

STRENGTH_FIELDS = {
    Strength.HEIGHT: ("height", "target"),
    Strength.IMPULSE: ("impulse", "mass"),
    Strength.LANDING_FRAME: ("landing_frame", "target"),
    Strength.FLIGHT_TIME: ("flight_time", "target"),
}


def form(layout: Any) -> Any:
    """A column with labels on the left."""
    column = layout.column()
    column.use_property_split, column.use_property_decorate = True, False
    return column


def draw_fields(layout: Any, group: Any, *names: str) -> None:
    """Each with the picker that suits it."""
    rig = group.id_data
    controller = rig.surefoot.controller
    pickers: dict[Link | None, Any] = {
        Link.BONE: (rig.data, "bones"),
        Link.SKILL: (controller, "skills"),
        Link.INPUT: (controller, "inputs"),
    }
    links = {entry.name: entry.spec.link for entry in settings_of(group.settings)}
    for name in names:
        if picker := pickers.get(links[name]):
            layout.prop_search(group, name, *picker)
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
