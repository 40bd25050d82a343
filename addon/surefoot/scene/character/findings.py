"""Has a character's skin inspected: in its clips after a set-up, and in a take after a bake."""

import numpy as np
from bpy.types import Object

from ...engine.anatomy.inspection import Performance, inspect
from ...engine.animation.pipeline import PosedTake
from ...engine.maths.arrays import Array, dot, stacked
from ...engine.maths.placement import FORWARD, Placement, front_of
from ...engine.model.skills import resolve_skills
from ...engine.runtime.agent import Agent
from ...engine.schema import Link, linked
from ..actions.slots import frame_span
from ..data.store import read_controller, store_of
from .bound import bind_character, find_action

SURROUNDINGS = 0.5
"""Legs above and below the path in which the ground is looked for."""


def set_up_findings(rig: Object) -> list[str]:
    """What is wrong in the idle and the slowest gait of a character that is set up."""
    controller = read_controller(rig)
    idle = resolve_skills(controller.skills).get(controller.idle)
    gaits = [name for motion in controller.motions[:1] for name in linked(motion, Link.ACTION)]
    found: list[str] = []
    with bind_character(rig, controller, store_of(rig).pose) as bound:
        figure = bound.character.rig
        for name in filter(None, [idle.clip if idle else "", *gaits[:1]]):
            clip = bound.character.library.clip(name, cyclic=True)
            count = len(clip.poses)
            shown = Performance(
                clip.poses,
                np.linspace(*frame_span(find_action(name)), count),
                Placement(np.zeros((count, 3)), np.zeros(count)),
                np.ones(count, dtype=bool),
                np.full(count, clip.velocity @ FORWARD),
            )
            found += [f'In "{name}": {message}' for message in inspect(figure, shown, only_lasting=True)]
        if len(figure.skin) and not figure.legs:
            found.append("No legs were found, so it will glide: if it has legs, use Set Legs under Body")
    return found


def take_findings(agent: Agent, posed: PosedTake, times: Array, frames: Array) -> list[str]:
    """What is wrong in the poses of an agent's take. Its level must still be open."""
    rig, path = agent.character.rig, agent.trace.path
    if not len(rig.skin):
        return []
    ticks = agent.trace.ticks_at(times)
    soles, yaws = posed.path.position, posed.path.yaw
    velocities = stacked([path[tick].velocity for tick in ticks])
    speeds = dot(velocities, front_of(np.asarray(yaws)))

    def ground(points: Array, numbers: Array) -> Array:
        reach = SURROUNDINGS * rig.leg
        above = np.column_stack([points[:, :2], soles[numbers, 2] + reach])
        heights, _ = agent.motor.world.ground_below(above, 2.0 * reach, times[numbers])
        # Skin may be inside the step that it is about to climb, but not under the one that it stands on.
        return np.where(points[:, 2] < heights, np.minimum(heights, soles[numbers, 2]), heights)

    grounded = np.array([path[tick].grounded for tick in ticks]) & ~posed.in_flight
    return inspect(rig, Performance(posed.poses, frames, posed.path, grounded, speeds, ground))
