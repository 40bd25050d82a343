"""What all operators share: the active armature, one undo step, and errors as messages."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy import props
from bpy.types import Context, Object, Operator

from ...engine.errors import SurefootError
from ...scene.bake.live import Live
from ...scene.character.sessions import Session, open_session
from ..common.context import active_rig

RELATIVE: Any = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5, 0) else set()
"""The option that lets a path start with //, without a warning."""


class SurefootOperator(Operator):
    """An operator whose `act` may raise a message for the user."""

    bl_options = {"REGISTER", "UNDO"}

    def execute(self, context: Any) -> set[Any]:
        try:
            self.act(context)
        except SurefootError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}

    def act(self, context: Any) -> None:
        raise NotImplementedError

    def warn(self, messages: Iterable[str]) -> None:
        for message in messages:
            self.report({"WARNING"}, message)


class RigOperator(SurefootOperator):
    @classmethod
    def poll(cls, context: Any) -> bool:
        rig = active_rig(context)
        reason = "Select an armature first" if rig is None else cls.unavailable(rig)
        if reason:
            cls.poll_message_set(bpy.app.translations.pgettext_tip(reason))
        return not reason

    @classmethod
    def unavailable(cls, rig: Object) -> str:
        if Live.is_running:
            return "It is playing already: press Esc to stop"
        return "Leave Edit Mode first: switch to Object or Pose Mode" if rig.mode == "EDIT" else ""

    def rig(self, context: Context) -> Object:
        rig = active_rig(context)
        assert rig
        return rig

    def session(self, context: Any, clips: Iterable[str] = ()) -> AbstractContextManager[Session]:
        return open_session(self.rig(context), context.scene, context.view_layer, clips)


class FileOperator(RigOperator):
    """Asks for a file first."""

    suggested_name = ""
    """Set by operators that write one."""

    if TYPE_CHECKING:
        filepath: str
    else:
        filepath: props.StringProperty(
            name="File", description="The path of the file", subtype="FILE_PATH", options=RELATIVE
        )
        filter_glob: props.StringProperty(default="*.json", options={"HIDDEN"})

    @property
    def path(self) -> Path:
        if not self.filepath:
            raise SurefootError("Choose a file first")
        return Path(bpy.path.abspath(self.filepath))

    def invoke(self, context: Any, event: Any) -> set[Any]:
        self.filepath = self.filepath or self.suggested_name
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}
