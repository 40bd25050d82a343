"""Draws a pin's settings, in the sidebar and in an operator's dialog."""

from typing import Any

from ...engine.model.pins import PinKind
from .context import active_rig
from .fields import form

_TIMING = ("start", "end", "ease_in", "ease_out", "influence", "chain_length")
PIN_FIELDS = {
    PinKind.REACH: (*_TIMING, "solver", "spine", "pole", "softness"),
    PinKind.LOOK_AT: (*_TIMING, "widest"),
}


def draw_pin(layout: Any, pin: Any, kind: PinKind, context: Any) -> None:
    """`pin` is a stored one, or an operator's, which knows its objects by name."""
    rig: Any = active_rig(context)
    column = form(layout)
    column.prop_search(pin, "bone", rig.data, "bones")
    for name in ("target", *PIN_FIELDS[kind]):
        if name in ("target", "pole"):
            column.prop_search(pin, name, context.scene, "objects")
        else:
            column.prop(pin, name)
        if name == "target":
            _draw_target_bone(column, pin, context)


def _draw_target_bone(column: Any, pin: Any, context: Any) -> None:
    target = context.scene.objects.get(pin.target) if isinstance(pin.target, str) else pin.target
    if target and target.type == "ARMATURE":
        column.prop_search(pin, "target_bone", target.data, "bones")
        if not pin.target_bone:
            column.prop(pin, "at_head")
