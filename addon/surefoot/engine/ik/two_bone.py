"""The closed-form solver for a thigh and shin, or an upper arm and forearm."""

import math
from collections.abc import Callable

import numpy as np
from mathutils import Quaternion, Vector

from ..maths import rotations
from ..maths.arrays import TINY, Array, any_normal, cross, dot, ease, length, rejection, unit
from .chains import Linkage

CLEARLY_BENT = 0.08
"""A knee this far from the hip-to-ankle line, in limb lengths, shows which way its hinge faces."""


def solve_two_bone(
    root: Array, middle: Array, end: Array, target: Array, pole: Array, softness: float = 0.0
) -> tuple[Array, Array]:
    """The turns of the upper and the lower bone that bring `end` to `target`, all in one space.

    The middle joint ends up on the side that the direction `pole` points to. Over the last `softness`
    of its length the limb straightens ever more slowly, so that the knee does not snap. A target out of
    reach is pointed at; a zero-length bone does not turn by itself.
    """
    upper, lower = middle - root, end - middle
    upper_length, lower_length = length(upper), length(lower)
    full, current, wanted = upper_length + lower_length, end - root, target - root
    reach = softened(length(wanted), length(current), full, softness)
    reach = np.maximum(reach, np.abs(upper_length - lower_length) + TINY)

    old_line = _direction(current, lambda: upper)
    line = _direction(wanted, lambda: old_line)
    swing = rotations.between(old_line, line)
    old_bend = rotations.rotate(swing, rejection(upper, old_line))
    bend = _direction(rejection(pole, line), lambda: _direction(old_bend, lambda: any_normal(line)))

    # Rolling the whole limb keeps the knee a hinge. A straight knee says nothing about the roll.
    roll = np.arctan2(dot(cross(old_bend, bend), line), dot(old_bend, bend))
    roll = roll * ease(length(old_bend) / np.maximum(CLEARLY_BENT * full, TINY))
    swing = rotations.multiply(rotations.about(line, roll), swing)

    along = (upper_length**2 - lower_length**2 + reach**2) / (2 * reach)
    along = np.minimum(np.maximum(along, -upper_length), upper_length)
    new_upper = line * along[..., None] + bend * np.sqrt(upper_length**2 - along**2)[..., None]
    upper_turn = _then_toward(swing, upper, new_upper)
    return upper_turn, _then_toward(upper_turn, lower, line * reach[..., None] - new_upper)


def solve_one_limb(
    upper: Vector, lower: Vector, wanted: Vector, bend: Vector, softness: float
) -> tuple[Quaternion, Quaternion]:
    """As `solve_two_bone`, but many times quicker for one limb, given as its bones and the way to its target.

    `bend` is the way in which the middle joint points before solving.
    """
    first, second, current = upper.length, lower.length, upper + lower
    start = min(max((first + second) * (1.0 - softness), current.length), first + second)
    room, beyond = first + second - start, max(wanted.length - start, 0.0)
    reach = min(wanted.length, start) - room * math.expm1(-beyond / max(room, TINY))
    reach = max(reach, abs(first - second) + TINY)
    swing, line = current.rotation_difference(wanted), wanted.normalized()
    out = (swing @ bend - line * line.dot(swing @ bend)).normalized()
    along = min(max((first**2 - second**2 + reach**2) / (2.0 * reach), -first), first)
    new_upper = line * along + out * math.sqrt(first**2 - along**2)
    turn = (swing @ upper).rotation_difference(new_upper) @ swing
    return turn, (turn @ lower).rotation_difference(line * reach - new_upper) @ turn


def solve_limb(linkage: Linkage, angles: Array, bend: Array | None = None) -> Array:
    """For a linkage of two joints, within its limits.

    `bend` is the way in which the middle joint points before solving, which a straight limb does not show.
    """
    placed, target = linkage.place(angles), linkage.targets[:, 0]
    root, middle, end = placed.heads[:, 0], placed.heads[:, 1], placed.tips[:, 0]
    bend = middle - root if bend is None else rotations.rotate(placed.turns[:, 0], bend)
    pole = rotations.rotate(rotations.between(end - root, target - root), bend)
    turns = np.stack(solve_two_bone(root, middle, end, target, pole), axis=1)
    return linkage.angles_for(list(np.swapaxes(rotations.multiply(turns, placed.turns), 0, 1)))


def softened(wanted: Array, current: Array, full: Array, softness: float) -> Array:
    """Softening starts no sooner than the current reach, so a limb that is on target stays as it is."""
    start = np.minimum(np.maximum(full * (1.0 - softness), current), full)
    room = full - start
    beyond = np.maximum(wanted - start, 0.0)
    return np.minimum(wanted, start) - room * np.expm1(-beyond / np.maximum(room, TINY))


def _then_toward(turn: Array, old: Array, new: Array) -> Array:
    return rotations.multiply(rotations.between(rotations.rotate(turn, old), new), turn)


def _direction(vectors: Array, fallback: Callable[[], Array]) -> Array:
    """Of `vectors`, or of the fallback wherever they have no length."""
    sizes = length(vectors)[..., None]
    return vectors / sizes if (sizes > 1e-9).all() else unit(np.where(sizes > 1e-9, vectors, fallback()))
