"""The input source that plays a flier's or a swimmer's own clips for as long as it is off the ground."""

import math

from ..authoring.defaults import IN_AIR, OF_ARMS, ON_FOOT
from ..model.skills import Repeat, Skill
from ..runtime.agent import Agent, InputSource
from ..runtime.intent import Request, RequestHandle, RequestStatus

AFLOAT = "afloat"
GLIDING, STROKING = 0.12, 0.04
"""The slopes downward at which a glide begins, and at which it ends."""
LEAST_SECONDS = 0.6
"""Of one clip, before the other."""


class FloatSource(InputSource):
    def __init__(self) -> None:
        self._playing = RequestHandle()

    def is_busy(self, agent: Agent) -> bool:
        return False

    def intent(self, agent: Agent) -> None:
        return None

    def decide(self, agent: Agent) -> None:
        state, settings = agent.state, agent.character.controller.navigation
        instance = self._playing.instance if self._playing.status is RequestStatus.RUNNING else None
        if not state.motor.floats:
            if instance:
                state.skills.stop(instance, state.time)
            return
        state.air.last_grounded = state.time  # It is borne up, so the state machines must not see a fall.
        x, y, z = state.motor.velocity
        speed, gliding = math.hypot(x, y), instance and instance.skill.clip == settings.glide
        glides = (
            -z > (STROKING if gliding else GLIDING) * speed and speed > 0.5 * agent.motor.settings.run_speed
        )
        clip = (settings.glide if glides else "") or settings.stroke or settings.glide
        if clip and (
            not instance or (clip != instance.skill.clip and state.time > instance.start + LEAST_SECONDS)
        ):
            handle = agent.request(Request(_loop(clip)))
            self._playing = self._playing if handle.refusal else handle


def _loop(clip: str) -> Skill:
    return Skill(
        name=clip,
        clip=clip,
        types=(AFLOAT,),
        priority=8,
        repeat=Repeat.LOOP,
        fade=0.2,
        overlaps=OF_ARMS,
        interrupts=(*ON_FOOT, *IN_AIR, AFLOAT),
    )
