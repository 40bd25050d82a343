"""Overlays, such as pins: strips over whatever plays, and under a polish layer.

A new kind needs a `Made` in `OVERLAYS`. It makes its action within `replacing`, and gives it to `lay`.
"""

from collections.abc import Container, Iterator
from contextlib import contextmanager

import numpy as np
from bpy.types import Action, NlaStrip, NlaTrack, Object, Scene

from ...engine.errors import SurefootError
from ...engine.pose.poses import Poses
from ...engine.pose.skeleton import Skeleton
from ..actions import ownership
from ..actions.channels import read_pose, write_values
from ..actions.ownership import STRIP_PREFIX, Made, is_as_laid, is_signed, made_as, tag
from ..actions.read import playing, sample_action
from ..actions.slots import (
    Slot,
    all_curves,
    animation_of,
    assign,
    channel_of,
    curves_for,
    frame_span,
    slot_of,
)
from ..actions.write import write_held
from ..timeline import frame_range, refresh
from .holds import current_values
from .order import OVERLAYS, polish_layers
from .placing import add_under_polish
from .tracks import players_of, playing_actions, push_down_unchanged, stacked_actions, withdraw

UNKEYED = "surefoot_unkeyed"
"""Marks the action that holds what only an overlay keys."""
PUSHED_STRIP = f"{STRIP_PREFIX}Active"
"""The name of the strip to which the active action moves while there are overlays."""
PUSHED = "surefoot_pushed"
"""In format 1, marks an overlay that had moved it."""


def lay(rig: Object, scene: Scene, action: Action, made: Made) -> None:
    """Plays a new action within its own range. The active action moves to a track below it."""
    ownership.sign(tag(action, made), action.name)
    _lay(rig, scene, action)


@contextmanager
def lifted(rig: Object, scene: Scene) -> Iterator[None]:
    """Around a change to what plays beneath the overlays, which are laid over the result as they are."""
    old = _lift(rig, OVERLAYS)
    try:
        yield
    finally:
        _lay_again(rig, scene, old)


@contextmanager
def replacing(rig: Object, scene: Scene, made: Made) -> Iterator[list[str]]:
    """Takes out the overlays of one kind, unless the work fails. Yields messages, filled in afterwards."""
    old = _lift(rig, [made])
    try:
        with ownership.replacing(old) as messages:
            yield messages
    except BaseException:
        _lay_again(rig, scene, old)
        raise
    if old:
        refresh(scene)


def active_beneath(rig: Object) -> tuple[Action | None, Slot]:
    """The action that is active once the overlays are lifted, and its slot."""
    pushed = _pushed_down(rig)
    player = pushed[1] if pushed else rig.animation_data
    return (player.action, slot_of(player)) if player else (None, None)


def require_active(rig: Object) -> tuple[Action, Slot]:
    action, slot = active_beneath(rig)
    if action is None:
        raise SurefootError(f'"{rig.name}" has no active action: choose one in the Action Editor')
    return action, slot


def pose_beneath(rig: Object, skeleton: Skeleton) -> Poses:
    """The rig's channels as they are now, with those that only overlays key as they are without them."""
    pose = read_pose(rig, skeleton)
    for action in stacked_actions(rig):
        if action.get(UNKEYED):
            pose = sample_action(action, rig, skeleton, np.zeros(1), pose)
    return pose


def _lay(rig: Object, scene: Scene, action: Action) -> None:
    animation = animation_of(rig)
    if animation.action and animation.action not in polish_layers(rig):
        push_down_unchanged(rig, max(frame_range(scene).last, frame_span(action)[1])).name = PUSHED_STRIP
    if unkeyed := _unkeyed(rig, action):
        add_under_polish(rig, unkeyed).extrapolation = "HOLD"
    add_under_polish(rig, action).extrapolation = "NOTHING"
    refresh(scene)


def _lift(rig: Object, kinds: Container[str]) -> list[Action]:
    """Takes the overlays' actions out of the NLA, leaving it as it was before `lay`. Returns them."""
    overlays = [player for player in players_of(rig, muted_too=True) if player.made in OVERLAYS]
    ours = list(dict.fromkeys(player.action for player in overlays if player.made in kinds))
    pushed = _pushed_down(rig) if ours and all(player.made in kinds for player in overlays) else None
    for action in ours:
        withdraw(rig, action)
        if action.get(UNKEYED):
            write_values(rig, ((c.data_path, c.array_index, c.evaluate(0.0)) for c in all_curves(action)))
    if pushed:
        track, strip = pushed
        assign(rig, strip.action, slot_of(strip))
        animation_of(rig).nla_tracks.remove(track)
    return ours


def _lay_again(rig: Object, scene: Scene, old: list[Action]) -> None:
    with ownership.replacing(action for action in old if action.get(UNKEYED)):
        for action in old:
            if not action.get(UNKEYED):
                _lay(rig, scene, action)


def _unkeyed(rig: Object, action: Action) -> Action | None:
    """An action that holds the channels which only the overlay keys; the NLA would reset them outside it."""
    polish = polish_layers(rig)
    below = [other for other in playing_actions(rig) if other not in polish]
    keyed = {channel_of(c) for other in below for c in playing(curves_for(other, rig))}
    values = {key: value for key, value in current_values(rig, action).items() if key not in keyed}
    if not values:
        return None
    held = tag(write_held(f"{rig.name} Unpinned", rig, values, frame_span(action)[0]), Made(made_as(action)))
    held[UNKEYED] = True
    ownership.sign(held, held.name)
    return held


def _pushed_down(rig: Object) -> tuple[NlaTrack, NlaStrip] | None:
    """Where `lay` has put the action that was active, unless the user has moved on from there."""
    animation = rig.animation_data
    if not animation or animation.action:
        return None
    players = players_of(rig, muted_too=True)
    beneath = [player for player in players if player.made not in OVERLAYS]
    if not beneath or beneath[-1] == players[-1]:
        return None
    _, track, strip, _ = beneath[-1]
    if not track or not strip or track.mute or strip.mute or not is_as_laid(track, strip):
        return None
    is_named = strip.name.startswith(PUSHED_STRIP) or any(
        player.action.get(PUSHED) and not is_signed(player.action) for player in players
    )
    blends = animation.action_blend_type, animation.action_influence < 1.0
    return (track, strip) if is_named and (strip.blend_type, strip.use_animated_influence) == blends else None
