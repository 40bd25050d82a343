"""The figures that the manual defines, from joint positions that Blender has evaluated."""

import numpy as np

from blender_tests.support import readback
from surefoot.engine.maths.arrays import stretches
from surefoot.scene.data.store import read_controller


def feet(rig, frames):
    """[frame, leg, (ankle, ball), 3]"""
    return readback.limb_joints(rig, read_controller(rig).body.legs, frames)[:, :, 2:]


def skate(rig, frames):
    """Per frame the horizontal travel of the slowest ankle or ball, summed, over the body's travel."""
    return skate_of(feet(rig, frames), readback.travel(rig, frames))


def skate_of(joints, travel):
    steps = np.linalg.norm(np.diff(joints[..., :2], axis=0), axis=-1)
    body = np.linalg.norm(np.diff(travel[:, :2], axis=0), axis=-1)
    return steps.reshape(len(steps), -1).min(axis=1).sum() / body.sum()


def still_spans(points, leg, frames=2):
    """The stretches of at least that many frames in which a point [frame, 3] does not move horizontally."""
    still = np.linalg.norm(np.diff(points[:, :2], axis=0), axis=-1) < 5e-4 * leg
    return [(first, last + 1) for first, last in stretches(still) if last + 1 - first >= frames]


def jolts(rig, frames, fps, leg):
    """[frame, joint]: each main joint's change of velocity from frame to frame, in legs a second."""
    body = read_controller(rig).body
    limbs = (*body.legs, *body.arms)
    names = [body.hips, *(name for limb in limbs for name in (limb.lower, limb.end, limb.tip) if name)]
    return np.linalg.norm(np.diff(readback.heads(rig, names, frames), 2, axis=0), axis=-1) * fps / leg
