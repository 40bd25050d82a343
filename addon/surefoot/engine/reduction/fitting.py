"""Shares the tolerance out among an action's curves, and makes sure that it holds.

Each curve in turn gets the corridor that the others have left it: how far it can move on each frame before
some point below it strays too far. It aims at the value that makes up best for the others' errors.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ..errors import SurefootError
from ..maths.arrays import TINY, Array, envelope
from ..pose.kinematics import Joints, forward, head
from .probes import PER_JOINT, Probes
from .splines import Splines
from .thinning import Corridor, thin
from .tracks import TrackSet

SHARES = (0.3, 0.5, 0.7, 0.85, 0.95, 0.98)
"""Of the tolerance, pass by pass. Given all at once, the first curves would leave none for the rest."""
TRUSTED = 0.99
"""Of the tolerance. The rest is left for Blender, which plays keys in single precision."""
REFITS, REPAIRS = 3, 12
EXTRA_LEVER = 1.0
"""Metres. A number that is no transform is held as if its range moved a point this far."""
RADIUS = 0.03
"""Metres from a joint to its points."""
WIDEST = 0.25
"""The most that a rotation or scale changes in one pass: beyond that, lever arms say too little."""
CONSTRAINED = 0.1
"""Of the tolerance; a bone that constraints move by more is treated as constrained."""
LEAST_AIM = 0.05
"""The share of its limit that is left to a bone, whatever rounding takes."""
OVERCORRECTION = 1.1
"""A bone that strayed aims this much tighter than it seems to need."""
URGENCY_FLOOR = 0.15
"""Of a point's squared room; it keeps one with none left from outweighing all others."""


class Tolerance(NamedTuple):
    tolerance: float
    """In metres."""
    metres: float
    """The length of one unit of the world."""
    fps: float
    quantise: bool


class Fit(NamedTuple):
    splines: Splines
    error: float
    """The worst of any point on any frame, in metres."""


def fit(animation: TrackSet, values: Array, goal: Tolerance) -> Fit:
    """Sparse curves for `values` [track, frame], of two frames or more."""
    tolerance, metres, fps, quantise = goal
    fitter = _Fitter(animation, values, tolerance / metres, metres, fps)
    if quantise:
        fitter.reserve_for_rounding()
    for share in SHARES:
        fitter.sweep(share)
    for attempt in range(REFITS + REPAIRS):
        splines = fitter.splines.quantised() if quantise else fitter.splines
        errors = fitter.errors(splines.values)
        if (errors <= fitter.limits).all():
            return Fit(splines, float(errors.max()) * metres)
        fitter.repair(errors, thoroughly=attempt > REFITS)
        if attempt < REFITS:
            fitter.sweep(SHARES[-1])
    raise SurefootError(
        f"The keys cannot be held within {1e3 * tolerance:g} mm: raise the tolerance"
        + (", or turn quantisation off" if quantise else "")
    )


class _Fitter:
    def __init__(
        self, animation: TrackSet, values: Array, tolerance: float, metres: float, fps: float
    ) -> None:
        self._animation, self._skeleton = animation, animation.skeleton
        self._bones = range(len(self._skeleton))
        self._original, self.splines = Splines.through(values), Splines.through(values)
        poses = animation.poses(values)
        self._true = Probes(animation.kinematics(poses, self._bones), RADIUS / metres)
        self._plain = Probes(forward(self._skeleton, poses, self._bones), RADIUS / metres)
        moved = np.abs(self._true.original - self._plain.original).max(axis=(0, 2, 3))
        self._constrained = moved > CONSTRAINED * tolerance
        self._tolerance, self._extra_share = tolerance, tolerance * metres / EXTRA_LEVER
        self._aims = self._true.limits(tolerance, fps)
        self.limits = TRUSTED * self._aims
        self._batches = self._independent_tracks()

    def errors(self, values: Array) -> Array:
        """[bone, frame], with constraints."""
        return self._true.errors(self._animation.kinematics(self._animation.poses(values), self._bones))

    def reserve_for_rounding(self) -> None:
        rounding = self.errors(self._original.quantised().values).max(axis=1, keepdims=True)
        self.limits = np.minimum(np.maximum(self.limits, 2.0 * rounding), TRUSTED * self._tolerance)
        self._aims = np.maximum(self.limits - rounding, LEAST_AIM * self.limits)

    def sweep(self, share: float) -> None:
        """Thins every curve once, from the root outwards, within that share of the tolerance."""
        joints = forward(self._skeleton, self._animation.poses(self.splines.values), self._bones)
        points = self._plain.points(joints)
        offsets = ((points - self._plain.original) / self._tolerance).astype(np.float32)
        room = np.repeat((share * self._aims / self._tolerance)[:, None], PER_JOINT, axis=1).astype(
            np.float32
        )
        moving = np.ptp(self.splines.values, axis=1) > 0.0
        for tracks in self._batches:
            if not (batch := [number for number in tracks if moving[number]]):
                continue
            if self._animation.tracks[batch[0]].part == "extras":
                thin(self.splines, batch, self._extras_corridor(batch, share))
            else:
                self._thin_transforms(batch, joints, points, offsets, room)

    def repair(self, errors: Array, thoroughly: bool) -> None:
        """Puts the original back wherever a point strays too far, and aims lower there from now on."""
        strays = errors > self.limits
        blamed = strays.copy()
        for bone in reversed(self._bones[1:]):
            blamed[self._skeleton.bones[bone].parent] |= blamed[bone]
        # Through a constraint, any curve may be the cause.
        anywhere = strays[self._constrained | thoroughly].any(axis=0)
        where = (blamed | anywhere)[[track.bone for track in self._animation.tracks]]
        self.splines.restore(self._original, where & (np.ptp(self._original.values, axis=1) > 0.0)[:, None])
        excess = np.where(strays, OVERCORRECTION * errors / self.limits, 1.0)
        self._aims /= np.maximum(excess, envelope(excess[self._constrained].max(axis=0, initial=1.0), 1))

    def _independent_tracks(self) -> list[list[int]]:
        """Bones of one depth move no point in common, so a track of each can be thinned at once."""
        batches = defaultdict(list)
        for number, (bone, part, component) in enumerate(self._animation.tracks):
            place = (
                (-1, part, 0) if part == "extras" else (len(self._skeleton.lineage(bone)), part, component)
            )
            batches[place].append(number)
        return [batches[place] for place in sorted(batches)]

    def _extras_corridor(self, batch: list[int], share: float) -> Corridor:
        best, now = self._original.values[batch], self.splines.values[batch]
        slack = np.ptp(best, axis=1, keepdims=True) * self._extra_share * share
        slack = slack * self._aims.min(axis=0) / self._tolerance
        return Corridor(
            np.minimum(best - slack, now), np.maximum(best + slack, now), best, np.ones(best.shape)
        )

    def _thin_transforms(
        self, batch: list[int], joints: Joints, points: Array, offsets: Array, room: Array
    ) -> None:
        """`offsets` from the original and their `room` are in tolerances; the offsets are kept up to date."""
        values, frames = self.splines.values, points.shape[-1]
        moves, corridors = [], {}
        for number in batch:
            bone, part, _ = self._animation.tracks[number]
            branch = self._skeleton.branch(bone)
            arms = points[:, branch].reshape(3, -1, frames) - head(joints, bone).T[:, None]
            rates = self._animation.rates(number, values, joints, arms.astype(np.float32)) / self._tolerance
            widest = WIDEST + (np.ptp(self._original.values[number]) if part == "location" else 0.0)
            offset, allowed = offsets[:, branch].reshape(rates.shape), room[branch].reshape(-1, frames)
            corridor = _corridor(values[number], rates, offset, allowed, widest)
            moves.append((number, branch, rates, values[number].copy()))
            if (low := corridor.low.max()) <= (high := corridor.high.min()):
                self.splines.flatten(number, float(np.clip(corridor.best.mean(), low, high)))
            else:
                corridors[number] = corridor
        if corridors:
            thin(
                self.splines, list(corridors), Corridor(*map(np.array, zip(*corridors.values(), strict=True)))
            )
        for number, branch, rates, before in moves:
            change = (values[number] - before).astype(np.float32)
            offsets[:, branch] += (rates * change).reshape(3, -1, PER_JOINT, frames)


def _corridor(now: Array, rates: Array, offsets: Array, room: Array, widest: float) -> Corridor:
    """For one curve, from its points [axis, point, frame]. One that is out of its room may get no worse."""
    speed = np.einsum("ipf,ipf->pf", rates, rates) + np.float32(TINY)
    outward = np.einsum("ipf,ipf->pf", rates, offsets)
    used = np.einsum("ipf,ipf->pf", offsets, offsets)
    spare = np.maximum(room * room - used, np.float32(1e-8))
    root = np.sqrt(outward * outward + speed * spare)
    low = np.clip(((-outward - root) / speed).max(axis=0), -widest, 0.0)
    high = np.clip(((root - outward) / speed).min(axis=0), 0.0, widest)
    # Points that have little room left count most.
    urgency = 1.0 / (spare + URGENCY_FLOOR * room * room) ** 2 * room * room
    weight = (urgency * speed).sum(axis=0) + 1.0 / widest**2
    best = np.clip(-(urgency * outward).sum(axis=0) / weight, low, high)
    return Corridor(now + low, now + high, now + best, weight.astype(float))
