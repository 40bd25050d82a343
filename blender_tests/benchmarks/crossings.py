"""Large crowds across a circle, through a door and over a game's level. The times are the shot's own.

Their keys would not fit in a test machine's memory, so this measures the paths and poses that would be keyed.
"""

import json
from contextlib import ExitStack

import bpy
import numpy as np

from surefoot.engine.animation.pipeline import evaluate_poses
from surefoot.engine.jobs import finish
from surefoot.engine.model.orders import OrderKind
from surefoot.engine.model.take import Start, Take
from surefoot.scene.crowds.participants import Participant
from surefoot.scene.crowds.together import play_scene

from ..support import company, corpus, measures, shots
from .timing import Result

POSED = 10
"""So many of each crowd are posed, for their skate."""


def crossing(name, starts, goals, kind, near):
    """Yields the overlap and the skate, and returns when each first came `near` its goal."""
    model, parts = bpy.context.object, []
    model.hide_set(True)
    for number, (start, goal) in enumerate(zip(starts.tolist(), goals.tolist(), strict=True)):
        facing = float(np.arctan2(goal[0] - start[0], start[1] - goal[1]))
        keys = (company.order(kind, position=tuple(goal), jumps=False),)
        take = Take(start=Start(1.0, tuple(start), facing), duration=1.0, keys=keys, background=True)
        rig = company.twin(model, f"Walker {number}")
        parts.append(Participant(rig, take, None, parts[0].rig if parts else rig))
    with ExitStack() as opened:
        played = finish(play_scene(parts, bpy.context.scene, bpy.context.view_layer, True, opened, opened))
        places = np.array([[state.soles for state in one.agent.trace.path[::3]] for one in played]).swapaxes(
            0, 1
        )
        skate = max(_skate(one.agent, one.take.times) for one in played[:: len(played) // POSED])
    yield Result(
        f"{name}: deepest overlap (read ms as mm)",
        max(company.deepest_overlap(places, model), 0.0),
        0.01,
        1.0,
    )
    yield Result(f"{name}: worst skate, against 2%", skate, 0.02, 1.0)
    there = near(places)
    return np.where(there[-1], there.argmax(axis=0) / 20.0, np.inf)


def _skate(agent, times):
    poses, rig = evaluate_poses(agent, times).poses, agent.character.rig
    joints = rig.lower_joints(poses)
    feet = np.stack([joints[bone][:, :3, 3] for leg in rig.legs for bone in (leg.end, leg.ball)], axis=1)
    return measures.skate_of(feet, poses.location[:, 0])


def _at(goals):
    return lambda places: np.linalg.norm(places - goals, axis=-1) < 0.3


def circle(count=200, radius=24.0):
    speed = shots.ready("quaternius").surefoot.controller.motor.walk_speed
    shots.floor()
    starts, name = company.circle(count, radius), f"{count} cross a circle"
    seconds = yield from crossing(name, starts, -starts, OrderKind.GO_TO, _at(-starts))
    yield Result(f"{name}: the last, against a straight walk", seconds.max(), 2.0 * radius / speed, 2.0)


def door(count=100):
    shots.ready("quaternius")
    shots.floor()
    shots.box("Left", (-60, 0, 0), (-0.6, 0.3, 3))
    shots.box("Right", (0.6, 0, 0), (60, 0.3, 3))
    rows, columns = np.divmod(np.arange(count), 10)
    starts = np.column_stack([columns - 4.4 + 0.3 * (rows % 2), -2.0 - rows, 0 * rows])
    goals, name = np.tile((0.0, 9.0, 0.0), (count, 1)), f"{count} pass a 1.2 m door"
    seconds = yield from crossing(name, starts, goals, OrderKind.GATHER, lambda places: places[..., 1] > 0.3)
    yield Result(f"{name}: the last, against one a second", seconds.max(), count, 1.5)


def level(count=30):
    speed = shots.ready("quaternius").surefoot.controller.motor.walk_speed
    rig = bpy.context.object
    corpus.load("level-zdm2/zdm2.glb")
    company.activate(rig)
    pairs = json.loads(corpus.path("navigation/zdm2.routes.json").read_text())["pairs"]
    pairs = [pair for pair in pairs if pair["reachable"] and (pair["length_xy"] or 99.0) < 45.0]
    pairs = [*pairs, *({**pair, "start": pair["goal"], "goal": pair["start"]} for pair in pairs)][:count]
    starts, goals = (np.array([pair[end] for pair in pairs]) for end in ("start", "goal"))
    name = f"{len(pairs)} cross level-zdm2"
    seconds = yield from crossing(name, starts, goals, OrderKind.GO_TO, _at(goals))
    usual = np.array([pair["length_xy"] for pair in pairs]) / speed + 1.0
    slowest = (seconds / usual).argmax()
    yield Result(f"{name}: the slowest, against Recast's route", seconds[slowest], usual[slowest], 2.0)


def run():
    for scene in (circle, door, level):
        yield from scene()
