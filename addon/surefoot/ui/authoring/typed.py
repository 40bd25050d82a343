"""Fields that store nothing. The sidebar shows them in place of a setting, so that an edit can do more."""

from typing import Any

import bpy
from bpy import props

from ...engine.model.conditions import Condition
from ...engine.model.skills import Skill
from ...engine.model.take import Key
from ...engine.schema import Link, settings_of
from ...scene.bake import cues, takes
from ...scene.data import naming, properties
from ...scene.data.store import current_record
from ...scene.data.suggestions import searcher
from ...scene.timeline import frame_in
from ...scene.tools.editing import ensure_input
from ..common.preferences import bound_keys, keys_in_use

INPUT_FIELDS = {Skill: "input", Condition: "name"}


def _typed_input(settings: type, name: str) -> Any:
    """An input's name that is new adds that input."""
    spec = next(entry.spec for entry in settings_of(settings) if entry.name == name)

    def store(group: Any, text: str) -> None:
        setattr(group, name, text)
        if settings is Skill or properties.read(group, Condition).subject_link is Link.INPUT:
            ensure_input(group.id_data, text, keys_in_use(bpy.context))

    assert spec.link
    return props.StringProperty(
        name=spec.label,
        description=spec.tip,
        translation_context=properties.TEXT_CONTEXT,
        options=set(),
        search=searcher(spec.link),
        get=lambda group: getattr(group, name),
        set=store,
    )


def _frame(key: Any) -> int:
    scene: Any = bpy.context.scene
    return round(frame_in(naming.owner_of(key), key.time, scene))


def _set_frame(key: Any, frame: int) -> None:
    scene: Any = bpy.context.scene
    cues.move_key(naming.owner_of(key), key, frame, scene)


def _after_rename(item: Any, link: Link, old: str, new: str) -> None:
    """The preferences know an input by its usual name, and a key's marker shows the name in it."""
    rig, scene = item.id_data, bpy.context.scene
    if link is Link.INPUT and not item.key:
        item.key = bound_keys(bpy.context).get(old, "")
    if scene and scene in rig.users_scene and current_record(rig):
        takes.apply_marker_moves(scene, rig)
        takes.show_markers(scene, rig)


def _group(settings: type) -> Any:
    return properties.group_class(settings)


def register() -> None:
    for settings, name in INPUT_FIELDS.items():
        _group(settings).typed = _typed_input(settings, name)
    _group(Key).frame = props.IntProperty(
        name="Frame", description="Drag to retime the key", options=set(), get=_frame, set=_set_frame
    )
    naming.LISTENERS.append(_after_rename)


def unregister() -> None:
    naming.LISTENERS.remove(_after_rename)
    del _group(Key).frame
    for settings in INPUT_FIELDS:
        del _group(settings).typed
