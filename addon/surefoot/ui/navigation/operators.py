"""Go To, Follow and Edit Route."""

from typing import Any

from ...engine.jobs import Job
from ...engine.model.orders import Order, OrderKind
from ...scene.data import properties
from ...scene.navigation.editing import edit_route
from ...scene.navigation.orders import give_order, order_key
from ..common.fields import form
from ..operators.baking import JobOperator


class OrderOperator(JobOperator):
    order_kind = OrderKind.GO_TO

    def work(self, context: Any) -> Job[list[str]]:
        values = properties.given_settings(self.properties, Order)
        if "frame" in values:
            values.setdefault("pinned", True)
        with self.session(context) as session:
            key = order_key(session, self.order_kind, **values)
            for name in self.__annotations__:  # So that Adjust Last Operation shows what was used.
                setattr(self, name, getattr(key.order, name))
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
    __annotations__ = properties.operator_properties(
        Order, "target", "speed", "jumps", "distance", "pinned", "frame"
    )


class SUREFOOT_OT_follow(OrderOperator):
    """Keep near a character or a moving object, from this frame to the scene's last"""

    bl_idname = "surefoot.follow"
    bl_label = "Follow"
    __annotations__ = properties.operator_properties(Order, "target", "distance", "speed", "jumps")
    order_kind = OrderKind.FOLLOW


class SUREFOOT_OT_edit_route(JobOperator):
    """Turn the route that is shown into a path: a curve, with marks at its ends and its jumps"""

    bl_idname = "surefoot.edit_route"
    bl_label = "Edit Route"

    def work(self, context: Any) -> Job[list[str]]:
        with self.session(context) as session:
            return (yield from edit_route(session)).messages


CLASSES = (SUREFOOT_OT_go_to, SUREFOOT_OT_follow, SUREFOOT_OT_edit_route)
