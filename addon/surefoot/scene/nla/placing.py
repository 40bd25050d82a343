"""Puts bakes, pins and polish layers into the NLA."""

import bpy
from bpy.types import Action, NlaStrip, Object

from ...engine.errors import SurefootError
from ..actions.ownership import Made, made_as, tag
from ..actions.slots import CurveMaker, animation_of, assign, channel_of, curves_for, frame_span
from .holds import hold_before
from .order import polish_layers, replaced_bakes
from .tracks import (
    Animated,
    activate,
    blend_active,
    check_editable,
    lay_strip,
    new_track,
    playing_actions,
    push_down,
    stacked_actions,
    strips_of,
    withdraw,
)


def install(
    owner: Animated, bake: Action, old: Action | None, start: float, held: dict[tuple[str, int], float]
) -> list[Action]:
    """Makes `bake` play from `start` on, in place of `old`. `held` has values from before any bake.

    Returns the `replaced_bakes`, for the caller to retire.
    """
    animation, layers = animation_of(owner), polish_layers(owner)
    replaced = replaced_bakes(owner, old, start)
    for action in replaced:
        withdraw(owner, action)
    if animation.action and animation.action not in layers:
        push_down(owner, until=start)
    polish = [track for track, strip in strips_of(owner) if strip.action in layers]
    if animation.action or polish:
        strip = lay_strip(owner, new_track(animation, bake.name, below=next(iter(polish), None)), bake)
        strip.extrapolation = "HOLD_FORWARD"
    else:
        activate(owner, bake)
    hold_before(owner, bake, start, held)
    return replaced


def add_under_polish(owner: Animated, action: Action) -> NlaStrip:
    """Plays the action on a new track, above all but the polish layers."""
    layers = polish_layers(owner)
    polish = (track for track, strip in strips_of(owner) if strip.action in layers)
    return lay_strip(owner, new_track(animation_of(owner), action.name, below=next(polish, None)), action)


def set_aside(owner: Animated, made: Made) -> None:
    """Keeps the active action on a muted track, and mutes the tracks that hold actions `made` that way."""
    animation = animation_of(owner)
    for track, strip in strips_of(owner):
        track.mute |= made_as(strip.action) == made
    if animation.action and stacked_actions(owner).count(animation.action) == 1:
        push_down(owner, until=None)
        animation.nla_tracks[-1].mute = True
    assign(owner, None)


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
        push_down(rig, until=None)
    start = frame_span(bakes[0])[0]
    hold_before(
        rig,
        bakes[0],
        start,
        {channel_of(c): c.evaluate(start) for c in curves_for(bakes[0], rig)},
    )
    polish = tag(bpy.data.actions.new(f"{rig.name} Polish"), Made.POLISH)
    CurveMaker(polish, rig)
    assign(rig, polish)
    blend_active(animation, "COMBINE")
    return polish
