"""What plays below a take's bake, and what above it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from bpy.types import Action

from ..actions.ownership import Made, is_as_laid, made_as
from ..actions.slots import animation_of, assign, frame_span, slot_of
from .tracks import ActionPlayer, Animated, players_of, playing_actions, strips_of

OVERLAYS = (Made.ARC, Made.RAGDOLL, Made.PINS, Made.SPRINGS)
"""The kinds of action that go over whatever plays, from the bottom up."""


def polish_layers(owner: Animated) -> list[Action]:
    """Ours, and any action that the user has put above a bake to add to it."""
    layers = [(strip.action, strip.blend_type) for _, strip in strips_of(owner)]
    if (animation := owner.animation_data) and animation.action:
        layers.append((animation.action, animation.action_blend_type))
    found, above_bake = [], False
    for action, blend in layers:
        made = made_as(action)
        if action and (made == Made.POLISH or (above_bake and not made and blend != "REPLACE")):
            found.append(action)
        above_bake |= made == Made.BAKE
    return found


def strip_offset(owner: Animated, bake: Action | None) -> float:
    """The frames by which the user has slid the bake's strip."""
    strips = (strip for _, strip in strips_of(owner) if strip.action == bake)
    return next((strip.frame_start - strip.action_frame_start for strip in strips), 0.0)


def plays_as_baked(owner: Animated, bake: Action | None) -> bool:
    """Whether the bake shows on its own frames, so that its take can go on from what the user sees."""
    return any(
        not (track and strip) or is_as_laid(track, strip)
        for action, track, strip, _ in players_of(owner)
        if action == bake
    )


def actions_below(owner: Animated, bake: Action | None, start: float) -> list[Action]:
    return [player.action for player in players_below(owner, bake, start)]


def players_below(owner: Animated, bake: Action | None, start: float) -> list[ActionPlayer]:
    """What plays up to a take's start: the user's own strips, and bakes of takes that began sooner."""
    above = _players_above(owner, bake, start)
    return [
        player for player in players_of(owner) if player not in above and made_as(player.action) != Made.HOLD
    ]


def replaced_bakes(owner: Animated, old: Action | None, start: float) -> list[Action]:
    """Those that stop playing when a take that begins at `start` is baked in place of `old`."""
    ours = (player.action for player in _players_above(owner, old, start) if player.made)
    return list(dict.fromkeys([*ours, *([old] if old else [])]))


def only_below(owner: Animated, bake: Action | None, start: float) -> AbstractContextManager[None]:
    """Silences the take's bake, and all that would be above it."""
    return _silenced(owner, _players_above(owner, bake, start))


def without_polish(owner: Animated) -> AbstractContextManager[None]:
    """Silences the polish layers, which add to whatever is laid beneath them."""
    polish = polish_layers(owner)
    return _silenced(owner, [player for player in players_of(owner) if player.action in polish])


@contextmanager
def _silenced(owner: Animated, above: list[ActionPlayer]) -> Iterator[None]:
    animation = animation_of(owner)
    strips = [player.strip for player in above if player.strip]
    active, slot = next((player.action for player in above if not player.strip), None), slot_of(animation)
    try:
        for strip in strips:
            strip.mute = True
        if active:
            assign(owner, None)
        yield
    finally:
        for strip in strips:
            strip.mute = False
        if active:
            assign(owner, active, slot)


def _players_above(owner: Animated, bake: Action | None, start: float) -> list[ActionPlayer]:
    polish = polish_layers(owner)
    return [
        player
        for player in players_of(owner)
        if player.action in polish
        or player.made in OVERLAYS
        or (player.made == Made.BAKE and (player.action == bake or frame_span(player.action)[0] >= start))
    ]


def playing_motions(owner: Animated) -> list[Action]:
    """From the bottom up, without the overlays, holds and polish layers that go with them."""
    return [one for one in playing_actions(owner) if made_as(one) in ("", Made.BAKE, Made.EDITED, Made.BLEND)]
