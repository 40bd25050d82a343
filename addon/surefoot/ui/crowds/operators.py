"""The operators that bake many characters."""

from typing import Any

import bpy

from ...engine.jobs import Job
from ...scene.bake.live import Live
from ...scene.crowds.together import simulate_scene
from ..operators.baking import JobOperator


class SUREFOOT_OT_simulate_scene(JobOperator):
    bl_idname = "surefoot.simulate_scene"
    bl_label = "Simulate Scene"
    bl_description = "Bake the current takes of all unlocked characters together"

    @classmethod
    def poll(cls, context: Any) -> bool:
        if Live.is_running:
            cls.poll_message_set(
                bpy.app.translations.pgettext_tip("It is playing already: press Esc to stop")
            )
        return not Live.is_running

    def work(self, context: Any) -> Job[list[str]]:
        return simulate_scene(context.scene, context.view_layer)


CLASSES = (SUREFOOT_OT_simulate_scene,)
