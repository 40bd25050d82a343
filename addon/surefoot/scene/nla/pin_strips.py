"""Where pins go in the NLA: over whatever plays, and under a polish layer."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
import numpy as np
from bpy.types import Action, Object, Scene

from .. import nla
from ..actions.channels import write_values
from ..actions.read import playing
from ..actions.slots import CurveMaker, all_curves, animation_of, assign, curves_for, frame_span, slot_of
from ..actions.write import FINGERPRINT, fingerprint, is_edited, write_keys
from ..timeline import go_to
from . import Made, made_as

UNKEYED, PUSHED = "surefoot_unkeyed", "surefoot_pushed"


def lay(rig: Object, scene: Scene, action: Action) -> None:
    """Plays `action` within its own range. The active action moves to a track below it."""
    animation = animation_of(rig)
    action[FINGERPRINT] = action.get(FINGERPRINT) or fingerprint(action)
    action[PUSHED] = bool(animation.action) and animation.action not in nla.polish_layers(rig)
    if action[PUSHED]:
        nla.push_down_unchanged(rig, max(scene.frame_end, frame_span(action)[1]))
    if unkeyed := _unkeyed(rig, action):
        nla.add_under_polish(rig, unkeyed).extrapolation = "HOLD"
    nla.add_under_polish(rig, nla.tag(action, Made.PINS)).extrapolation = "NOTHING"
    go_to(scene, scene.frame_current_final)


def lift(rig: Object) -> list[Action]:
    """Takes the pins' actions out of the stack, leaving it as it was before `lay`. Returns them."""
    ours = [action for action in dict.fromkeys(nla.stacked_actions(rig)) if made_as(action) == Made.PINS]
    for action in ours:
        nla.withdraw(rig, action)
        if action.get(UNKEYED):
            write_values(rig, ((c.data_path, c.array_index, c.evaluate(0.0)) for c in all_curves(action)))
    if any(action.get(PUSHED) for action in ours):
        _pull_up(rig)
    return ours


@contextmanager
def replacing(rig: Object, scene: Scene) -> Iterator[list[str]]:
    """Lifts the pins, and lays them again if the work inside fails. Yields messages, filled in afterwards.

    The old actions are freed last, so that no new one gets their address, which would mislead undo.
    """
    old = lift(rig)
    names = {action: action.name for action in old}
    for action in old:
        action.name = "Surefoot Replaced"
    messages: list[str] = []
    done = False
    try:
        yield messages
        done = True
    finally:
        for action, name in names.items():
            edited = not action.get(UNKEYED) and is_edited(action)
            if done or action.get(UNKEYED):
                action.name = name if edited else action.name
                messages += nla.retire(action, edited)
            else:
                action.name = name
                lay(rig, scene, action)
        if old:
            go_to(scene, scene.frame_current_final)


def _unkeyed(rig: Object, action: Action) -> Action | None:
    """Holds the channels that only the pins key, which the NLA would reset outside their range."""
    polish = nla.polish_layers(rig)
    below = [other for other in nla.playing_actions(rig) if other not in polish]
    keyed = {(c.data_path, c.array_index) for other in below for c in playing(curves_for(other, rig))}
    values = {key: value for key, value in nla.current_values(rig, action).items() if key not in keyed}
    if not values:
        return None
    held = nla.tag(bpy.data.actions.new(f"{rig.name} Unpinned"), Made.PINS)
    held[UNKEYED] = True
    maker = CurveMaker(held, rig)
    for (path, index), value in values.items():
        write_keys(maker.new(path, index, ""), np.array(frame_span(action)[:1]), np.array([value]))
    return held


def _pull_up(rig: Object) -> None:
    """Makes the top strip the active action again, unless the user has moved on from there."""
    animation = animation_of(rig)
    top = animation.nla_tracks[-1] if animation.nla_tracks else None
    if animation.action or top is None or top.mute or len(top.strips) != 1:
        return
    strip = top.strips[0]
    if strip.action and (strip.frame_start, strip.scale, strip.repeat) == (
        strip.action_frame_start,
        1.0,
        1.0,
    ):
        assign(rig, strip.action, slot_of(strip))
        animation.nla_tracks.remove(top)
