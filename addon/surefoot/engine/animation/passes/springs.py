"""The pose pass that swings a character's springs."""

from functools import cached_property

import numpy as np

from ...physics.springs import STEP, Springs, SpringTracks
from ...physics.swinging import between_frames, step_times, turns_at
from .contract import Frames, PosePass

LONGEST_CATCH_UP = 30
"""Steps in one frame of live play."""


class SpringPass(PosePass):
    _last: SpringTracks | None = None

    def apply(self, frames: Frames) -> None:
        if springs := self._springs:
            joints, times = springs.joints(frames.poses), frames.times - frames.times[0]
            steps = step_times(float(times[-1]))
            tracks = between_frames(springs.tracks(joints), times, steps)
            springs.settle(tracks)
            springs.apply(frames.poses, joints, turns_at(springs.swing(tracks), steps, times))

    def step(self, frame: Frames, seconds: float) -> None:
        if springs := self._springs:
            joints = springs.joints(frame.poses)
            now = springs.tracks(joints)
            if self._last is None:
                springs.settle(now)
            count = min(max(round(seconds / STEP), 1), LONGEST_CATCH_UP)
            points = np.linspace((self._last or now).points[0], now.points[0], count + 1)[1:]
            springs.apply(frame.poses, joints, springs.swing(now.changed(points))[-1:])
            self._last = now

    @cached_property
    def _springs(self) -> Springs | None:
        character = self.agent.character
        physics = character.controller.physics
        return Springs(character.rig, physics.springs, physics.parts) if physics.springs else None
