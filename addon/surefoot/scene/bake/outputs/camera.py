"""The action of a camera that follows the character through a take."""

from dataclasses import dataclass
from typing import Any

import bpy
from bpy.types import Action, Object

from ....engine.camera.filming import Staging, film
from ....engine.camera.follow import CLIP_START, View
from ....engine.errors import SurefootError
from ....engine.inputs.playback import step_through
from ....engine.jobs import Job
from ....engine.maths.arrays import TINY, Array
from ....engine.model.take import Take
from ....engine.pose.skeleton import OBJECT, Skeleton
from ....engine.runtime.presence import Bystanders
from ....engine.schema import Link
from ... import nla
from ...actions import ownership
from ...actions.channels import read_pose, transform_channels
from ...actions.write import write_action
from ...character.sessions import Session
from ...data import lineage
from ...data.properties import find
from ...data.store import SurefootRecord, current_record, store_of
from ...nla import Made
from ...rig.armature import object_bone
from ...rig.mount import mount_moves, read_mount
from ...world.bystanders import read_bystanders

FILMED_TAKE = "surefoot_filmed_take"
LENS, SENSOR = 24.0, 36.0
CLIP_END, DISPLAY_SIZE = 1000.0, 0.3
"""In heights of the character."""
CLIP_SLACK = 1.01
"""A Clip Start that is this many times the safe one is still that one, rounded."""


@dataclass(frozen=True, eq=False)
class CameraOutput:
    session: Session
    camera: Object | None
    """None if one has to be made."""
    views: list[View]
    frames: Array

    def commit(self, record: SurefootRecord) -> list[str]:
        session, scene = self.session, self.session.scene
        height = session.bound.character.controller.motor.height
        camera = store_of(session.rig).camera = self.camera or _new_camera(session, height)
        action = _write(camera, self.views, self.frames)
        messages = _install(camera, action, record, record.take.start.frame)
        scene.camera = scene.camera or camera
        return [*messages, *_clipping_caution(camera, height)]


def prepare(session: Session, take: Take) -> Job[CameraOutput]:
    """Films the take, for the character's own camera or a new one."""
    rig, camera = session.rig, store_of(session.rig).camera
    if camera and not camera.users_scene:
        camera = None  # Deleted: only our pointer keeps it in the file.
    if camera and any(store_of(elder).camera == camera for elder in lineage.elders(rig)):
        camera = None  # A duplicate of a character points at the original's.
    if camera:
        _check_camera(camera, session)
    with session.agent(take) as agent:
        take, times = yield from step_through(agent, session.fps)
        record, scene = current_record(rig), session.scene
        is_baked = agent.query.bystanders.members and record and nla.plays_as_baked(rig, record.bake)
        with read_bystanders(scene, session.view_layer, [] if is_baked else [rig]) as everybody:
            staging = Staging(everybody, _framed(session, everybody), *_half_angles(camera, scene))
            views = yield from film(agent, times, staging)
    return CameraOutput(session, camera, views, take.start.frame + times * session.fps)


def _framed(session: Session, everybody: Bystanders) -> list[str]:
    settings, own = session.bound.character.controller.camera, session.rig.name
    if settings.partner not in ("", own, *everybody.numbers):
        raise SurefootError(
            f'"{settings.partner}" is no visible character: choose an armature under Also Frame'
        )
    cast = find(Link.COLLECTION, settings.cast)
    names = {settings.partner, *(cast.all_objects.keys() if cast else ())}
    return sorted((names - {own}) & everybody.numbers.keys())


def _half_angles(camera: Any, scene: Any) -> tuple[float, float]:
    """Their tangents, across and upward."""
    if camera and camera.data.type == "PERSP":
        x, y, z = camera.data.view_frame(scene=scene)[0]
        return abs(x / z), abs(y / z)
    size = scene.render.resolution_x, scene.render.resolution_y
    longer = 0.5 * SENSOR / LENS
    return longer * size[0] / max(size), longer * size[1] / max(size)


def _check_camera(camera: Object, session: Session) -> None:
    name = camera.name
    if camera.type != "CAMERA" or not camera.is_editable or session.scene not in camera.users_scene:
        raise SurefootError(f'"{name}" is no local camera of this scene: choose another, or clear the field')
    if mount_moves(camera) or camera in session.rig.children_recursive:
        raise SurefootError(
            f'A constraint or a moving parent would carry "{name}" away from its keys: '
            "switch that off, or choose another camera"
        )
    if read_mount(camera).size < TINY:
        raise SurefootError(f'"{name}" is scaled to nothing: give it and its parent a size')
    nla.check_editable(camera)


def _new_camera(session: Session, height: float) -> Object:
    data = bpy.data.cameras.new(f"{session.rig.name} Camera")
    data.lens, data.clip_start, data.clip_end = LENS, CLIP_START * height, CLIP_END * height
    data.display_size = DISPLAY_SIZE * height
    camera = bpy.data.objects.new(data.name, data)
    camera.rotation_mode = "QUATERNION"
    session.scene.collection.objects.link(camera)
    return camera


def _write(camera: Object, views: list[View], frames: Array) -> Action:
    skeleton = Skeleton((object_bone(camera),))
    poses = read_pose(camera, skeleton).repeated(len(views))
    poses.location[:, OBJECT] = [view.position for view in views]
    poses.rotation[:, OBJECT] = [view.rotation for view in views]
    paths = {channel.path for channel in transform_channels(skeleton) if channel.part != "scale"}
    poses = read_mount(camera).to_local(poses)
    return write_action("Surefoot Camera", camera, skeleton, poses, frames, True, paths)


def _install(camera: Object, action: Action, record: SurefootRecord, start: float) -> list[str]:
    """Above the camera's own animation, in place of this take's last bake and of any that start later."""
    ours = [player.action for player in nla.players_of(camera, muted_too=True) if player.made == Made.BAKE]
    old = next((found for found in ours if found.get(FILMED_TAKE) == record.name), None)
    action[FILMED_TAKE] = record.name
    nla.tag(action, Made.BAKE)
    replaced = nla.install(camera, action, old, start, nla.current_values(camera, action))
    with ownership.replacing(replaced) as messages:
        ownership.sign(action, f"{camera.name} {record.take.name}")
    return messages


def _clipping_caution(camera: Any, height: float) -> list[str]:
    safe = CLIP_START * height
    if camera.data.clip_start <= CLIP_SLACK * safe:
        return []
    return [f'"{camera.name}" may see through walls that are close: lower its Clip Start to {safe:.2g}']
