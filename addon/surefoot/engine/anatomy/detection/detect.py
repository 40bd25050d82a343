"""Makes the body map of a rig, from its names, its structure and its constraints."""

from dataclasses import replace

import numpy as np

from ...maths.arrays import Array, length, transform, triple
from ...pose.skeleton import OBJECT
from ..body import Body, Limb, Side, pair_by_pair
from ..bone_names import Region
from ..skin import NO_SKIN, Skin
from . import controls
from .chains import LimbChain, ball_of, find_chains
from .flesh import Flesh, flesh_of
from .limbs import find_arms, find_legs, find_up, legs_among
from .short_limbs import fitted_chains
from .sides import Axes, find_axes, shoulder_axes, side_of
from .stick_figure import StickFigure, figure_of
from .supports import find_supports
from .trunk import find_trunk
from .wiring import Wiring
from .witness import Walks, stride_vote

_LONGEST_INSTEP, _HIGHEST_BALL = 0.5, 0.15
"""Of a leg's span: how far from a loose foot, and how far above it, its ball may be. A pole is further."""


def detect_body(wiring: Wiring, posed: Array, skin: Skin = NO_SKIN, walks: Walks = tuple) -> Body:
    """`posed` has the world matrices [bone, 4, 4] of any pose, the object's first.

    Any rig with a bone gets hips and a root; other parts that it lacks stay empty.
    """
    if len(wiring.skeleton) == 1:
        return Body()
    flesh = flesh_of(figure_of(wiring, posed), skin)
    figure = flesh.figure.without(flesh.helpers())
    flesh = replace(flesh, figure=figure)
    chains = fitted_chains(flesh, find_chains(figure))
    up = find_up(figure, chains)
    if supports := find_supports(flesh, chains, up):
        up, legs = supports.up, legs_among(figure, supports.chains, supports.up)
    else:
        legs = find_legs(figure, [chain for chain in chains if chain.lower or chain.region == Region.LEG], up)
    arms = find_arms(figure, chains, legs, sure_of_legs=bool(supports))

    def witness(axes: Axes) -> float:
        votes = [stride_vote(figure, wiring.skeleton, legs, walk, axes.forward, up) for walk in walks()]
        return max(votes, key=abs, default=0.0)

    axes = find_axes(flesh, legs, arms, up, witness)
    arm_axes = shoulder_axes(figure, legs, arms, axes)
    legs, arms = _in_order(figure, legs, axes), _in_order(figure, arms, arm_axes)
    trunk = find_trunk(figure, legs, arms, axes)

    def limb(chain: LimbChain) -> Limb:
        others = [other.lower or other.upper for other in legs + arms if other is not chain]
        shared = wiring.sources([trunk.hips, trunk.chest, *others])
        side = side_of(figure, chain, axes if chain in legs else arm_axes)
        made = _limb(flesh, wiring, chain, side, trunk.hips, shared)
        foot = wiring.skeleton.index.get(made.end, OBJECT)
        return replace(made, tip=figure.name(_ball(figure, chain, foot, up))) if chain in legs else made

    return Body(
        root=figure.name(controls.root_control(wiring, trunk.hips)),
        hips=figure.name(trunk.hips),
        spine=figure.name(trunk.spine),
        chest=figure.name(trunk.chest),
        head=figure.name(trunk.head),
        hips_control=figure.name(controls.hips_control(figure, wiring, trunk)),
        spine_control=figure.name(controls.spine_control(wiring, trunk, legs[:2])),
        head_control=figure.name(controls.turning_control(wiring, trunk.head)),
        legs=tuple(map(limb, legs)),
        arms=tuple(map(limb, arms)),
    )


def _in_order(figure: StickFigure, limbs: list[LimbChain], axes: Axes) -> list[LimbChain]:
    from_back = sorted(limbs, key=lambda limb: float(limb.points[:2].sum(axis=0) @ axes.forward))
    return pair_by_pair(from_back, lambda limb: side_of(figure, limb, axes))


def _ball(figure: StickFigure, leg: LimbChain, foot: int, up: Array) -> int:
    ball = ball_of(figure, foot) if foot else OBJECT
    instep = (figure.heads[ball] - figure.heads[foot]) / leg.span
    is_pole = foot != leg.end and (length(instep) > _LONGEST_INSTEP or instep @ up > _HIGHEST_BALL)
    return OBJECT if is_pole else ball


def _limb(flesh: Flesh, wiring: Wiring, chain: LimbChain, side: Side, hips: int, shared: set[int]) -> Limb:
    figure = flesh.figure
    end = chain.end or controls.loose_end(flesh, wiring, chain, hips)
    goal = controls.ik_goal(figure, wiring, chain, shared) or (OBJECT if chain.end else end)
    upper_control, lower_control, end_control = controls.fk_controls(figure, wiring, chain)
    if goal in wiring.carriers(end_control):
        end_control = OBJECT
    far_end = transform(np.linalg.inv(figure.rest[OBJECT]), chain.points[2])
    return Limb(
        side=side,
        upper=figure.name(chain.upper),
        lower=figure.name(chain.lower),
        end=figure.name(end),
        upper_control=figure.name(upper_control),
        lower_control=figure.name(lower_control),
        end_control=figure.name(end_control),
        goal=figure.name(goal),
        far_end=Limb.far_end if end else triple(far_end),
    )
