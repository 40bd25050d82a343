"""Applies pins to poses: first what bends the trunk, then the looks, then the limbs that hang from it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ....anatomy.rig import LimbBones, Rig
from ....errors import SurefootError
from ....ik import rigging
from ....ik.chains import Goal, Joint, Linkage, Solve
from ....ik.jacobian import solve_jacobian
from ....ik.limbs import knee_direction, turn_limb
from ....ik.limits import FREE, Limit, Y, cone
from ....ik.solving import SOLVERS, solve
from ....ik.two_bone import softened, solve_limb
from ....maths import rotations
from ....maths.arrays import TINY, Array, cross, dot, length, rejection, stretches, transform, unit
from ....model.pins import Pin, PinKind, Solver
from ....pose.kinematics import Joints, head, orientation
from ....pose.poses import Poses
from .holds import Hold
from .looking import look_at

SMOOTHING_SECONDS = 0.12
SPINE_BEND, SPINE_TWIST = np.radians(65.0), np.radians(50.0)
"""A whole spine, or neck, beyond its pose."""
SPINE_MOBILITY = 0.05
CONTROL_PASSES = 4
"""A spine control, or a paw's, moves the body only roughly as a joint would, so it takes a few tries."""
NOTABLE_MISS = 0.02
"""Legs."""


class _Reacher(NamedTuple):
    """What a Reach pin turns."""

    bones: list[int]
    point: int
    """The bone that goes to the target."""
    along: float
    """How far along that bone the point is that goes there."""
    solver: Solver
    limit: Limit = FREE
    limb: LimbBones | None = None

    def tip(self, joints: Joints) -> Array:
        return transform(joints[self.point], self.along * Y)


def apply_pins(rig: Rig, poses: Poses, holds: Sequence[Hold], fps: float) -> list[str]:
    """Changes world-space `poses` in place. Returns a message for each target that is out of reach."""
    smoothing = round(SMOOTHING_SECONDS * fps)
    reaches = [(hold, _reacher(rig, hold.pin)) for hold in holds if hold.pin.kind is PinKind.REACH]
    leaning = [(hold, reacher) for hold, reacher in reaches if hold.pin.spine]
    lean = np.max([np.zeros(len(poses)), *(hold.weights for hold, _ in leaning)], axis=0)
    for frames, part in _eased(poses, lean):
        _lean(rig, part, [(hold.cut(frames), reacher) for hold, reacher in leaning], smoothing)

    def order(hold: Hold) -> int:
        if hold.pin.kind is PinKind.LOOK_AT:
            return 1
        return 2 if _reacher(rig, hold.pin).limb else 0

    for hold in sorted(holds, key=order):
        for frames, part in _eased(poses, hold.weights):
            if hold.pin.kind is PinKind.LOOK_AT:
                look_at(rig, part, hold.cut(frames), 1.0 - lean[frames], fps)
            else:
                reacher = _reacher(rig, hold.pin)
                for _ in range(CONTROL_PASSES if _is_paw(rig, reacher.limb) else 1):
                    _reach(rig, part, hold.cut(frames), reacher, smoothing)
    return [message for hold, reacher in reaches for message in _misses(rig, poses, hold, reacher)]


def _eased(poses: Poses, weights: Array) -> Iterator[tuple[slice, Poses]]:
    """Yields a copy of each stretch that has weight, and mixes it back in once the caller has changed it."""
    for first, last in stretches(weights > 0.0):
        frames = slice(first, last)
        part, share = poses[frames].copy(), weights[frames, None]
        yield frames, part
        poses.rotation[frames] = rotations.mix(poses.rotation[frames], part.rotation, share)
        poses.location[frames] += (part.location - poses.location[frames]) * share[..., None]


def _reacher(rig: Rig, pin: Pin) -> _Reacher:
    skeleton, name = rig.skeleton, pin.bone or rig.body.head
    bone = rigging.bone_number(skeleton, name)
    if not pin.chain_length and (limb := rigging.limb_of(rig, bone)):
        point = limb.ball if bone == limb.ball or (bone == limb.goal and _is_paw(rig, limb)) else limb.end
        found = _Reacher([limb.upper, limb.lower], point, 0.0, Solver.TWO_BONE, limb=limb)
    elif not pin.chain_length and rigging.is_head(rig, bone):
        *bones, top = *rigging.spine_bones(rig), *rigging.neck_bones(rig)
        found = _Reacher(bones or [top], top, 0.0, Solver.JACOBIAN, _spine_limit(len(bones) / 1.5))
    else:
        bones = rigging.chain_above(skeleton, bone, pin.chain_length)
        found = _Reacher(bones, bone, skeleton.bones[bone].length, Solver.CCD)
    if pin.solver is Solver.TWO_BONE and len(found.bones) != 2:
        raise SurefootError(
            f'The Two-Bone solver needs two bones, and the chain of "{name}" has {len(found.bones)}: '
            "set Chain Length to 2, or choose another solver"
        )
    if pin.spine and not (found.limb in rig.arms and rigging.spine_bones(rig)):
        raise SurefootError(f'"{name}" is no hand on a spine with a Chain Length of 0: turn With Spine off')
    return found if pin.solver is Solver.AUTO else found._replace(solver=pin.solver)


def _is_paw(rig: Rig, limb: LimbBones | None) -> bool:
    """On a control rig it stands at its IK goal, and constraints of its own place the hock above."""
    if not limb or not limb.goal:
        return False
    goal, ball, ankle = (head(rig.standing, bone)[0] for bone in (limb.goal, limb.ball, limb.end))
    return bool(length(ball - goal) < length(ankle - goal))


def _spine_limit(bones: float) -> Limit:
    return cone(SPINE_BEND / max(bones, 1.0), SPINE_TWIST / max(bones, 1.0))


def _chain_joints(
    rig: Rig, poses: Poses, joints: Joints, reacher: _Reacher, tip: Array, parent: int, first: int
) -> list[Joint]:
    """Numbered from `first` on, and hanging from the joint `parent`."""
    parents = [parent, *range(first, first + len(reacher.bones) - 1)]
    towards = [*(head(joints, bone) for bone in reacher.bones[1:]), tip]
    return [
        rigging.bone_joint(rig, poses, joints, bone, above, toward, reacher.limit)
        for bone, above, toward in zip(reacher.bones, parents, towards, strict=True)
    ]


def _reach(rig: Rig, poses: Poses, hold: Hold, reacher: _Reacher, smoothing: int) -> None:
    limb, bones = reacher.limb, reacher.bones
    joints = rig.kinematics(poses, [*bones, reacher.point, *(limb.bones if limb else ())])
    tip = head(joints, limb.end) if limb else reacher.tip(joints)
    target = hold.target + tip - reacher.tip(joints)  # A foot keeps its angle, so its toes stay ahead of it.
    linkage = Linkage.of(
        _chain_joints(rig, poses, joints, reacher, tip, -1, 0), [Goal(len(bones) - 1, tip, target)]
    )
    if hold.pin.softness:
        root = linkage.heads[:, 0]
        reach = softened(length(target - root), length(tip - root), linkage.size, hold.pin.softness)
        linkage = replace(linkage, targets=(root + unit(target - root) * reach[:, None])[:, None])
    solver: Solve = SOLVERS[reacher.solver]
    if limb and reacher.solver is Solver.TWO_BONE:
        solver = partial(solve_limb, bend=knee_direction(rig, limb, joints))
    angles = solve(linkage, solver, smoothing)
    if hold.pole is not None and len(bones) > 1:
        angles = solve_jacobian(linkage, _swivelled(linkage, angles, hold.pole))
    placed = linkage.place(angles)
    if limb:
        level = orientation(joints, limb.end) if limb in rig.legs else None
        turns = placed.turns[:, 0], placed.turns[:, 1]
        turn_limb(rig, poses, limb, joints, tip, placed.tips[:, 0], turns, level)
    else:
        rigging.turn_bones(rig, poses, joints, bones, placed.turns)


def _swivelled(linkage: Linkage, angles: Array, pole: Array) -> Array:
    """Turned about the line from root to tip, so that the joints between face the point `pole`."""
    placed, root = linkage.place(angles), linkage.heads[:, 0]
    line = unit(placed.tips[:, 0] - root)
    bulge = rejection(placed.heads[:, 1:].mean(axis=1) - root, line)
    # A straight chain shows no side; its hinge, if it has one, bends it away from its Z axis.
    side = rotations.rotate(rotations.multiply(placed.turns[:, 1], linkage.posed[:, 1]), -np.eye(3)[2])
    now = unit(bulge + 1e-2 * linkage.size[:, None] * rejection(side, line))
    wanted = rejection(pole - root, line)
    swivel = rotations.about(line, np.arctan2(dot(cross(now, wanted), line), dot(now, wanted)))
    return linkage.angles_for([rotations.multiply(swivel, turn) for turn in np.swapaxes(placed.turns, 0, 1)])


def _lean(rig: Rig, poses: Poses, hands: list[tuple[Hold, _Reacher]], smoothing: int) -> None:
    """Bends the spine so that all the hands can reach their targets. The arms are posed afterwards."""
    bones = rigging.spine_bones(rig)
    spine = _Reacher(bones, bones[-1], 0.0, Solver.JACOBIAN, _spine_limit(len(bones)))
    top = rig.number(rig.body.head, rig.body.chest, rig.body.spine)
    needed = [*bones, top, *(bone for _, hand in hands for bone in (*hand.bones, hand.point))]
    strongest = np.maximum(np.max([hold.weights for hold, _ in hands], axis=0), TINY)
    unbent: list[Joint] = []
    bent = rotations.IDENTITY
    for _ in range(CONTROL_PASSES if rig.body.spine_control else 1):
        joints = rig.kinematics(poses, needed)
        unbent = unbent or _chain_joints(rig, poses, joints, spine, head(joints, top), -1, 0)
        tree = [
            joint._replace(posed=rotations.multiply(bent, joint.posed), mobility=SPINE_MOBILITY)
            for joint in unbent
        ]
        goals = []
        for hold, hand in hands:
            tip, share = hand.tip(joints), hold.weights / strongest
            tree += _chain_joints(rig, poses, joints, hand, tip, len(bones) - 1, len(tree))
            goals.append(Goal(len(tree) - 1, tip, tip + (hold.target - tip) * share[:, None], share))
        linkage = Linkage.of(tree, goals)
        turns = linkage.place(solve(linkage, solve_jacobian, smoothing)).turns
        rigging.turn_bones(rig, poses, joints, bones, turns)
        bent = rotations.multiply(turns[:, 0], bent)


def _misses(rig: Rig, poses: Poses, hold: Hold, reacher: _Reacher) -> Iterator[str]:
    """Measured on the finished poses, through the rig's own kinematics."""
    held = hold.weights > 1.0 - 1e-6
    if held.any():
        tips = reacher.tip(rig.kinematics(poses[held], [reacher.point]))
        short = length(tips - hold.target[held]) > NOTABLE_MISS * rig.leg
        if short.any():
            name = hold.pin.bone or rig.body.head
            yield f'"{name}" does not reach "{hold.pin.target}" on {short.sum()} of {len(short)} frames'
