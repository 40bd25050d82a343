"""Finds where a posed rig stands and which way it faces."""

from dataclasses import dataclass

import numpy as np

from ..maths import rotations
from ..maths.arrays import Array, length, transform
from ..maths.placement import FORWARD, Placement, yaw_of
from ..pose.kinematics import Joints, forward, head
from ..pose.poses import Poses
from ..pose.skeleton import OBJECT
from ..schema import Unit, setting, stored_as
from .rig import Rig, RigMap

SQUARE = np.radians(20.0)
"""Hips that face within this of an axis are swaying, not turned."""
BLADED = np.radians(60.0)
"""An idle clip may turn the hips this far from where the character faces."""
OVER_ORIGIN = 0.5
"""Hips within this many legs of the object's origin, seen from above, stand on it."""
LEVEL_AXIS, STEEP_AXIS = 0.1, 0.7
"""The sines of an axis's slope below which it is level, and above which it cannot be the front."""
SUNK, OFF_FLOOR = 0.02, 0.15
"""Legs from the floor at which the feet set the height: if bones carry the body, and otherwise."""
WALKING_LIFT = 0.25
"""Legs by which the lowest foot of a body that walks or runs goes up and down."""
AFOOT = 0.6
"""Of the height at which the hips stand."""
AS_STANDING = 0.12
"""Legs by which a foot may be off its place under the hips, in a body that stands on another floor."""


@stored_as("Stance")
@dataclass(frozen=True)
class Stance:
    sole_depth: float = setting(
        0.0, "Sole Depth", "How far the soles are below the lowest joint of a standing foot", unit=Unit.LENGTH
    )
    turn: float = setting(
        0.0, "Turn Front", "Corrects which way the character is taken to face", unit=Unit.ANGLE
    )
    clears_floor: bool = setting(
        True,
        "Keep Above Floor",
        "Lift a low tail, a belly or a stiff foot where its skin would go through the floor",
        since=2,
        before=False,
    )
    makes_strafes: bool = setting(
        True,
        "Make Strafes",
        "Turn the hips and warp the stride when the character strafes where no clip goes",
        since=2,
        before=False,
    )


def stand(rig_map: RigMap, stance: Stance, pose: Poses, axes: Array, is_idle: bool) -> tuple[Rig, Placement]:
    """The figure whose reference pose is the world-space `pose`, and where that pose stands.

    `axes` is the 3×3 of the space in which the rig was made to face along an axis.
    """
    joints = rig_map.kinematics(pose, range(len(rig_map.skeleton)))
    points = outline(rig_map, joints)
    if rig_map.legs:
        leg = float(np.mean([chain.length(joints) for chain in rig_map.legs]))
    else:
        leg = 0.5 * float(np.ptp(points, axis=0).max())

    origin, centre = head(joints, OBJECT)[0], rig_map.centre(joints)[0]
    position = (origin if length((centre - origin)[:2]) < OVER_ORIGIN * leg else centre).copy()
    position[2] = lowest_joint(rig_map, joints) - stance.sole_depth
    placement = Placement(position, _front(rig_map, joints, axes, is_idle) + stance.turn)
    reference = placement.inverse().poses(pose)
    return Rig(
        rig_map.skeleton, rig_map.body, rig_map.kinematics, reference, leg, has_idle=is_idle
    ), placement


def outline(rig_map: RigMap, joints: Joints) -> Array:
    """The heads and tails of the bones that make up the body, in the first frame."""
    bones = [(number, bone) for number, bone in enumerate(rig_map.skeleton.bones) if number != OBJECT]
    bones = [(number, bone) for number, bone in bones if bone.deforms] or bones
    return np.array(
        [transform(joints[n][0], np.array([0.0, y, 0.0])) for n, b in bones for y in (0.0, b.length)]
    )


def lowest_joint(rig_map: RigMap, joints: Joints) -> float:
    if not rig_map.legs:
        return float(outline(rig_map, joints)[:, 2].min())
    return float(min(head(joints, bone)[0, 2] for leg in rig_map.legs for bone in (leg.end, leg.ball)))


def _front(rig_map: RigMap, joints: Joints, axes: Array, is_idle: bool) -> float:
    level = [axis for axis in (*axes.T, *-axes.T) if abs(axis[2]) < LEVEL_AXIS * length(axis)]
    posed = rig_map.facing(joints)
    if posed is None:
        ahead = axes @ FORWARD
        return float(yaw_of(ahead if abs(ahead[2]) < STEEP_AXIS * length(ahead) else axes[:, 2]))

    rest = Poses.at_rest(len(rig_map.skeleton))
    rest.set_basis(OBJECT, joints[OBJECT])
    rested = rig_map.facing(forward(rig_map.skeleton, rest, [leg.upper for leg in rig_map.legs]))
    yaw = _snapped(float(posed[0]), rested, BLADED if is_idle else SQUARE)
    return _snapped(yaw, yaw_of(np.array(level)) if level else None, SQUARE)


def _snapped(yaw: float, candidates: Array | None, within: float) -> float:
    if candidates is None:
        return yaw
    errors = np.abs(rotations.wrapped(candidates - yaw))
    return float(candidates[errors.argmin()]) if errors.min() < within else yaw


def locate(rig: Rig, history: Poses) -> Placement:
    """Where the character is in each of some world-space poses that lead up to the last.

    That is where its object is, unless its bones have carried it off.
    """
    joints = rig.lower_joints(history)
    turn = rotations.multiply(
        history.rotation[:, OBJECT], rotations.inverse(rig.reference.rotation[:, OBJECT])
    )
    yaw = yaw_of(rotations.rotate(turn, FORWARD))
    position = history.location[:, OBJECT] - Placement(np.zeros(3), yaw).points(
        rig.reference.location[:, OBJECT]
    )

    strayed = rig.centre(joints) - Placement(position, yaw).points(rig.centre(rig.standing))
    # A body that dies or falls goes nowhere by it: only one that is on its legs shows where the floor is.
    afoot = _is_afoot(rig, joints)
    carried_off = length(strayed[afoot, :2]).max(initial=0.0) > OVER_ORIGIN * rig.leg
    if carried_off:
        position[:, :2] += strayed[:, :2]
    facing = heading(rig, joints)
    if facing is not None and afoot[-1] and abs(rotations.wrapped(facing - yaw)[-1]) > BLADED:
        yaw = facing
    if rig.legs and afoot.any():
        lifts = (rig.clearance(joints).min(axis=1) - position[:, 2])[afoot] / rig.leg
        # A capture has a floor of its own. A character with a skin only has if it is seen to stand there.
        is_capture = carried_off and not len(rig.skin)
        sunk = lifts.min() < -SUNK if is_capture else np.median(lifts) < -OFF_FLOOR
        walks_there = carried_off and afoot.all() and np.ptp(lifts) < WALKING_LIFT
        if (sunk or lifts.min() > OFF_FLOOR) and (is_capture or walks_there or _stands(rig, joints).all()):
            position[:, 2] += lifts.min() * rig.leg
    return Placement(position, yaw)


def is_presentable(rig: Rig, pose: Poses) -> bool:
    """Whether a character-space pose is fit to open a shot: on its feet, and not as the rig was built."""
    joints = rig.kinematics(pose, [rig.hips, *rig.limb_bones])
    is_aloft = bool(rig.legs) and rig.clearance(joints).min() > OFF_FLOOR * rig.leg
    return not (is_aloft or rig.spreads_arms(joints))


def _stands(rig: Rig, joints: Joints) -> Array:
    """The frames in which every foot is as far below the hips as in the reference pose."""
    hips = rig.centre(joints)[:, 2:] - rig.centre(rig.standing)[0, 2]
    return np.asarray(np.abs(hips - rig.clearance(joints)).max(axis=1) < AS_STANDING * rig.leg)


def heading(rig: Rig, joints: Joints) -> Array | None:
    """The yaw that the character faces: that of its hips, unless its front has been turned away from them."""
    facing, standing = rig.facing(joints), rig.facing(rig.standing)
    if facing is None or standing is None:
        return None
    return facing - standing if abs(standing[0]) > BLADED else facing


def _is_afoot(rig: Rig, joints: Joints) -> Array:
    """The frames in which the hips are well above the feet."""
    if not rig.legs:
        return np.ones(len(joints[OBJECT]), dtype=bool)
    heights = rig.centre(joints)[:, 2] - rig.clearance(joints).mean(axis=1)
    return np.asarray(heights > AFOOT * rig.centre(rig.standing)[0, 2])
