"""What Surefoot keeps on an armature object."""

import json
from typing import TYPE_CHECKING, Any

import bpy
import numpy as np
from bpy import props
from bpy.types import Action, Object, PropertyGroup

from ...engine.errors import SurefootError
from ...engine.model.arcs import ArcFixes
from ...engine.model.controller import FORMAT, Controller
from ...engine.model.pins import Pinning
from ...engine.model.retargeting import Retargeting
from ...engine.model.take import Take
from ...engine.pose.poses import Poses
from ...engine.pose.skeleton import Skeleton
from ..timeline import frame_in, frame_rate
from . import lineage, migrations, properties, tuning
from .markers import follow_key
from .properties import INSERTABLE, OVERRIDABLE, group_class, index_property

HIDDEN: Any = {"options": {"HIDDEN"}, "override": OVERRIDABLE}
SECONDS: Any = {"subtype": "TIME_ABSOLUTE", "unit": "TIME_ABSOLUTE", "min": 0.0, "step": 1, "options": set()}


def active_item(group: Any, name: str) -> Any:
    """The selected item of one of a group's lists; None if the list is empty."""
    items = getattr(group, name)
    return items[min(getattr(group, f"{name}_index"), len(items) - 1)] if items else None


def _key_frame(record: Any) -> float:
    key, scene = active_item(record.take, "keys"), bpy.context.scene
    return frame_in(record.take, key.time, scene) if key and scene else 0.0


def _set_key_frame(record: Any, frame: float) -> None:
    key, scene = active_item(record.take, "keys"), bpy.context.scene
    if key and scene:
        key.time = (frame - record.take.start.frame) / frame_rate(scene)
        follow_key(scene, record.id_data, record.take.keys_index, round(_key_frame(record)))


class SurefootRecord(PropertyGroup):
    """A take, with what its last bake left."""

    if TYPE_CHECKING:
        format: int
        take: Any
        bake: Action | None
        fingerprint: str
        starts_at_rig: bool
        placed_for: str
        objects: str
        opening: str
        report: str
        journal: str
        decided: str
        key_frame: float
    else:
        format: props.IntProperty(**HIDDEN)  # 0 in the first release's records.
        take: props.PointerProperty(type=group_class(Take), **HIDDEN)
        bake: props.PointerProperty(type=Action, **HIDDEN)
        fingerprint: props.StringProperty(**HIDDEN)
        starts_at_rig: props.BoolProperty(**HIDDEN)
        # The identity of the character for which the start was set: a duplicate's takes go where it is.
        placed_for: props.StringProperty(**HIDDEN)
        objects: props.StringProperty(**HIDDEN)  # Those that the take named when it was baked, one a line.
        opening: props.StringProperty(**HIDDEN)
        report: props.StringProperty(**HIDDEN)
        journal: props.StringProperty(**HIDDEN)  # What a behaviour decided,
        decided: props.StringProperty(**HIDDEN)  # and the keys that would do the same.
        key_frame: props.FloatProperty(
            name="Frame",
            description="The frame of the selected key",
            precision=1,
            step=100,
            options=set(),
            get=_key_frame,
            set=_set_key_frame,
        )


class SurefootStore(PropertyGroup):
    if TYPE_CHECKING:
        format: int
        tools_format: int
        identity: str
        called: str
        controller: Any
        generated: Any
        model: Object | None
        pose: str
        mount_size: float
        retargeting: Any
        standing: str
        retarget_report: str
        pinning: Any
        arcs: Any
        silenced: str
        silenced_action: Action | None
        camera: Object | None
        takes: Any
        takes_index: int
        markers: str
        mark_keys: bool
        mark_states: bool
        mark_events: bool
    else:
        format: props.IntProperty(**HIDDEN)  # 0 until the character is set up.
        # Of `pinning` and `retargeting`, which need no set-up.
        tools_format: props.IntProperty(**HIDDEN)
        identity: props.StringProperty(**HIDDEN)
        called: props.StringProperty(**HIDDEN)  # The object's name when it got its identity.
        controller: props.PointerProperty(type=group_class(Controller), **HIDDEN)
        # As Set Up Character last made it: what differs from this is the user's.
        generated: props.PointerProperty(type=group_class(Controller), **HIDDEN)
        model: props.PointerProperty(type=Object, **HIDDEN)  # Of a member of a crowd.
        pose: props.StringProperty(**HIDDEN)
        mount_size: props.FloatProperty(default=1.0, **HIDDEN)
        retargeting: props.PointerProperty(type=group_class(Retargeting), **HIDDEN)
        # The pose when first used in a retarget, so that no result depends on an earlier one.
        standing: props.StringProperty(**HIDDEN)
        retarget_report: props.StringProperty(**HIDDEN)
        pinning: props.PointerProperty(type=group_class(Pinning), **HIDDEN)
        arcs: props.PointerProperty(type=group_class(ArcFixes), **HIDDEN)
        silenced: props.StringProperty(**HIDDEN)
        silenced_action: props.PointerProperty(type=Action, **HIDDEN)
        rise_time: props.FloatProperty(
            name="Rise Time",
            description="From launch to apex. It sets Gravity Scale",
            get=tuning.rise_time,
            set=tuning.set_rise_time,
            **SECONDS,
        )
        fall_time: props.FloatProperty(
            name="Fall Time",
            description="From apex back down. It sets Fall Gravity",
            get=tuning.fall_time,
            set=tuning.set_fall_time,
            **SECONDS,
        )
        camera: props.PointerProperty(
            type=Object,
            name="Bake To",
            description="The camera that gets the keys. Empty: make one",
            poll=lambda _, found: found.type == "CAMERA",
            override=OVERRIDABLE,
        )
        takes: props.CollectionProperty(type=SurefootRecord, override=INSERTABLE)
        takes_index: index_property("Take")
        markers: props.StringProperty(**HIDDEN)
        mark_keys: props.BoolProperty(**HIDDEN)
        mark_states: props.BoolProperty(**HIDDEN)
        mark_events: props.BoolProperty(**HIDDEN)


def store_of(rig: Any) -> SurefootStore:
    return rig.surefoot


def is_set_up(rig: Object) -> bool:
    """Whether it has a controller, in a format that this version reads."""
    return 0 < store_of(rig).format <= FORMAT


def readable_store(rig: Object) -> SurefootStore:
    """The rig's store, upgraded if it is old and can be written. One from a newer format is refused."""
    store = store_of(rig)
    if (newest := migrations.newest_format(store)) > FORMAT:
        raise SurefootError(
            f'"{rig.name}" was set up by a newer Surefoot (format {newest}; this one reads {FORMAT}). '
            "Update the add-on; nothing was changed"
        )
    migrations.migrate(rig)
    return store


def read_controller(rig: Object) -> Controller:
    store = readable_store(rig)
    return migrations.read_upgraded(store.controller, Controller, store.format or FORMAT)


def current_record(rig: Object) -> SurefootRecord | None:
    return active_item(store_of(rig), "takes")


def aims_at(rig: Object, target: Object) -> bool:
    """Whether that object is the rig's camera, or one of its jumps, orders, pins or its path uses it."""
    if target in (store_of(rig).camera, store_of(rig).controller.navigation.target) or any(
        target in (pin.target, pin.pole) for pin in store_of(rig).pinning.pins
    ):
        return True
    record = current_record(rig)
    if record and target in (record.take.path.curve, *(mark.target for mark in record.take.path.marks)):
        return True
    if record and any(key.order.target == target for key in record.take.keys):
        return True
    leaps = [skill.jump.leap for skill in store_of(rig).controller.skills]
    return any(
        leap.target == target
        for leap in (*leaps, *(key.leap for key in (record.take.keys if record else ())))
    )


def add_record(rig: Object) -> SurefootRecord:
    store, identity = store_of(rig), lineage.stamp(rig)
    record = store.takes.add()
    record.name = lineage.new_name()  # Markers and library overrides know a record by this.
    record.format, record.placed_for = FORMAT, identity
    store.takes_index = len(store.takes) - 1
    return record


def pose_to_text(pose: Poses, skeleton: Skeleton) -> str:
    """By name, so that it outlives added and removed bones."""
    rows = np.hstack([pose.location[0], pose.rotation[0], pose.scale[0]]).tolist()
    extras = {_extra_name(skeleton, number): value for number, value in enumerate(pose.extras[0].tolist())}
    return json.dumps(
        {"bones": {bone.name: row for bone, row in zip(skeleton.bones, rows, strict=True)}, "extras": extras}
    )


def pose_from_text(text: str, skeleton: Skeleton, fallback: Poses) -> Poses:
    stored, pose = json.loads(text), fallback.copy()
    for number, bone in enumerate(skeleton.bones):
        if row := stored["bones"].get(bone.name):
            pose.location[0, number], pose.rotation[0, number], pose.scale[0, number] = (
                row[:3],
                row[3:7],
                row[7:],
            )
    for number, value in enumerate(pose.extras[0].tolist()):
        pose.extras[0, number] = stored["extras"].get(_extra_name(skeleton, number), value)
    return pose


def _extra_name(skeleton: Skeleton, number: int) -> str:
    extra = skeleton.extras[number]
    return f"{extra.owner}:{extra.path}:{extra.component}"


def register() -> None:
    for made in (*properties.generated_classes, SurefootRecord, SurefootStore):
        bpy.utils.register_class(made)
    objects: Any = Object
    objects.surefoot = props.PointerProperty(type=SurefootStore, override=OVERRIDABLE)
    migrations.register()


def unregister() -> None:
    migrations.unregister()
    objects: Any = Object
    del objects.surefoot
    for made in reversed((*properties.generated_classes, SurefootRecord, SurefootStore)):
        bpy.utils.unregister_class(made)
