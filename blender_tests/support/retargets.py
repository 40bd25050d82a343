"""Retargets raw imports, and measures the result as the manual defines it."""

from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from blender_tests.support import corpus, readback, shots
from surefoot.engine.maths.arrays import stretches
from surefoot.scene.actions.slots import all_curves, assign, frame_span
from surefoot.scene.retarget.rigs import open_retarget_rig
from surefoot.scene.rig.anatomy import find_body


def pair_up(target, source, clip="", fps=24):
    """The two rigs in one file, with the target active and `clip` playing on the source."""
    file = corpus.imported(source, fps)
    rig = shots.character(target, fps)
    for action in list(bpy.data.actions):
        action.name = f"Own {action.name}"
    rig.name = "Target"
    # Blender cannot append from the file that is open.
    added = corpus.load(source) if source == target else corpus.append(file)
    donor = next(found for found in added if found.type == "ARMATURE")
    bpy.context.scene.render.fps = fps
    if clip:
        assign(donor, next(a for a in bpy.data.actions if a.name.startswith(clip) and _poses_bones(a)))
    bpy.context.view_layer.objects.active = rig
    readback.go_to(1)
    return rig, donor


def _poses_bones(action):
    return any(curve.data_path.startswith("pose.") for curve in all_curves(action))


def played_frames(rig):
    first, last = frame_span(rig.animation_data.action)
    return np.arange(np.ceil(first), last + 0.01)


class Motion:
    """The main joints of a rig over some frames: `legs` and `arms` are [frame, limb, joint, 3]."""

    def __init__(self, rig, frames, body=None):
        body = body or find_body(rig)
        legs = [name for leg in body.legs for name in (leg.upper, leg.lower, leg.end, leg.tip or leg.end)]
        arms = [name for arm in body.arms for name in (arm.upper, arm.lower, arm.end)]
        points = readback.heads(rig, legs + arms, frames)
        self.legs = points[:, : len(legs)].reshape(len(frames), -1, 4, 3)
        self.arms = points[:, len(legs) :].reshape(len(frames), -1, 3, 3)
        self.leg = np.median(np.linalg.norm(np.diff(self.legs[:, :, :3], axis=2), axis=-1).sum(axis=-1))
        self.has_toes = all(leg.tip for leg in body.legs)
        self.centre = self.legs[:, :, 0].mean(axis=1)

    def turn_like(self, other):
        theirs, ours = ((m.legs[:, 0, 0] - m.legs[:, 1, 0]) @ (1.0, 1.0j, 0.0) for m in (other, self))
        turn = np.array(Matrix.Rotation(np.angle((theirs / ours).mean()), 3, "Z")).T
        self.legs, self.arms, self.centre = self.legs @ turn, self.arms @ turn, self.centre @ turn


class Figures(NamedTuple):
    slides: list
    """For each plant, the ball's distance in legs from where it came down, frame by frame."""
    foot_heights: list
    arm_error: float
    leg_error: float
    travel: float
    knee_jolt: float

    @property
    def slide(self):
        assert self.slides, "the source has no plant to measure slide on"
        return np.concatenate(self.slides).mean()

    @property
    def foot_height(self):
        assert self.foot_heights, "the source has no plant to measure foot height on"
        return np.abs(self.foot_heights).max()


def plants(source, fps):
    """(leg, first, last) wherever the source's ball is slow and low for long enough."""
    for leg, ball in enumerate(np.moveaxis(source.legs[:, :, 3], 1, 0)):
        slow = np.linalg.norm(np.gradient(ball, axis=0), axis=1) * fps < 0.18 * source.leg
        for first, last in stretches(slow & (ball[:, 2] < ball[:, 2].min() + 0.07 * source.leg)):
            if last - first >= 0.1 * fps:
                yield leg, first, last


def heels_down(source, spans):
    """[frame, leg]: the source's ankle is no higher above its ball than is usual in a plant."""
    lifts = source.legs[:, :, 2, 2] - source.legs[:, :, 3, 2]
    usual = np.median(np.concatenate([lifts[first:last, leg] for leg, first, last in spans]))
    return lifts < usual + 0.02 * source.leg


def figures(source, target, standing, fps):
    """`standing` has the heights of the target's ankle and ball when it stands."""

    def error(theirs, ours):
        a, b = (np.diff(limbs[:, :, :3], axis=2) for limbs in (theirs, ours))
        cosines = (a * b).sum(axis=-1) / np.linalg.norm(a, axis=-1) / np.linalg.norm(b, axis=-1)
        return np.degrees(np.arccos(np.clip(cosines, -1.0, 1.0)).mean())

    def knee_jolt(motion):
        upper, lower = np.moveaxis(np.diff(motion.legs[:, :, :3], axis=2), 2, 0)
        bends = np.arctan2(np.linalg.norm(np.cross(upper, lower), axis=-1), (upper * lower).sum(axis=-1))
        return np.degrees(np.abs(np.diff(bends, 2, axis=0)).max())

    spans = list(plants(source, fps))
    feet = [target.legs[first:last, leg, 2:] for leg, first, last in spans]
    slides = [np.linalg.norm(foot[:, 1, :2] - foot[0, 1, :2], axis=1) for foot in feet]
    if spans and not target.has_toes:
        # The ankle is all that such a foot shows, and it rises as the heel does.
        down = heels_down(source, spans)
        feet = [foot[down[first:last, leg]] for foot, (leg, first, last) in zip(feet, spans, strict=True)]
    # In 120 fps data a few frames are a moment of a toe-off, not a foot that stands.
    heights = [np.median((foot[..., 2] - standing).min(axis=1)) for foot in feet if len(foot) >= 12]
    theirs, ours = (np.linalg.norm((m.centre[-1] - m.centre[0])[:2]) / m.leg for m in (source, target))
    return Figures(
        [slide / target.leg for slide in slides],
        [height / target.leg for height in heights],
        error(source.arms, target.arms),
        error(source.legs, target.legs),
        abs(ours - theirs) / max(theirs, 1.0),
        knee_jolt(target) - knee_jolt(source),
    )


def standing_heights(rig):
    with open_retarget_rig(rig, bpy.context.view_layer) as performer:
        return performer.role.rig.foot_heights[0] + performer.home.position[2]


def retargeted(rig, source, any_heading=False, **settings):
    """The figures of a retarget, and the two motions, leaving out a T-pose on the first frame.

    With `any_heading` the source's motion is first turned, as a whole, to go the target's way.
    """
    body, standing = find_body(rig), standing_heights(rig)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.surefoot.retarget(source=source.name, **settings)
    frames = played_frames(rig)[1:]
    theirs, ours = Motion(source, frames), Motion(rig, frames, body)
    if any_heading:
        theirs.turn_like(ours)
    return figures(theirs, ours, standing, 24), theirs, ours


def assert_good(result):
    assert result.slide < 0.001
    assert result.arm_error < 3.0
    assert result.leg_error < 4.0
    assert result.foot_height < 0.03
    assert result.travel < 0.05
    assert result.knee_jolt < 6.0


def add_source(name="cmu"):
    source = corpus.load(name)[0]
    readback.go_to(1)
    return source


def short_walk():
    source = add_source()
    action = source.animation_data.action
    action.use_frame_range, action.frame_start, action.frame_end = True, 2, 130
    return source
