"""Gives jumps their weight in live play, which knows when a launch is due but not where the flight ends."""

import math

import numpy as np
from mathutils import Quaternion, Vector

from ....anatomy.masses import Masses
from ....anatomy.rig import Rig
from ....clock import TICK, TIME_SLACK
from ....jumps.effort import EVEN_DRIVE, USUAL_RISE, Effort, Physique
from ....maths.arrays import LEVEL, UP, Array, ease
from ....pose.kinematics import head
from ..contract import Frames
from ..live_body import LiveBody
from .carriage import FOLLOWING, STRAIGHTEST, TIPTOE, PosedLegs, carriers
from .flights import Aloft
from .planning import LETTING_GO, RISEN, bow, foot_hold, staying
from .strokes import LANDING, TAKE_OFF, Knot, Stroke, shove_for, tilt_for

ARMS_UP = 0.03
"""Legs by which raised arms lift the centre of mass."""


class LivePlan:
    """One flight. Offsets are of the centre of mass, from where it is when standing on the motor's path."""

    def __init__(
        self, rig: Rig, physique: Physique, rise: float, offset: Array, own: Array, time: float
    ) -> None:
        """`rise` is how far the legs can lift it. At `time` it has `offset`, and the pose its `own`."""
        self._rig, self._physique, self._rise = rig, physique, rise
        self._began, self._first, self._lead = time, offset, offset[2] - own[2]
        self._edge = self._offset = offset
        self._edge_tilt = self._tilt = np.zeros(3)
        self._stop: Stroke | None = None
        self.is_over = False

    def step(self, flight: Aloft, time: float, own: Array, yaw: float) -> tuple[Array, Array, float]:
        """The offset, the tilt and how much the feet hold, where the pose has the offset `own`."""
        hold = 1.0
        if flight.cut is not None:
            kept = 1.0 - float(ease(np.array((time - flight.cut) / LETTING_GO)))
            self.is_over = not kept
            return own + (self._offset - own) * kept, self._tilt * kept, hold
        if flight.contact is not None:
            return *self._landing(flight, flight.contact, time, own), hold
        if flight.pushes and time < flight.launch + TIME_SLACK:
            self._edge, self._edge_tilt = self._offset, self._tilt = self._take_off(flight, time, own, yaw)
        elif flight.pushes:
            hold = self._fly(flight, time, yaw)
        else:
            hold = float(foot_hold(np.array(time), flight.launch, math.inf))
        return self._offset, self._tilt, hold

    def _take_off(self, flight: Aloft, time: float, own: Array, yaw: float) -> tuple[Array, Array]:
        jump, seconds, height = flight.jumps[0], max(flight.launch - self._began, TICK), self._first[2]
        push, times = np.array(jump.body.push), np.array([time])
        effort = self._physique.effort(push[2], seconds, self._rise)
        if jump.body.stride or effort.sink < TICK:
            # With no time to crouch, it pushes off from where it is.
            rise = height + min(push[2] * seconds / EVEN_DRIVE, self._rise)
            effort = Effort(rise, -height, seconds, 0.0, effort.vigour)
            height = own[2] + self._lead
        shove = shove_for(self._rig, push, TAKE_OFF, effort.drive, jump.expected)
        tilt = tilt_for(self._rig, TAKE_OFF, shove, push + jump.body.approach, yaw, effort.vigour)
        stroke = Stroke(flight.launch, TAKE_OFF, effort, -push, shove, Knot(seconds, height, 0.0))
        return _along(stroke, times, own), tilt * stroke.presence(times)

    def _fly(self, flight: Aloft, time: float, yaw: float) -> float:
        """Toward a landing as hard as the launch. Returns how much the feet hold."""
        jump = flight.jumps[0]
        share, body = min((time - flight.launch) / jump.expected, 1.0), jump.body
        end = UP * (self._first[2] if body.stride else self._edge[2])
        vigour = body.take_off.vigour if body.take_off else 1.0
        tilt = tilt_for(self._rig, LANDING, np.zeros(3), np.add(body.push, body.approach), yaw, vigour)
        self._offset = self._edge + (end - self._edge) * share
        self._tilt = self._edge_tilt + (tilt - self._edge_tilt) * ease(np.array(share))
        return float(foot_hold(np.array(time), flight.launch, flight.launch + jump.expected))

    def _landing(self, flight: Aloft, contact: float, time: float, own: Array) -> tuple[Array, Array]:
        if self._stop is None:
            body = flight.jumps[-1].body
            effort = self._physique.effort(-body.impact[2], rise=self._offset[2], running=body.runs_on)
            far = Knot(max(effort.seconds, RISEN * staying(flight)), 0.0, 0.0)
            shove = (self._offset - own) * LEVEL
            self._stop = Stroke(contact, LANDING, effort, np.array(body.impact), shove, far)
        stroke, times = self._stop._replace(far=self._stop.far._replace(height=own[2])), np.array([time])
        self.is_over = bool(time - contact >= stroke.far.seconds)
        return _along(stroke, times, own), self._tilt * stroke.presence(times)


def _along(stroke: Stroke, times: Array, own: Array) -> Array:
    return np.asarray(own * LEVEL + stroke.shoves(times)[0] + stroke.heights(times) * UP)


class LiveJumps:
    def __init__(self, rig: Rig, masses: Masses, physique: Physique) -> None:
        self._rig, self._physique, self._carriers = rig, physique, carriers(rig)
        self._body = LiveBody(rig, [*masses.bones, *self._carriers])
        self._masses = list(zip(masses.bones, masses.shares.tolist(), strict=True))
        self._standing = masses.centre(rig.standing)[0, 2] * UP
        self._held = sum(
            0.5 * masses.share_of(leg.lower) + sum(map(masses.share_of, {leg.end, leg.ball}))
            for leg in rig.legs
        )
        """The share of the mass that stays behind with the feet."""
        hips = np.array([head(rig.standing, leg.upper)[0] for leg in rig.legs])
        headroom = FOLLOWING * float(PosedLegs(rig, rig.standing).headroom(0, hips).min())
        self._rise = min(max(headroom, 0.0) + ARMS_UP * rig.leg, USUAL_RISE * rig.leg)
        self._plan: LivePlan | None = None
        self._planned: object = None
        self._last: tuple[Array, Array, float] | None = None
        """The offsets on the frame before and its time, if a jump had the body then."""

    def weigh(self, frame: Frames, flight: Aloft) -> None:
        """Changes the frame's one pose."""
        is_new = self._planned is not flight.jumps[0]
        if not self._body.is_plain or (self._plan and self._plan.is_over and not is_new):
            self._last = None
            return
        self._body.read(frame.poses)
        joints, time, yaws = self._body.joints, float(frame.times[0]), np.asarray(frame.path.yaw)
        centre = sum((joints[bone].translation * share for bone, share in self._masses), Vector())
        own = np.subtract(centre[:], frame.path.position[0]) - self._standing
        if is_new or not self._plan:
            self._plan = LivePlan(self._rig, self._physique, self._rise, *(self._last or (own, own, time)))
            self._planned = flight.jumps[0]
        offset, tilt, hold = self._plan.step(flight, time, own, yaws[0])
        self._last = offset, own, time
        tilt = tilt + bow(self._rig, (own - offset)[2:] * hold, yaws)[0]
        shift = Vector((offset - own).tolist()) / (1.0 - self._held * hold)
        self._carry(centre, shift, Vector(tilt.tolist()), hold)

    def _carry(self, centre: Vector, shift: Vector, tilt: Vector, hold: float) -> None:
        body, turn, back = self._body, Quaternion(tilt[:]), Quaternion((-tilt)[:])
        for bone in self._carriers:
            arm = body.joints[bone].translation - centre
            body.move(bone, turn @ arm - arm + shift)
            body.turn(bone, turn)
        # The legs are worked out as the body sees them, so that only the feet move.
        for leg in self._rig.legs if hold else ():
            ankle = body.joints[leg.end].translation
            target = ankle.lerp(centre + back @ (ankle - centre - shift), hold)
            lift, roll = body.heel_lift(leg, target, STRAIGHTEST, TIPTOE * (len(self._rig.legs) <= 2))
            body.reach(leg, target + lift, roll @ Quaternion((-hold * tilt)[:]), 1.0 - STRAIGHTEST)
