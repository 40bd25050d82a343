"""Simulates a scene without posing anybody, and keeps where each capsule goes for the viewport to draw."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import NamedTuple

import numpy as np
from bpy.types import Scene, ViewLayer

from ...engine.clock import TICK
from ...engine.inputs.playback import take_messages
from ...engine.jobs import Job
from ...engine.maths.arrays import Array
from ...engine.maths.placement import Placement
from ...engine.pose.skeleton import OBJECT
from ..actions.channels import channel_values, transform_channels
from ..bake.requests import add_take
from ..character.sessions import Session
from ..timeline import extend_to
from .participants import Participant, participants
from .together import Played, named_warnings, play_scene


class CapsuleTrack(NamedTuple):
    first_frame: float
    soles: Array
    """[frame, 3]"""
    radius: float
    height: float

    def at(self, frame: float) -> Array:
        return self.soles[min(max(round(frame - self.first_frame), 0), len(self.soles) - 1)]


shown: dict[int, list[CapsuleTrack]] = {}
"""By the scene's `session_uid`."""


def preview_scene(scene: Scene, view_layer: ViewLayer) -> Job[list[str]]:
    """Changes nothing in the file. Returns warnings."""
    with ExitStack() as opened:
        parts = participants(scene, view_layer)
        played = yield from play_scene(parts, scene, view_layer, False, opened, opened)
    return _show(played, scene)


def preview_crowd(
    parts: Sequence[Participant], scene: Scene, view_layer: ViewLayer, until_there: bool
) -> Job[list[str]]:
    """Stores the takes of new members, and stands each at its start."""
    with ExitStack() as opened:
        played = yield from play_scene(parts, scene, view_layer, until_there, opened, opened)
    for _, session, _, (take, times), _ in played:
        add_take(session, take, starts_at_rig=True)
        _stand(session, Placement(np.array(take.start.position), take.start.facing))
        extend_to(scene, take.start.frame + len(times) - 1)
    return _show(played, scene)


def _show(played: Sequence[Played], scene: Scene) -> list[str]:
    shown[scene.session_uid] = [
        CapsuleTrack(
            take.start.frame,
            agent.motor.sample_path(agent.trace.path, TICK, times)[0],
            agent.motor.settings.radius,
            agent.motor.settings.height,
        )
        for _, _, agent, (take, times), _ in played
    ]
    return named_warnings(
        (one.session.rig, take_messages(one.agent, one.session.fps, None)) for one in played
    )


def _stand(session: Session, placement: Placement) -> None:
    bound = session.bound
    pose = bound.mount.to_local(placement.place(bound.character.rig.reference.copy()))
    for channel in (one for one in transform_channels(bound.skeleton) if one.bone == OBJECT):
        if channel.part != "scale":
            setattr(session.rig, channel.attribute, channel_values(bound.skeleton, pose, channel)[0])
