"""Keeps the channels that only a bake keys as they were before it starts; the NLA would reset them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from bpy.types import Action, Object

from ...engine.pose.skeleton import Extra
from ..actions.channels import SIZES, read_extra
from ..actions.ownership import Made, made_as, retire, tag
from ..actions.read import playing
from ..actions.slots import CurveMaker, add_strip, all_curves, curves_for
from ..actions.write import write_keys
from .order import actions_below
from .tracks import Animated, playing_actions, stacked_actions, strips_of, track_under, withdraw


def hold_before(owner: Animated, bake: Action, start: float, values: dict[tuple[str, int], float]) -> None:
    strips = strips_of(owner)
    if not strips:
        return
    found = next(((track, strip) for track, strip in strips if made_as(strip.action) == Made.HOLD), None)
    old = found[1].action if found else None
    if old:
        values = values | {(c.data_path, c.array_index): c.evaluate(start) for c in all_curves(old)}
    users = [action for action in actions_below(owner, bake, start) if made_as(action) != Made.BAKE]
    covered = {(c.data_path, c.array_index) for action in users for c in playing(curves_for(action, owner))}
    wanted = {channel: value for channel, value in values.items() if channel not in covered}
    if wanted.keys() == {(c.data_path, c.array_index) for c in (all_curves(old) if old else ())}:
        return

    hold = tag(bpy.data.actions.new(f"{owner.name} Before Take"), Made.HOLD)
    maker = CurveMaker(hold, owner)
    for (path, index), value in wanted.items():
        write_keys(maker.new(path, index, ""), np.array([start - 1.0]), np.array([value]))
    if found and old:
        track = found[0]
        track.strips.remove(found[1])
        retire([old])
    else:
        ours = [track for track, strip in strips if made_as(strip.action) in (Made.BAKE, Made.POLISH)]
        track = track_under(owner, next(iter(ours), None))
    track.name = hold.name = f"{owner.name} Before Take"
    add_strip(owner, track, hold)


def current_values(owner: Animated, action: Action) -> dict[tuple[str, int], float]:
    """What the channels that an action keys hold right now."""
    channels = [(curve.data_path, curve.array_index) for curve in curves_for(action, owner)]
    return {(path, index): read_extra(owner, Extra("", path, index)) for path, index in channels}


def keep_moved_object(rig: Object, moved: dict[str, Any]) -> None:
    """The user has moved the object by hand: it stands there from now on, before the bake too."""
    for action in playing_actions(rig):
        if made_as(action) == Made.HOLD:
            for curve in all_curves(action):
                if curve.data_path in moved:
                    curve.keyframe_points[0].co[1] = moved[curve.data_path][curve.array_index]
                    curve.update()


@contextmanager
def holds_restored_on_error(rig: Object) -> Iterator[None]:
    """If the work is refused or cancelled, takes back `keep_moved_object` and leaves the move unkeyed."""
    holds = (action for action in playing_actions(rig) if made_as(action) == Made.HOLD)
    held = [(curve, curve.keyframe_points[0].co[1]) for hold in holds for curve in playing(all_curves(hold))]
    placed = {name: getattr(rig, name)[:] for name in SIZES}
    try:
        yield
    except BaseException:
        for curve, value in held:
            if curve.keyframe_points[0].co[1] != value:
                curve.keyframe_points[0].co[1] = value
                curve.update()
        for name, values in placed.items():
            if getattr(rig, name)[:] != values:
                setattr(rig, name, values)
        raise


def release(owner: Animated) -> None:
    """Once no bake is left, nothing has to be held before it."""
    actions = stacked_actions(owner)
    if not any(made_as(action) == Made.BAKE for action in actions):
        for hold in (action for action in actions if made_as(action) == Made.HOLD):
            withdraw(owner, hold)
            retire([hold])
