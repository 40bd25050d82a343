"""Hides whether this Blender's actions have slots (4.4 and later) or one list of curves."""

from collections.abc import Iterable
from typing import Any

import bpy
from bpy.types import ID, Action, AnimData, FCurve, NlaStrip, NlaTrack, Object

from ...engine.errors import SurefootError

HAS_SLOTS = bpy.app.version >= (4, 4, 0)
STRAY_GAP, STRAY_SHARE = 5000.0, 0.9
"""In an action of more frames than this, a key that is alone for this share of them is a stray."""

Slot = Any
"""An action slot; None where Blender has none."""


def animation_of(owner: Any) -> AnimData:
    return owner.animation_data or owner.animation_data_create()


def slot_of(player: AnimData | NlaStrip) -> Slot:
    return player.action_slot if HAS_SLOTS else None


def slot_curves(action: Action, slot: Slot) -> list[FCurve]:
    if not HAS_SLOTS:
        legacy: Any = action
        return list(legacy.fcurves)
    return [curve for bag in _bags(action, [slot] if slot else []) for curve in bag.fcurves]


def all_curves(action: Action) -> list[FCurve]:
    if not HAS_SLOTS:
        return slot_curves(action, None)
    return [curve for bag in _bags(action, action.slots) for curve in bag.fcurves]


def best_slot(action: Action, owner: ID) -> Slot:
    """The slot that `owner` plays; else the one that animates most of it, or is named after it."""
    if not HAS_SLOTS:
        return None
    suitable = [slot for slot in action.slots if slot.target_id_type in (owner.id_type, "UNSPECIFIED")]
    if len(suitable) < 2:
        return next(iter(suitable), None)
    for player in _players(owner):
        if player.action == action and player.action_slot:
            return player.action_slot

    def fit(slot: Slot) -> tuple[int, bool]:
        paths = {curve.data_path for curve in slot_curves(action, slot)}
        return sum(resolves(owner, path) for path in paths), slot.name_display == owner.name

    return max(suitable, key=fit)


def held_actions(owner: ID) -> set[Action]:
    """Its active action and those of its strips, muted or not."""
    return {player.action for player in _players(owner) if player.action}


def _players(owner: Any) -> list[Any]:
    """What holds its actions, from the top down, and what is muted last."""
    if not (animation := getattr(owner, "animation_data", None)):
        return []
    strips = [(track.mute or strip.mute, strip) for track in animation.nla_tracks for strip in track.strips]
    strips.reverse()
    return [animation, *(strip for _, strip in sorted(strips, key=lambda entry: entry[0]))]


def curves_for(action: Action, owner: ID) -> list[FCurve]:
    return slot_curves(action, best_slot(action, owner))


def keyed_paths(action: Action | None, owner: ID) -> set[str]:
    return {curve.data_path for curve in curves_for(action, owner)} if action else set()


def channel_of(curve: FCurve) -> tuple[str, int]:
    return curve.data_path, curve.array_index


def frame_span(action: Action) -> tuple[float, float]:
    """The first and last frame: those of its keys, or its manual range."""
    return action.frame_range[0], action.frame_range[1]


def sampled_span(action: Action) -> tuple[float, float]:
    """The `frame_span` of an action that is about to be sampled, unless a stray key has stretched it."""
    first, last = frame_span(action)
    if last - first > STRAY_GAP and not action.use_frame_range:
        # The two keys at each end of each curve show any gap there.
        keys = (curve.keyframe_points for curve in all_curves(action))
        frames = sorted({key.co[0] for row in keys for key in (*row[:2], *row[-2:])})
        for stray, neighbour in (frames[:-3:-1], frames[:2]) if len(frames) > 2 else ():
            if abs(stray - neighbour) > STRAY_SHARE * (last - first):
                raise SurefootError(
                    f'"{action.name}" has a stray key on frame {stray:.0f}, far from its others: '
                    "delete that key, or give the action a manual frame range"
                )
    return first, last


def resolves(owner: ID, path: str) -> bool:
    try:
        owner.path_resolve(path)
    except ValueError:
        return False
    return True


def assign(owner: Object | ID, action: Action | None, slot: Slot = None) -> None:
    """Makes an action the active one. Without its slot it would be assigned but not play."""
    animation = animation_of(owner)
    animation.action = action
    if HAS_SLOTS and action:
        animation.action_slot = slot or best_slot(action, owner)


def add_strip(owner: ID, track: NlaTrack, action: Action, slot: Slot = None, name: str = "") -> NlaStrip:
    """A strip that plays the action on the frames where its keys are."""
    start, end = frame_span(action)
    strip = track.strips.new(action.name, int(start), action)
    strip.name = name or action.name
    if HAS_SLOTS:
        strip.action_slot = slot or best_slot(action, owner)
    strip.action_frame_end, strip.action_frame_start = max(end, start + 1.0), start
    strip.frame_start_ui = start
    return strip


def swap_action(owner: ID, strip: NlaStrip, action: Action) -> None:
    """For an action of the same length."""
    strip.action = action
    if HAS_SLOTS:
        strip.action_slot = best_slot(action, owner)


class CurveMaker:
    """Adds curves that animate `owner` to a new action."""

    def __init__(self, action: Action, owner: ID) -> None:
        self._holder: Any = action
        if HAS_SLOTS:
            layer = action.layers[0] if action.layers else action.layers.new("Layer")
            strip: Any = layer.strips[0] if layer.strips else layer.strips.new(type="KEYFRAME")
            self._holder = strip.channelbags.new(action.slots.new(owner.id_type, owner.name))

    def new(self, path: str, component: int, group: str) -> FCurve:
        curve = self._holder.fcurves.new(path, index=component)
        if group:
            curve.group = self._holder.groups.get(group) or self._holder.groups.new(group)
        return curve


def add_curve(action: Action, owner: ID, path: str) -> FCurve:
    """To an action that animates `owner` already."""
    holder: Any = action
    if HAS_SLOTS:
        holder = _bags(action, [best_slot(action, owner)])[0]
    return holder.fcurves.new(path)


def remove_curve(action: Action, curve: FCurve) -> None:
    holder: Any = action
    if HAS_SLOTS:
        holder = next(bag for bag in _bags(action, action.slots) if curve in bag.fcurves[:])
    holder.fcurves.remove(curve)


def _bags(action: Action, slots: Iterable[Slot]) -> list[Any]:
    """Asked for by slot: a bag from `channelbags` carries its ancestry, and its keys read 4 times slower."""
    strips: list[Any] = [strip for layer in action.layers for strip in layer.strips]
    return [bag for slot in slots for strip in strips if (bag := strip.channelbag(slot))]
