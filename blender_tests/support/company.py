"""Scenes with several characters."""

import math

import bpy
import numpy as np

from blender_tests.support import measures, readback
from surefoot.engine.model.orders import Order, OrderKind
from surefoot.engine.model.take import Key, KeyKind, Start, Take
from surefoot.scene.actions.slots import assign
from surefoot.scene.data import properties
from surefoot.scene.data.store import add_record, read_controller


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


def order(kind, time=0.0, **settings):
    return Key(time, KeyKind.ORDER, order=Order(kind, **settings))


def go(place, time=0.0, **settings):
    return order(OrderKind.GO_TO, time, position=tuple(map(float, place)), **settings)


def send(rig, name, start, goal, **settings):
    """A twin whose take goes from one place to another, and which faces that way."""
    facing = math.atan2(goal[0] - start[0], start[1] - goal[1])
    return give_take(twin(rig, name), [go(goal)], tuple(start), facing, **{"fit_length": True, **settings})


def circle(count, radius):
    angles = np.arange(count) * math.tau / count
    return radius * np.column_stack([np.cos(angles), np.sin(angles), np.zeros(count)])


def tracks(rigs, frames):
    """[frame, rig, 3]"""
    rows = []
    for frame in frames:
        readback.go_to(frame)
        rows.append([rig.matrix_world.translation[:] for rig in rigs])
    return np.array(rows)


def skates(rigs, frames):
    """`measures.skate` of rigs with the same bones, from one pass through the frames."""
    legs = read_controller(rigs[0]).body.legs
    names, rows = [name for leg in legs for name in (leg.end, leg.tip or leg.end)], []
    for frame in frames:
        readback.go_to(frame)
        rows.append([[rig.matrix_world @ rig.pose.bones[name].head for name in names] for rig in rigs])
        for row, rig in zip(rows[-1], rigs, strict=True):
            row.append(rig.matrix_world.translation.copy())
    return [measures.skate_of(one[:, :-1], one[:, -1]) for one in np.array(rows).swapaxes(0, 1)]


def deepest_overlap(places, rig):
    """Of any two capsules like the rig's, in `tracks`."""
    motor, deepest = rig.surefoot.controller.motor, -math.inf
    for row in places:
        offsets = row[:, None] - row
        rise = np.maximum(np.abs(offsets[..., 2]) - (motor.height - 2.0 * motor.radius), 0.0)
        gaps = np.hypot(np.hypot(offsets[..., 0], offsets[..., 1]), rise) + np.diag(np.full(len(row), np.inf))
        deepest = max(deepest, 2.0 * motor.radius - gaps.min())
    return deepest
