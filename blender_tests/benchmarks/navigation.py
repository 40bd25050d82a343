"""The navmesh of a real game map beside Recast's, which is installed from npm. Times are of the CPU."""

import json
import shutil
import subprocess
import time
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np

from surefoot.engine.collision.shapes import Collider
from surefoot.engine.collision.world import World
from surefoot.engine.jobs import finish
from surefoot.engine.navigation.mesh.level import TriangleSoup
from surefoot.engine.navigation.navigator import Navigator
from surefoot.engine.navigation.sharing import forget_navigators
from surefoot.scene.world.signs import CUBE

from ..navigation.levels import bounds_of, open_level, standing
from .timing import Result, interleaved

RECAST = "recast-navigation@0.44.0"
FOLDER = Path(__file__).resolve().parents[2] / ".venv-recast"
CONFIG = {
    "cs": 0.1,
    "ch": 0.1,
    "walkableRadius": 3,
    "walkableHeight": 18,
    "walkableClimb": 3,
    "walkableSlopeAngle": 45,
}
MOST_BYTES, SLOWEST_ROUTE = 400e6, 2e-3


def run():
    rig, pairs = open_level("zdm2")
    with standing(rig, pairs[0]["start"]) as agent:
        settings, level = agent.motor.settings, agent.motor.world.colliders

    def built(crate_at):
        matrix = np.diag([0.5, 0.5, 0.5, 1.0])
        matrix[:3, 3] = np.add(crate_at, (1.0, 0.0, 0.5))
        navigator = Navigator(settings, World([*level, Collider("Crate", CUBE, matrix)]))
        finish(navigator.mesh.build(list(navigator.mesh.keys_within(bounds_of(level)))))
        return navigator

    def first():
        forget_navigators()
        return cpu(partial(built, pairs[0]["start"]))

    whole, theirs = interleaved(first, partial(recast, level), repeats=3)
    yield Result("The navmesh of level-zdm2, against Recast's", whole, theirs, goal=3.0)
    pushes = []
    for pair in pairs[1:]:
        built(pair["start"])
        pushes.append(cpu(partial(built, np.add(pair["start"], (1.0, 0.0, 0.0)))))
    yield Result(
        "After pushing a crate 1 m, against the first build: the mean", np.mean(pushes), whole, goal=0.2
    )
    yield Result(f"The slowest of those {len(pushes)} places", max(pushes), whole, goal=0.2)

    route = built(pairs[0]["start"]).route
    ends = [(tuple(pair["start"]), tuple(pair["goal"])) for pair in pairs]
    times = [min(cpu(partial(route, *pair)) for _ in range(5)) for pair in ends]
    found = [seconds for seconds, pair in zip(times, pairs, strict=True) if pair["reachable"]]
    yield Result("A route there, against 2 ms: the mean", np.mean(found), SLOWEST_ROUTE, goal=1.0)
    yield Result("The slowest of those routes", max(found), SLOWEST_ROUTE, goal=1.0)
    yield Result("The slowest search, with those that find none", max(times), SLOWEST_ROUTE)

    tracemalloc.start()
    first()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"The navmesh of level-zdm2 takes at most {peak / 1e6:.0f} MB to build")
    assert peak < MOST_BYTES


def cpu(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def recast(colliders):
    """Recast has Y up, and walks only on the fronts of faces."""
    if not (FOLDER / "node_modules").exists():
        subprocess.run(
            ["npm", "install", "--silent", "--no-package-lock", "--prefix", FOLDER, RECAST], check=True
        )
    script = shutil.copy(Path(__file__).with_name("recast.mjs"), FOLDER)
    corners = np.concatenate([TriangleSoup.of(collider).corners for collider in colliders])
    positions = (corners[..., (0, 2, 1)] * (1, 1, -1)).ravel()
    mesh = {"positions": positions.tolist(), "indices": list(range(3 * len(corners))), "config": CONFIG}
    ran = subprocess.run(
        ["node", script], input=json.dumps(mesh), stdout=subprocess.PIPE, text=True, check=True
    )
    return float(ran.stdout)
