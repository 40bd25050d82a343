"""Go To, Follow and Edit Route."""

from typing import Any

from ...engine.jobs import Job
from ...engine.model.orders import Order, OrderKind
from ...engine.schema import settings_of
from ...scene.data import properties
from ...scene.navigation.editing import edit_route
from ...scene.navigation.orders import give_order, order_key
from ..common.fields import form
from ..operators.baking import JobOperator


def _properties(*names: str) -> dict[str, Any]:
    entries = {entry.name: entry for entry in settings_of(Order)}
    return {name: properties.plain_property(entries[name], options={"SKIP_SAVE"}) for name in names}


class OrderOperator(JobOperator):
    order_kind = OrderKind.GO_TO

    def work(self, context: Any) -> Job[list[str]]:
        entries = [entry for entry in settings_of(Order) if entry.name in self.__annotations__]
        given = [entry for entry in entries if self.properties.is_property_set(entry.name)]
        values = {entry.name: properties.read_setting(self, entry) for entry in given}
        if "frame" in values:
            values.setdefault("pinned", True)
        with self.session(context) as session:
            key = order_key(session, self.order_kind, **values)
            for entry in entries:  # So that Adjust Last Operation shows what was used.
                setattr(self, entry.name, getattr(key.order, entry.name))
            return (yield from give_order(session, key)).messages

    def draw(self, context: Any) -> None:
        column = form(self.layout)
        column.prop_search(self, "target", context.scene, "objects")
        for name in list(self.__annotations__)[1:]:
            if name != "frame" or self.properties.pinned:
                column.prop(self, name)


class SUREFOOT_OT_go_to(OrderOperator):
    """Find a way from where the character is on this frame to an object, jumps included"""

    bl_idname = "surefoot.go_to"
    bl_label = "Go To"
    __annotations__ = _properties("target", "speed", "jumps", "distance", "pinned", "frame")


class SUREFOOT_OT_follow(OrderOperator):
    """Keep near a character or a moving object, from this frame to the scene's last"""

    bl_idname = "surefoot.follow"
    bl_label = "Follow"
    __annotations__ = _properties("target", "distance", "speed", "jumps")
    order_kind = OrderKind.FOLLOW


class SUREFOOT_OT_edit_route(JobOperator):
    """Turn the route that is shown into a path: a curve, with marks at its ends and its jumps"""

    bl_idname = "surefoot.edit_route"
    bl_label = "Edit Route"

    def work(self, context: Any) -> Job[list[str]]:
        with self.session(context) as session:
            return (yield from edit_route(session)).messages


CLASSES = (SUREFOOT_OT_go_to, SUREFOOT_OT_follow, SUREFOOT_OT_edit_route)
