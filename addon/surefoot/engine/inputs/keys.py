"""The input source that plays a take's keys: a stick, buttons, requests for skills and clips, and orders."""

from collections.abc import Iterable
from dataclasses import replace

from ..authoring.defaults import placed_clip
from ..clock import TICK, TIME_SLACK
from ..maths.placement import heading, to_world
from ..model.controller import MOVE, RUN, TURN
from ..model.orders import OrderKind
from ..model.skills import SkillKind
from ..model.take import Key, KeyKind
from ..runtime.agent import Agent, InputSource
from ..runtime.intent import Intent, Request
from ..runtime.jumping import has_landed, unaimed
from ..runtime.trace import LogKind
from .orders.source import OrderSource

KEY_SLACK = 0.02 * TICK
"""Stored times are single precision; a key this close after a tick belongs to it."""


class KeySource(InputSource):
    def __init__(self, keys: Iterable[Key], orders: OrderSource) -> None:
        self._orders = orders
        self.keys = sorted(keys, key=lambda key: key.time)
        """The trace knows a key by its place in this list."""
        self.next_key = 0
        self.waiting: list[int] = []
        """Keys that wait for a landing."""
        self._buffered: dict[str, float] = {}
        """Skills whose buttons were pressed too early, with when they were."""
        self._set_by: dict[str, int] = {}
        """For each input, the key that set it last."""

    @property
    def has_more_keys(self) -> bool:
        return self.next_key < len(self.keys)

    def is_busy(self, agent: Agent) -> bool:
        return self.has_more_keys or bool(self.waiting or self._buffered)

    def is_idle(self, agent: Agent) -> bool:
        return not self.is_busy(agent)

    def decide(self, agent: Agent) -> None:
        state = agent.state
        while self.next_key < len(self.keys) and self.keys[self.next_key].time <= state.time + KEY_SLACK:
            key = self.keys[self.next_key]
            if key.kind is not KeyKind.INPUT:
                self.waiting.append(self.next_key)
            elif key.name == MOVE:
                self._orders.hand_over()
                agent.set_move(key.right, key.forward)
            else:
                agent.set_input(key.name, key.value)
                self._set_by[key.name] = self.next_key
            self.next_key += 1
        for number in tuple(self.waiting):
            if not self.keys[number].on_landing or has_landed(state):
                self.waiting.remove(number)
                self._obey(agent, number)
        if state.inputs.pressed or self._buffered:
            self._press(agent)

    def intent(self, agent: Agent) -> Intent:
        """The stick is read against the take's first facing, or the body's own if it strafes."""
        state, settings = agent.state, agent.motor.settings
        right, forward = state.inputs.move
        turn = -state.inputs.values[TURN] if settings.strafe else None
        if not (right or forward):
            return Intent(None, None, turn)
        x, y = to_world(right, forward, state.motor.yaw if settings.strafe else agent.take.start.facing)
        speed = settings.run_speed if state.inputs.values[RUN] else settings.walk_speed
        return Intent((x * speed, y * speed), heading(x, y), turn)

    def _obey(self, agent: Agent, number: int) -> None:
        key = self.keys[number]
        if key.kind is KeyKind.ORDER and key.order.kind is OrderKind.LOOK:
            self._orders.gaze.order = key.order
            return
        if key.kind is KeyKind.ORDER:
            self._orders.give(key.order, number)
            return
        is_skill = key.kind is KeyKind.SKILL
        skill = agent.character.skills[key.name] if is_skill else placed_clip(key.clip, key.layer)
        leap = replace(unaimed(skill.jump.leap), **{name: getattr(key.leap, name) for name in key.own})
        if refusal := agent.request(Request(skill, number, (key.trim_start, key.trim_end), leap)).refusal:
            agent.state.note(LogKind.REFUSED, skill.name, refusal.text, number)

    def _press(self, agent: Agent) -> None:
        """Requests the skills whose inputs were pressed. A jump that is refused is tried for a while."""
        state, skills = agent.state, agent.character.skills
        for skill in skills.values():
            if skill.input in state.inputs.pressed:
                self._buffered[skill.name] = state.time
        for name, since in tuple(self._buffered.items()):
            patience = agent.motor.settings.jump_buffer if skills[name].kind is SkillKind.JUMP else 0.0
            refusal = agent.request(Request(skills[name])).refusal
            if not refusal or state.time - since >= patience - TIME_SLACK:
                del self._buffered[name]
                if refusal:
                    state.note(
                        LogKind.REFUSED, name, refusal.text, self._set_by.get(skills[name].input), since
                    )
