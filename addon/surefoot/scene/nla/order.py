"""What plays below a take's bake, and what above it."""

from collections.abc import Iterator
from contextlib import contextmanager

from bpy.types import Action

from ..actions.ownership import Made, made_as
from ..actions.slots import animation_of, assign, frame_span, slot_of
from .tracks import Animated, playing_actions, strips_of

OVERLAYS = (Made.PINS,)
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


def actions_below(owner: Animated, bake: Action | None, start: float) -> list[Action]:
    """What plays up to a take's start: the user's own actions, and bakes of takes that began sooner."""
    above = actions_above(owner, bake, start)
    return [
        action for action in playing_actions(owner) if action not in above and made_as(action) != Made.HOLD
    ]


def actions_above(owner: Animated, bake: Action | None, start: float) -> list[Action]:
    polish = polish_layers(owner)
    return [
        action
        for action in playing_actions(owner)
        if action in (bake, *polish)
        or made_as(action) in OVERLAYS
        or (made_as(action) == Made.BAKE and frame_span(action)[0] >= start)
    ] + ([bake] if bake and bake not in playing_actions(owner) else [])


def replaced_bakes(owner: Animated, old: Action | None, start: float) -> list[Action]:
    """Those that stop playing when a take that begins at `start` is baked in place of `old`."""
    polish = polish_layers(owner)
    return [action for action in actions_above(owner, old, start) if action not in polish]


@contextmanager
def only_below(owner: Animated, bake: Action | None, start: float) -> Iterator[None]:
    """Silences the take's bake, and all that would be above it."""
    above, animation = actions_above(owner, bake, start), animation_of(owner)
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
