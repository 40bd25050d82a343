"""What plays below a take's bake, and what above it."""

from collections.abc import Iterator
from contextlib import contextmanager

from bpy.types import Action

from ..actions.slots import (
    animation_of,
    assign,
    frame_span,
    slot_of,
)
from .tags import Made, made_as
from .tracks import (
    Animated,
    playing_actions,
    strips_of,
)


def actions_below(owner: Animated, bake: Action | None, start: float) -> list[Action]:
    """What plays up to a take's start: the user's own actions, and bakes of takes that began sooner."""
    above = actions_above(owner, bake, start)
    return [
        action for action in playing_actions(owner) if action not in above and made_as(action) != Made.HOLD
    ]


def actions_above(owner: Animated, bake: Action | None, start: float) -> list[Action]:
    return [
        action
        for action in playing_actions(owner)
        if action == bake
        or made_as(action) in (Made.POLISH, Made.PINS)
        or (made_as(action) == Made.BAKE and frame_span(action)[0] >= start)
    ] + ([bake] if bake and bake not in playing_actions(owner) else [])


def replaced_bakes(owner: Animated, old: Action | None, start: float) -> list[Action]:
    """Those that stop playing when a take that begins at `start` is baked in place of `old`."""
    return [action for action in actions_above(owner, old, start) if made_as(action) != Made.POLISH]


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
