"""Retarget."""

from dataclasses import replace
from typing import Any

from ...engine.model.retargeting import Retargeting
from ...engine.schema import Kind, settings_of
from ...scene.data import properties
from ...scene.data.store import readable_store
from ...scene.retarget.bone_maps import check_source
from ...scene.retarget.retargeting import retarget
from ...scene.world.query import find_object
from ..common.fields import form
from .base import RigOperator

OPTIONS = [entry for entry in settings_of(Retargeting) if entry.kind is not Kind.LIST]


class SUREFOOT_OT_retarget(RigOperator):
    """Put the source's active action on this rig, with matched limbs and planted feet"""

    bl_idname = "surefoot.retarget"
    bl_label = "Retarget"
    __annotations__ = properties.operator_properties(Retargeting, *(entry.name for entry in OPTIONS))

    def act(self, context: Any) -> None:
        rig = self.rig(context)
        stored = readable_store(rig).retargeting
        values = {entry.name: properties.read_setting(stored, entry) for entry in OPTIONS}
        values |= properties.given_settings(self.properties, Retargeting)
        settings = replace(Retargeting(), **values)
        source = check_source(rig, find_object(settings.source, context.scene) if settings.source else None)
        result = retarget(rig, source, context.scene, context.view_layer, settings=settings)
        stored.source = source
        for entry in OPTIONS:
            properties.write_setting(self.properties, entry, values[entry.name])
        self.warn(result.messages)
        self.report({"INFO"}, result.summary)

    def draw(self, context: Any) -> None:
        column = form(self.layout)
        for entry in OPTIONS[1:]:
            column.prop(self, entry.name)


CLASSES = (SUREFOOT_OT_retarget,)
