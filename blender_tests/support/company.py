"""Scenes with several characters."""

import bpy

from surefoot.engine.model.take import Start, Take
from surefoot.scene.actions.slots import assign
from surefoot.scene.data import properties
from surefoot.scene.data.store import add_record


def twin(rig, name, location=(0.0, 0.0, 0.0)):
    """A copy with no mesh, no take and nothing playing."""
    copy = rig.copy()
    copy.name, copy.location = name, location
    copy.surefoot.takes.clear()
    assign(copy, None)
    bpy.context.scene.collection.objects.link(copy)
    return copy


def give_take(rig, keys=(), at=(0.0, 0.0, 0.0), facing=0.0, frame=1.0, **settings):
    """Stores a take without baking it."""
    take = Take(start=Start(frame, at, facing), keys=tuple(keys), **settings)
    properties.write(add_record(rig).take, take)
    return rig


def activate(rig):
    bpy.context.view_layer.objects.active = rig
