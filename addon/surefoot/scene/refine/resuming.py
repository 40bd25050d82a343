"""Simulates the rest of a take again after a fall, from where the character gets up."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from bpy.types import Object

from ...engine.animation.pipeline import evaluate_poses
from ...engine.inputs.downed import Downed, Fall
from ...engine.inputs.playback import step_through, take_messages
from ...engine.jobs import finish
from ...engine.maths.arrays import triple
from ...engine.model.physics import RagdollRange
from ...engine.model.take import Take
from ...engine.physics.recovery import CLIP_FADE, Rise
from ...engine.pose.poses import Poses
from ...engine.runtime.report import make_report, report_from_text
from ..actions.ownership import users_claim
from ..actions.slots import frame_span
from ..character.layer_weights import keyed_weights
from ..character.sessions import Session
from ..data import properties
from ..data.store import SurefootRecord, store_of
from ..nla import playing_motions
from .ragdoll_ranges import ragdoll_ranges


class Resumed(NamedTuple):
    poses: Poses
    """In the world, from the fall's last frame on."""
    ranges: list[RagdollRange]
    """The later ragdolls, as they are now."""


class TakeBeneath:
    """The take that a rig's ragdolls lie over. Its own bake stays as it is."""

    def __init__(self, session: Session) -> None:
        self._session, self._falls = session, list[Fall]()
        self.messages: list[str] = []
        """Warnings that the bake did not have."""

    def resumed(self, span: RagdollRange, rise: Rise) -> Resumed | None:
        """After this fall and all earlier ones. None unless what plays from then on is an unedited bake."""
        session, fps, record = self._session, self._session.fps, _topmost_take(self._session.rig, span.start)
        if not (record and record.bake and session.bound.character.controller.physics.resume):
            return None
        take = properties.read(record.take, Take)
        start, end = ((frame - take.start.frame) / fps for frame in (span.start, span.end))
        risen = end + rise.clip.duration
        self._falls.append(Fall(start, risen, triple(rise.place.position), float(rise.place.yaw)))
        with session.agent(replace(take, duration=max(take.duration, risen + CLIP_FADE))) as agent:
            Downed(agent, self._falls)
            times = finish(step_through(agent, fps)).times
            # On whole frames, even if the take starts between two.
            times = end + np.arange(-math.floor(end * fps), (times[-1] - end) * fps + 0.5) / fps
            weights = keyed_weights(session.rig, take.start.frame + times * fps)
            posed = evaluate_poses(agent, times, layer_weights=weights)
            known = report_from_text(record.report).messages
            self.messages = [text for text in take_messages(agent, fps, None) if text not in known]
        report = {record.bake: make_report(agent.trace, [], None, posed.weight)}
        ranges = ragdoll_ranges(session.rig, session.scene, session.bound.character.controller, report)
        return Resumed(posed.poses[times >= end], [one for one in ranges if one.start > span.end])


def _topmost_take(rig: Object, frame: int) -> SurefootRecord | None:
    """The take that plays on that frame with no other motion over it, then or later."""
    motions = playing_motions(rig)
    for record in store_of(rig).takes if motions else ():
        if record.bake == motions[-1] and record.report and not users_claim(motions[-1], record):
            first, last = frame_span(motions[-1])
            return record if first <= frame < last else None
    return None
