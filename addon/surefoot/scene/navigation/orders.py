"""Gives a character an order on the current frame, and bakes it."""

from dataclasses import replace
from typing import Any

from ...engine.errors import SurefootError
from ...engine.jobs import Job
from ...engine.model.navigation import OF_NEXT_ORDER
from ...engine.model.orders import Order, OrderKind
from ...engine.model.take import LONGEST_TAKE, Key, KeyKind
from ...engine.runtime.report import Report
from ..bake.baking import bake
from ..bake.cues import select_key
from ..bake.requests import with_key_here
from ..character.sessions import Session
from ..data.store import current_record
from ..nla import holds_restored_on_error
from ..objects import besides
from ..timeline import current_frame, frame_range


def order_key(session: Session, kind: OrderKind, **given: Any) -> Key:
    """What is not given is the character's own. With no target, it is the one other selected object."""
    own = session.bound.character.controller.navigation
    order = Order(kind, **{name: getattr(own, name) for name in OF_NEXT_ORDER} | given)
    order = replace(order, target=order.target or own.target or _selected(session))
    return Key(kind=KeyKind.ORDER, order=order, on_landing=True)


def give_order(session: Session, key: Key) -> Job[Report]:
    scene, follows = session.scene, key.order.kind is OrderKind.FOLLOW
    if follows and current_frame(scene) >= frame_range(scene).last:
        raise SurefootError("Follow lasts to the scene's last frame: go to an earlier one, or move the end")
    with holds_restored_on_error(session.rig):
        take, key, record = with_key_here(session, key)
        to_the_end = min(max(frame_range(scene).last - take.start.frame, 0.0) / session.fps, LONGEST_TAKE)
        take = replace(take, fit_length=not follows, duration=to_the_end)
        # A take is lengthened for a new key, which Follow would never stop asking for.
        report = yield from bake(session, take, record, None if follows else key)
    if record is None and (added := current_record(session.rig)):
        added.starts_at_rig = True
    select_key(session, key)
    return report


def _selected(session: Session) -> str:
    others = besides(session.rig, session.view_layer.objects.selected)
    if len(others) != 1:
        raise SurefootError("There is nowhere to go: choose a target, or select one and then the armature")
    return others[0].name_full
