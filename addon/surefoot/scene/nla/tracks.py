"""Reads and rearranges NLA tracks without changing how they play."""

from typing import Any, NamedTuple

from bpy.types import Action, AnimData, Key, NlaStrip, NlaTrack, Object

from ...engine.errors import SurefootError
from ..actions.ownership import PLACED, accept_number, is_our_strip, is_replaceable, made_as, strip_name
from ..actions.slots import add_strip, animation_of, assign, curves_for, slot_of

Animated = Object | Key
"""An armature, a prop, or a mesh's shape keys."""


class ActionPlayer(NamedTuple):
    """A strip, or the place of the active action."""

    action: Action
    track: NlaTrack | None
    strip: NlaStrip | None
    made: str
    """The kind of its action, if this player is ours to remove."""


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


def players_of(owner: Animated, muted_too: bool = False) -> list[ActionPlayer]:
    """From the bottom up."""
    animation = owner.animation_data
    if animation is None:
        return []
    every = ((track, strip) for track in animation.nla_tracks for strip in track.strips)
    players: list[ActionPlayer] = []
    for track, strip in every if muted_too else strips_of(owner):
        if strip.action:
            # We lay one strip for an action, so a second is the user's duplicate.
            is_ours = is_our_strip(track, strip) and not any(
                p.made and p.action == strip.action for p in players
            )
            players.append(ActionPlayer(strip.action, track, strip, made_as(strip.action) if is_ours else ""))
    if active := animation.action:
        players.append(ActionPlayer(active, None, None, made_as(active) if is_replaceable(active) else ""))
    return players


def stacked_actions(owner: Animated) -> list[Action]:
    """Also those that are muted."""
    animation = owner.animation_data
    if animation is None:
        return []
    stripped = (strip.action for track in animation.nla_tracks for strip in track.strips)
    return [action for action in (*stripped, animation.action) if action]


def withdraw(owner: Animated, action: Action) -> None:
    """Stops playing an action of ours. Strips of it that are the user's stay, and make it theirs."""
    for player in [player for player in players_of(owner, muted_too=True) if player.action == action]:
        if player.track is None:
            assign(owner, None)
        elif player.made:
            accept_number(action)
            animation_of(owner).nla_tracks.remove(player.track)
        elif not action.library:
            action[PLACED] = True


def lay_strip(owner: Animated, track: NlaTrack, action: Action, slot: Any = None) -> NlaStrip:
    """Plays the action on an empty track. The strip is ours if the action is."""
    return add_strip(owner, track, action, slot, strip_name(action))


def activate(owner: Animated, action: Action) -> None:
    assign(owner, action)
    blend_active(animation_of(owner), "REPLACE")


def blend_active(animation: Any, blend: str) -> None:
    animation.action_blend_type, animation.action_extrapolation = blend, "HOLD_FORWARD"
    animation.action_influence = 1.0


def add_track(owner: Animated, action: Action) -> NlaStrip:
    """Plays the action on a new top track, holding its first and last pose."""
    strip = lay_strip(owner, new_track(animation_of(owner), action.name), action)
    strip.extrapolation = "HOLD"
    return strip


def stash(rig: Object, action: Action, slot: Any) -> None:
    """Keeps an action that nothing else uses on a muted track, so that it is saved with the file."""
    track = animation_of(rig).nla_tracks.new()
    lay_strip(rig, track, action, slot)
    track.name, track.mute = action.name, True


def push_down_unchanged(owner: Animated, until: float) -> NlaStrip:
    """Moves the active action to a new top track. One that played alone goes on holding both its ends."""
    alone = not strips_of(owner)
    strip = push_down(owner, until)
    if alone:
        strip.extrapolation = "HOLD"
    return strip


def push_down(owner: Animated, until: float | None) -> NlaStrip:
    """Moves the active action to a new top track, where it plays as it did."""
    animation = animation_of(owner)
    action = animation.action
    assert action
    strip = lay_strip(owner, new_track(animation, action.name), action, slot_of(animation))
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
    return strip


def new_track(animation: AnimData, name: str, below: NlaTrack | None = None) -> NlaTrack:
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


def track_under(owner: Animated, upper: NlaTrack | None) -> NlaTrack:
    """Blender cannot add a track at the very bottom, so there our strip on the upper one moves up instead."""
    animation = animation_of(owner)
    if upper is None or upper != animation.nla_tracks[0]:
        return new_track(animation, "", below=upper)
    moved = animation.nla_tracks.new(prev=upper)
    name, upper.name = upper.name, ""
    moved.name = name
    for strip in list(upper.strips):
        assert strip.action
        copy = lay_strip(owner, moved, strip.action, slot_of(strip))
        copy.extrapolation = strip.extrapolation
        upper.strips.remove(strip)
    return upper
