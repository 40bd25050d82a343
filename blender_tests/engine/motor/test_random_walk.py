"""Random input in real and random levels, checked by brute force and not by the motor's queries."""

import random
from math import cos, sin, tau

import bpy
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from mathutils import Euler, Matrix
from mathutils.bvhtree import BVHTree

from blender_tests.support import corpus
from surefoot.engine.motor.motor import MoveCommand
from surefoot.scene.world.colliders import read_world

from .scenes import HUMAN, Actor, box, positions, soles, speeds, world

FASTEST = 7.0


def wander(actor, ticks, seed):
    """Returns the states. Holds each random wish for up to two seconds, and jumps now and then."""
    chance, drive = random.Random(seed), MoveCommand()
    for _ in range(ticks):
        if chance.random() < 1 / 50:
            angle, speed = chance.uniform(0, tau), chance.choice([0, 1.4, 4.5, FASTEST])
            drive = MoveCommand((speed * cos(angle), speed * sin(angle)), angle, exact=chance.random() < 0.3)
        jumps = actor.state.grounded and chance.random() < 1 / 120
        launch = (*actor.state.velocity[:2], chance.uniform(2, 9)) if jumps else None
        actor.step(drive._replace(launch=launch))
    return actor.states


def check(states, tree):
    bottoms = positions(states)
    assert np.isfinite(bottoms).all()
    assert np.isfinite(soles(states)).all()
    assert np.abs(soles(states) - bottoms).max() < 1.2
    walking = np.array([state.grounded and state.touchdown is None for state in states])
    assert speeds(states)[walking[:-1] & walking[1:]].max(initial=0) < FASTEST + 1e-6
    moved = bottoms[np.concatenate([[True], np.diff(bottoms, axis=0).any(axis=1)])]
    for height in np.linspace(HUMAN.radius, HUMAN.height - HUMAN.radius, 11):
        centres = (moved + np.array([0, 0, height])).tolist()
        inside = [at for at in centres if tree.find_nearest(at, HUMAN.radius - HUMAN.skin_width)[0]]
        assert not inside, f"{len(inside)} overlaps deeper than the skin, first at {inside[0]}"
    middles = moved + np.array([0, 0, HUMAN.height / 2])
    moves = np.diff(middles, axis=0)
    for start, move, reach in zip(middles, moves, np.linalg.norm(moves, axis=1), strict=False):
        assert tree.ray_cast(start, move, reach)[0] is None, f"tunnelled at {start}"


def test_100000_ticks_in_a_real_level(scene):
    (level,) = corpus.load("level-zdm2/zdm2.glb")
    corners = [level.matrix_world @ vertex.co for vertex in level.data.vertices]
    tree = BVHTree.FromPolygons(corners, [face.vertices for face in level.data.polygons])
    with read_world(scene, bpy.context.view_layer, "", 1) as level_world:
        for seed in range(10):
            actor = Actor(level_world, (-2.5, 0, -3.6))
            assert actor.messages == []
            states = wander(actor, 10_000, seed)
            check(states, tree)
            assert np.mean([state.grounded for state in states]) > 0.4
            assert np.ptp(positions(states), axis=0).max() > 15


def test_the_real_level_s_stairs_can_be_walked_down_and_up(scene):
    corpus.load("level-zdm2/zdm2.glb")
    with read_world(scene, bpy.context.view_layer, "", 1) as level_world:
        actor = Actor(level_world, (-2.5, 0, -3.6))
        for direction, height in ((1, -6.816), (-1, -3.616)):
            states = actor.run(6.5 / 1.4, MoveCommand((0, 1.4 * direction), exact=True)) + actor.run(1.5)
            assert all(state.grounded for state in states)
            assert abs(actor.state.soles[2] - height) < 1e-3


@settings(max_examples=8)
@given(st.integers(0, 10_000))
def test_a_room_full_of_tumbled_boxes(seed):
    chance = np.random.default_rng(seed)
    corners, faces = box((-5, -5, 0), (5, 5, 30))
    for _ in range(25):
        place = (*chance.uniform(-5, 5, 2), chance.uniform(-0.5, 1.5))
        matrix = Matrix.LocRotScale(place, Euler(chance.uniform(0, tau, 3)), chance.uniform(0.02, 1.2, 3))
        cube, sides = box((-1, -1, -1), (1, 1, 1))
        faces += [[corner + len(corners) for corner in side] for side in sides]
        corners += [(np.array(matrix) @ (*corner, 1))[:3].tolist() for corner in cube]
    actor = Actor(world(room=(corners, faces)), (0, 0, 4.5))
    check(wander(actor, 1200, seed), BVHTree.FromPolygons(corners, faces))
