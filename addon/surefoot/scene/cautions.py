"""Things about a rig or a scene that do not stop a bake, but would make it look wrong."""

from collections.abc import Iterator
from typing import Any

from ..engine.control.controller import Travel
from ..engine.schema import Link
from .actions.channels import ROTATION_PROPERTIES, transform_channels
from .characters import Cast
from .properties import find

PLACING = (
    "COPY_LOCATION",
    "COPY_TRANSFORMS",
    "CLAMP_TO",
    "FLOOR",
    "LIMIT_LOCATION",
    "LIMIT_DISTANCE",
    "SHRINKWRAP",
)
ROTATIONS = ("rotation_euler", *ROTATION_PROPERTIES.values())


def cautions(cast: Cast) -> Iterator[str]:
    rig: Any = cast.rig
    controller = cast.character.controller
    if rig.data.pose_position == "REST":
        yield f'"{rig.name}" shows its rest position, which hides all poses: switch it to Pose Position'
    for constraint in rig.constraints if controller.output.travel is Travel.OBJECT else ():
        if constraint.enabled and constraint.influence and constraint.type in PLACING:
            yield f'The constraint "{constraint.name}" may hold the object back: travel on the root bone'
    collection = find(Link.COLLECTION, controller.motor.colliders)
    if collection and not collection.all_objects:
        yield f'The collider collection "{collection.name}" is empty, so nothing collides'
    for channel in transform_channels(cast.skeleton):
        prefix = channel.path.removesuffix(channel.attribute)
        if (
            channel.part == "rotation"
            and channel.path not in cast.keyed
            and any(prefix + r in cast.keyed for r in ROTATIONS)
        ):
            name = cast.skeleton.bones[channel.bone].name or rig.name
            yield f'The clips turn "{name}" in another rotation mode than its own: set the mode back'
            return
