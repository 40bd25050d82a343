"""Turns the head and the spine ahead of the hips, and keeps the head nearer level than the body."""

from typing import NamedTuple

import numpy as np

from ....anatomy.rig import Rig
from ....ik.rigging import neck_bones, spine_bones
from ....maths import rotations
from ....maths.arrays import UP, Array
from ....pose.kinematics import orientation
from ....pose.poses import Poses

WIDEST = np.radians(60.0)
BIPED_SPINE, BEAST_SPINE = 0.35, 0.55
"""The spine's share of the head's lead."""
LEVELLING = 0.5
"""The share of the body's lean that the neck takes back."""


class Backbone(NamedTuple):
    """The bones that turn. Their axes are those of the reference pose, so no joint has to be found."""

    bones: list[int]
    axes: Array
    """[bone, 3, 3]: from character space to each bone's own."""
    leads: Array
    """[bone]: each one's share of the lead."""
    levels: Array
    """[bone]: each one's share of the lean, which it takes back."""

    def turn(self, poses: Poses, lead: Array, tilt: Array) -> None:
        """`lead` [frame] is to the left, and `tilt` [frame, 3] is the body's, in character space."""
        lead = WIDEST * np.tanh(lead / WIDEST)
        turns = (lead[:, None] * self.leads)[..., None] * UP - tilt[:, None] * self.levels[:, None]
        own = rotations.from_vector(np.einsum("bij,fbj->fbi", self.axes, turns))
        poses.rotation[:, self.bones] = rotations.multiply(poses.rotation[:, self.bones], own)


def backbone_of(rig: Rig) -> Backbone:
    is_beast = len(rig.legs) > 2
    spine = _beast_spine(rig) if is_beast else spine_bones(rig)
    neck = [bone for bone in neck_bones(rig) if bone not in spine] if rig.body.head else []
    in_spine = (BEAST_SPINE if is_beast else BIPED_SPINE) * bool(spine)
    leads = [in_spine / len(spine) for _ in spine] + [(1.0 - in_spine) / len(neck) for _ in neck]
    levels = [0.0 for _ in spine] + [LEVELLING / len(neck) for _ in neck]
    axes = [rotations.to_matrix(orientation(rig.standing, bone))[0].T for bone in spine + neck]
    return Backbone(spine + neck, np.array(axes).reshape(-1, 3, 3), np.array(leads), np.array(levels))


def _beast_spine(rig: Rig) -> list[int]:
    """Between the hind legs and the front ones, which go with it. Legs round one body have none."""
    body, lineage = rig.body, rig.skeleton.lineage
    if body.spine_control:
        return [rig.number(body.spine_control)]
    behind = {bone for leg in rig.legs[:2] for bone in lineage(leg.upper)}
    return [bone for bone in reversed(lineage(rig.number(body.chest, body.hips))) if bone not in behind]
