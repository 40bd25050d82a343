"""A hundred guards, with a hero who runs through them, against a hundred who wander."""

import bpy

from ..support import shots
from .timing import Result, interleaved, timed

COUNT, SECONDS = 100, 10.0


def run():
    figures = interleaved(lambda: crowd("GUARD"), lambda: crowd("WANDER"), repeats=1)
    yield Result(f"{COUNT} guards for {SECONDS:g} s, against as many who wander", *figures, goal=1.5)


def crowd(preset):
    rig = shots.ready("sample", 24)
    shots.floor(25.0)
    hero = rig.copy()
    hero.name, hero.location, rig.location = "Hero", (0, 20, 0), (24, 24, 0)
    bpy.context.scene.collection.objects.link(hero)
    bpy.context.view_layer.objects.active = hero
    shots.take([(0, {"move": [0, 1], "run": True})], SECONDS)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.surefoot.add_behaviour(preset=preset, target="Hero")
    return timed(lambda: bpy.ops.surefoot.add_crowd(count=COUNT, area="Floor", duration=SECONDS, seed=1))
