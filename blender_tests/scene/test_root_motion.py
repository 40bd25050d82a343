"""A clip that turns leaves the character turned."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector

from blender_tests.support import readback, shots
from surefoot.scene.actions.slots import assign
from surefoot.scene.data.store import read_controller


def turning_clip(rig, bone, degrees, shift):
    """Keys a bone, or the object, going round the vertical and along `shift` in one second."""
    holder, attribute = (rig.pose.bones[bone], "matrix") if bone else (rig, "matrix_basis")
    bpy.context.view_layer.update()
    rest = getattr(holder, attribute).copy()
    for frame in range(1, 26):
        share = (frame - 1) / 24
        move = Matrix.Translation(Vector(shift) * share**2 * (3 - 2 * share))
        setattr(holder, attribute, move @ Matrix.Rotation(np.radians(degrees) * share, 4, "Z") @ rest)
        holder.keyframe_insert("location", frame=frame)
        rotation = "rotation_quaternion" if holder.rotation_mode == "QUATERNION" else "rotation_euler"
        holder.keyframe_insert(rotation, frame=frame)
    readback.go_to(1)
    rig.pose.bones[-1].keyframe_insert("scale")  # Without a bone it would be no clip of this rig.
    return rig.animation_data.action


def facing(rig, frames):
    """Degrees, by the line between the tops of the legs."""
    tops = readback.heads(rig, [leg.upper for leg in read_controller(rig).body.legs], frames)
    across = tops[:, 0] - tops[:, 1]
    yaw = np.unwrap(np.arctan2(across[:, 1], across[:, 0]))
    return np.degrees(yaw - yaw[0])


@pytest.mark.parametrize(
    ("carrier", "degrees", "shift"),
    [("root", 90, (1, -1, 0)), ("hips", -170, (0, 0, 0)), ("", 30, (0, -2, 0)), ("root", 360, (0, 0, 0))],
)
def test_root_motion_includes_turning(carrier, degrees, shift):
    rig = shots.ready("sample")
    body, frames = read_controller(rig).body, np.arange(1, 26)
    clip = turning_clip(rig, carrier and getattr(body, carrier), degrees, shift)
    authored = readback.heads(rig, [body.hips, body.head], frames)
    readback.go_to(1)
    assign(rig, None)
    bpy.ops.surefoot.play_clip(clip=clip.name)
    assert readback.heads(rig, [body.hips, body.head], frames)[8:] == pytest.approx(authored[8:], abs=0.04)
    yaw = facing(rig, shots.baked_frames(rig))
    assert yaw[[24, -1]] == pytest.approx(degrees, abs=3.0)  # Between them the hips swing in a settling step.
    assert readback.travel(rig, shots.baked_frames(rig)[-1:])[0] == pytest.approx(shift, abs=0.05)
