"""Lists with their buttons."""

from typing import Any

from bpy.types import UIList

from ...engine.model.clip_notes import ClipNote
from ...engine.model.layers import BoneWeight
from ...engine.model.machines import Transition
from ...engine.model.motions import Sample
from ...engine.model.pins import FramePin
from ...scene.data.naming import NAMED
from ...scene.data.store import active_item
from ..translations import translated


class Rows(UIList):
    """A list that draws each item with `draw_row`. Blender insists on the long signature."""

    def draw_item(
        self,
        context: Any,
        layout: Any,
        data: Any,
        item: Any,
        icon: Any,
        active_data: Any,
        active_property: Any,
        index: Any = 0,
        flt_flag: Any = 0,
    ) -> None:
        if getattr(item, "is_dropped", False):
            layout.label(text="Unused linked item", icon="LINKED")
        else:
            self.draw_row(layout, item, data, context)

    def draw_row(self, layout: Any, item: Any, owner: Any, context: Any) -> None:
        raise NotImplementedError


class SUREFOOT_UL_items(Rows):
    def draw_row(self, layout: Any, item: Any, owner: Any, context: Any) -> None:
        kind = getattr(item, "settings", None)
        if kind is Transition:
            layout.label(text=f"{item.source or translated('Any')} → {item.target}", translate=False)
        elif kind is Sample:
            _draw_sample(layout, item, owner)
        elif kind is ClipNote:
            layout.label(text=_clip_name(item), translate=False)
        elif kind is FramePin:
            text = f"{item.bone} → {item.target.name if item.target else '–'}"
            layout.label(
                text=text, icon="CON_KINEMATIC" if item.kind == "REACH" else "HIDE_OFF", translate=False
            )
        elif kind is BoneWeight:
            layout.label(text=item.bone, icon="BONE_DATA", translate=False)
        else:
            layout.prop(
                getattr(item, "take", item), "title" if kind in NAMED else "name", text="", emboss=False
            )


def _clip_name(item: Any) -> str:
    return item.clip.name if item.clip else "–"


def _draw_sample(layout: Any, sample: Any, motion: Any) -> None:
    """With its place, as one clip may be at several."""
    place = (sample.x,) if motion.space == "LINE" else (sample.x, sample.y)
    layout.label(text=sample.motion or _clip_name(sample), translate=False)
    right = layout.row()
    right.alignment = "RIGHT"
    right.label(text=", ".join(f"{round(value, 2) + 0.0:.3g}" for value in place), translate=False)


def list_button(
    layout: Any, group: Any, name: str, change: str, icon: str, text: str = "", index: int = -1
) -> None:
    button = layout.operator("surefoot.edit_list", text=text, icon=icon)
    button.owner, button.field, button.change, button.index = group.path_from_id(), name, change, index


def draw_list(
    layout: Any,
    group: Any,
    name: str,
    ordered: bool = False,
    menu: str = "",
    kind: str = "SUREFOOT_UL_items",
    rows: int = 3,
    add: str = "",
) -> Any:
    """Returns the selected item, if there is one. A `menu` or the operator `add` replaces Add."""
    row = layout.row()
    row.template_list(kind, name, group, name, group, f"{name}_index", rows=rows + ordered)
    buttons = row.column(align=True)
    if menu:
        buttons.menu(menu, text="", icon="ADD")
    elif add:
        buttons.operator(add, text="", icon="ADD")
    else:
        list_button(buttons, group, name, "ADD", "ADD")
    list_button(buttons, group, name, "REMOVE", "REMOVE")
    if ordered:
        buttons.separator()
        list_button(buttons, group, name, "UP", "TRIA_UP")
        list_button(buttons, group, name, "DOWN", "TRIA_DOWN")
    return active_item(group, name)


def draw_boxes(layout: Any, group: Any, name: str, add_text: str) -> list[tuple[Any, Any, Any]]:
    """A box for each item of a short list. Returns (item, the box's top row, the box) for each."""
    boxes = []
    for index, item in enumerate(getattr(group, name)):
        box = layout.box().column(align=True)
        row = box.row(align=True)
        top = row.row(align=True)
        list_button(row, group, name, "REMOVE", "X", index=index)
        boxes.append((item, top, box))
    list_button(layout, group, name, "ADD", "ADD", add_text)
    return boxes


CLASSES = (SUREFOOT_UL_items,)
