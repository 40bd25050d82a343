"""The measures of a jump's weight, from joints that Blender has evaluated."""

from typing import NamedTuple

import bpy
import numpy as np

from blender_tests.support import readback, shots
from surefoot.engine.anatomy.masses import masses_of
from surefoot.scene.rig.opening import open_rig

LEAST_LOAD = -1.6
OFF_ARC = 0.02
SHORTEST_PUSH = 0.15


def greatest_load(height, leg):
    return 2.5 + 4.5 * height / leg


def centre_of_mass(rig, frames):
    """[frame, 3]. A person's is worked out here from de Leva's table; other bodies bring their own masses."""
    with open_rig(rig) as opened:
        body = opened.body
        if len(body.legs) != 2 or len(body.arms) != 2:
            masses = masses_of(opened.rig_map)
            names = [opened.skeleton.bones[bone].name if bone else "" for bone in masses.bones]
            return masses.shares @ readback.heads(rig, names, frames)
    limbs = readback.limb_joints(rig, (*body.legs, *body.arms), frames)
    legs, arms = limbs.reshape(len(limbs), 2, 2, 4, 3).transpose(1, 3, 0, 2, 4)

    def pair(start, end, along):
        return (start + along * (end - start)).sum(axis=1)

    head = readback.heads(rig, [body.head], frames)[:, 0] if body.head else arms[0].mean(axis=1)
    total = 6.94 * head + 43.46 * pair(arms[0], legs[0], 0.45) / 2
    total += 2.71 * pair(*arms[:2], 0.58) + 1.62 * pair(*arms[1:3], 0.46) + 0.61 * arms[2].sum(axis=1)
    total += 14.16 * pair(*legs[:2], 0.41) + 4.33 * pair(*legs[1:3], 0.45) + 1.37 * pair(*legs[2:], 0.44)
    return total / 100.0


def off_arc(centre, fps, gravity):
    """The greatest distance from the best-fitting path of free flight."""
    seconds = np.arange(len(centre)) / fps
    level = centre + np.outer(0.5 * gravity * seconds**2, (0, 0, 1))
    line = np.vander(seconds, 2)
    return np.linalg.norm(level - line @ np.linalg.lstsq(line, level, rcond=None)[0], axis=1).max()


class Weight(NamedTuple):
    """Lengths are in legs, loads in g and times in seconds."""

    off_arc: float
    least_load: float
    greatest_load: float
    sideways: float
    """The greatest level acceleration."""
    crouch: float
    push_off: float
    rise: float
    """Above the first frame, at the launch."""
    sink: float
    absorb: float


def weigh(centre, launch, landing, fps, leg, gravity=9.81):
    """Of a path [frame, 3] with one jump. `launch` and `landing` count frames from its first."""
    heights = centre[:, 2]
    first, last = int(np.ceil(launch - 1e-3)), int(landing + 1e-3)
    loads = np.diff(centre, 2, axis=0) * fps**2 / gravity
    before, after = heights[: first + 1].argmin(), last + heights[last:].argmin()
    return Weight(
        off_arc(centre[first : last + 1], fps, gravity) / leg,
        loads[:, 2].min(),
        loads[:, 2].max(),
        np.linalg.norm(loads[:, :2], axis=1).max(),
        (heights[0] - heights[before]) / leg,
        (launch - before) / fps,
        (np.interp(launch, np.arange(len(heights)), heights) - heights[0]) / leg,
        (heights[-1] - heights[after]) / leg,
        (after - landing) / fps,
    )


def weigh_bake(rig, number=0, margin=None):
    """Of one jump in the bake: over all its frames, or from `margin` seconds before the flight to after."""
    scene, frames = bpy.context.scene, shots.baked_frames(rig)
    fps = scene.render.fps
    launch, landing = (shots.event_frames(rig, name)[number] for name in ("launch", "landing"))
    if margin:
        frames = frames[(frames >= launch - margin * fps) & (frames <= landing + margin * fps)]
    gravity = -scene.gravity[2] * rig.surefoot.controller.motor.gravity_scale
    centre = centre_of_mass(rig, frames)
    return weigh(centre, launch - frames[0], landing - frames[0], fps, shots.leg_length(rig), gravity)
