"""Simulate Jump, and the layer for hand animation above it."""

from typing import Any

from ...engine.jobs import Job
from ...engine.model.jump import Leap
from ...scene.bake.requests import chosen_leap, jump_key, keep_leap, request_here
from ...scene.data import properties
from ...scene.nla import add_polish_layer
from ..common.fields import draw_leap
from .baking import JobOperator
from .base import RigOperator


class SUREFOOT_OT_simulate_jump(JobOperator):
    """Jump from where the character is on this frame. Press again to replace it, or later to add another"""

    bl_idname = "surefoot.simulate_jump"
    bl_label = "Simulate Jump"
    __annotations__ = properties.operator_properties(Leap)

    def work(self, context: Any) -> Job[list[str]]:
        with self.session(context) as session:
            leap = chosen_leap(session, properties.given_settings(self.properties, Leap))
            # Adjust Last Operation shows what was used, even if the jump fails.
            properties.write(self.properties, leap)
            report = yield from request_here(session, jump_key(session, leap))
            if self.options.is_repeat:
                keep_leap(session, leap)
            return report.messages

    def draw(self, context: Any) -> None:
        draw_leap(self.layout, self.properties, context.scene, everything=True)


class SUREFOOT_OT_add_polish_layer(RigOperator):
    """Add an NLA layer above the bake for your own keys. They add to it, and survive baking again"""

    bl_idname = "surefoot.add_polish_layer"
    bl_label = "Add Polish Layer"

    def act(self, context: Any) -> None:
        self.report({"INFO"}, f'Your keys now go into "{add_polish_layer(self.rig(context)).name}"')


CLASSES = (SUREFOOT_OT_simulate_jump, SUREFOOT_OT_add_polish_layer)
