"""Plans the centre of mass through the jumps of a whole take, in which each landing is known."""

import math

import numpy as np

from ....anatomy.masses import Masses
from ....anatomy.rig import Rig
from ....clock import TICK, TIME_SLACK
from ....jumps.effort import DROPPING, Effort, Physique
from ....jumps.record import Exertion
from ....maths import rotations
from ....maths.arrays import LEVEL, TINY, UP, Array, ease
from ....maths.placement import Placement
from ....pose.kinematics import Joints
from .carriage import FOLLOWING, Carriage, PosedLegs
from .flights import Aloft
from .strokes import LANDING, TAKE_OFF, Knot, Stroke, shove_for, sideways, tilt_for, turning_point

LONGEST_GATHER = 0.45
"""Seconds before the bottom of its crouch in which a runner may begin to sink."""
LONGEST_RISE = 0.6
"""Seconds beyond the usual that a body may take to rise from a landing, if that is smoother."""
RISEN = 0.7
"""The share of a landing clip after which a body that stays stands upright."""
GENTLE_DROP, GENTLE_PUSH, JERKY_DROP = 0.8, 1.6, 1.2
"""In g: what joining the poses' own path may take, and what is too much in that path itself."""
HIGHEST_RISE = 0.26
"""Legs above standing; a stance with folded legs does not straighten them."""
STAGGER = 0.1
"""Legs by which one foot may lift before the other, where they stand apart."""
LETTING_GO = 0.2
"""Seconds in which a flight's correction wears off, when another skill takes over."""
RELEASE, REACH, LONGEST_HOLD = 0.3, 0.4, 0.35
"""The shares of a flight in which the feet leave their places and reach for the next; the most seconds."""
BOW = 1.1
"""Radians that two legs bow for each leg that they sink below their pose."""


def span_of(flight: Aloft, physique: Physique) -> tuple[float, float]:
    """The times between which a flight may change the poses."""
    first, last, start = flight.jumps[0].body, flight.jumps[-1].body, min(flight.start, flight.launch)
    if first.stride and flight.pushes:
        start = min(start, flight.launch - physique.effort(first.push[2]).drive - LONGEST_GATHER)
    if flight.contact is None:
        return start, math.inf if flight.cut is None else flight.cut + LETTING_GO
    rising = max(physique.effort(-last.impact[2]).seconds, staying(flight))
    return start, flight.contact + rising + LONGEST_RISE


def foot_hold(times: Array, launch: float, contact: float) -> Array:
    """How much the feet keep to their posed places, rather than go with the body."""
    leaving, reaching = (min(share * (contact - launch), LONGEST_HOLD) + TINY for share in (RELEASE, REACH))
    return 1.0 - ease((times - launch) / leaving) * ease((contact - times) / reaching)


def bow(rig: Rig, sunk: Array, yaws: Array) -> Array:
    """The tilt of a body that has `sunk` below its pose."""
    return np.asarray(
        sideways(yaws)
        * (BOW * rig.litheness * np.maximum(sunk, 0.0) / rig.leg * (len(rig.legs) <= 2))[:, None]
    )


class CarriagePlan:
    """Over some frames of a take. Each flight that is added goes on from those before it."""

    def __init__(
        self,
        rig: Rig,
        masses: Masses,
        physique: Physique,
        times: Array,
        path: Placement,
        joints: Joints,
        down: Array,
    ) -> None:
        self._rig, self._physique, self._times, self._down = rig, physique, times, down
        self.legs, self._yaws = PosedLegs(rig, joints), np.asarray(path.yaw)
        self._posed = masses.centre(joints)
        self._origin = path.position + masses.centre(rig.standing)[0, 2] * UP
        self._offsets = self._posed - self._origin
        """From the motor's path, at the height of the standing centre of mass."""
        self._tilt, self._hold = np.zeros((len(times), 3)), np.ones(len(times))
        self._busy_until = -math.inf
        """The bottom of the last landing."""

    def carriage(self) -> Carriage:
        centre = self._origin + self._offsets
        tilt = self._tilt + bow(self._rig, (self._posed - centre)[:, 2] * self._hold, self._yaws)
        return Carriage(centre, tilt, self._hold)

    def add(self, flight: Aloft, until: float) -> None:
        """`until` is the next launch."""
        times, launch, first, last = self._times, flight.launch, flight.jumps[0].body, flight.jumps[-1].body
        left = max(int(np.searchsorted(times, launch + TIME_SLACK)) - 1, 0)
        met = int(np.searchsorted(times, math.inf if flight.contact is None else flight.contact - TIME_SLACK))
        lands = flight.contact is not None and met < len(times)
        contact = (
            flight.contact if flight.contact is not None and lands else launch + flight.jumps[0].expected
        )
        seconds, before = max(contact - launch, TICK), self._offsets.copy()

        start, tilts = before[left], np.zeros((2, 3))
        if flight.pushes:
            room = launch - max(flight.start if not first.stride else times[0], self._busy_until)
            push = self._edge(TAKE_OFF, launch, left, first, seconds, max(room, 0.0))
            start, tilts[0] = before[left] * LEVEL + push[1] + push[0].rise * UP, push[2]
        end = start * UP if flight.pushes else start
        if lands:
            stop = self._edge(LANDING, contact, met, last, seconds, math.inf)
            end, tilts[1] = before[met] * LEVEL + stop[1] + stop[0].rise * UP, stop[2]
        drift = (end - start) / seconds

        air = slice(left + flight.pushes, met)
        share = np.clip((times[air] - launch) / seconds, 0.0, 1.0)[:, None]
        self._offsets[air] = start + (end - start) * share
        self._tilt[air] = tilts[0] + (tilts[1] - tilts[0]) * ease(share)
        self._hold[air] = foot_hold(times[air], launch, contact if lands else math.inf)
        if flight.pushes:
            frames = np.arange(left, np.searchsorted(times, span_of(flight, self._physique)[0]) - 2, -1)
            velocity = -(first.push + drift)
            self._stroke(flight, TAKE_OFF, push, velocity, frames[frames >= 0], before)
        if lands:
            far = int(np.searchsorted(times, min(span_of(flight, self._physique)[1], until)))
            self._stroke(
                flight, LANDING, stop, last.impact + drift, np.arange(met, max(far, met + 1)), before
            )
            self._busy_until = contact + stop[0].drive
        elif flight.cut is not None:
            kept = 1.0 - ease((times[left:] - flight.cut) / LETTING_GO)[:, None]
            self._offsets[left:] = before[left:] + (self._offsets[left:] - before[left:]) * kept
            self._tilt[left:] *= kept
            self._hold[left:][kept[:, 0] == 0.0] = 1.0

    def _edge(
        self, way: float, time: float, frame: int, jump: Exertion, flight: float, room: float
    ) -> tuple[Effort, Array, Array]:
        """The effort, shove and tilt with which the legs are just straight as the flight begins or ends."""
        rig, kick = self._rig, np.array(jump.push if way == TAKE_OFF else jump.impact)
        ground = np.array(jump.approach if way == TAKE_OFF else jump.departure)
        running = bool(jump.stride) and (way == TAKE_OFF or jump.runs_on)
        if running and room > self._physique.effort(abs(kick[2]), running=True).seconds:
            room = math.inf
        usual = self._physique.effort(abs(kick[2]), room, running=running)
        shove = shove_for(rig, kick, way, usual.drive, flight)
        tilt = tilt_for(rig, way, shove, kick + ground, self._yaws[frame], usual.vigour)

        # The frame is a moment off, in which the motor goes on.
        travel = ground * (time - self._times[frame])
        arms = rotations.rotate(rotations.from_vector(tilt), self.legs.hip[frame] - self._posed[frame])
        headroom = self.legs.headroom(frame, self._posed[frame] + arms + shove / FOLLOWING + travel)
        bearing = self._down[frame].copy()
        if len(rig.legs) > 2:
            bearing[slice(2, None) if way == TAKE_OFF else slice(-2)] = False
        # With no foot down, the leg that has the most room is nearest to the ground.
        headroom = headroom[bearing] if bearing.any() else np.minimum(headroom, 0.0)
        lift = min(headroom.max(), headroom.min() + STAGGER * rig.leg if bearing.any() else 0.0)
        rise = self._posed[frame, 2] - self._origin[frame, 2] + FOLLOWING * lift
        rise = float(np.clip(rise, -HIGHEST_RISE * rig.leg, HIGHEST_RISE * rig.leg))
        return self._physique.effort(abs(kick[2]), room, rise, running), shove, tilt

    def _stroke(
        self,
        flight: Aloft,
        way: float,
        edge: tuple[Effort, Array, Array],
        velocity: Array,
        frames: Array,
        before: Array,
    ) -> None:
        """Over as many of `frames`, which lead away from the flight, as joining the path `before` takes."""
        (effort, shove, tilt), time = edge, flight.launch if way == TAKE_OFF else flight.contact or 0.0
        if len(frames) < 2:
            return
        seconds, own = (self._times[frames] - time) * way, before[frames]
        step = seconds[1] - seconds[0]
        if way == TAKE_OFF and not flight.jumps[0].body.stride:
            last = min(int(np.searchsorted(seconds, effort.seconds - TIME_SLACK)), len(frames) - 1)
            earlier = max(frames[last] - 1, 0)
            far = Knot(seconds[last], own[last, 2], (before[earlier, 2] - own[last, 2]) / step)
        else:
            stays = staying(flight) if way == LANDING else 0.0
            last, far = self._gentlest(effort, Knot(seconds, own[:, 2], np.gradient(own[:, 2], step)), stays)
        stroke = Stroke(time, way, effort, velocity - (own[1] - own[0]) / step * LEVEL, shove, far)
        frames = frames[: last + 1]
        self._offsets[frames] = own[: last + 1] + stroke.shoves(self._times[frames])
        self._offsets[frames, 2] = stroke.heights(self._times[frames])
        self._tilt[frames] += tilt * stroke.presence(self._times[frames])[:, None]

    def _gentlest(self, effort: Effort, own: Knot, stays: float) -> tuple[int, Knot]:
        """The first knot of the poses' `own` path that can be joined gently, or else the best."""
        seconds, heights, speeds = map(np.asarray, own)
        gravity = self._physique.gravity
        span = np.maximum(seconds - effort.drive, TIME_SLACK)
        turning = turning_point(Knot(effort.drive, -effort.depth, 0.0), own).speed
        loads = np.array([turning / (1.0 - DROPPING), (speeds - turning) / DROPPING]) / span / gravity
        strain = np.maximum(-loads / GENTLE_DROP, loads / GENTLE_PUSH).max(axis=0)
        # A landing clip that snaps upright is not joined until it has done so.
        drops = -np.diff(heights, 2) / (seconds[1] - seconds[0]) ** 2 / gravity
        drops *= bool(stays) & (seconds[1:-1] < stays + LETTING_GO)
        strain[1:-1] = np.maximum(strain[1:-1], np.maximum.accumulate(drops[::-1])[::-1] / JERKY_DROP)
        strain[seconds < min(max(RISEN * stays, effort.drive), seconds[-1])] = np.inf
        best = int(np.maximum(strain, 1.0).argmin())
        return best, Knot(seconds[best], heights[best], speeds[best])


def staying(flight: Aloft) -> float:
    """Seconds after the contact for which the landing clip shows."""
    record, jump = flight.skills[-1], flight.jumps[-1]
    played = jump.timing.recovery if record.end is None else record.end - (flight.contact or 0.0)
    return played + record.fade if played > 2.0 * TICK else 0.0
