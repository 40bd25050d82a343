"""Things about a rig or a scene that do not stop a bake, but would make it look wrong."""

from collections.abc import Iterator
from typing import Any

from bpy.types import Object

from ...engine.model.controller import Travel
from ...engine.model.take import Take
from ...engine.schema import Link, linked
from ..actions.channels import ROTATION_PROPERTIES, transform_channels
from ..data.properties import find
from ..data.store import SurefootRecord
from ..nla import playing_actions, strip_offset
from ..rig.mount import mount_moves
from .bound import BoundCharacter
from .sessions import Session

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
FASTEST_WALK = 12.0
"""Legs a second."""
FAINTEST_GRAVITY = 0.5
"""Legs a second squared."""


def cautions(session: Session, take: Take, record: SurefootRecord | None) -> Iterator[str]:
    yield from _about_rig(session.bound)
    yield from _about_sizes(session)
    for motion in session.bound.character.controller.motions:
        if not all(sample.clip or sample.motion for sample in motion.samples):
            yield f'The motion "{motion.name}" has lost a clip: choose another, or remove that sample'
    yield from _about_take(session.rig, take, record)


def _about_sizes(session: Session) -> Iterator[str]:
    character, scene = session.bound.character, session.scene
    motor, leg = character.controller.motor, character.rig.leg
    if character.rig.legs and motor.walk_speed > FASTEST_WALK * leg:
        yield (
            f"It walks {motor.walk_speed / leg:.0f} leg lengths a second: if you applied the rig's scale, "
            "undo that or add its clips again"
        )
    falls = scene.gravity.length * motor.gravity_scale
    if scene.unit_settings.scale_length < 1.0 and falls < FAINTEST_GRAVITY * leg:
        yield "Gravity is not in the scene's small units, so it falls slowly: raise Gravity Scale"


def _about_take(rig: Object, take: Take, record: SurefootRecord | None) -> Iterator[str]:
    curve = find(Link.OBJECT, take.path.curve)
    if curve and (mount_moves(curve) or playing_actions(curve)):
        yield f'The curve "{curve.name}" may move, but it is followed as it lies on the first frame'
    if record is None:
        return
    before, now = record.objects.splitlines(), set(linked(take, Link.OBJECT))
    # One that was only renamed is still among the take's.
    for name in before if len(now) < len(before) else ():
        if find(Link.OBJECT, name) is None:
            yield f'"{name}" was deleted, so the take goes without it: undo that, or choose another'
    if offset := round(strip_offset(rig, record.bake)):
        yield f"The bake's strip was slid by {offset} frames, but not its take: move that with Start Here"


def _about_rig(bound: BoundCharacter) -> Iterator[str]:
    rig: Any = bound.rig
    controller = bound.character.controller
    if rig.data.pose_position == "REST":
        yield f'"{rig.name}" shows its rest position, which hides all poses: switch it to Pose Position'
    for constraint in rig.constraints if controller.output.travel is Travel.OBJECT else ():
        if constraint.enabled and constraint.influence and constraint.type in PLACING:
            yield f'The constraint "{constraint.name}" may hold the object back: travel on the root bone'
    if bound.mount.is_sheared:
        yield f'What carries "{rig.name}" is stretched sideways, so its feet slide: scale the rig instead'
    drivers = rig.animation_data.drivers if rig.animation_data else ()
    if controller.output.travel is Travel.OBJECT and any(
        d.data_path == "location" and not d.mute for d in drivers
    ):
        yield f'A driver sets the location of "{rig.name}", and holds it back: travel on the root bone'
    collection = find(Link.COLLECTION, controller.motor.colliders)
    if collection and not collection.all_objects:
        yield f'The collider collection "{collection.name}" is empty, so nothing collides'
    for channel in transform_channels(bound.skeleton):
        prefix = channel.path.removesuffix(channel.attribute)
        if (
            channel.part == "rotation"
            and channel.path not in bound.keyed
            and any(prefix + r in bound.keyed for r in ROTATIONS)
        ):
            name = bound.skeleton.bones[channel.bone].name or rig.name
            yield f'The clips turn "{name}" in another rotation mode than its own: set the mode back'
            return
