"""Blends what a trace shows on each layer into poses, for all frames at once."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..control.character import Character
from ..control.progress import Showing, Trace
from ..pose import rotations
from ..pose.arrays import Array, dot
from ..pose.clip import Clip
from ..pose.poses import Poses
from .layers import bone_mask
from .shots import Shot, fade_in, shots

OPENING_FADE = 0.15


class Mix(NamedTuple):
    poses: Poses
    """In character space."""
    contacts: Array
    """[frame, leg], from 0 to 1."""
    resting: Array
    """[frame]: how much of the legs' pose is a stance."""


class _Sum:
    """A weighted sum of packed poses, in which rotations take the shortest path."""

    def __init__(self, frames: int, like: Poses, legs: int) -> None:
        self.bones = like.rotation.shape[1]
        self.values = np.zeros((frames, like.packed().shape[1]))
        self.weights = np.zeros(frames)
        self.contacts = np.zeros((frames, legs))
        self.resting = np.zeros(frames)

    def add(self, shot: Shot, span: slice, weights: Array) -> None:
        values = shot.clip.sample(shot.times)
        values *= weights[:, None]
        if self.weights[span].any():
            _align(values, self.values[span], self.bones)
        self.values[span] += values
        self.weights[span] += weights
        before, after, fraction = shot.clip.locate(shot.times)
        self.contacts[span] += shot.clip.contacts[np.where(fraction < 0.5, before, after)] * weights[:, None]
        self.resting[span] += weights * shot.resting

    def cover(self, upper: "_Sum", mask: Array, legs: Array) -> None:
        """Lays `upper` over this one, as far as its weight and `mask` say. `legs` is the mask at the legs."""
        frames = np.flatnonzero(upper.weights > 0.0)
        weights, below, above = upper.weights[frames, None], self.values[frames], upper.values[frames]
        _align(above, below, self.bones)
        self.values[frames] = below + (above - below * weights) * mask
        self.contacts[frames] += (upper.contacts[frames] - self.contacts[frames] * weights) * legs
        self.resting *= 1.0 - upper.weights * legs.max(initial=0.0)


def mix(character: Character, trace: Trace, times: Array, opening: Clip | None = None) -> Mix:
    """The poses at ascending `times` of the take. They fade in from `opening`, if there is one."""
    figure = character.figure
    base, *upper = character.layers
    total = _layer_sum(character, trace, trace.showings[base.name], times, is_base=True)
    for layer in upper:
        showings = trace.showings[layer.name]
        if showings != trace.showings[base.name]:
            mask = bone_mask(layer, figure)
            legs = np.array([mask[leg.controls[0]] for leg in figure.legs])
            total.cover(_layer_sum(character, trace, showings, times), _packed_mask(character, mask), legs)
    if opening:
        count = int(np.searchsorted(times, OPENING_FADE))
        first = _Sum(len(times), figure.reference, len(figure.legs))
        weights = 1.0 - fade_in(times[:count], 0.0, OPENING_FADE)
        first.add(Shot(opening, times[:count], weights), slice(count), weights)
        total.cover(first, np.ones(1), np.ones(len(figure.legs)))
    poses = Poses.unpacked(total.values, len(figure.skeleton))
    poses.rotation[:] = rotations.normalized(poses.rotation)
    return Mix(poses, total.contacts, total.resting)


def _layer_sum(
    character: Character, trace: Trace, showings: list[Showing], times: Array, is_base: bool = False
) -> _Sum:
    total = _Sum(len(times), character.figure.reference, len(character.figure.legs))
    for showing, span, weights in _fades(showings, times):
        if showing.run is None and not is_base:
            continue
        for shot in shots(character.library, trace, showing.run, times[span]):
            seen = np.flatnonzero(shot.weights * weights)
            if len(seen):
                part = slice(seen[0], seen[-1] + 1)
                frames = slice(span.start + part.start, span.start + part.stop)
                total.add(shot._replace(times=shot.times[part]), frames, (shot.weights * weights)[part])
    return total


def _fades(showings: list[Showing], times: Array) -> Iterator[tuple[Showing, slice, Array]]:
    """Each showing's frames and weights. A new fade covers older ones as they go on, so nothing pops."""
    uncovered = np.ones(len(times))
    end = len(times)
    for number in reversed(range(len(showings))):
        showing = showings[number]
        start = int(np.searchsorted(times, showing.start - 1e-9)) if number else 0
        if start < end:
            span = slice(start, end)
            faded = fade_in(times[span], showing.start, showing.fade) if number else 1.0
            weights = uncovered[span] * faded
            uncovered[span] -= weights
            yield showing, span, weights
        end = min(end, int(np.searchsorted(times, showing.start + showing.fade - 1e-9)))
        if end == 0:
            return


def _packed_mask(character: Character, mask: Array) -> Array:
    skeleton = character.figure.skeleton
    extras = [mask[extra.bone] for extra in skeleton.extras]
    return np.concatenate([np.repeat(mask, 4), np.repeat(mask, 3), np.repeat(mask, 3), extras])


def _align(values: Array, others: Array, bones: int) -> None:
    mine, theirs = (packed[:, : 4 * bones].reshape(len(packed), bones, 4) for packed in (values, others))
    mine[dot(mine, theirs) < 0.0] *= -1.0
