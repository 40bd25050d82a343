"""Add Move, and the key that plays an input in live play."""

from typing import TYPE_CHECKING, Any

import bpy
from bpy import props

from ...engine.authoring.moves import MoveKind
from ...engine.errors import SurefootError
from ...engine.jobs import finish
from ...scene.bake import cues
from ...scene.data.properties import TEXT_CONTEXT, menu_items
from ...scene.data.store import active_item, store_of
from ...scene.retarget.moves import add_move
from ..common.fields import form
from ..common.preferences import KEYS, key_label, keys_in_use
from ..operators.base import RigOperator
from ..translations import translated
from ..viewport.overlay import redraw

FRESH: Any = {"options": {"SKIP_SAVE"}, "translation_context": TEXT_CONTEXT}


class SUREFOOT_OT_add_move(RigOperator):
    """Make a clip a move that plays at once when asked for, and then gives way. It gets a key in live play"""

    bl_idname = "surefoot.add_move"
    bl_label = "Add Move"

    if TYPE_CHECKING:
        clip: str
        name: str
        kind: str
        play: bool
    else:
        clip: props.StringProperty(
            name="Clip", description="The action to play; one of another skeleton is retargeted", **FRESH
        )
        name: props.StringProperty(name="Name", description="Of the move; empty means its clip's", **FRESH)
        kind: props.EnumProperty(
            name="Kind",
            description="How the move plays",
            items=menu_items(MoveKind),
            **FRESH,
        )
        play: props.BoolProperty(
            name="Play on This Frame", description="Also put it in the take, and bake that", **FRESH
        )

    def invoke(self, context: Any, event: Any) -> set[Any]:
        return context.window_manager.invoke_props_dialog(self, confirm_text=translated("Add Move"))

    def draw(self, context: Any) -> None:
        column = form(self.layout)
        column.prop_search(self, "clip", bpy.data, "actions")
        column.prop(self, "name")
        column.prop(self, "kind", expand=True)
        column.prop(self, "play")

    def act(self, context: Any) -> None:
        place = self.rig(context), context.scene, context.view_layer
        added = add_move(*place, self.clip, self.name, MoveKind[self.kind], keys_in_use(context))
        self.warn(added.messages)
        key = f": {key_label(added.input.key)} plays it in live play" if added.input.key else ""
        self.report({"INFO"}, f'Added "{added.skill}"{key}')
        if not self.play:
            return
        try:
            with self.session(context) as session:
                self.warn(finish(cues.cue(session, *cues.move_keys(session, added.skill))).messages)
        except SurefootError as error:
            # The move itself is sound, and worth keeping.
            self.warn([f"It was not put in the take. {error}"])


class SUREFOOT_OT_bind_key(RigOperator):
    """Press the key that is to set the selected input in live play. Esc clears it"""

    bl_idname = "surefoot.bind_key"
    bl_label = "Press a Key"
    bl_options = {"UNDO", "INTERNAL"}

    is_waiting = False

    def act(self, context: Any) -> None:
        raise SurefootError("This waits for a key in a window: from a script, set the input's key")

    def invoke(self, context: Any, event: Any) -> set[Any]:
        context.window_manager.modal_handler_add(self)
        self._wait(context, True)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[Any]:
        if event.value != "PRESS" or event.type not in (*KEYS, "ESC"):
            return {"RUNNING_MODAL"}
        if entry := active_item(store_of(self.rig(context)).controller, "inputs"):
            entry.key = "" if event.type == "ESC" else event.type
        self._wait(context, False)
        return {"FINISHED"}

    def cancel(self, context: Any) -> None:
        self._wait(context, False)

    @classmethod
    def _wait(cls, context: Any, waiting: bool) -> None:
        cls.is_waiting = waiting
        redraw(context)


CLASSES = (SUREFOOT_OT_add_move, SUREFOOT_OT_bind_key)
