"""Keeps the channels that only a bake keys as they were before it starts; the NLA would reset them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from bpy.types import Action, NlaStrip, Object

from ...engine.pose.skeleton import Extra
from ..actions import ownership
from ..actions.channels import SIZES, read_extra, read_transform, write_transform
from ..actions.ownership import Made, made_as, tag
from ..actions.read import playing
from ..actions.slots import all_curves, channel_of, curves_for, frame_span, swap_action
from ..actions.write import write_held
from .order import players_below
from .tracks import ActionPlayer, Animated, lay_strip, players_of, stacked_actions, track_under, withdraw

Values = dict[tuple[str, int], float]
"""By data path and component."""
SAME_PLACE = 1e-3


def hold_before(owner: Animated, bake: Action, start: float, values: Values) -> None:
    """`values` are for those channels that are not held yet."""
    players = players_of(owner)
    if not any(player.strip for player in players):
        return
    found = _our_hold(owner)
    old = _values_at(found.action, start) if found else {}
    users = [player.action for player in players_below(owner, bake, start) if player.made != Made.BAKE]
    users += [player.action for player in players if made_as(player.action) == Made.HOLD and player != found]
    covered = {channel_of(c) for action in users for c in playing(curves_for(action, owner))}
    wanted = {channel: value for channel, value in (values | old).items() if channel not in covered}
    if wanted.keys() == old.keys():
        return
    hold = _write(owner, wanted, start - 1.0)
    if found and found.track and found.strip:
        track = found.track
        track.strips.remove(found.strip)
    else:
        track = track_under(owner, next((p.track for p in players if p.made == Made.BAKE), None))
    with ownership.replacing([found.action] if found else []):
        ownership.sign(hold, _name(owner))
    track.name = hold.name
    lay_strip(owner, track, hold)


def current_values(owner: Animated, action: Action) -> Values:
    """What the channels that an action keys hold right now."""
    channels = [channel_of(curve) for curve in curves_for(action, owner)]
    return {(path, index): read_extra(owner, Extra("", path, index)) for path, index in channels}


def keep_moved_object(rig: Object, moved: dict[str, Any]) -> None:
    """The user has moved the object by hand: it stands there from now on, before the bake too."""
    found = _our_hold(rig) if moved else None
    if not found or not found.strip:
        return
    hold = found.action
    if hold.users > 1:  # A duplicate of a character shares it with the original.
        hold = _write(rig, _values_at(hold, 0.0), frame_span(hold)[0])
        swap_action(rig, found.strip, hold)
    for curve in all_curves(hold):
        if curve.data_path in moved:
            curve.keyframe_points[0].co[1] = moved[curve.data_path][curve.array_index]
            curve.update()
    ownership.sign(hold, hold.name)


def follow_start(rig: Object, old: Action, bake: Action) -> None:
    """An object that waited where the `old` bake began now waits where the new one does."""
    holds = [player.action for player in players_of(rig) if player.made == Made.HOLD]
    if not holds:
        return
    held, before, now = (_placement(rig, action) for action in (holds[0], old, bake))
    if "location" in held and "location" in before:
        waited, stays = (
            np.allclose(before["location"], to["location"], atol=SAME_PLACE) for to in (held, now)
        )
        if waited and not stays:
            keep_moved_object(rig, now)


@contextmanager
def holds_restored_on_error(rig: Object) -> Iterator[None]:
    """If the work is refused or cancelled, takes back `keep_moved_object` and leaves the move unkeyed."""
    holds = [(p.strip, p.action) for p in players_of(rig) if p.made == Made.HOLD and p.strip]
    held = [_placement(rig, action) for _, action in holds]
    placed = read_transform(rig)
    try:
        yield
    except BaseException:
        for (strip, action), placement in zip(holds, held, strict=True):
            _restore(rig, strip, action, placement)
        write_transform(rig, placed)
        raise


def release(owner: Animated) -> None:
    """Once no bake is left, nothing has to be held before it."""
    if any(made_as(action) == Made.BAKE for action in stacked_actions(owner)):
        return
    if found := _our_hold(owner):
        withdraw(owner, found.action)
        ownership.retire([found.action])


def _our_hold(owner: Animated) -> ActionPlayer | None:
    """One that the user has edited stays where it is, as their own animation."""
    for player in players_of(owner):
        if player.made == Made.HOLD and player.strip:
            ownership.accept_number(player.action)
            if not ownership.users_claim(player.action):
                return player
    return None


def _name(owner: Animated) -> str:
    return f"{owner.name} Before Take"


def _write(owner: Animated, values: Values, frame: float) -> Action:
    return tag(write_held(_name(owner), owner, values, frame), Made.HOLD)


def _values_at(action: Action, frame: float) -> Values:
    return {channel_of(curve): curve.evaluate(frame) for curve in all_curves(action)}


def _placement(rig: Object, action: Action) -> dict[str, list[float]]:
    """The object's own channels as the action starts, for those that it keys."""
    placement: dict[str, list[float]] = {}
    start = frame_span(action)[0]
    for curve in curves_for(action, rig):
        if (path := curve.data_path) in SIZES:
            placement.setdefault(path, list(getattr(rig, path)))[curve.array_index] = curve.evaluate(start)
    return placement


def _restore(rig: Object, strip: NlaStrip, hold: Action, placement: dict[str, list[float]]) -> None:
    if (own := strip.action) and own != hold:
        swap_action(rig, strip, hold)
        bpy.data.actions.remove(own)
    elif _placement(rig, hold) != placement:
        keep_moved_object(rig, placement)
