"""From a trace to poses, for a bake and for live play: mix, place, and run the passes."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
from mathutils import Quaternion, Vector

from ..anatomy.masses import masses_of
from ..anatomy.rig import Rig
from ..clips.contacts import BEARING
from ..clock import TICK
from ..maths import rotations
from ..maths.arrays import Array, length
from ..maths.placement import Placement
from ..model.controller import Travel
from ..pose.clip import Clip
from ..pose.editing import move_object_alone, park_object
from ..pose.poses import Poses
from ..pose.skeleton import OBJECT
from ..runtime.agent import Agent
from .mixer import mix, stride_velocities
from .passes.balance.pose_pass import BalancePass
from .passes.banking import BankingPass
from .passes.contract import Frames, PosePass
from .passes.fitting.clearing import ClearingPass
from .passes.fitting.strafing import StrafePass
from .passes.gaze import GazePass
from .passes.jumps.pose_pass import JumpPass
from .passes.pins.pose_pass import PinPass
from .passes.planting.pose_pass import PlantingPass
from .passes.planting.whole_take import Slide
from .passes.springs import SpringPass
from .weight import Weight, measure_weight

PASSES: tuple[type[PosePass], ...] = (
    StrafePass,
    BalancePass,
    PlantingPass,
    JumpPass,
    BankingPass,
    ClearingPass,
    GazePass,
    PinPass,
    SpringPass,
)
"""In the order in which they run."""


class PosedTake(NamedTuple):
    poses: Poses
    """The object's channels are in world space."""
    path: Placement
    """Where the motor has put the soles."""
    in_flight: Array
    slide: Slide | None
    weight: Weight
    messages: list[str]


def evaluate_poses(
    agent: Agent,
    times: Array,
    opening: Poses | None = None,
    layer_weights: Mapping[str, Array] | None = None,
) -> PosedTake:
    """The poses at evenly spaced `times`. They go on from `opening`, a pose in character space."""
    character, trace = agent.character, agent.trace
    rig, output = character.rig, character.controller.output
    soles, yaws, in_flight = agent.motor.sample_path(trace.path, TICK, times)
    mixed, contacts, resting = mix(
        character, trace, times, _opening_clip(rig, opening) if opening else None, layer_weights
    )
    path = Placement(soles, yaws)
    poses = path.place(mixed.by_channel())

    frames, passes = (
        Frames(
            times,
            poses,
            path,
            in_flight,
            contacts,
            resting,
            partial(stride_velocities, character, trace, times),
        ),
        [made(agent) for made in PASSES],
    )
    for one in passes:
        one.apply(frames)
    masses = masses_of(rig)
    joints = rig.kinematics(poses, [*masses.bones, *(bone for leg in rig.legs for bone in leg.bones)])
    slide = next(one for one in passes if isinstance(one, PlantingPass)).slide(joints)
    weight = measure_weight(agent, times, masses.centre(joints), soles)
    if opening:
        _keep_object_offset(rig, poses, opening)
    if output.travel is Travel.ROOT_BONE:
        park_object(rig.skeleton, poses, poses[[0]])
    return PosedTake(poses, path, in_flight, slide, weight, frames.messages)


class LivePoses:
    """Poses an agent frame by frame, while its trace is still being written."""

    def __init__(self, agent: Agent) -> None:
        agent.trace.foreseen = False
        self._agent, self._passes = agent, [made(agent) for made in PASSES]

    def pose(self, seconds: float) -> Poses:
        """The agent's pose now, `seconds` after the last. The object's channels are in world space."""
        motor, times = self._agent.state.motor, np.array([self._agent.state.time])
        pose, contacts, resting = mix(self._agent.character, self._agent.trace, times)
        # For one pose, mathutils places it many times quicker than `Placement.place`.
        turn = Quaternion((0.0, 0.0, 1.0), motor.yaw)
        pose.location[0, OBJECT] = np.add(motor.soles, (turn @ Vector(pose.location[0, OBJECT].tolist()))[:])
        pose.rotation[0, OBJECT] = (turn @ Quaternion(pose.rotation[0, OBJECT].tolist()))[:]
        path = Placement(np.array([motor.soles]), np.array([motor.yaw]))
        strides = partial(stride_velocities, self._agent.character, self._agent.trace, times)
        frame = Frames(times, pose, path, np.array([not motor.grounded]), contacts, resting, strides)
        for one in self._passes:
            one.step(frame, seconds)
        return pose


def _opening_clip(rig: Rig, pose: Poses) -> Clip:
    pose, reference = pose.copy(), rig.reference
    park_object(rig.skeleton, pose, reference)
    return Clip(pose, 0.0, BEARING.is_low(rig.clearance(rig.lower_joints(pose)), rig.leg))


def _keep_object_offset(rig: Rig, poses: Poses, first: Poses) -> None:
    """Where bones had carried the body away from its object, the object goes on from where it was."""
    usual = rotations.inverse(rig.reference.rotation[:, OBJECT])
    offset = rotations.rotate(usual, first.location[:, OBJECT] - rig.reference.location[:, OBJECT])
    turn = rotations.multiply(usual, first.rotation[:, OBJECT])
    if length(offset)[0] > 1e-4 * rig.leg or length(turn[:, 1:])[0] > 1e-5:
        location, rotation = poses.location[:, OBJECT], poses.rotation[:, OBJECT]
        moved = location + rotations.rotate(rotation, offset)
        move_object_alone(rig.skeleton, poses, moved, rotations.multiply(rotation, turn))
