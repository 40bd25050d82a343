"""From a simulated take to the poses of its frames: mix, place, plant."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..anatomy.rig import Rig
from ..clips.contacts import LOW
from ..maths import rotations
from ..maths.arrays import Array, length
from ..maths.placement import Placement
from ..model.controller import Travel
from ..pose.clip import Clip
from ..pose.editing import move_object_alone
from ..pose.poses import Poses
from ..pose.skeleton import OBJECT
from ..runtime.simulation import Simulation
from ..runtime.state import TICK
from .mixer import mix
from .passes.pins.pinning import apply_pins
from .passes.pins.skill_pins import skill_holds
from .passes.planting.footprints import HIGHEST_STEP
from .passes.planting.footwork import Footwork
from .passes.planting.whole_take import Slide, measure_slide, plant_feet


class PosedTake(NamedTuple):
    poses: Poses
    """The object's channels are in world space."""
    in_flight: Array
    slide: Slide
    messages: list[str]


def evaluate_poses(
    simulation: Simulation,
    times: Array,
    opening: Poses | None = None,
    layer_weights: Mapping[str, Array] | None = None,
) -> PosedTake:
    """The poses at evenly spaced `times`. They go on from `opening`, a pose in character space."""
    character, trace = simulation.character, simulation.now.trace
    figure, output = character.figure, character.controller.output
    soles, yaws, in_flight = simulation.motor.sample_path(trace.path, TICK, times)
    mixed, contacts, resting = mix(
        character, trace, times, _opening_clip(figure, opening) if opening else None, layer_weights
    )
    path = Placement(soles, yaws)
    poses = path.place(mixed.by_channel())

    work = _footwork(simulation, times, path, in_flight, contacts, resting)
    plants = plant_feet(figure, poses, work, lock=output.plant_feet)
    holds = skill_holds(trace, times, simulation.stage.track)
    messages = apply_pins(figure, poses, holds, simulation.stage.fps)
    slide = measure_slide(figure, figure.lower_joints(poses), plants, work)
    if opening:
        _keep_object_offset(figure, poses, opening)
    if output.travel is Travel.ROOT_BONE:
        parked = poses[[0]]
        move_object_alone(figure.skeleton, poses, parked.location[:, OBJECT], parked.rotation[:, OBJECT])
    return PosedTake(poses, in_flight, slide, messages)


def _footwork(
    simulation: Simulation, times: Array, path: Placement, in_flight: Array, contacts: Array, resting: Array
) -> Footwork:
    trace, world = simulation.now.trace, simulation.motor.world
    ticks = np.minimum(np.ceil(times / TICK - 1e-6).astype(int), len(trace.path) - 1)
    states = [trace.path[tick] for tick in ticks.tolist()]
    # A frame right on the launch still shows the feet on the ground.
    grounded = np.array([state.grounded for state in states]) & (~in_flight | (ticks * TICK - times < 1e-6))
    still = length(np.array([state.velocity for state in states])) < 0.01 * simulation.character.figure.leg
    floor, yaws, at_rest = path.position[:, 2], np.asarray(path.yaw), still & (resting > 0.99)
    return Footwork(
        times,
        contacts > 0.5,
        floor,
        yaws,
        grounded,
        at_rest,
        world.ground_below,
        _platform(simulation, times),
        HIGHEST_STEP * simulation.motor.settings.step_height,
    )


def _opening_clip(figure: Rig, pose: Poses) -> Clip:
    pose, reference = pose.copy(), figure.reference
    move_object_alone(figure.skeleton, pose, reference.location[:, OBJECT], reference.rotation[:, OBJECT])
    return Clip(pose, 0.0, figure.clearance(figure.lower_joints(pose)) < LOW * figure.leg)


def _keep_object_offset(figure: Rig, poses: Poses, first: Poses) -> None:
    """Where bones had carried the body away from its object, the object goes on from where it was."""
    usual = rotations.inverse(figure.reference.rotation[:, OBJECT])
    offset = rotations.rotate(usual, first.location[:, OBJECT] - figure.reference.location[:, OBJECT])
    turn = rotations.multiply(usual, first.rotation[:, OBJECT])
    if length(offset)[0] > 1e-4 * figure.leg or length(turn[:, 1:])[0] > 1e-5:
        location, rotation = poses.location[:, OBJECT], poses.rotation[:, OBJECT]
        moved = location + rotations.rotate(rotation, offset)
        move_object_alone(figure.skeleton, poses, moved, rotations.multiply(rotation, turn))


def _platform(simulation: Simulation, times: Array) -> Placement | None:
    path = simulation.now.trace.path
    if simulation.motor.world.movers is None:
        return None
    ticks = np.arange(len(path)) * TICK
    *position, yaws = (np.interp(times, ticks, part) for part in np.array([state.carry for state in path]).T)
    return Placement(np.column_stack(position), yaws)
