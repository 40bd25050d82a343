"""Which clips a jump plays, at what times and weights."""

import numpy as np

from ..clock import TICK
from ..jumps.strides import running_flight
from ..jumps.turns import tuck
from ..maths.arrays import Array, ease, fade_in
from ..model.jump import AirLoop
from ..model.skills import SkillKind
from ..pose.clip import Clip
from ..runtime.character import Character
from ..runtime.trace import JumpRecord, SkillRecord, Trace
from . import jump_poses
from .clocks import repeated, stride_phases

Played = tuple[Clip, Array, Array]
"""A clip, its times and its weights."""

FALLING = 0.7
"""A fall has no rise, so it shows the flight of a whole jump from this share on."""
LEAVING, LONGEST_LEAVING = 0.35, 0.3
"""The share of a flight in which a runner leaves the stride, or takes it up again; and the most seconds."""
LATEST_BOTTOM = 0.5
"""Of a landing's time."""
SOON = 1e-9


class JumpMix:
    """The clips of one jump or fall, at `times` of the take."""

    def __init__(
        self, character: Character, trace: Trace, instance: SkillRecord, flight: JumpRecord, times: Array
    ) -> None:
        self._character, self._library, self._trace, self._times = character, character.library, trace, times
        self._instance, self._flight, self._body = instance, flight, flight.body
        self._jump, self._fade = instance.skill.jump, instance.skill.fade
        self._clips, self._falls = self._library.jump(self._jump), instance.skill.kind is SkillKind.FALL
        self._launch = instance.start + flight.timing.launch if flight.launch is None else flight.launch
        self._airtime = max(flight.airtime(trace.foreseen), TICK)
        self._shares = np.clip((times - self._launch) / self._airtime, 0.0, 1.0)

    def played(self) -> list[Played]:
        """The weights add up to one. What a weak jump does not show of its clips is left to the stance."""
        body, leap = self._body, self._flight.leap
        landed = self._landed()
        played = [(clip, times, weights * (1.0 - landed)) for clip, times, weights in self._until_landing()]
        if self._flight.contact is not None and not body.runs_on:
            vigour = body.landing.vigour if body.landing else 1.0
            played.append((self._clips.landing, self._landing_times(self._flight.contact), landed * vigour))
        left = 1.0 - np.sum([weights for _, _, weights in played], axis=0)
        striding = left if body.runs_on else np.minimum(left, self._striding() * (1.0 - landed))
        played += [*self._strides(striding), *self._stance(left - striding)]
        if (leap.flips or leap.spins) and not self._jump.as_authored and self._library.rig.legs:
            drawn = tuck(self._shares)
            played = [(clip, times, weights * (1.0 - drawn)) for clip, times, weights in played]
            played.append((jump_poses.drawn_in(self._library.rig, bool(leap.flips)), self._times, drawn))
        return played

    def _until_landing(self) -> list[Played]:
        times, launch, timing = self._times, self._launch, self._flight.timing
        vigour = self._body.take_off.vigour if self._body.take_off else 1.0
        if self._body.stride:
            return [(*self._running_air(), 1.0 - self._striding())]
        take_off_end = max(self._instance.start + timing.take_off_end, launch + SOON)
        air_start = launch if self._falls else max(launch, take_off_end - self._fade)
        in_air = np.ones(len(times)) if self._falls else fade_in(times, air_start, self._fade)
        take_off_times, begun = self._take_off(take_off_end)
        return [
            (self._clips.take_off, take_off_times, (1.0 - in_air) * begun * vigour),
            (self._clips.air, self._air_times(air_start), in_air * vigour),
        ]

    def _take_off(self, end: float) -> tuple[Array, Array | float]:
        """Its times, with the bottom of its crouch where the legs' own is; and how much of it shows."""
        clips, effort, entry = self._clips, self._body.take_off, self._flight.timing.entry
        start = min(self._instance.start, self._launch - SOON)
        knots, begun = [(start, entry), (self._launch, clips.lift), (end, clips.take_off.duration)], None
        if effort and effort.sink > TICK:
            crouch = jump_poses.crouch_of(self._library.rig, clips.take_off, 0.0, clips.lift)
            knots.insert(1, (max(self._launch - effort.drive, start), max(crouch.time, entry)))
            begun = fade_in(self._times, start, effort.sink) if crouch.at_once else None
        return np.interp(self._times, *np.array(knots).T), 1.0 if begun is None else begun

    def _air_times(self, start: float) -> Array:
        air, loop = self._clips.air, self._jump.air_loop
        if self._clips.air_fits_flight and (self._falls or not self._jump.air_time):
            return air.duration * (FALLING + (1.0 - FALLING) * self._shares if self._falls else self._shares)
        passes = np.maximum(self._times - start, 0.0) / max(self._flight.timing.air_pass, TICK)
        return air.duration * repeated(passes, loop is AirLoop.LOOP, loop is AirLoop.PING_PONG)

    def _running_air(self) -> tuple[Clip, Array]:
        rig, jump, stride = self._library.rig, self._jump, self._body.stride
        if jump.running and not self._falls:
            air = running_flight(rig, self._library.clip(jump.running, cyclic=False)).clip
            return air, self._shares * air.duration
        if stride and len(rig.legs) == 2 and not jump.air and not self._falls:
            return jump_poses.leap(rig, stride.foot), self._shares
        return self._clips.air, self._air_times(self._launch)

    def _striding(self) -> Array:
        """How much of the walk or run still shows, or shows again."""
        body, times = self._body, self._times
        if not body.stride:
            return np.zeros(len(times))
        blend = min(LEAVING * self._airtime, LONGEST_LEAVING)
        aloft = ease((times - self._launch) / blend)
        # In live play a fall's end is unknown, and a jump's is expected.
        if body.runs_on if self._trace.foreseen else not self._falls:
            aloft = aloft * ease((self._launch + self._airtime - times) / blend)
        return 1.0 - aloft * (body.take_off.vigour if body.take_off else 1.0)

    def _landed(self) -> Array:
        times, contact, fade = self._times, self._flight.contact, self._fade
        if contact is None:
            return np.zeros(len(times))
        if not self._trace.foreseen or self._body.runs_on:
            return fade_in(times, contact, 0.5 * fade)
        # With the contact known, the legs reach for the ground before it.
        lead = max(fade, self._clips.touch / self._flight.timing.landing_rate)
        reaching = max(self._launch, contact - lead)
        return fade_in(times, reaching, min(fade, contact - reaching))

    def _landing_times(self, contact: float) -> Array:
        clips, timing, effort = self._clips, self._flight.timing, self._body.landing
        since = self._times - contact
        steady = clips.touch + since * timing.landing_rate
        if not effort or not timing.recovery:
            return steady
        crouch = jump_poses.crouch_of(self._library.rig, clips.landing, clips.touch, clips.landing.duration)
        knots = [0.0, min(effort.drive, LATEST_BOTTOM * timing.recovery), timing.recovery]
        fitted = np.interp(since, knots, [clips.touch, crouch.time, clips.landing.duration])
        return np.where(since < 0.0, steady, fitted)

    def _strides(self, weights: Array) -> list[Played]:
        if not self._body.stride:
            return []
        phases = stride_phases(self._trace, self._times)
        blend = [(self._character.clip(name, cyclic=True), weight) for name, weight in self._body.gait]
        total = sum(weight for clip, weight in blend if clip.step)
        return [
            (clip, clip.stride_times(phases), weights * (weight / total))
            for clip, weight in blend
            if clip.step
        ]

    def _stance(self, weights: Array) -> list[Played]:
        if weights.max() < SOON:
            return []
        return [(self._library.clip("", cyclic=True), self._times, np.maximum(weights, 0.0))]
