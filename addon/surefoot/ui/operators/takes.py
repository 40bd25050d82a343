"""Operators on takes and their keys."""

from typing import TYPE_CHECKING, Any

import bpy
from bpy import props

from ...engine.jobs import Job
from ...engine.model.take import Key, KeyKind
from ...engine.schema import settings_of
from ...scene.bake import requests, takes
from ...scene.data import properties
from ...scene.data.store import current_record, store_of
from ...scene.io import take_files
from ..common.fields import form
from .baking import JobOperator
from .base import FileOperator, RigOperator


def key_from(operator: Any, **fixed: Any) -> Key:
    entries = [entry for entry in settings_of(Key) if entry.name in operator.__annotations__]
    return Key(
        **{entry.name: properties.read_setting(operator.properties, entry) for entry in entries}, **fixed
    )


class TakeOperator(RigOperator):
    @classmethod
    def unavailable(cls, rig: Any) -> str:
        return super().unavailable(rig) or (
            "" if current_record(rig) else "There is no take yet: add a key first"
        )


class SUREFOOT_OT_simulate(TakeOperator, JobOperator):
    """Simulate the current take from its start, and bake it"""

    bl_idname = "surefoot.simulate"
    bl_label = "Simulate"

    def work(self, context: Any) -> Job[list[str]]:
        with self.session(context) as session:
            return (yield from requests.bake_current(session)).messages


class SUREFOOT_OT_add_take(RigOperator):
    """Start a new take on this frame, from where the character is"""

    bl_idname = "surefoot.add_take"
    bl_label = "Add Take"

    def act(self, context: Any) -> None:
        with self.session(context) as session:
            requests.add_empty_take(session)


class SUREFOOT_OT_remove_take(TakeOperator):
    """Remove the current take. Its bake stops playing"""

    bl_idname = "surefoot.remove_take"
    bl_label = "Remove Take"

    def act(self, context: Any) -> None:
        self.warn(takes.remove_take(context.scene, self.rig(context)))


class SUREFOOT_OT_start_here(TakeOperator):
    """Move the take's start to this frame, and to where the character is"""

    bl_idname = "surefoot.start_here"
    bl_label = "Start Here"

    def act(self, context: Any) -> None:
        with self.session(context) as session:
            requests.restart_here(session)


class SUREFOOT_OT_add_key(RigOperator):
    """Set an input or request a skill on this frame. Drag the key's marker to retime it"""

    bl_idname = "surefoot.add_key"
    bl_label = "Add Key"
    __annotations__ = properties.operator_properties(
        Key, "kind", "name", "value", "right", "forward", "on_landing"
    )

    def act(self, context: Any) -> None:
        with self.session(context) as session:
            requests.add_key_here(session, key_from(self))


class SUREFOOT_OT_play_clip(JobOperator):
    """Play any action from this frame, or from the next landing, and bake the take"""

    bl_idname = "surefoot.play_clip"
    bl_label = "Play Clip Here"
    __annotations__ = properties.operator_properties(
        Key, "clip", "trim_start", "trim_end", "layer", "on_landing"
    )

    def invoke(self, context: Any, event: Any) -> set[Any]:
        return context.window_manager.invoke_props_dialog(self)

    def work(self, context: Any) -> Job[list[str]]:
        key = key_from(self, kind=KeyKind.CLIP)
        with self.session(context, [key.clip]) as session:
            return (yield from requests.play_clip_here(session, key)).messages

    def draw(self, context: Any) -> None:
        column = form(self.layout)
        column.prop_search(self, "clip", bpy.data, "actions")
        for name in ("trim_start", "trim_end", "layer", "on_landing"):
            column.prop(self, name)


class SUREFOOT_OT_toggle_markers(TakeOperator):
    """Show or hide these markers on the timeline"""

    bl_idname = "surefoot.toggle_markers"
    bl_label = "Markers"

    if TYPE_CHECKING:
        kind: str
    else:
        kind: props.EnumProperty(
            name="Kind",
            description="Which markers",
            items=[
                ("keys", "Keys", "The take's keys; drag one to retime it, or duplicate it"),
                ("states", "States", "Each change of state"),
                ("events", "Events", "Each event that a skill fired"),
            ],
        )

    def act(self, context: Any) -> None:
        rig, name = self.rig(context), f"mark_{self.kind}"
        takes.apply_marker_moves(context.scene, rig)
        setattr(store_of(rig), name, not getattr(store_of(rig), name))
        takes.show_markers(context.scene, rig)


class SUREFOOT_OT_import_take(FileOperator):
    """Read a take from a JSON file, and make it the current one"""

    bl_idname = "surefoot.import_take"
    bl_label = "Import Take"

    def act(self, context: Any) -> None:
        with self.session(context) as session:
            take_files.import_take(session, self.path)


class SUREFOOT_OT_export_take(TakeOperator, FileOperator):
    """Write the current take to a JSON file"""

    bl_idname = "surefoot.export_take"
    bl_label = "Export Take"
    bl_options = {"REGISTER"}
    suggested_name = "take.json"

    def act(self, context: Any) -> None:
        take_files.export_take(context.scene, self.rig(context), self.path)


CLASSES = (
    SUREFOOT_OT_simulate,
    SUREFOOT_OT_add_take,
    SUREFOOT_OT_remove_take,
    SUREFOOT_OT_start_here,
    SUREFOOT_OT_add_key,
    SUREFOOT_OT_play_clip,
    SUREFOOT_OT_toggle_markers,
    SUREFOOT_OT_import_take,
    SUREFOOT_OT_export_take,
)
