"""The corpus's levels with the pairs that Recast has judged, and short ways to send a character about."""

import contextlib
import io
import json
import math
import random
from itertools import pairwise

import bpy
import numpy as np

from blender_tests.support import corpus, readback, shots
from surefoot.engine.inputs.orders.source import OrderSource
from surefoot.engine.inputs.playback import make_agent
from surefoot.engine.model.orders import Order, OrderKind
from surefoot.engine.model.take import Start, Take
from surefoot.engine.runtime.simulation import Simulation
from surefoot.scene.character.sessions import open_session
from surefoot.scene.data.store import current_record

LEVELS = ("dungeon", "undulating", "zdm2")


def bare(rig):
    """With its meshes hidden, since posing them is most of the time of reading a long bake back."""
    for child in rig.children:
        child.hide_viewport = True
    return rig


def open_level(name, character="sample", fps=30):
    """The character in that level, with the capsule that Recast was given. Returns it, and the pairs."""
    rig = bare(shots.ready(character, fps))
    if name == "zdm2":
        corpus.load("level-zdm2/zdm2.glb")
    else:
        with contextlib.redirect_stdout(io.StringIO()):
            bpy.ops.wm.obj_import(filepath=str(corpus.path(f"navigation/{name}.obj")))
    bpy.context.view_layer.objects.active = rig
    judged = json.loads(corpus.path(f"navigation/{name}.routes.json").read_text())
    motor, body = rig.surefoot.controller.motor, judged["agent"]
    motor.radius, motor.height, motor.step_height = body["radius"], body["height"], body["step"]
    motor.slope_limit = math.radians(body["slope"])
    return rig, judged["pairs"]


@contextlib.contextmanager
def standing(rig, at=(0.0, 0.0, 0.0)):
    """An agent that has done nothing yet."""
    with (
        open_session(rig, bpy.context.scene, bpy.context.view_layer) as session,
        session.agent(Take(start=Start(position=tuple(at)))) as agent,
    ):
        yield agent


def sent(like, start, goal, **order):
    """Simulates Go To, without posing. Returns the agent, and its task."""
    agent = make_agent(like.character, Take(start=Start(position=tuple(start))), like.query)
    orders = next(source for source in agent.sources if isinstance(source, OrderSource))
    task = orders.give(Order(OrderKind.GO_TO, position=tuple(goal), **order))
    list(Simulation([agent]).run_while(lambda one: orders.is_busy(one) and one.state.time < 300.0))
    return agent, task


def bounds_of(colliders):
    boxes = np.array([collider.box for collider in colliders])
    return (*boxes[:, :2].min(axis=0), *boxes[:, 3:5].max(axis=0))


def seeded_pairs(navigator, count, seed=14, below=math.inf):
    """Places to stand, spread evenly over all floors that are `below` that height."""
    rng, places, bounds = random.Random(seed), [], bounds_of(navigator.world.colliders)
    while len(places) < 2 * count:
        spot = (rng.uniform(bounds[0], bounds[2]), rng.uniform(bounds[1], bounds[3]), 0.0)
        found = [place.point for place in navigator.mesh.places(spot, 0.0) if place.point[2] < below]
        places += [point for point in found if rng.random() < 0.1 and navigator.has_room(point)]
    rng.shuffle(places)
    return list(zip(places[:count], places[count:], strict=False))


def go_to(rig, goal, start=None, **settings):
    """Presses Go To, in a new take if there is a `start`. Returns the baked way [frame, 3]."""
    if start is not None:
        if current_record(rig):
            bpy.ops.surefoot.remove_take()
        bpy.context.scene.frame_set(1)
        rig.location = start
    target = goal if isinstance(goal, str) else shots.empty("Goal", goal).name
    bpy.ops.surefoot.go_to(target=target, **settings)
    return baked_way(rig)


def baked_way(rig):
    return readback.travel(rig, shots.baked_frames(rig))


def length_of(way):
    """Seen from above."""
    return sum(math.dist(a[:2], b[:2]) for a, b in pairwise(np.asarray(way).tolist()))
