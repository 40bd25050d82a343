"""Operators and ordinary edits in a seeded random order: no key or strip of the user's is lost or changed.

For a longer search, set SUREFOOT_SEEDS to a range such as 10:300.
"""

import os
import random

import bpy
import numpy as np
import pytest

from blender_tests.support import editing, readback, shots
from surefoot.scene.actions.slots import all_curves, assign
from surefoot.scene.nla import stacked_actions

SEEDS = range(*map(int, os.environ.get("SUREFOOT_SEEDS", "0:3").split(":")))
STEPS, MOST_RIGS = 24, 3
FRAMES = (1, 10, 25, 60)
MARK = "whose"
"""A custom property by which an action of the user's is found again, whatever it is called."""


class Animator:
    """Does things at random, and remembers what is theirs."""

    def __init__(self, seed, folder):
        self.random, self.folder = random.Random(seed), folder
        self.actions, self.strips, self.marks = {}, {}, 0
        rig = editing.small_character()
        if seed % 3 == 1:
            assign(rig, None)
        if seed % 3 == 2:
            editing.jump(10)
            editing.overridden(rig, folder)
        shots.empty("Target", (2.0, -2.0, 1.0))

    @property
    def rig(self):
        return bpy.context.view_layer.objects.active

    @property
    def rigs(self):
        return sorted((one for one in bpy.context.scene.objects if one.pose), key=lambda one: one.name)

    def step(self):
        name = self.random.choice([*OPERATORS, *EDITS])
        print(name, "on", self.rig.name)
        if name in EDITS:
            getattr(self, name)()
        else:
            self.operate(name)
        self.check()

    def check(self):
        for mark, keys in self.actions.items():
            assert keys in [readback.keys_of(one) for one in bpy.data.actions if one.get(MARK) == mark]
        for (rig, track, strip), (settings, mark) in self.strips.items():
            found = bpy.data.objects[rig, None].animation_data.nla_tracks[track].strips[strip]
            assert (editing.settings_of_strip(found), found.action.get(MARK)) == (settings, mark)

    def operate(self, name):
        """It changes no other character; and if it is refused, nothing at all."""
        others = {one.name: readback.matrices(one, [""], FRAMES) for one in self.rigs if one != self.rig}
        readback.go_to(self.random.choice(FRAMES))
        if self.random.random() < 0.3:
            self.rig.location.x += 1.0
        before = readback.all_keys(), editing.strips(self.rig), editing.markers()
        operator, settings = OPERATORS[name]
        try:
            getattr(bpy.ops.surefoot, operator)(**settings)
        except RuntimeError as error:
            assert "Traceback" not in str(error)
            assert (readback.all_keys(), editing.strips(self.rig), editing.markers()) == before
        for other, placed in others.items():
            assert np.allclose(
                readback.matrices(bpy.data.objects[other, None], [""], FRAMES), placed, atol=1e-5
            )

    def some_action(self):
        records = [record.bake for record in self.rig.surefoot.takes if record.bake]
        camera = self.rig.surefoot.camera
        found = [*stacked_actions(self.rig), *records, *(stacked_actions(camera) if camera else ())]
        local = [action for action in found if not action.library and all_curves(action)]
        return self.random.choice(local) if local else None

    def own(self, action):
        self.actions.pop(action.get(MARK), None)
        self.marks += 1
        action[MARK], self.actions[self.marks] = self.marks, readback.keys_of(action)
        for (rig, track, strip), (settings, _) in self.strips.items():
            if bpy.data.objects[rig, None].animation_data.nla_tracks[track].strips[strip].action == action:
                self.strips[rig, track, strip] = settings, self.marks

    def own_strips(self, track):
        for strip in track.strips:
            self.own(strip.action)
            self.strips[self.rig.name, track.name, strip.name] = editing.settings_of_strip(strip), self.marks

    def edit(self):
        if action := self.some_action():
            editing.edit(action)
            self.own(action)

    def rename(self):
        if action := self.some_action():
            action.name = f"Mine {self.marks}"
            self.own(action)

    def play_a_copy(self):
        if action := self.some_action():
            if active := self.rig.animation_data.action:
                active.use_fake_user |= MARK in active and not active.library  # Or Blender would drop it.
            assign(self.rig, action.copy())
            self.rig.animation_data.action.pop(MARK, None)
            self.own(self.rig.animation_data.action)

    def push_down(self):
        if (action := self.rig.animation_data.action) and not action.library and all_curves(action):
            editing.push_down(self.rig)
            self.rig.animation_data.nla_tracks[-1].name += f" {self.marks}"
            self.own_strips(self.rig.animation_data.nla_tracks[-1])

    def place(self):
        if action := self.some_action():
            track = editing.place(self.rig, action, [1000, 2000])
            track.name = f"Placed {self.marks}"
            self.own_strips(track)

    def retime_a_strip(self):
        tracks = self.rig.animation_data.nla_tracks
        local = [t for t in tracks if t.strips and not (self.rig.override_library and t.is_override_data)]
        if local and not (track := self.random.choice(local)).strips[-1].action.library:
            self.strips = {
                at: kept for at, kept in self.strips.items() if at[:2] != (self.rig.name, track.name)
            }
            track.name = f"Retimed {self.marks}"
            track.strips[-1].frame_start_ui += 7
            track.strips[-1].scale *= 1.5
            self.own_strips(track)

    def duplicate(self):
        if len(self.rigs) < MOST_RIGS and not self.rig.override_library:
            editing.duplicate(
                self.rig, self.random.choice(["shift-d", "alt-d", "copy", "append"]), self.folder
            )

    def choose_a_character(self):
        editing.select(self.random.choice(self.rigs))

    def choose_a_take(self):
        self.rig.surefoot.takes_index = self.random.randrange(len(self.rig.surefoot.takes) or 1)

    def undo(self):
        bpy.ops.ed.undo_push()
        before = readback.all_keys(), editing.strips(self.rig)
        self.operate(self.random.choice(list(OPERATORS)))
        bpy.ops.ed.undo_push()
        bpy.ops.ed.undo()
        assert (readback.all_keys(), editing.strips(self.rig)) == before

    def reopen(self):
        editing.reopen(self.folder)


OPERATORS = {
    "jump": ("simulate_jump", {}),
    "hop": ("simulate_jump", {"height": 0.3}),
    "impossible jump": ("simulate_jump", {"height": 0.3, "target": "Target"}),
    "clip": ("play_clip", {"clip": "Nod"}),
    "look": ("look_at", {"target": "Target", "start": 5, "end": 20}),
    "key": ("add_key", {"name": "move", "forward": 1.0}),
    **{
        name: (name, {})
        for name in (
            *("simulate", "add_take", "remove_take", "start_here", "add_polish_layer"),
            *("remove_pin", "bake_camera", "reduce_keys"),
        )
    },
}
EDITS = (
    *("edit", "rename", "play_a_copy", "push_down", "place", "retime_a_strip"),
    *("duplicate", "choose_a_character", "choose_a_take", "undo", "reopen"),
)


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_of_the_users_is_lost(seed, tmp_path):
    animator = Animator(seed, tmp_path)
    animator.operate("jump")
    for _ in range(STEPS):
        animator.step()
    animator.reopen()
    animator.check()
