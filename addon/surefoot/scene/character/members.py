"""Members of a crowd share the controller of the character that they were made from, which is their model.

A member's `generated` is the model's controller as it was last seen, so what differs from that is its own.
"""

from dataclasses import replace

from bpy.types import Object

from ...engine.model.controller import Controller
from ...engine.schema import merged
from ..data import properties
from ..data.store import read_controller, store_of
from .setup import SetUp


def adopt(member: Object, model: Object) -> None:
    """For a fresh copy of the model."""
    store, controller = store_of(member), _shared(read_controller(member))
    properties.write(store.controller, controller)
    properties.write(store.generated, controller)
    store.model = store.model or model


def inherited(rig: Object) -> SetUp | None:
    """The set-up to store, if the rig's model has changed. One of another shape by now no longer counts."""
    store = store_of(rig)
    model = store.model
    if not (model and model.users_collection and model.data == rig.data and model.scale == rig.scale):
        return None
    old, new = properties.read(store.generated, Controller), _shared(read_controller(model))
    return None if new == old else SetUp(merged(old, read_controller(rig), new), new, store.pose)


def _shared(controller: Controller) -> Controller:
    company, physics = replace(controller.company, locked=False), replace(controller.physics, ragdolls=())
    return replace(controller, company=company, physics=physics)
