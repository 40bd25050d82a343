"""The pose in which a rig is compared with another: its rest pose, stood upright on its own floor."""

import numpy as np

from ..anatomy.rig import Rig, RigMap
from ..anatomy.stance import OVER_ORIGIN, Stance, lowest_joint, stand
from ..maths import rotations
from ..maths.arrays import UP, Array, length, unit
from ..maths.placement import Placement
from ..pose.editing import carry_bones
from ..pose.kinematics import Joints, head
from ..pose.poses import Poses
from ..pose.skeleton import OBJECT
from .neutral import body_axes, rests_as_a_body

TILTED = np.cos(np.radians(20.0))
ON_FLOOR = 0.15
"""Legs."""


def calibrate(
    rig_map: RigMap, shown: Poses, axes: Array, turn: float, skinned: bool
) -> tuple[Rig, Placement]:
    """`shown` is a world-space pose of the rig as the user has it, which says where its floor is.

    A rest pose that is no pose of a body at all gives way to `shown`.
    """
    skeleton, everything = rig_map.skeleton, range(len(rig_map.skeleton))
    rest, carriers = shown.copy(), skeleton.lineage(rig_map.hips_mover)[1:]
    if rig_map.number(rig_map.body.root) != rig_map.hips_mover:
        carriers.append(rig_map.number(rig_map.body.root))
    posed = [bone for bone in everything if bone not in carriers]
    rest.location[:, posed], rest.rotation[:, posed] = 0.0, rotations.IDENTITY

    joints, as_shown = rig_map.kinematics(rest, everything), rig_map.kinematics(shown, everything)
    if len(rig_map.legs) == 2:
        if not rests_as_a_body(rig_map, as_shown, skinned):
            return stand(rig_map, Stance(turn=turn), shown, axes, is_idle=False)
        legs, spine = (axis[0] for axis in body_axes(rig_map, joints))
        if unit(legs + spine)[2] < TILTED:
            _move_body(rig_map, rest, np.zeros(3), _righting(rig_map, joints, as_shown, unit(legs + spine)))
            joints = rig_map.kinematics(rest, everything)
    if rig_map.legs:
        _move_body(rig_map, rest, _way_to_floor(rig_map, joints, as_shown), rotations.IDENTITY)
    return stand(rig_map, Stance(turn=turn), rest, axes, is_idle=False)


def _righting(rig_map: RigMap, joints: Joints, shown: Joints, up: Array) -> Array:
    """Stands the body up, facing as it is shown. A rest pose that lies along an axis is meant to."""
    nearest = np.eye(3)[np.abs(up).argmax()] * np.sign(up[np.abs(up).argmax()])
    turn = rotations.between(nearest if nearest @ up > TILTED else up, UP)
    stood = {bone: rotations.to_matrix(turn, size=4) @ joints[bone] for bone in joints}
    now, wanted = rig_map.facing(stood), rig_map.facing(shown)
    return (
        turn
        if now is None or wanted is None
        else rotations.multiply(rotations.about(UP, wanted[0] - now[0]), turn)
    )


def _way_to_floor(rig_map: RigMap, joints: Joints, shown: Joints) -> Array:
    """Nothing, if the rest pose stands on its origin, or close to where it is shown."""
    leg = float(rig_map.legs[0].length(joints)[0])
    lowest = lowest_joint(rig_map, joints)
    if abs(lowest - head(joints, OBJECT)[0, 2]) < ON_FLOOR * leg:
        return np.zeros(3)
    way = rig_map.centre(shown)[0] - rig_map.centre(joints)[0]
    way[2] = lowest_joint(rig_map, shown) - lowest
    return way if abs(way[2]) > ON_FLOOR * leg or length(way[:2]) > OVER_ORIGIN * leg else np.zeros(3)


def _move_body(rig_map: RigMap, pose: Poses, offset: Array, turn: Array) -> None:
    """About the object's origin, and without the object."""
    if offset.any() or turn[0] < 1.0:
        origin = pose.location[:, OBJECT]
        carry_bones(rig_map.skeleton, pose, offset + origin - rotations.rotate(turn, origin), turn)
