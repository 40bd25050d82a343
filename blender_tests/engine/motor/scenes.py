"""Small worlds to test in, and a character to drive through them. Most lie along +X."""

from dataclasses import replace
from math import radians, tan

import numpy as np

from surefoot.engine.collision.shapes import Collider, Shape
from surefoot.engine.collision.world import World
from surefoot.engine.motor.motor import MoveCommand, start_motor
from surefoot.engine.motor.settings import MotorSettings

DT = 1 / 60
HUMAN = MotorSettings()
REACH = HUMAN.radius + HUMAN.skin_width
IDLE = MoveCommand()


def box(low, high):
    corners = [(x, y, z) for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (low[2], high[2])]
    return corners, [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def profile(*points, width=40):
    """A line of (x, z) points, drawn out along Y."""
    corners = [(x, y, z) for x, z in points for y in (-width / 2, width / 2)]
    return corners, [(i, i + 2, i + 3, i + 1) for i in range(0, len(corners) - 2, 2)]


def slope(degrees, run=20):
    """Flat up to x = 0, then rising."""
    return profile((-20, 0), (0, 0), (run, run * tan(radians(degrees))))


def stairs(riser, tread, count=10):
    """Flat up to x = 0, the steps, then flat again."""
    steps = [(i * tread, (i + up) * riser) for i in range(count) for up in (0, 1)]
    return profile((-20, 0), *steps, (count * tread + 20, count * riser))


FLOOR = profile((-50, 0), (50, 0), width=100)


def world(**meshes):
    return World.from_meshes(meshes)


def with_mover(still, name, mesh, matrix_at):
    shape, placed = Shape.from_faces(*mesh), {}

    def movers(time):
        key = round(time, 9)
        if key not in placed:
            placed[key] = [Collider(name, shape, matrix_at(key))]
        return placed[key]

    return World(still.colliders, movers)


def placed(shift=(0, 0, 0), yaw=0.0, scale=(1, 1, 1)):
    matrix = np.eye(4)
    matrix[:2, :2] = [[np.cos(yaw), -np.sin(yaw)], [np.sin(yaw), np.cos(yaw)]]
    matrix[:3, :3] *= scale
    matrix[:3, 3] = shift
    return matrix


def go(x, y=0.0, **more):
    return MoveCommand(velocity=(x, y), exact=True, **more)


class Actor:
    def __init__(self, world, at=(0, 0, 0), velocity=(0, 0, 0), gravity=9.81, settings=HUMAN, **changes):
        settings = replace(settings, **changes)
        self.motor, first, self.messages = start_motor(settings, world, gravity, at, 0.0, velocity)
        self.states = [first]

    @property
    def state(self):
        return self.states[-1]

    def step(self, drive=IDLE):
        self.states.append(self.motor.step(self.state, drive, (len(self.states) - 1) * DT, DT))
        return self.state

    def run(self, seconds, drive=IDLE):
        return [self.step(drive) for _ in range(round(seconds / DT))]

    def jump(self, launch, drive=IDLE):
        """Flies until it lands. Returns the seconds in the air."""
        first = len(self.states)
        self.step(drive._replace(launch=launch))
        while self.state.touchdown is None:
            assert len(self.states) - first < 1200, "it never landed"
            self.step(drive)
        return (len(self.states) - first - 1) * DT + self.state.touchdown


def soles(states):
    return np.array([state.soles for state in states])


def positions(states):
    return np.array([state.position for state in states])


def speeds(states):
    """Horizontal, from one state to the next."""
    return np.linalg.norm(np.diff(positions(states)[:, :2], axis=0), axis=1) / DT
