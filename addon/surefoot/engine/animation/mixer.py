"""Blends what a trace shows on each layer into poses, for all frames at once."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..clips.masks import bone_mask
from ..clock import TICK
from ..maths import rotations
from ..maths.arrays import Array, dot, fade_in
from ..model.layers import Layer, LayerMode
from ..model.skills import Fade
from ..pose.clip import Clip
from ..pose.poses import Poses
from ..runtime.character import Character
from ..runtime.trace import LayerTransition, SkillRecord, Trace
from .clip_samples import ClipSample, clip_samples
from .overlay import lay_over

OPENING_FADE = 0.15
INPUT_FADE = 0.15
INSTANT = 1.0 / 120.0
"""The span over which an inertial transition measures speeds."""

BLOCK = 15_000
"""Numbers that are sampled at once. More would not stay in the processor's cache."""
WEIGHT, RESTING, CONTACTS = 0, 1, slice(2, None)
"""Columns of a sum's notes."""


class Mix(NamedTuple):
    poses: Poses
    """In character space."""
    contacts: Array
    """[frame, leg], from 0 to 1."""
    resting: Array
    """[frame]: how much of the legs' pose is a stance."""


class _Sum:
    """A weighted sum of packed poses, in which rotations take the shortest path."""

    def __init__(self, frames: int, character: Character) -> None:
        skeleton = character.rig.skeleton
        self.bones = len(skeleton)
        self.values = np.zeros((frames, 10 * self.bones + len(skeleton.extras)))
        self.notes = np.zeros((frames, 2 + len(character.rig.legs)))

    def add(self, sample: ClipSample, span: slice, weights: Array) -> None:
        sums, notes = self.values[span], self.notes[span]
        frames = max(BLOCK // sums.shape[1], 1)
        for part in (slice(first, first + frames) for first in range(0, len(sums), frames)):
            values = sample.clip.sample(sample.times[part], weights[part])
            if notes[part, WEIGHT].any():
                self.align(values, sums[part])
            sums[part] += values
        notes[:, WEIGHT] += weights
        notes[:, RESTING] += weights * sample.resting
        notes[:, CONTACTS] += sample.clip.contacts_at(sample.times) * (weights * sample.say)[:, None]

    def align(self, values: Array, others: Array) -> None:
        shape = (len(values), self.bones, 4)
        mine, theirs = (packed[:, : 4 * self.bones].reshape(shape) for packed in (values, others))
        mine[dot(mine, theirs) < 0.0] *= -1.0

    def poses(self) -> Poses:
        """A view of the values, which it normalises."""
        weights = self.notes[:, WEIGHT, None]
        if abs(weights - 1.0).max() > 1e-9:
            self.values /= np.where(weights > 1e-9, weights, 1.0)
        poses = Poses.unpacked(self.values, self.bones)
        rotations.normalize(poses.rotation)
        return poses


def mix(
    character: Character,
    trace: Trace,
    times: Array,
    opening: Clip | None = None,
    layer_weights: Mapping[str, Array] | None = None,
) -> Mix:
    """The poses at ascending `times` of the take. They fade in from `opening`, if there is one.

    `layer_weights` has the weights, per frame, of layers whose weight is keyed.
    """
    base, *upper = character.layers
    total = _layer_sum(character, trace, trace.transitions[base.name], times, is_base=True)
    result = Mix(total.poses(), total.notes[:, CONTACTS], total.notes[:, RESTING])
    for layer in upper:
        weights = (layer_weights or {}).get(layer.name, np.full(len(times), layer.weight))
        if layer.weight_input:
            weights = weights * _input_curve(trace, layer.weight_input, times)
        _cover(character, trace, layer, times, weights, result)
    if opening:
        _fade_from(opening, times, result)
    return result


def stride_velocities(character: Character, trace: Trace, times: Array) -> Array:
    """[frame, 3]: how the cycles that play on the first layer mean to move, in character space."""
    velocities = np.zeros((len(times), 3))
    for transition, span, weights in _fades(trace.transitions[character.layers[0].name], times):
        for sample in _samples(character, trace, transition.instance, times[span]):
            velocities[span] += np.outer(sample.weights * weights, sample.clip.velocity)
    return velocities


def _cover(
    character: Character, trace: Trace, layer: Layer, times: Array, weights: Array, below: Mix
) -> None:
    rig, transitions = character.rig, trace.transitions[layer.name]
    seen = weights > 0.0
    if layer is character.layers[1] and layer.mode is LayerMode.OVERRIDE:
        seen &= _differ(transitions, trace.transitions[character.layers[0].name], times)
    (frames,) = seen.nonzero()
    if not len(frames) or not any(transition.instance for transition in transitions):
        return
    total = _layer_sum(character, trace, transitions, times[frames])
    fades, weights = np.clip(total.notes[:, WEIGHT], 0.0, 1.0), weights[frames]
    base = (
        character.library.clip(layer.base_clip, cyclic=False).poses[:1] if layer.base_clip else rig.reference
    )
    poses = below.poses[frames]
    lay_over(rig, layer, poses, total.poses(), fades * weights, base)
    for whole, part in zip(below.poses.arrays, poses.arrays, strict=True):
        whole[frames] = part
    if layer.mode is LayerMode.OVERRIDE and rig.legs:
        legs = bone_mask(layer, rig)[[leg.controls[0] for leg in rig.legs]] * weights[:, None]
        below.contacts[frames] += (total.notes[:, CONTACTS] - below.contacts[frames] * fades[:, None]) * legs
        below.resting[frames] += (total.notes[:, RESTING] - below.resting[frames] * fades) * legs.max(axis=1)


def _differ(transitions: Sequence[LayerTransition], others: Sequence[LayerTransition], times: Array) -> Array:
    """The frames on which two layers do not show the very same blend, and so both need working out."""
    differs, newest = np.zeros(len(times), dtype=bool), (transitions[-1], others[-1])
    if newest[0].instance is newest[1].instance and all(
        transition.start + transition.fade < times[0] for transition in newest
    ):
        return differs
    shown: dict[int, list[tuple[int, int, Array]]] = {}
    for sign, layer in ((1.0, transitions), (-1.0, others)):
        for transition, span, weights in _fades(layer, times):
            shown.setdefault(id(transition.instance), []).append((span.start, span.stop, sign * weights))
            if transition.curve is Fade.INERTIAL:
                differs[span.start : int(np.searchsorted(times, transition.start + transition.fade))] = True
    for parts in shown.values():
        first, last = min(part[0] for part in parts), max(part[1] for part in parts)
        difference = np.zeros(last - first)
        for start, stop, weights in parts:
            difference[start - first : stop - first] += weights
        differs[first:last] |= np.abs(difference) > 1e-9
    return differs


def _fade_from(opening: Clip, times: Array, result: Mix) -> None:
    early = slice(int(np.searchsorted(times, OPENING_FADE)))
    weights = 1.0 - fade_in(times[early], 0.0, OPENING_FADE)
    poses = result.poses[early]
    poses.rotation[:] = rotations.mix(poses.rotation, opening.poses.rotation, weights[:, None])
    # A foot that starts in the air gets the whole fade to come down.
    result.contacts[early] += (1.0 - result.contacts[early]) * weights[:, None]
    result.contacts[early] *= opening.contacts
    for mine, theirs in (
        (poses.location, opening.poses.location),
        (poses.scale, opening.poses.scale),
        (poses.extras, opening.poses.extras),
        (result.resting[early], np.zeros(1)),
    ):
        mine += (theirs - mine) * weights.reshape(-1, *[1] * (mine.ndim - 1))


def _layer_sum(
    character: Character,
    trace: Trace,
    transitions: Sequence[LayerTransition],
    times: Array,
    is_base: bool = False,
) -> _Sum:
    total, inertial = _Sum(len(times), character), []
    for transition, span, weights in _fades(transitions, times):
        if transition.curve is Fade.INERTIAL and times[span.start] < transition.start + transition.fade:
            inertial.append((transition, span, weights))
        for sample in (
            _samples(character, trace, transition.instance, times[span])
            if transition.instance or is_base
            else ()
        ):
            shares = sample.weights * weights
            (seen,) = shares.nonzero()
            if len(seen):
                part = slice(seen[0], seen[-1] + 1)
                frames = slice(span.start + part.start, span.start + part.stop)
                total.add(sample.cut(part), frames, shares[part])
    for transition, span, weights in inertial:
        earlier = transitions[: transitions.index(transition)]
        if earlier:
            moments = transition.start + np.array([-INSTANT, 0.0, INSTANT])
            old = _layer_sum(character, trace, earlier, moments[:2], is_base)
            new = _layer_sum(character, trace, [transition._replace(fade=0.0)], moments[1:], is_base)
            _add_inertia(
                total,
                span,
                weights,
                (times[span] - transition.start) / transition.fade,
                transition.fade,
                old,
                new,
            )
    return total


def _samples(
    character: Character, trace: Trace, instance: SkillRecord | None, times: Array
) -> list[ClipSample]:
    if not (instance and instance.clock):
        return clip_samples(character, trace, instance, times)
    clip_times = np.interp((times - instance.start) / TICK, np.arange(len(instance.clock)), instance.clock)
    clip = character.library.clip(instance.skill.clip, cyclic=False)
    return [ClipSample(clip, clip_times, np.ones(len(times)))]


def _add_inertia(
    total: _Sum, span: slice, weights: Array, fractions: Array, fade: float, old: _Sum, new: _Sum
) -> None:
    """The new pose plays at once, plus the old one's lead in place and speed, which dies away."""
    for part in (new, old):
        total.align(part.values, np.broadcast_to(total.values[span.start], part.values.shape))
    left = np.clip(1.0 - fractions, 0.0, 1.0)
    place, speed = weights * left**2 * (3.0 - 2.0 * left), weights * left**2 * (1.0 - left) * fade / INSTANT
    lead = old.values[1] - old.values[0] - new.values[1] + new.values[0]
    total.values[span] += np.outer(place, old.values[1] - new.values[0]) + np.outer(speed, lead)
    total.notes[span] += np.outer(place, old.notes[1] - new.notes[0])


def _fades(
    transitions: Sequence[LayerTransition], times: Array
) -> Iterator[tuple[LayerTransition, slice, Array]]:
    """Each transition's frames and weights. A new fade covers older ones as they go on, so nothing pops."""
    uncovered = np.ones(len(times))
    if transitions and transitions[-1].start + transitions[-1].fade < times[0]:
        yield transitions[-1], slice(0, len(times)), uncovered
        return
    end = len(times)
    for number in reversed(range(len(transitions))):
        transition = transitions[number]
        fade = 0.0 if transition.curve is Fade.INERTIAL else transition.fade
        start = int(np.searchsorted(times, transition.start - 1e-9)) if number else 0
        if start < end:
            span = slice(start, end)
            faded = (
                fade_in(times[span], transition.start, fade, transition.curve is Fade.LINEAR)
                if number
                else 1.0
            )
            weights = uncovered[span] * faded
            uncovered[span] -= weights
            yield transition, span, weights
        end = min(end, int(np.searchsorted(times, transition.start + fade - 1e-9)))
        if end == 0:
            return


def _input_curve(trace: Trace, name: str, times: Array) -> Array:
    """An input's value from 0 to 1, with each change eased in."""
    values, last = np.zeros(len(times)), 0.0
    for time, value in trace.inputs.get(name, ()):
        value = min(max(value, 0.0), 1.0)
        values += (value - last) * fade_in(times, time, INPUT_FADE if time else 0.0)
        last = value
    return values
