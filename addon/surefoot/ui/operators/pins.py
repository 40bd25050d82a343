"""Reach and Look At."""

from typing import TYPE_CHECKING, Any

from bpy import props

from ...engine.model.pins import FramePin, PinKind
from ...scene.data import properties
from ...scene.refine import pins
from ...scene.refine.pinned import read_pins
from ..common.pin_fields import PIN_FIELDS, draw_pin
from .base import RigOperator


def _properties(kind: PinKind) -> dict[str, Any]:
    return properties.operator_properties(
        FramePin, "bone", "target", "target_bone", "at_head", *PIN_FIELDS[kind]
    )


class PinOperator(RigOperator):
    pin_kind = PinKind.REACH

    def act(self, context: Any) -> None:
        with self.session(context) as session:
            pin = pins.chosen_pin(session, self.pin_kind, self.properties, context.selected_objects)
            self.warn(pins.add_pin(session, pin))

    def invoke(self, context: Any, event: Any) -> set[Any]:
        pin = pins.default_pin(self.rig(context), context.scene, self.pin_kind, context.selected_objects)
        for name in ("bone", "target", "start", "end"):
            if not self.properties.is_property_set(name):
                setattr(self, name, getattr(pin, name))
        return context.window_manager.invoke_props_dialog(self)

    def draw(self, context: Any) -> None:
        draw_pin(self.layout, self, self.pin_kind, context)


class SUREFOOT_OT_reach(PinOperator):
    """Pin a hand, a foot, the head or any bone to an object, over whatever plays"""

    bl_idname = "surefoot.reach"
    bl_label = "Reach"
    __annotations__ = _properties(PinKind.REACH)


class SUREFOOT_OT_look_at(PinOperator):
    """Turn the spine, neck and head toward an object, over whatever plays"""

    bl_idname = "surefoot.look_at"
    bl_label = "Look At"
    __annotations__ = _properties(PinKind.LOOK_AT)
    pin_kind = PinKind.LOOK_AT


class SUREFOOT_OT_update_pins(RigOperator):
    """Apply the pins again, after they, their targets or the animation have changed"""

    bl_idname = "surefoot.update_pins"
    bl_label = "Update Pins"

    def act(self, context: Any) -> None:
        with self.session(context) as session:
            self.warn(pins.set_pins(session, read_pins(session.rig)))


class SUREFOOT_OT_remove_pin(RigOperator):
    """Remove the selected pin, and what it did to the animation"""

    bl_idname = "surefoot.remove_pin"
    bl_label = "Remove Pin"

    if TYPE_CHECKING:
        index: int
    else:
        index: props.IntProperty(default=-1, options={"HIDDEN", "SKIP_SAVE"})

    def act(self, context: Any) -> None:
        with self.session(context) as session:
            self.warn(pins.remove_pin(session, self.index))


CLASSES = (SUREFOOT_OT_reach, SUREFOOT_OT_look_at, SUREFOOT_OT_update_pins, SUREFOOT_OT_remove_pin)
