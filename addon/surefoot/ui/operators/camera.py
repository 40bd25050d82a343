"""Operators on the follow camera."""

from typing import Any

from ...engine.jobs import Job
from ...scene.tools.cameras import bake_camera
from .baking import JobOperator
from .takes import TakeOperator


class SUREFOOT_OT_bake_camera(TakeOperator, JobOperator):
    """Key a camera that follows the character through the current take"""

    bl_idname = "surefoot.bake_camera"
    bl_label = "Bake Camera"

    def work(self, context: Any) -> Job[list[str]]:
        with self.session(context) as session:
            return (yield from bake_camera(session))


CLASSES = (SUREFOOT_OT_bake_camera,)
