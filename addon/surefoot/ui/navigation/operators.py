"""Go To and Follow."""

from typing import Any

from ...engine.jobs import Job
from ...engine.model.orders import Order, OrderKind
from ...engine.schema import settings_of
from ...scene.data import properties
from ...scene.navigation.orders import give_order
from ..common.fields import form
from ..operators.baking import JobOperator


def _properties(*names: str) -> dict[str, Any]:
    entries = {entry.name: entry for entry in settings_of(Order)}
    return {name: properties.plain_property(entries[name], options={"SKIP_SAVE"}) for name in names}


class OrderOperator(JobOperator):
    order_kind = OrderKind.GO_TO

    def work(self, context: Any) -> Job[list[str]]:
        given = [entry for entry in settings_of(Order) if entry.name in self.__annotations__]
        values = {entry.name: properties.read_setting(self, entry) for entry in given}
        with self.session(context) as session:
            return (yield from give_order(session, Order(self.order_kind, **values))).messages

    def draw(self, context: Any) -> None:
        column = form(self.layout)
        column.prop_search(self, "target", context.scene, "objects")
        for name in list(self.__annotations__)[1:]:
            column.prop(self, name)


class SUREFOOT_OT_go_to(OrderOperator):
    """Find a way from where the character is on this frame to an object, jumps included"""

    bl_idname = "surefoot.go_to"
    bl_label = "Go To"
    __annotations__ = _properties("target", "speed", "jumps")


class SUREFOOT_OT_follow(OrderOperator):
    """Keep near a character or a moving object, from this frame to the scene's last"""

    bl_idname = "surefoot.follow"
    bl_label = "Follow"
    __annotations__ = _properties("target", "distance", "speed", "jumps")
    order_kind = OrderKind.FOLLOW


CLASSES = (SUREFOOT_OT_go_to, SUREFOOT_OT_follow)
