import bpy
import numpy as np
import pytest

from blender_tests.support import readback, shots
from surefoot.engine.authoring.behaviour.drafts import draft_tree
from surefoot.engine.inputs.behaviour.journal import journal_from_text
from surefoot.engine.model.behaviour.graph import Behaviour
from surefoot.scene.data import properties
from surefoot.scene.data.store import current_record


class Pair:
    """A character at the origin that faces −Y, and a hero, on a floor."""

    def __init__(self, hero_at, seconds, fps):
        self.rig, self.fps, self.scene = shots.ready("sample", fps), fps, bpy.context.scene
        shots.floor(25.0)
        self.hero = self.rig.copy()
        self.hero.name, self.hero.location = "Hero", hero_at
        self.scene.collection.objects.link(self.hero)
        self.scene.frame_end = 1 + round(seconds * fps)
        bpy.context.view_layer.update()

    def direct(self, keys, seconds):
        """Gives the hero a take."""
        bpy.context.view_layer.objects.active = self.hero
        shots.take(keys, seconds)
        bpy.context.view_layer.objects.active = self.rig

    def behave(self, preset, target="Hero"):
        bpy.ops.surefoot.add_behaviour(preset=preset, target=target)
        bpy.ops.surefoot.simulate_scene()

    def give(self, body, *variables, subtrees=()):
        behaviour = Behaviour(target="Hero", trees=(draft_tree("Main", body, variables), *subtrees))
        properties.write(self.rig.surefoot.controller.behaviour, behaviour)

    def path(self, rig=None):
        """Twice a second."""
        return readback.travel(rig or self.rig, np.arange(1, self.scene.frame_end + 1, self.fps / 2))

    @property
    def decisions(self):
        return journal_from_text(current_record(self.rig).journal).decisions

    def labels(self):
        """Of the nodes that ran, in the order in which they first did after each break."""
        trees, found, before = self.rig.surefoot.controller.behaviour.trees, [], set()
        for decision in self.decisions:
            now = [label for tree, name in decision.running if (label := trees[tree].nodes[name].label)]
            found += [label for label in now if label not in before]
            before = set(now)
        return found


@pytest.fixture
def pair():
    return lambda hero_at=(0, -6, 0), seconds=4.0, fps=24: Pair(hero_at, seconds, fps)
