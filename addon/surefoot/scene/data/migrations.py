"""Upgrades what an earlier format left on an armature object, once, as soon as it can be written.

Linked data is never written. It is upgraded as it is read, and a library override keeps its own upgrade.
"""

from collections.abc import Iterable
from typing import Any, TypeVar

import bpy
from bpy.types import Depsgraph, Object
from idprop.types import IDPropertyGroup

from ...engine.model.controller import FORMAT
from ...engine.model.upgrades import FIRST_FORMAT, upgraded
from ...engine.schema import Kind, settings_of
from ..handlers import Handlers
from . import properties
from .overrides import mirror_groups

T = TypeVar("T")
_handlers = Handlers()
register, unregister = _handlers.register, _handlers.unregister


def newest_format(store: Any) -> int:
    """The highest format among the parts of a rig's store."""
    return max(store.format, store.tools_format, *(record.format for record in store.takes))


def migrate(rig: Any) -> None:
    """Upgrades a rig's store, unless it is linked or from a newer format."""
    store = rig.surefoot
    if newest_format(store) > FORMAT or not _can_be_written(rig):
        return
    _drop_stale_copy(rig)
    if store.format and _is_old(store.format):
        # `generated` stays as it is, so Set Up Character keeps the upgrade as it keeps the user's edits.
        _upgrade(rig, store.controller, store.format)
        store.format = FORMAT
    # An override's own takes can be older than the controller that it gets from its library.
    for record in store.takes:
        if _is_old(record.format):
            _upgrade(rig, record.take, record.format)
            record.format = FORMAT
    if _is_old(store.tools_format):
        _upgrade(rig, store.pinning, store.tools_format)
        if store.standing or store.retargeting.maps:
            _upgrade(rig, store.retargeting, store.tools_format)
        store.tools_format = FORMAT


def read_upgraded(group: Any, settings: type[T], stored_format: int) -> T:
    """The value of a property group that was stored in that format."""
    value = properties.read(group, settings)
    return (
        upgraded(value, max(stored_format, FIRST_FORMAT), _given(group)) if _is_old(stored_format) else value
    )


def _is_old(stored_format: int) -> bool:
    return max(stored_format, FIRST_FORMAT) < FORMAT


def _can_be_written(rig: Object) -> bool:
    return not rig.library and not (rig.override_library and rig.override_library.is_system_override)


def _drop_stale_copy(rig: Object) -> None:
    """Blender 5 opens a file of Blender 4 with the store twice: also as a custom property that nothing reads.

    That copy would keep every bake that it names from being replaced.
    """
    if (
        bpy.app.version >= (5, 0, 0)
        and not rig.override_library
        and isinstance(rig.get("surefoot"), IDPropertyGroup)
    ):
        del rig["surefoot"]


def _upgrade(rig: Object, group: Any, stored_format: int) -> None:
    mirror_groups(rig)
    properties.write(group, read_upgraded(group, group.settings, stored_format))


def _given(group: Any) -> dict[str, Any]:
    """The settings that a property group really holds. Blender stores none that was never set."""
    given: dict[str, Any] = {}
    for entry in settings_of(group.settings):
        value = getattr(group, entry.name)
        if entry.kind is Kind.GROUP:
            value = _given(value)
        elif entry.kind is Kind.LIST:
            value = [_given(item) for item in value]
        # A group or a list exists as soon as it is read, so only its content says that it was stored.
        if value if entry.kind in (Kind.GROUP, Kind.LIST) else group.is_property_set(entry.name):
            given[entry.name] = value
    return given


def _migrate_armatures(blocks: Iterable[Any]) -> None:
    for found in blocks:
        if isinstance(found, Object) and found.type == "ARMATURE":
            migrate(found)


@_handlers.on("load_post")
def _after_load(*_: Any) -> None:
    _migrate_armatures(bpy.data.objects)


@_handlers.on("depsgraph_update_post")
def _after_update(_: Any, depsgraph: Depsgraph) -> None:
    """Whatever is appended or overridden shows up here. Blender 4.2 has no handler for either."""
    _migrate_armatures([update.id.original for update in depsgraph.updates if update.id])
