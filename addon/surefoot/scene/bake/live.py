"""Live play: simulates in real time, shows each frame on the rig, and keeps the recording as a take."""

from contextlib import ExitStack
from dataclasses import replace

from bpy.types import Object, Scene, ViewLayer
from mathutils import Matrix, Quaternion

from ...engine.animation.pipeline import LivePoses
from ...engine.inputs.playback import make_agent
from ...engine.inputs.player import Recorder
from ...engine.jobs import finish
from ...engine.model.take import Take
from ...engine.pose.skeleton import OBJECT
from ...engine.runtime.agent import Agent
from ...engine.runtime.character import Character
from ...engine.runtime.report import Report
from ...engine.runtime.simulation import Simulation
from ..character.sessions import Session, open_session
from ..data import properties
from ..data.store import SurefootRecord, current_record, read_controller
from ..nla import plays_as_baked
from ..rig.posing import Poser
from ..rig.silence import silenced
from ..timeline import current_frame
from .baking import bake
from .requests import start_here
from .takes import new_take_name, retimed_take


class Live:
    """Until it is closed, the rig's own animation is silent. Closing puts everything back."""

    is_running = False

    def __init__(self, rig: Object, scene: Scene, view_layer: ViewLayer, practice: bool = False) -> None:
        with ExitStack() as opened:
            self.session = opened.enter_context(open_session(rig, scene, view_layer))
            take, self._record = _take_from_here(self.session, practice)
            agent = opened.enter_context(self.session.agent(replace(take, played=True)))
            finish(Simulation([agent]).run((current_frame(scene) - take.start.frame) / self.session.fps))
            self._poser = Poser(rig, self.session.bound.skeleton)
            opened.enter_context(self._poser.restoring())
            opened.enter_context(silenced(rig))
            self._begin(agent)
            Live.is_running = True
            opened.callback(setattr, Live, "is_running", False)
            self._opened = opened.pop_all()
        if practice:
            self.session.keep_set_up()

    @property
    def agent(self) -> Agent:
        return self.recorder.agent

    def advance(self, seconds: float) -> None:
        """One frame: step, pose, and put that on the rig."""
        if not self.recorder.advance(seconds):
            return
        pose = self._poses.pose(seconds)
        self._poser.show(pose)
        location, rotation, scale = (array[0, OBJECT].tolist() for array in pose.arrays[:3])
        self.session.rig.matrix_world = Matrix.LocRotScale(location, Quaternion(rotation), scale)

    def respawn(self) -> None:
        old = self.agent
        self._begin(make_agent(old.character, replace(old.take, keys=()), old.query))

    def retune(self) -> None:
        """Takes over the motor's and the skills' settings from the sidebar, and goes on from where it is."""
        character, stored = self.agent.character, read_controller(self.session.rig)
        tuned = replace(character.controller, motor=stored.motor, skills=stored.skills)
        if tuned != character.controller:
            self.agent.retune(Character(tuned, character.library))
            self._poses = LivePoses(self.agent)

    def close(self) -> None:
        self._opened.close()

    def keep(self) -> Report:
        """Ends play, and bakes what was recorded."""
        try:
            take = properties.as_stored(self.recorder.take())
        finally:
            self.close()
        session = self.session
        with open_session(session.rig, session.scene, session.view_layer) as afresh:
            return finish(bake(afresh, take, self._record))

    def _begin(self, agent: Agent) -> None:
        self.recorder, self._poses = Recorder(agent), LivePoses(agent)


def _take_from_here(session: Session, practice: bool) -> tuple[Take, SurefootRecord | None]:
    """Within the take that is playing, all up to this frame is kept. Anywhere else a new take begins."""
    record = current_record(session.rig)
    if record and plays_as_baked(session.rig, record.bake):
        take = retimed_take(session.scene, session.rig, record)
        time = (current_frame(session.scene) - take.start.frame) / session.fps
        if 0.0 < time <= take.duration + 1.0 / session.fps and not (take.path or take.decides or practice):
            return replace(take, keys=tuple(key for key in take.keys if key.time < time)), record
    return properties.as_stored(Take(new_take_name(session.rig), start_here(session))), None
