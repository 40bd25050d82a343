"""A mannequin, its clips and a small course, all made from code."""

import bpy
import numpy as np
from bpy.types import Action, Context, Object

from ..scene.actions.slots import assign
from ..scene.actions.write import write_action
from ..scene.rig.armature import read_skeleton
from ..scene.timeline import frame_rate
from . import course, mannequin
from .clips import CLIPS
from .puppet import perform

KEYS_PER_SECOND = 60


def add_sample(context: Context) -> Object:
    """Adds the sample in a collection of its own, clear of what is there. Returns the active armature."""
    assert context.scene and context.view_layer
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    context.view_layer.update()
    place = course.free_place(context.view_layer)
    collection = bpy.data.collections.new("Surefoot Sample")
    context.scene.collection.children.link(collection)
    course.add_course(collection, place)
    rig = mannequin.add_armature(context, collection)
    mannequin.add_body(rig, collection)
    rig.location = place
    actions = _add_clips(rig, frame_rate(context.scene))
    assign(rig, actions["Idle"])
    context.view_layer.update()
    return rig


def _add_clips(rig: Object, fps: float) -> dict[str, Action]:
    """Each starts on frame 1, and is the same in seconds at any frame rate."""
    skeleton = read_skeleton(rig)
    actions = {}
    for name, clip in CLIPS.items():
        times = np.linspace(0.0, clip.duration, round(clip.duration * KEYS_PER_SECOND) + 1)
        poses = perform(skeleton, clip, times)
        actions[name] = write_action(name, rig, skeleton, poses, np.round(1.0 + times * fps, 6))
        actions[name].use_fake_user = True
    return actions
