"""Makes the body map of a rig, from its names, its structure and its constraints."""

from ...maths.arrays import Array
from ...pose.skeleton import OBJECT
from ..body import Body, Limb, Side
from . import controls
from .chains import LimbChain, ball_of, find_chains
from .limbs import find_arms, find_legs, find_up
from .sides import Axes, find_axes, shoulder_axes, side_of
from .stick_figure import StickFigure, figure_of
from .trunk import find_trunk
from .wiring import Wiring


def detect_body(wiring: Wiring, posed: Array) -> Body:
    """`posed` has the world matrices [bone, 4, 4] of any pose, the object's first.

    Any rig with a bone gets hips and a root; other parts that it lacks stay empty.
    """
    if len(wiring.skeleton) == 1:
        return Body()
    figure = figure_of(wiring, posed)
    chains = find_chains(figure)
    up = find_up(figure, chains)
    legs = find_legs(figure, chains, up)
    arms = find_arms(figure, chains, legs)
    axes = find_axes(figure, legs, arms, up)
    arm_axes = shoulder_axes(figure, legs, arms, axes)
    legs, arms = _in_order(figure, legs, axes), _in_order(figure, arms, arm_axes)
    trunk = find_trunk(figure, legs, arms, axes)

    def limb(chain: LimbChain) -> Limb:
        others = [other.lower for other in legs + arms if other is not chain]
        shared = wiring.sources([trunk.hips, trunk.chest, *others])
        side = side_of(figure, chain, axes if chain in legs else arm_axes)
        return _limb(figure, wiring, chain, side, trunk.hips, shared, chain in legs)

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
    """Pair by pair from the back, left before right."""
    from_back = sorted(limbs, key=lambda limb: float(limb.points[:2].sum(axis=0) @ axes.forward))
    rows = [[limb for limb in from_back if side_of(figure, limb, axes) == side] for side in Side]
    return [row[rank] for rank in range(len(limbs)) for row in rows if rank < len(row)]


def _limb(
    figure: StickFigure,
    wiring: Wiring,
    chain: LimbChain,
    side: Side,
    hips: int,
    shared: set[int],
    is_leg: bool,
) -> Limb:
    end = chain.end or controls.loose_end(figure, wiring, chain, hips)
    goal = controls.ik_goal(figure, wiring, chain, shared) or (OBJECT if chain.end else end)
    upper_control, lower_control, end_control = controls.fk_controls(figure, wiring, chain)
    if goal in wiring.carriers(end_control):
        end_control = OBJECT
    return Limb(
        side=side,
        upper=figure.name(chain.upper),
        lower=figure.name(chain.lower),
        end=figure.name(end),
        tip=figure.name(ball_of(figure, end) if is_leg and end else OBJECT),
        upper_control=figure.name(upper_control),
        lower_control=figure.name(lower_control),
        end_control=figure.name(end_control),
        goal=figure.name(goal),
    )
