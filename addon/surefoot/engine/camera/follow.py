"""A camera that follows a character, and keeps a clear line to it through the level."""

import cmath
from collections.abc import Collection, Sequence
from math import cos, dist, exp, hypot, pi, radians, remainder, sin, tau
from typing import NamedTuple

from ..collision.world import World
from ..maths.geometry import UP, Pair, along, cross, dot, minus, unit
from ..model.camera import CameraSettings, Preset
from ..schema import Triple

# Lengths are in heights of the character.
CLIP_START = 0.02
RADIUS = 3.0 * CLIP_START
"""Kept free round the camera. It holds the near plane of a lens as wide as 8 mm."""
ANCHOR = 0.8
"""The point that the camera always sees. It is inside the capsule, so never inside the level."""
EYE_HEIGHT, EYE_AHEAD = 0.92, 0.24
"""Far enough ahead to stay clear of the character's own head as it leans into a run."""
LONGEST_LAG = 1.0
CRAMPED, CRAMPED_RISE = 0.7, 0.42
"""Pushed nearer than this, it rises to look over the character's head rather than into its back."""
FILL, FRAMING_SECONDS = 0.8, 0.3
"""The share of the picture that several characters may take up, and the lag with which it backs away."""

SWING = 4.0
"""How many times longer it takes to come round behind the character than to follow it."""
EASE_OUT_SECONDS = 0.4
INSTANT = 1e-6
"""A step shorter than this is too short to measure a speed over."""
SHAKE_DROP, SHAKE_NOD = 0.03, radians(1.2)
SHAKE_RATE = complex(-8.0, 5.0 * tau)
"""Its decay, and its angular frequency, per second."""


class View(NamedTuple):
    position: Triple
    rotation: tuple[float, float, float, float]
    """W first, of a Blender camera, which looks down its -Z."""
    yaw: float
    """The heading that it looks along; 0 faces -Y."""
    distance: float
    """To what it looks at; always above zero."""


class Room(NamedTuple):
    """How much of its way out from the character, and then of its rise over the head, is clear: 0 to 1."""

    boom: float = 1.0
    rise: float = 1.0


class Cast(NamedTuple):
    """The other characters to keep in the picture, and how much that takes in."""

    points: Sequence[Triple] = ()
    """Their soles, and the tops of their heads."""
    across: float = 1.0
    upward: float = 1.0
    """The tangents of half the angles of view."""


ALONE = Cast()


class Spring:
    """Critically damped, and exact for a goal that moves evenly within a step, whatever its length."""

    def __init__(self, value: float = 0.0) -> None:
        self.rest_at(value)

    def rest_at(self, value: float) -> None:
        self.value = self.goal = value
        self.speed = 0.0

    def follow(self, goal: float, lag: float, dt: float) -> float:
        """It trails a steadily moving goal by `lag` seconds."""
        if lag <= 0.0:
            self.rest_at(goal)
        elif dt > INSTANT:
            pace, rate = (goal - self.goal) / dt, 2.0 / lag
            error, closing = self.value - self.goal + pace * lag, self.speed - pace
            drift, decay = (closing + rate * error) * dt, exp(-rate * dt)
            self.value = goal - pace * lag + (error + drift) * decay
            self.goal, self.speed = goal, pace + (closing - rate * drift) * decay
        return self.value


class FollowCamera:
    """Its first step is a cut, so make a new one after a respawn. `settings` may change between steps."""

    def __init__(self, settings: CameraSettings, world: World, height: float) -> None:
        self.settings = settings
        self.world = world
        self.height = height
        self._first_facing: float | None = None
        self._place = Spring(), Spring(), Spring()
        self._yaw, self._pitch = Spring(), Spring()
        self._boom = Spring(1.0)
        self._distance = Spring()
        self._shake = 0j
        self.room = Room()
        """What the level left it in the last step."""

    def step(
        self,
        soles: Triple,
        facing: float,
        look: Pair | None,
        events: Collection[str],
        time: float,
        dt: float,
        foreseen: Room | None = None,
        cast: Cast = ALONE,
    ) -> View:
        """The view at `time`, which is `dt` after the last step.

        `look` is the player's yaw and downward pitch; with None it eases round behind the character.
        The side view ignores it. It takes no more room than is `foreseen`, and so can move in ahead of time.
        """
        height, smoothing = self.height, self.settings.smoothing
        if self._first_facing is None:
            self._first_facing, smoothing = facing, 0.0
        yaw, pitch = self._aim(facing, self._first_facing + 0.5 * pi, look, smoothing, dt)
        shake = self._shaken(events, dt)
        wanted = along(self._wanted(soles, cast, yaw, pitch, smoothing, dt), UP, -SHAKE_DROP * height * shake)
        anchor = along(soles, UP, ANCHOR * height)
        # Along this line, the character keeps its place in the picture.
        self.room, foreseen = Room(self._free_share(anchor, wanted, time)), foreseen or Room()
        share = self._eased_out(min(self.room.boom, foreseen.boom), dt)
        position, reach = along(anchor, minus(wanted, anchor), share), 1.0
        if self.settings.preset is not Preset.FIRST_PERSON:
            position, reach = (
                self._raised(anchor, position, share, time, foreseen.rise),
                share * self._distance.value / height,
            )
        return View(position, _rotation(yaw, pitch + SHAKE_NOD * shake), yaw, max(reach, CLIP_START) * height)

    def _aim(self, facing: float, side: float, look: Pair | None, smoothing: float, dt: float) -> Pair:
        preset, yaw, pitch = self.settings.preset, self._yaw, self._pitch
        if look is not None and preset is not Preset.SIDE:
            yaw.rest_at(look[0])
            pitch.rest_at(look[1])
            return look
        heading = side if preset is Preset.SIDE else facing
        lag, tilt = (
            (smoothing, 0.0) if preset is Preset.FIRST_PERSON else (SWING * smoothing, self.settings.tilt)
        )
        nearest = yaw.goal + remainder(heading - yaw.goal, tau) if lag else heading
        return yaw.follow(nearest, lag, dt), pitch.follow(tilt, lag, dt)

    def _shaken(self, events: Collection[str], dt: float) -> float:
        """A dying wave that starts from zero, so that neither one event nor several make it jump."""
        self._shake *= cmath.exp(SHAKE_RATE * dt)
        if events and any(name in events for name in self.settings.shake_events):
            self._shake += self.settings.shake
        return self._shake.imag

    def _wanted(
        self, soles: Triple, cast: Cast, yaw: float, pitch: float, smoothing: float, dt: float
    ) -> Triple:
        """Where the camera would be in an empty level."""
        settings, height = self.settings, self.height
        is_cut, points = not self._distance.value, [*cast.points, soles, along(soles, UP, height)]
        if cast.points and settings.preset is not Preset.FIRST_PERSON:
            xs, ys, _ = zip(*points, strict=True)
            soles = 0.5 * (min(xs) + max(xs)), 0.5 * (min(ys) + max(ys)), soles[2]
        x, y, z = self._place
        trailing = (
            x.follow(soles[0], smoothing, dt),
            y.follow(soles[1], smoothing, dt),
            z.follow(soles[2], smoothing, dt),
        )
        if settings.preset is Preset.FIRST_PERSON:
            return along(soles, (EYE_AHEAD * sin(yaw), -EYE_AHEAD * cos(yaw), EYE_HEIGHT), height)
        # A soft limit, so that a long fall does not leave the picture.
        lag = minus(trailing, soles)
        base = along(soles, lag, 1.0 / hypot(1.0, hypot(*lag) / (LONGEST_LAG * height)))
        ahead = (sin(yaw) * cos(pitch), -cos(yaw) * cos(pitch), -sin(pitch))
        aim, distance = along(base, UP, settings.height * height), settings.distance * height
        if cast.points:
            distance = max(distance, _distance_for([minus(point, aim) for point in points], ahead, cast))
        lags = bool(cast.points and smoothing) and not is_cut
        return along(aim, ahead, -self._distance.follow(distance, FRAMING_SECONDS * lags, dt))

    def _free_share(self, anchor: Triple, wanted: Triple, time: float) -> float:
        """How much of the way from the anchor is clear, from 0 to 1."""
        length, radius = dist(anchor, wanted), RADIUS * self.height
        # A thin character can stand nearer to a wall than the camera likes to be.
        radius = max(0.9 * self.world.clearance(anchor, radius / 0.9, time), 0.5 * radius)
        hit = self.world.sweep_sphere(anchor, radius, minus(wanted, anchor), length, time)
        return hit.distance / length if hit and length else 1.0

    def _eased_out(self, free: float, dt: float) -> float:
        if self._boom.follow(free, EASE_OUT_SECONDS, dt) > free:
            self._boom.rest_at(free)
        return max(self._boom.value, 0.0)

    def _raised(self, anchor: Triple, position: Triple, share: float, time: float, most: float) -> Triple:
        squeeze = (1.0 - share) * (1.0 - (dist(anchor, position) / (CRAMPED * self.height)) ** 2)
        if squeeze <= 0.0:
            return along(anchor, minus(position, anchor), most)
        above = along(position, UP, CRAMPED_RISE * self.height * squeeze)
        self.room = self.room._replace(rise=self._free_share(anchor, above, time))
        return along(anchor, minus(above, anchor), min(self.room.rise, most))


def _distance_for(offsets: Sequence[Triple], ahead: Triple, cast: Cast) -> float:
    """From what it aims at, so that points at those offsets from there are well inside the picture."""
    right = unit(cross(ahead, UP))
    up = cross(right, ahead)
    return max(
        max(abs(dot(one, right)) / cast.across, abs(dot(one, up)) / cast.upward) / FILL - dot(one, ahead)
        for one in offsets
    )


def _rotation(yaw: float, pitch: float) -> tuple[float, float, float, float]:
    """Raised from looking straight down, then turned from facing +Y."""
    rise, turn = 0.25 * pi - 0.5 * pitch, 0.5 * (yaw + pi)
    return cos(turn) * cos(rise), cos(turn) * sin(rise), sin(turn) * sin(rise), sin(turn) * cos(rise)
