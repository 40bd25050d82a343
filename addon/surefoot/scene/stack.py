"""Where a bake goes in the NLA: above the user's own animation, and below a polish layer."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import Any

import bpy
import numpy as np
from bpy.types import Action, AnimData, Key, NlaStrip, NlaTrack, Object

from ..engine.errors import SurefootError
from ..engine.pose.skeleton import Extra
from .actions.channels import read_extra
from .actions.read import playing
from .actions.slots import (
    CurveMaker,
    add_strip,
    all_curves,
    animation_of,
    assign,
    curves_for,
    frame_span,
    slot_of,
)
from .actions.write import write_keys

TAG = "surefoot"

Animated = Object | Key
"""An armature, a prop, or a mesh's shape keys."""


class Made(StrEnum):
    """What an action of ours is. None of them is ever picked as a clip."""

    BAKE = "bake"
    EDITED = "edited"
    POLISH = "polish"
    BLEND = "blend"
    PINS = "pins"
    HOLD = "hold"
    """Keeps the channels that only a bake keys as they were before it starts; the NLA would reset them."""


def made_as(action: Action | None) -> str:
    return str(action.get(TAG, "")) if action else ""


def tag(action: Action, made: Made) -> Action:
    action[TAG] = made.value
    return action


def check_editable(owner: Animated) -> None:
    animation = owner.animation_data
    if animation and animation.use_tweak_mode:
        raise SurefootError(
            f'"{owner.name}" is tweaking an NLA strip: leave Tweak Mode (Tab in the NLA editor)'
        )
    if solo := animation and next((track for track in animation.nla_tracks if track.is_solo), None):
        raise SurefootError(
            f'The NLA track "{solo.name}" plays solo and would hide the bake: turn its star off'
        )


def strips_of(owner: Animated) -> list[tuple[NlaTrack, NlaStrip]]:
    """Those that play, from the bottom up."""
    animation = owner.animation_data
    tracks = (
        [track for track in animation.nla_tracks if not track.mute] if animation and animation.use_nla else []
    )
    return [(track, strip) for track in tracks for strip in track.strips if strip.action and not strip.mute]


def playing_actions(owner: Animated) -> list[Action]:
    active = owner.animation_data.action if owner.animation_data else None
    return [action for action in (*(strip.action for _, strip in strips_of(owner)), active) if action]


def stacked_actions(owner: Animated) -> list[Action]:
    """Also those that are muted."""
    animation = owner.animation_data
    if animation is None:
        return []
    stripped = (strip.action for track in animation.nla_tracks for strip in track.strips)
    return [action for action in (*stripped, animation.action) if action]


def actions_below(owner: Animated, bake: Action | None, start: float) -> list[Action]:
    """What plays up to a take's start: the user's own actions, and bakes of takes that began sooner."""
    above = _above(owner, bake, start)
    return [
        action for action in playing_actions(owner) if action not in above and made_as(action) != Made.HOLD
    ]


@contextmanager
def only_below(owner: Animated, bake: Action | None, start: float) -> Iterator[None]:
    """Silences the take's bake, and all that would be above it."""
    above, animation = _above(owner, bake, start), animation_of(owner)
    strips = [strip for _, strip in strips_of(owner) if strip.action in above]
    active, slot = animation.action, slot_of(animation)
    try:
        for strip in strips:
            strip.mute = True
        if active in above:
            assign(owner, None)
        yield
    finally:
        for strip in strips:
            strip.mute = False
        if active in above:
            assign(owner, active, slot)


def replaced_bakes(owner: Animated, old: Action | None, start: float) -> list[Action]:
    """Those that stop playing when a take that begins at `start` is baked in place of `old`."""
    return [action for action in _above(owner, old, start) if made_as(action) != Made.POLISH]


def install(
    owner: Animated, bake: Action, old: Action | None, start: float, held: dict[tuple[str, int], float]
) -> None:
    """Makes `bake` play from `start` on, in place of `old`. `held` has values from before any bake."""
    animation = animation_of(owner)
    for action in replaced_bakes(owner, old, start):
        withdraw(owner, action)
    if animation.action and made_as(animation.action) != Made.POLISH:
        _push_down(owner, until=start)
    polish = [track for track, strip in strips_of(owner) if made_as(strip.action) == Made.POLISH]
    if animation.action or polish:
        strip = add_strip(owner, _new_track(animation, bake.name, below=next(iter(polish), None)), bake)
        strip.extrapolation = "HOLD_FORWARD"
    else:
        activate(owner, bake)
    _hold(owner, bake, start, held)


def withdraw(owner: Animated, action: Action) -> None:
    """Takes an action of ours out of the stack."""
    animation = animation_of(owner)
    if animation.action == action:
        assign(owner, None)
    for track in list(animation.nla_tracks):
        strips = [strip for strip in track.strips if strip.action == action]
        for strip in strips:
            track.strips.remove(strip)
        if strips and not track.strips:
            animation.nla_tracks.remove(track)


def retire(old: Action, edited: bool) -> list[str]:
    """Removes a bake that has been replaced, unless the user has worked on it or uses it elsewhere."""
    if edited:
        tag(old, Made.EDITED).use_fake_user = True
        old.name = f"{old.name} (edited)"
        return [f'You had edited the last bake, so it is kept as "{old.name}"']
    if not old.users:
        bpy.data.actions.remove(old)
    return []


def release(owner: Animated) -> None:
    """Once no bake is left, nothing has to be held before it."""
    actions = stacked_actions(owner)
    if not any(made_as(action) == Made.BAKE for action in actions):
        for hold in (action for action in actions if made_as(action) == Made.HOLD):
            withdraw(owner, hold)
            retire(hold, edited=False)


def set_aside(owner: Animated, made: Made) -> None:
    """Keeps the active action on a muted track, and mutes the tracks that hold actions `made` that way."""
    animation = animation_of(owner)
    for track, strip in strips_of(owner):
        track.mute |= made_as(strip.action) == made
    if animation.action and stacked_actions(owner).count(animation.action) == 1:
        _push_down(owner, until=None)
        animation.nla_tracks[-1].mute = True
    assign(owner, None)


def activate(owner: Animated, action: Action) -> None:
    assign(owner, action)
    blend_active(animation_of(owner), "REPLACE")


def add_track(owner: Animated, action: Action) -> NlaStrip:
    """Plays the action on a new top track, holding its first and last pose."""
    strip = add_strip(owner, _new_track(animation_of(owner), action.name), action)
    strip.extrapolation = "HOLD"
    return strip


def stash(rig: Object, action: Action, slot: Any) -> None:
    """Keeps an action that nothing else uses on a muted track, so that it is saved with the file."""
    track = animation_of(rig).nla_tracks.new()
    add_strip(rig, track, action, slot)
    track.name, track.mute = action.name, True


def add_under_polish(owner: Animated, action: Action) -> NlaStrip:
    """Plays the action on a new track, above all but the polish layers."""
    polish = (track for track, strip in strips_of(owner) if made_as(strip.action) == Made.POLISH)
    return add_strip(owner, _new_track(animation_of(owner), action.name, below=next(polish, None)), action)


def push_down_unchanged(owner: Animated, until: float) -> None:
    """Moves the active action to a new top track. One that played alone goes on holding both its ends."""
    alone = not strips_of(owner)
    _push_down(owner, until)
    if alone:
        animation_of(owner).nla_tracks[-1].strips[0].extrapolation = "HOLD"


def add_polish_layer(rig: Object) -> Action:
    """A new active action whose keys add to the bake, which moves to a track below it."""
    check_editable(rig)
    bakes = [action for action in playing_actions(rig) if made_as(action) == Made.BAKE]
    if not bakes:
        raise SurefootError("There is no bake to polish yet: simulate a jump or a take first")
    animation = animation_of(rig)
    if animation.action:
        animation.action_extrapolation = (
            "HOLD_FORWARD" if animation.action in bakes else animation.action_extrapolation
        )
        _push_down(rig, until=None)
    start = frame_span(bakes[0])[0]
    _hold(
        rig,
        bakes[0],
        start,
        {(c.data_path, c.array_index): c.evaluate(start) for c in curves_for(bakes[0], rig)},
    )
    polish = tag(bpy.data.actions.new(f"{rig.name} Polish"), Made.POLISH)
    CurveMaker(polish, rig)
    assign(rig, polish)
    blend_active(animation, "COMBINE")
    return polish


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


def _above(owner: Animated, bake: Action | None, start: float) -> list[Action]:
    return [
        action
        for action in playing_actions(owner)
        if action == bake
        or made_as(action) in (Made.POLISH, Made.PINS)
        or (made_as(action) == Made.BAKE and frame_span(action)[0] >= start)
    ] + ([bake] if bake and bake not in playing_actions(owner) else [])


def _push_down(owner: Animated, until: float | None) -> None:
    """Moves the active action to a new top track, where it plays as it did."""
    animation = animation_of(owner)
    action = animation.action
    assert action
    strip = add_strip(owner, _new_track(animation, action.name), action, slot_of(animation))
    curves = curves_for(action, owner)
    if until is not None and (
        action.use_frame_range or any(c.modifiers or c.extrapolation != "CONSTANT" for c in curves)
    ):
        # It goes on beyond its range, which a strip would cut off.
        first = min(strip.action_frame_start, action.curve_frame_range[0], 0.0)
        strip.action_frame_end, strip.action_frame_start = max(strip.action_frame_end, until + 1.0), first
        strip.frame_start_ui = first
    strip.blend_type, strip.extrapolation = animation.action_blend_type, animation.action_extrapolation
    if animation.action_influence < 1.0:
        strip.use_animated_influence = True
        strip.influence = animation.action_influence
        strip.keyframe_insert("influence", frame=strip.frame_start)
    assign(owner, None)


def _new_track(animation: AnimData, name: str, below: NlaTrack | None = None) -> NlaTrack:
    if not animation.use_nla:
        # Switching the NLA on must not wake tracks that were silent.
        for silent in animation.nla_tracks:
            silent.mute = True
        animation.use_nla = True
    tracks = list(animation.nla_tracks)
    under = tracks[: tracks.index(below)] if below else tracks
    track = animation.nla_tracks.new(prev=under[-1]) if under else animation.nla_tracks.new()
    track.name = name
    return track


def blend_active(animation: Any, blend: str) -> None:
    animation.action_blend_type, animation.action_extrapolation = blend, "HOLD_FORWARD"
    animation.action_influence = 1.0


def _hold(owner: Animated, bake: Action, start: float, values: dict[tuple[str, int], float]) -> None:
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
        if not old.users:
            bpy.data.actions.remove(old)
    else:
        ours = [track for track, strip in strips if made_as(strip.action) in (Made.BAKE, Made.POLISH)]
        track = _track_under(owner, next(iter(ours), None))
    track.name = hold.name = f"{owner.name} Before Take"
    add_strip(owner, track, hold)


def _track_under(owner: Animated, upper: NlaTrack | None) -> NlaTrack:
    """Blender cannot add a track at the very bottom, so there the upper one's strips move up instead."""
    animation = animation_of(owner)
    if upper is None or upper != animation.nla_tracks[0]:
        return _new_track(animation, "", below=upper)
    moved = animation.nla_tracks.new(prev=upper)
    name, upper.name = upper.name, ""
    moved.name = name
    for strip in list(upper.strips):
        assert strip.action
        copy = add_strip(owner, moved, strip.action, slot_of(strip))
        copy.blend_type, copy.extrapolation = strip.blend_type, strip.extrapolation
        upper.strips.remove(strip)
    return upper
