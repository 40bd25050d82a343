"""Follows a rig's constraints from its joints to the bones that an animator keys.

Most functions give the object's number where the joint is its own control, or has none.
"""

from ...maths.arrays import length
from ...pose.skeleton import OBJECT
from ..bone_names import JointName
from ..words import words
from .chains import LimbChain
from .flesh import Flesh
from .stick_figure import StickFigure
from .trunk import Trunk
from .wiring import Pull, Wiring

_NEAR_CONTROL, _NEAR_END = 0.75, 0.5
"""Limb spans from a limb's end within which its control, and a loose foot or hand, are looked for."""
_NAMED_END = 0.1
"""Limb spans by which a bone named as a foot or hand counts as nearer."""


def root_control(wiring: Wiring, hips: int) -> int:
    """The top bone that carries the hips; never the object."""
    top = wiring.carriers(hips)[-1]
    return top if wiring.is_free(top) else turning_control(wiring, top) or wiring.skeleton.lineage(hips)[-2]


def turning_control(wiring: Wiring, joint: int) -> int:
    leader = wiring.leader(joint)
    return leader if leader != joint and wiring.is_free(leader) else OBJECT


def joint_control(figure: StickFigure, wiring: Wiring, joint: int, twist_only: bool = False) -> int:
    """The free bone that turns a joint about its head: often the joint itself; the object if none does."""
    parent = wiring.skeleton.bones[joint].parent
    is_rider = parent != OBJECT and parent not in figure.members and figure.coincide(parent, joint)
    # A bone that rides on its double in another layer would leave the rest of the body behind.
    followed = [parent if is_rider and wiring.is_free(joint) and _is_machinery(figure, joint) else joint]
    for bone in followed:
        followed += [
            t.target for t in wiring.ties_of[bone] if Pull.TURN in t.pull and t.target not in followed
        ]
    aims = [tie.target for bone in followed for tie in wiring.ties_of[bone] if Pull.AIM in tie.pull]
    usable = (
        bone
        for bone in (wiring.carriers(aims[0]) if aims and not twist_only else followed)
        if wiring.is_free(bone) and figure.coincide(bone, joint) and not _is_machinery(figure, bone)
    )
    return next(usable, OBJECT)


def _is_machinery(figure: StickFigure, bone: int) -> bool:
    """Whether the bone is in a layer that animators leave alone, on a rig that is built in layers."""
    return figure.is_layered and figure.name(bone).startswith(("DEF-", "ORG-", "MCH-"))


def hips_control(figure: StickFigure, wiring: Wiring, trunk: Trunk) -> int:
    """The lowest free bone that carries the whole trunk."""
    if wiring.is_free(trunk.hips):
        return OBJECT
    # A beast's legs may hang from its second vertebra. The first then aims at it, as no root does.
    above = figure.parent(trunk.hips)
    is_rump = any(Pull.AIM in tie.pull for tie in wiring.ties_of[above])
    parts = (trunk.hips, trunk.spine, trunk.chest, above if is_rump else OBJECT)
    hips, *others = (wiring.carriers(wiring.leader(bone)) for bone in parts if bone)
    shared = (bone for bone in hips if wiring.is_free(bone) and all(bone in other for other in others))
    return next(shared, turning_control(wiring, trunk.hips))


def spine_control(wiring: Wiring, trunk: Trunk, hind_legs: list[LimbChain]) -> int:
    """Of the free bones that move the chest and no hind leg, the one that moves the others."""
    if wiring.is_free(trunk.spine):
        return OBJECT
    below = wiring.sources([leg.upper for leg in hind_legs] or [trunk.hips])
    free = sorted(
        bone for bone in wiring.sources([trunk.chest or trunk.spine]) - below if wiring.is_free(bone)
    )
    moved = [wiring.sources([bone]) for bone in free]
    return max(free, key=lambda bone: sum(bone in sources for sources in moved), default=OBJECT)


def fk_controls(figure: StickFigure, wiring: Wiring, limb: LimbChain) -> tuple[int, int, int]:
    """For the upper, lower and end bones: a chain of free bones that lies on the limb and drives it."""
    joints = (limb.upper, limb.lower, limb.end)
    if all(wiring.is_free(joint) for joint in joints[:2]):
        return OBJECT, OBJECT, turning_control(wiring, limb.end)
    uppers, lowers, ends = (_free_doubles(figure, wiring, joint) for joint in joints)
    for lower in lowers:
        if upper := next((bone for bone in wiring.skeleton.lineage(lower) if bone in uppers), OBJECT):
            return (
                upper,
                lower,
                next((bone for bone in ends if lower in wiring.skeleton.lineage(bone)), OBJECT),
            )
    upper, lower, end = (turning_control(wiring, joint) for joint in joints)
    return upper, lower, end


def _free_doubles(figure: StickFigure, wiring: Wiring, joint: int) -> list[int]:
    """The free bones that start at the joint and move it, the most like an FK control first."""
    found = [
        bone for bone in wiring.sources([joint]) if wiring.is_free(bone) and figure.coincide(bone, joint)
    ]
    return sorted(
        found, key=lambda bone: ("fk" not in words(figure.name(bone)), len(wiring.ties_of[bone]), bone)
    )


def ik_targets(figure: StickFigure, wiring: Wiring, limb: LimbChain) -> list[int]:
    """The bones that the limb's IK constraints reach for."""
    joints = limb.bones[limb.bones.index(limb.lower or limb.upper) :]
    sources = wiring.sources([limb.end or limb.lower or limb.upper])
    reaches = [tie for tie in wiring.ties if Pull.REACH in tie.pull and tie.target in sources]
    return [
        tie.target
        for tie in reaches
        if figure.parent(tie.owner) == limb.lower != OBJECT
        or any(figure.coincide(tie.owner, joint) for joint in joints)
    ]


def ik_goal(figure: StickFigure, wiring: Wiring, limb: LimbChain, shared: set[int]) -> int:
    """The highest free bone that carries the limb's IK target. `shared` bones move other parts too."""
    targets = ik_targets(figure, wiring, limb)
    for target in targets:
        own = [bone for bone in wiring.carriers(target) if bone == target or bone not in shared]
        # A three-part leg has a second target that rides on the first one's solution.
        if any(Pull.REACH in tie.pull for bone in own for tie in wiring.ties_of[bone]):
            continue
        if free := [bone for bone in own if wiring.is_free(bone)]:
            near = [
                bone
                for bone in free
                if length(figure.heads[bone] - limb.points[2]) < _NEAR_CONTROL * limb.span
            ]
            return (near or free[:1])[-1]
    return OBJECT


def loose_end(flesh: Flesh, wiring: Wiring, limb: LimbChain, hips: int) -> int:
    """The foot or hand of a limb whose chain has none: a bone outside the body, where the limb ends."""
    figure = flesh.figure
    if targets := ik_targets(figure, wiring, limb):
        return targets[0]
    if limb.loose or flesh.is_known:
        return limb.loose
    loose = sorted(figure.members - {*figure.tree.branch(hips), *figure.tree.lineage(hips)})
    gaps = {bone: float(length(figure.heads[bone] - limb.points[2])) / limb.span for bone in loose}
    near = [bone for bone in loose if gaps[bone] < _NEAR_END]
    return min(
        near,
        key=lambda bone: gaps[bone] - _NAMED_END * (figure.hint(bone).joint == JointName.END),
        default=OBJECT,
    )
