"""The pose pass that applies the pins of skills."""

from ..contract import Frames, PosePass
from .pinning import apply_pins
from .skill_pins import skill_holds


class PinPass(PosePass):
    def apply(self, frames: Frames) -> None:
        agent = self.agent
        aimless = (one.skill.name for one in agent.trace.skills for pin in one.skill.pins if not pin.target)
        frames.messages += [
            f'A pin of the skill "{name}" has no target, and is left out' for name in dict.fromkeys(aimless)
        ]
        if holds := skill_holds(agent.trace, frames.times, agent.query.track):
            frames.messages += apply_pins(agent.character.rig, frames.poses, holds, agent.query.fps)

    def step(self, frame: Frames, seconds: float) -> None:
        self.apply(frame)
