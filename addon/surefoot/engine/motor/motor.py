"""The motor: a pure step from one state to the next."""

from collections.abc import Sequence
from math import hypot, inf, isfinite

from ..errors import SurefootError
from ..pose.arrays import Array
from ..schema import Triple
from .ballistics import Gravity
from .capsule import Capsule, Contact
from .flight import Flight, fly, support
from .geometry import UP, ZERO, Pair, along, minus, nearest_free, unit
from .path import sample_path
from .platforms import carried, ride, turned
from .settings import MotorSettings
from .soles import climb, followed, ground_shown
from .start import settle, standing
from .state import Drive, Footing, Ground, MotorState, Soles
from .steering import air_velocity, ground_velocity, heading
from .walking import Walk, walk
from .world import STILL, World

__all__ = ["Drive", "Ground", "Motor", "MotorState", "start_motor"]


class Motor:
    """Steps a capsule through one world. It holds nothing that changes: all of that is in the state."""

    def __init__(self, settings: MotorSettings, world: World, gravity: Gravity) -> None:
        self.settings = settings
        self.world = world
        self.gravity = gravity
        self._capsule = Capsule(settings, world)

    def step(self, state: MotorState, drive: Drive, time: float, dt: float) -> MotorState:
        """The state `dt` seconds after `time`."""
        footing = state.footing
        if footing is None or drive.launch is not None:
            return self._step_in_air(state, drive, time, dt)
        velocity = ground_velocity(self.settings, state.velocity, drive, dt)
        if footing.mover != STILL:
            return self._step_on_platform(state, footing, drive, velocity, time, dt)
        yaw = heading(self.settings, state.yaw, drive, False, dt)
        return self._walked(state, footing, velocity, yaw, ZERO, time + dt, dt)

    def standing_at(self, point: Triple, time: float = 0.0) -> Triple | None:
        """The `position` of the capsule standing over `point`, on the ground at or below it."""
        foot = standing(self._capsule, along(point, UP, 0.1 * self._capsule.radius), inf, time)
        return foot and self._position(foot)

    def sample_path(
        self, states: Sequence[MotorState], dt: float, times: Array
    ) -> tuple[Array, Array, Array]:
        """Soles, yaws and whether in free flight at `times`, where `states[i]` is at `i * dt`."""
        return sample_path(states, self.gravity, dt, times)

    def placed(
        self, foot: Triple, footing: Footing | None, yaw: float, velocity: Triple, time: float
    ) -> MotorState:
        """The state of a capsule whose lower sphere is centred on `foot`."""
        if footing is None:
            soles = self._shown(foot, foot[2] - self._capsule.radius, yaw)
            return MotorState(self._position(foot), soles, velocity, yaw, Ground.AIRBORNE)
        spring = ground_shown(self._capsule, foot, footing, (0.0, 0.0), time)
        velocity = (velocity[0], velocity[1], climb(footing.normal, velocity[:2]))
        soles = self._shown(foot, spring.ground, yaw)
        return MotorState(self._position(foot), soles, velocity, yaw, Ground.GROUNDED, footing, spring)

    def _walked(
        self,
        state: MotorState,
        footing: Footing,
        velocity: Pair,
        yaw: float,
        shift: Triple,
        end: float,
        dt: float,
    ) -> MotorState:
        """After `dt` on ground that itself moves by `shift`, in the world as it is at `end`."""
        capsule, spring = self._capsule, state.spring or Soles(0.0, UP)
        vx, vy = velocity
        move = (vx * dt, vy * dt)
        if hypot(*move) < self.settings.minimum_move:
            move = (0.0, 0.0)
        x, y, z = state.position
        start = (x, y, z + capsule.core + shift[2])
        wedged = state.ground is Ground.WEDGED
        if (
            move == (0.0, 0.0)
            and self.world.movers is None
            and (not footing.perched or not any(state.velocity))
        ):
            walked = Walk(start, footing)
            ground = spring if spring.lag == 0.0 else Soles(spring.ground, spring.normal)
        else:
            total = (move[0] + shift[0], move[1] + shift[1])
            if wedged:
                walked, wedged = self._shuffle(start, footing, total, end)
            else:
                walked = walk(capsule, start, footing, total, end)
            if walked.walls:
                vx, vy = _along_walls(velocity, walked.walls)
                move = (walked.foot[0] - x - shift[0], walked.foot[1] - y - shift[1])
            if walked.footing is None:
                return self._left_ground(state, walked, (vx, vy, climb(footing.normal, (vx, vy))), yaw, dt)
            if wedged:
                ground = Soles(walked.foot[2] - capsule.radius, UP)
            elif walked.footing is footing and not footing.perched and not walked.walls:
                ground = Soles(walked.foot[2] - capsule.radius / footing.normal[2], footing.normal)
            else:
                ground = ground_shown(capsule, walked.foot, walked.footing, move, end)
            footing = walked.footing
        if shift[2]:
            spring = spring._replace(ground=spring.ground + shift[2])
        spring = followed(capsule, spring, ground, move, dt)
        return MotorState(
            state.position if walked.foot is start and not shift[2] else self._position(walked.foot),
            self._shown(walked.foot, spring.ground + spring.lag, yaw),
            (vx, vy, climb(footing.normal, (vx, vy))),
            yaw,
            Ground.WEDGED if wedged else Ground.GROUNDED,
            footing,
            spring,
            state.carry,
            ZERO,
            walked.walls[0].face.name if walked.walls else "",
        )

    def _shuffle(self, start: Triple, footing: Footing, move: Pair, time: float) -> tuple[Walk, bool]:
        """A wedged capsule moves along its crease, pressed into it. Also says if it is still wedged."""
        capsule = self._capsule
        distance = hypot(*move)
        share = min(1.0, capsule.stride / distance) if distance else 0.0
        ahead, walls = capsule.slide(
            start, (start[0] + move[0] * share, start[1] + move[1] * share, start[2]), time
        )
        if ahead is None:
            return Walk(start, footing, tuple(walls)), True
        press = min(max(distance * capsule.gradient, 0.05 * capsule.radius), capsule.stride)
        foot, contacts = capsule.slide(ahead, along(ahead, UP, -press), time)
        if foot is None:
            return Walk(start, footing, tuple(walls)), True
        found, wedged = support(capsule, foot, contacts, time)
        return Walk(ahead if wedged and not distance else foot, found, tuple(walls)), wedged

    def _left_ground(
        self, state: MotorState, walked: Walk, velocity: Triple, yaw: float, dt: float
    ) -> MotorState:
        height = state.soles[2] + self.settings.centre[2] + velocity[2] * dt
        return MotorState(
            self._position(walked.foot),
            self._shown(walked.foot, height, yaw),
            velocity,
            yaw,
            Ground.AIRBORNE,
            carry=state.carry,
            blocker=walked.walls[0].face.name if walked.walls else "",
        )

    def _step_on_platform(
        self, state: MotorState, footing: Footing, drive: Drive, velocity: Pair, time: float, dt: float
    ) -> MotorState:
        point = along(state.position, UP, -self.settings.skin_width)
        shift, turn = ride(self.world, footing.mover, point, time, time + dt)
        yaw = heading(self.settings, state.yaw + turn, drive, False, dt)
        footing = footing._replace(point=along(footing.point, shift, 1.0))
        after = self._walked(state, footing, velocity, yaw, shift, time + dt, dt)
        carry, platform = carried(state.carry, point, shift, turn), along(ZERO, shift, 1.0 / dt)
        if after.grounded:
            return after._replace(carry=carry, platform_velocity=platform)
        soles, own = along(after.soles, UP, shift[2]), after.velocity
        return after._replace(carry=carry, soles=soles, velocity=along(own, platform, 1.0))

    def _step_in_air(self, state: MotorState, drive: Drive, time: float, dt: float) -> MotorState:
        velocity = air_velocity(self.settings, state, drive, dt)
        yaw = heading(self.settings, state.yaw, drive, True, dt)
        x, y, z = state.position
        start = (x, y, z + self._capsule.core)
        flight = fly(self._capsule, self.gravity, start, velocity, dt, time + dt)
        foot, walls = flight.foot, flight.walls
        height = state.soles[2] + self.settings.centre[2] + foot[2] - start[2]
        slope = _slope(walls) if walls else None
        flown = MotorState(
            self._position(foot),
            self._shown(foot, height, yaw),
            flight.velocity,
            yaw,
            Ground.STEEP if slope else Ground.AIRBORNE,
            None,
            None,
            state.carry,
            ZERO,
            walls[0].face.name if walls else "",
            None,
            None,
            None if walls else velocity,
            state.launch_speed if drive.launch is None else velocity[2],
            slope,
        )
        return (
            flown if flight.footing is None else self._landed(flown, flight, flight.footing, drive, time, dt)
        )

    def _landed(
        self, flown: MotorState, flight: Flight, footing: Footing, drive: Drive, time: float, dt: float
    ) -> MotorState:
        """Finishes on the ground the step in which it landed."""
        platform = ZERO
        if footing.mover != STILL:
            platform = along(
                ZERO, ride(self.world, footing.mover, footing.point, time, time + dt)[0], 1.0 / dt
            )
        velocity = (0.0, 0.0) if drive.stop_on_landing else minus(flight.velocity, platform)[:2]
        if flight.wedged:
            ground = Soles(flight.foot[2] - self._capsule.radius, UP)
        else:
            ground = ground_shown(self._capsule, flight.foot, footing, velocity, time + dt)
        lag = flown.soles[2] + self.settings.centre[2] - ground.ground
        state = flown._replace(
            ground=Ground.WEDGED if flight.wedged else Ground.GROUNDED,
            spring=ground._replace(lag=lag if abs(lag) > 4.0 * self._capsule.tolerance else 0.0),
        )
        after = self._walked(state, footing, velocity, flown.yaw, ZERO, time + dt, dt - flight.seconds)
        return after._replace(
            platform_velocity=platform if after.grounded else ZERO,
            blocker=flown.blocker or after.blocker,
            touchdown=flight.seconds,
            landed_at=flown.soles,
            arc=flown.arc,
        )

    def _position(self, foot: Triple) -> Triple:
        return foot[0], foot[1], foot[2] - self._capsule.core

    def _shown(self, foot: Triple, height: float, yaw: float) -> Triple:
        x, y, z = self.settings.centre
        if x or y:
            x, y = turned((x, y), yaw)
        return foot[0] - x, foot[1] - y, height - z


def start_motor(
    settings: MotorSettings,
    world: World,
    gravity: float,
    position: Triple,
    yaw: float,
    velocity: Triple,
    time: float = 0.0,
) -> tuple[Motor, MotorState, list[str]]:
    """A motor, its first state with the soles at or near `position`, and messages for the user.

    `gravity` is the scene's, positive downward. What the character is stuck in is left out of the motor's
    world, and an endless floor is added if nothing is below.
    """
    rise = gravity * settings.gravity_scale
    if not (gravity > 0.0 and rise > 0.0):
        raise SurefootError(
            "There is no gravity to bring the character down. Turn on Gravity in the Scene properties, "
            "point it down, and keep the character's Gravity Scale above zero"
        )
    if not all(isfinite(number) for number in (*position, yaw, *velocity)):
        raise SurefootError(
            "The character's place or speed is not a number. Check its transform and its keys"
        )
    x, y, z = (float(number) for number in position)
    vx, vy, vz = (float(number) for number in velocity)
    dx, dy = turned(settings.centre[:2], yaw)
    start = settle(settings, world, (x + dx, y + dy, z + settings.centre[2]), vz, time)
    motor = Motor(settings, start.world, Gravity(rise, rise * settings.fall_gravity, settings.terminal_speed))
    return motor, motor.placed(start.foot, start.footing, yaw, (vx, vy, vz), time), start.messages


def _along_walls(velocity: Pair, walls: Sequence[Contact]) -> Pair:
    planes = [(*unit((wall.normal[0], wall.normal[1], 0.0)), 0.0) for wall in walls]
    return (nearest_free((*velocity, 0.0), planes, 1e-9) or ZERO)[:2]


def _slope(walls: Sequence[Contact]) -> Pair | None:
    """The horizontal direction out of the wall that most faces up, if any does."""
    x, y, z = max((wall.normal for wall in walls), key=lambda normal: normal[2])
    return unit((x, y, 0.0))[:2] if z > 0.02 else None
