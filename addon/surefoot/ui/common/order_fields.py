"""How each kind of order shows in the shot list."""

from typing import Any, NamedTuple

from ...engine.model.orders import Order, OrderKind
from ...engine.schema import settings_of


class OrderLook(NamedTuple):
    icon: str
    fields: tuple[str, ...]
    """With "target" among them, "angle" and "position" show only while there is no target."""
    operator: str = "surefoot.add_cue"
    """What its entry in the add menu calls. Empty leaves it out of the menu."""


ORDERS = {
    OrderKind.WALK: OrderLook("PLAY", ("angle",)),
    OrderKind.RUN: OrderLook("FF", ("angle",)),
    OrderKind.STOP: OrderLook("PAUSE", ()),
    OrderKind.FACE: OrderLook("LOOP_BACK", ("target", "angle", "wait")),
    OrderKind.GO_TO: OrderLook(
        "TRACKING",
        ("target", "position", "speed", "jumps", "distance", "wait", "pinned", "frame"),
        "surefoot.go_to",
    ),
    OrderKind.FOLLOW: OrderLook(
        "COMMUNITY", ("target", "speed", "jumps", "distance", "wait"), "surefoot.follow"
    ),
    OrderKind.ABREAST: OrderLook("USER", ("target", "wait")),
    OrderKind.WANDER: OrderLook(
        "FORCE_TURBULENCE", ("target", "position", "distance", "speed", "seed", "wait")
    ),
    OrderKind.GATHER: OrderLook("FULLSCREEN_EXIT", ("target", "position", "speed", "distance", "wait")),
    OrderKind.FLOCK: OrderLook("FORCE_BOID", ("target", "position", "distance", "speed", "seed", "wait")),
}
"""In the order of the add menu."""


def look_of(kind: str) -> OrderLook:
    """A kind with no line above shows all of its settings."""
    return ORDERS.get(OrderKind[kind]) or OrderLook("DOT", tuple(e.name for e in settings_of(Order)[1:]))


def draw_order(column: Any, order: Any, scene: Any) -> None:
    """`order` is a stored one, or an operator's, which knows its target by name."""
    fields = look_of(order.kind).fields
    for name in fields:
        if name == "target":
            column.prop_search(order, name, scene, "objects")
        elif name == "frame" and not order.pinned:
            continue
        elif not (name in ("angle", "position") and "target" in fields and order.target):
            column.prop(order, name)
