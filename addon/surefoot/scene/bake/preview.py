"""The jump under the playhead, or the one that Simulate Jump would add. It touches nothing."""

from contextlib import closing
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object, Scene, ViewLayer

from ...engine.clock import TICK
from ...engine.errors import SurefootError
from ...engine.inputs.playback import is_busy, key_source, raise_if_failed
from ...engine.jobs import finish
from ...engine.maths.arrays import Array
from ...engine.maths.placement import Placement, to_character, to_world
from ...engine.model.controller import MOVE, Controller
from ...engine.model.path import Route
from ...engine.model.take import Key, Take
from ...engine.runtime.character import Character
from ...engine.runtime.simulation import Simulation
from ...engine.runtime.trace import LogKind
from ...engine.schema import Link, linked
from ..actions.slots import frame_span
from ..character.sessions import Session, open_session
from ..character.starts import read_start
from ..data import properties
from ..data.store import current_record, read_controller, store_of
from ..nla import plays_as_baked
from ..rig.armature import pose_bones
from ..rig.mount import read_mount
from ..timeline import current_frame, frame_in
from .cues import jump_here
from .requests import SAME_FRAME, chosen_leap, jump_key, with_key_here
from .takes import require_record

LONGEST_REPLAY = 5.0
"""Seconds of a take that are simulated again, to show a jump exactly as it would be baked."""


class Preview(NamedTuple):
    capsule: Array
    """The world position of its bottom."""
    radius: float
    height: float
    arc: Array
    """[point, 3], of the soles."""
    lands: bool
    problem: str


class Previewer:
    """Keeps a character's clips from one preview to the next, as reading them is the slow part."""

    def __init__(self) -> None:
        self._kept: tuple[object, Session] | None = None

    def forget(self) -> None:
        self._kept = None

    def preview(self, rig: Object, scene: Scene, view_layer: ViewLayer) -> Preview:
        try:
            session = self.session(rig, scene, view_layer)
            with closing(session.bound.kinematics):
                return _simulated(session)
        except SurefootError as error:
            return Preview(np.zeros(3), 0.0, 0.0, np.empty((0, 3)), False, str(error))

    def session(self, rig: Object, scene: Scene, view_layer: ViewLayer) -> Session:
        """A session that is not open, and so only good for simulating `frozen`."""
        controller = read_controller(rig)
        identity = (*_build_of(rig), *_shape_of(controller))
        if self._kept is None or self._kept[0] != identity:
            with open_session(rig, scene, view_layer) as opened:
                self._kept = identity, opened
        session = self._kept[1]
        if session.pending:
            self._kept = None
            return session
        character = Character(controller, session.bound.character.library)
        bound = replace(session.bound, character=character, mount=read_mount(rig))
        return replace(session, scene=scene, view_layer=view_layer, bound=bound)


def _build_of(rig: Object) -> tuple[object, ...]:
    """All of the rig that the prepared clips depend on."""
    size = [round(factor, 4) for factor in rig.matrix_world.to_scale()[:]]
    bones = [(posed.name, posed.rotation_mode, posed.bone.head_local[:]) for posed in pose_bones(rig)]
    return rig.session_uid, size, bones, [child.name for child in rig.children], store_of(rig).pose


def _shape_of(controller: Controller) -> tuple[object, ...]:
    """All of the controller that the prepared clips depend on."""
    return (
        controller.body,
        controller.stance,
        controller.clip_rate,
        controller.clips,
        linked(controller, Link.ACTION),
    )


def _jump_to_show(session: Session) -> tuple[Take, Key]:
    """The one under the playhead, or else a new one."""
    stored = jump_here(session.rig, session.scene)
    if resumed := _resumed(session, stored):
        return resumed
    if stored is None:
        return with_key_here(session, jump_key(session, chosen_leap(session, {})), frozen=True)[:2]
    record, key = require_record(session.rig), properties.read(stored, Key)
    if abs(frame_in(record.take, stored.time, session.scene) - current_frame(session.scene)) < SAME_FRAME:
        return with_key_here(session, key, frozen=True)[:2]
    return properties.read(record.take, Take), key


def _resumed(session: Session, stored: Any) -> tuple[Take, Key] | None:
    """Far into a baked take: a short one that goes on from the bake, with what still steers the character."""
    rig, scene, record = session.rig, session.scene, current_record(session.rig)
    if not (record and record.bake and plays_as_baked(rig, record.bake)):
        return None
    take = record.take
    frame = frame_in(take, stored.time, scene) if stored else float(current_frame(scene))
    time, last = (frame - take.start.frame) / session.fps, min(frame, frame_span(record.bake)[1])
    if time < LONGEST_REPLAY or (last == frame and properties.read(take.path, Route)):
        return None
    start = read_start(session.bound, scene, None, last, frozen=True)[0]
    start = start if any(start.velocity) else replace(start, frame=frame)

    controller = session.bound.character.controller
    triggers = {skill.input for skill in controller.skills}
    held = {}
    for one in (one for one in take.keys if one.time <= time):
        if one.kind == "ORDER" or (one.kind == "INPUT" and one.name not in triggers):
            held[one.name if one.kind == "INPUT" else MOVE] = one
    key = properties.read(stored, Key) if stored else jump_key(session, chosen_leap(session, {}))
    key = replace(key, time=(frame - start.frame) / session.fps)
    turn = 0.0 if controller.motor.strafe else take.start.facing - start.facing
    keys = (*(_from_start(properties.read(one, Key), turn) for one in held.values()), key)
    return Take(take.name, start, keys=keys), key


def _from_start(key: Key, turn: float) -> Key:
    """A move is relative to the way that its take starts facing, which is now `turn` less."""
    right, forward = to_character(*to_world(key.right, key.forward, turn), 0.0)
    return replace(key, time=0.0, right=right, forward=forward)


def _simulated(session: Session) -> Preview:
    take, key = _jump_to_show(session)
    take = replace(take, keys=tuple(earlier for earlier in take.keys if earlier.time <= key.time))
    with session.agent(take, frozen=True) as agent:
        simulation = Simulation([agent])
        finish(simulation.run(key.time))
        here = agent.state.motor
        finish(simulation.run_while(lambda one: is_busy(one, keys_only=True)))
        raise_if_failed(agent)
        trace, number = agent.trace, key_source(agent).keys.index(key)
        flight = next((run.flight for run in trace.skills if run.key == number), None)
        arc = np.empty((0, 3))
        if flight and flight.launch is not None:
            times = np.linspace(flight.launch, flight.contact or min(flight.launch + 4.0, trace.duration), 48)
            arc = agent.motor.sample_path(trace.path, TICK, times)[0]
    troubles = (LogKind.MISSED, LogKind.REFUSED, LogKind.WARNING)
    problem = next((entry.text for entry in trace.log if entry.key == number and entry.kind in troubles), "")
    settings = agent.motor.settings
    bottom = Placement(np.array(here.soles), here.yaw).points(np.array(settings.centre))
    return Preview(bottom, settings.radius, settings.height, arc, bool(flight and flight.contact), problem)
