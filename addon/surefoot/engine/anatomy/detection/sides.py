"""Tells left from right, by how the body is built and by what its names say."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ...maths.arrays import Array, cross, length, rejection, unit
from ...pose.skeleton import OBJECT
from ..body import Side
from ..bone_names import Region
from .chains import LimbChain
from .flesh import Flesh
from .limbs import HANGING
from .stick_figure import StickFigure

# How much each sign counts. Toes and knees together outvote names, which some riggers mirror.
_WALK = 3.2
_NAMES = 1.3
_TOES = 1.5
_GUESSED_TOES = 0.4
_KNEES = 0.6
_HEAD = 2.0
_TRUNK = 1.0
_CONVENTION = 0.02
_BIPED_TRUNK = 0.25
"""The share of its vote that a head keeps above two legs."""
_REVERSED = 0.5
"""The cosine of the twist between hips and shoulders, at rest times posed, when they clearly disagree."""
_SOLE, _CLEAR_TOES = 0.2, 0.1
"""Of a leg's span: how high the skin of its foot goes, and how far that juts out if it surely has toes."""
_CLEAR_HEAD = 0.15
"""Of the figure's size; a head that is nearer to its middle says less."""
_CENTRAL = 0.03
"""Of a limb's span; one that is no further to a side is in the middle."""


@dataclass(frozen=True, eq=False)
class Axes:
    """The body's own directions at rest, in the world."""

    left: Array
    up: Array
    centre: Array

    @property
    def forward(self) -> Array:
        return cross(self.left, self.up)


def find_axes(
    flesh: Flesh, legs: list[LimbChain], arms: list[LimbChain], up: Array, witness: Callable[[Axes], float]
) -> Axes:
    """`witness` says, from −1 to 1, whether the rig walks forward by some axes.

    With no pair of limbs, left is the armature's X.
    """
    figure = flesh.figure
    limbs = legs if len(legs) > 1 else arms
    if len(limbs) < 2:
        return Axes(unit(figure.rest[OBJECT, :3, 0]), up, figure.heads[min(figure.members)])
    centre = np.mean([limb.points[0] for limb in limbs], axis=0)
    guess = Axes(_across(figure, limbs, up, centre), up, centre)
    votes = _names_vote(figure, legs + arms, guess) + _trunk_vote(flesh, legs, guess)
    votes += _CONVENTION * float(guess.left @ unit(figure.rest[OBJECT, :3, 0]))
    if legs:
        votes += sum(_leg_vote(flesh, leg, guess) for leg in legs) / len(legs)
        votes += _WALK * witness(guess) if abs(votes) < _WALK else 0.0
    return guess if votes >= 0.0 else Axes(-guess.left, up, centre)


def shoulder_axes(figure: StickFigure, legs: list[LimbChain], arms: list[LimbChain], axes: Axes) -> Axes:
    """The axes for the arms. A capture's zero pose may have its chest on backwards, as a real pose shows."""
    if len(legs) != 2 or len(arms) != 2:
        return axes
    at_rest, posed = (
        float(np.prod([unit(heads[a.upper] - heads[b.upper]) for a, b in (legs, arms)], axis=0).sum())
        for heads in (figure.heads, figure.posed[:, :3, 3])
    )
    return Axes(-axes.left, axes.up, axes.centre) if at_rest * posed < -_REVERSED else axes


def side_of(figure: StickFigure, chain: LimbChain, axes: Axes) -> Side:
    if len(chain.twins) == 1 and chain.lower:
        twin = figure.path(chain.twins[0])
        count = min(len(twin), chain.bones.index(chain.lower) + 1)
        offset = (figure.heads[list(chain.bones[:count])] - figure.heads[twin[:count]]).sum(axis=0)
    else:
        offset = chain.points[:2].mean(axis=0) - axes.centre
    leftward = float(offset @ axes.left)
    if abs(leftward) < _CENTRAL * chain.span:
        return figure.hint(chain.upper).side or Side.CENTRE
    return Side.LEFT if leftward > 0.0 else Side.RIGHT


def _across(figure: StickFigure, limbs: list[LimbChain], up: Array, centre: Array) -> Array:
    """The normal of the plane that best mirrors the figure; it may point to either side."""
    if len(limbs) == 2:
        joint = int(figure.coincide(limbs[0].upper, limbs[1].upper))
        return unit(limbs[0].points[joint] - limbs[1].points[joint])
    gaps = [a.points[1] - b.points[1] for a, b in combinations(limbs, 2)]
    normals = unit(rejection(np.array([figure.rest[OBJECT, :3, 0], *gaps]), up))
    normals = normals[length(normals) > 0.5]
    points = figure.heads[sorted(figure.members)] - centre
    errors = np.array([_mirror_error(points, normal) for normal in normals])
    return np.asarray(normals[np.argmax(errors <= errors.min() + 1e-4 * figure.size)])


def _mirror_error(points: Array, normal: Array) -> float:
    mirrored = points - 2.0 * np.outer(points @ normal, normal)
    return float(length(mirrored[:, None] - points).min(axis=1).mean())


def _names_vote(figure: StickFigure, limbs: list[LimbChain], axes: Axes) -> float:
    named = [(side, limb) for limb in limbs if (side := figure.hint(limb.upper).side)]
    agreed = [1.0 if side == side_of(figure, limb, axes) else -1.0 for side, limb in named]
    return _NAMES * sum(agreed) / max(len(agreed), 1)


def _trunk_vote(flesh: Flesh, legs: list[LimbChain], axes: Axes) -> float:
    """A head is ahead of the legs, and a beast's hierarchy runs from its hind legs to its front legs."""
    figure, vote = flesh.figure, 0.0
    if heads := [bone for bone in sorted(figure.members) if figure.hint(bone).region == Region.HEAD]:
        skin = flesh.below(heads[0])
        offset = (skin.mean(axis=0) if len(skin) else figure.heads[heads[0]]) - axes.centre
        vote = _HEAD * float(offset @ axes.forward / max(float(length(offset)), _CLEAR_HEAD * figure.size))
    if len(legs) <= 2:
        return _BIPED_TRUNK * vote
    carriers = sorted(
        {figure.parent(leg.bones[0]) for leg in legs}, key=lambda b: len(figure.tree.lineage(b))
    )
    return vote + _TRUNK * float(unit(figure.heads[carriers[-1]] - figure.heads[carriers[0]]) @ axes.forward)


def _leg_vote(flesh: Flesh, leg: LimbChain, axes: Axes) -> float:
    """Toes turn forward from the shin and knees fold backward, in any pose. Legs that sprawl say nothing."""
    figure = flesh.figure
    thigh, shin, foot = unit(np.diff(leg.points, axis=0))
    if -unit(leg.points[3] - leg.points[0]) @ axes.up < HANGING:
        return 0.0
    if leg.end == leg.bones[-1]:
        foot = _GUESSED_TOES / _TOES * unit(figure.far_end(leg.end) - figure.heads[leg.end])
    knee = float(cross(thigh, shin) @ axes.left) + _posed_knee(figure, leg, axes)
    toes = float(cross(foot, shin) @ axes.left)
    is_toeless = not leg.end or all(map(flesh.is_bare, figure.children(leg.end)))
    if is_toeless and len(skin := flesh.below(leg.upper, leg.loose)):
        toes = _jutting(skin, leg, axes)
    return _TOES * toes + _KNEES * float(np.clip(3.0 * knee, -1.0, 1.0))


def _jutting(skin: Array, leg: LimbChain, axes: Axes) -> float:
    """From −1 to 1: how much further a foot's skin goes in front of its ankle than behind."""
    heights = skin @ axes.up
    ahead = (skin[heights < heights.min() + _SOLE * leg.span] - leg.points[2]) @ axes.forward
    return float(np.clip(0.5 * (ahead.min() + ahead.max()) / (_CLEAR_TOES * leg.span), -1.0, 1.0))


def _posed_knee(figure: StickFigure, leg: LimbChain, axes: Axes) -> float:
    """The sine of the knee's bend in the current pose, which shows when the rest pose is straight."""
    if not (leg.lower and leg.end):
        return 0.0
    thigh, shin = unit(np.diff(figure.posed[[leg.upper, leg.lower, leg.end], :3, 3], axis=0))
    carrier = figure.parent(leg.bones[0])
    turn = figure.posed[carrier, :3, :3] @ np.linalg.pinv(figure.rest[carrier, :3, :3])
    return float(cross(thigh, shin) @ unit(turn @ axes.left))
