"""The motor: a pure step from one state to the next."""

from collections.abc import Sequence
from functools import cached_property
from math import hypot, inf, isfinite

from ..collision.world import STILL, World
from ..errors import SurefootError
from ..maths.arrays import Array
from ..maths.geometry import UP, ZERO, Pair, along, minus, nearest_free, unit
from ..schema import Triple
from .ballistics import Gravity
from .capsule import Capsule, CapsuleContact
from .flight import Flight, fly
from .floating import drift, floating_velocity
from .path import sample_path
from .platforms import carried, ride, turned
from .settings import MotorSettings
from .soles import climb, followed, ground_shown
from .start import settle, standing
from .state import Footing, Ground, MotorState, MoveCommand, Soles
from .steering import air_velocity, ground_velocity, heading
from .walking import shuffle, walk

__all__ = ["Ground", "Motor", "MotorState", "MoveCommand", "start_motor"]


class Motor:
    """Steps a capsule through one world. It holds nothing that changes: all of that is in the state."""

    def __init__(self, settings: MotorSettings, world: World, gravity: Gravity) -> None:
        self.settings = settings
        self.world = world
        self.gravity = gravity
        self._capsule = Capsule(settings, world)

    def step(self, state: MotorState, drive: MoveCommand, time: float, dt: float) -> MotorState:
        """The state `dt` seconds after `time`."""
        footing = state.footing
        if drive.launch is None and (drive.climb is not None or state.ground is Ground.FLOATING):
            return self._step_afloat(state, drive, time, dt)
        if footing is None or drive.launch is not None:
            return self._step_in_air(state, drive, time, dt)
        velocity = ground_velocity(self.settings, state.velocity, drive, dt)
        if footing.mover != STILL:
            return self._step_on_platform(state, footing, drive, velocity, time, dt)
        yaw = heading(self.settings, state.yaw, drive, False, dt)
        if velocity == (0.0, 0.0) and yaw == state.yaw and self.world.movers is None and _is_at_rest(state):
            return state
        return self._walked(state, footing, velocity, yaw, ZERO, time + dt, dt)

    def can_glide(self, state: MotorState, time: float, seconds: float) -> bool:
        """Whether it is on level ground where nothing moves, with nothing near it for that long."""
        footing, spring, (x, y, z) = state.footing, state.spring, state.position
        if (
            not (footing and spring)
            or footing.perched
            or footing.normal[2] < 1.0 - 1e-12
            or self.world.movers
        ):
            return False
        if spring.lag or state.blocker or state.touchdown is not None:
            return False
        ahead = along((x, y, z + self._capsule.core), state.velocity, seconds)
        return state.velocity == ZERO or self._capsule.rests_in_the_open(ahead, UP, time)

    @staticmethod
    def glided(state: MotorState, dt: float) -> MotorState:
        """A `step` at an even velocity, for as long as `can_glide` has promised."""
        (x, y, z), (soles_x, soles_y, soles_z), (vx, vy, _) = state[:3]
        x, y, soles_x, soles_y = x + vx * dt, y + vy * dt, soles_x + vx * dt, soles_y + vy * dt
        return MotorState((x, y, z), (soles_x, soles_y, soles_z), *state[2:]) if vx or vy else state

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
        capsule, wedged = self._capsule, state.ground is Ground.WEDGED
        move = (velocity[0] * dt, velocity[1] * dt)
        if hypot(*move) < self.settings.minimum_move:
            move = (0.0, 0.0)
        x, y, z = state.position
        start = (x, y, z + capsule.core + shift[2])
        advance = shuffle if wedged else walk
        foot, found, walls, wedged = advance(
            capsule, start, footing, (move[0] + shift[0], move[1] + shift[1]), end
        )
        spring, is_level = state.spring, footing.normal == UP and not (footing.perched or shift[2])
        if (
            found is footing
            and is_level
            and not (walls or wedged)
            and spring
            and spring[1:] == (UP, 0.0, 0.0)
        ):
            # Most ticks are on open, level ground, where the soles have nothing to follow.
            position, soles = (foot[0], foot[1], z), self._shown(foot, spring.ground, yaw)
            return MotorState(
                position, soles, (*velocity, 0.0), yaw, Ground.GROUNDED, found, spring, state.carry
            )
        blocker = ""
        if walls:
            velocity, blocker = _along_walls(velocity, walls), walls[0].face.name
            move = (foot[0] - x - shift[0], foot[1] - y - shift[1])
        if found is None:
            return self._left_ground(
                state, foot, (*velocity, climb(footing.normal, velocity)), yaw, blocker, dt
            )
        if wedged or (found is footing and not found.perched and not walls):
            ground = Soles(foot[2] - capsule.radius / found.normal[2], found.normal)
        else:
            ground = ground_shown(capsule, foot, found, move, end)
        spring = followed(capsule, state.spring or ground, ground, (*move, shift[2]), dt)
        return MotorState(
            self._position(foot),
            self._shown(foot, spring.ground + spring.lag, yaw),
            (*velocity, climb(found.normal, velocity)),
            yaw,
            Ground.WEDGED if wedged else Ground.GROUNDED,
            found,
            spring,
            state.carry,
            ZERO,
            blocker,
        )

    def _left_ground(
        self, state: MotorState, foot: Triple, velocity: Triple, yaw: float, blocker: str, dt: float
    ) -> MotorState:
        soles = self._shown(foot, state.soles[2] + self.settings.centre[2] + velocity[2] * dt, yaw)
        return MotorState(
            self._position(foot), soles, velocity, yaw, Ground.AIRBORNE, carry=state.carry, blocker=blocker
        )

    def _step_on_platform(
        self, state: MotorState, footing: Footing, drive: MoveCommand, velocity: Pair, time: float, dt: float
    ) -> MotorState:
        x, y, z = state.position
        point = (x, y, state.spring.ground if state.spring else z)
        shift, turn = ride(self.world, footing.mover, point, time, time + dt)
        yaw = heading(self.settings, state.yaw + turn, drive, False, dt)
        footing = footing._replace(point=along(footing.point, shift, 1.0))
        after = self._walked(state, footing, velocity, yaw, shift, time + dt, dt)
        carry, platform = carried(state.carry, point, shift, turn), along(ZERO, shift, 1.0 / dt)
        if after.grounded:
            return after._replace(carry=carry, platform_velocity=platform)
        soles, own = along(after.soles, UP, shift[2]), after.velocity
        return after._replace(carry=carry, soles=soles, velocity=along(own, platform, 1.0))

    def _step_in_air(self, state: MotorState, drive: MoveCommand, time: float, dt: float) -> MotorState:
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

    def _step_afloat(self, state: MotorState, drive: MoveCommand, time: float, dt: float) -> MotorState:
        velocity = floating_velocity(self.settings, state.velocity, drive, dt)
        yaw = heading(self.settings, state.yaw, drive, True, dt)
        start = along(state.position, UP, self._capsule.core)
        flight = drift(self._afloat, start, velocity, dt, time + dt)
        foot, walls = flight.foot, flight.walls
        soles = self._shown(foot, state.soles[2] + self.settings.centre[2] + foot[2] - start[2], yaw)
        after = MotorState(
            self._position(foot), soles, flight.velocity, yaw, Ground.FLOATING, carry=state.carry
        )
        after = after._replace(blocker=walls[0].face.name if walls else "")
        return self._landed(after, flight, flight.footing, drive, time, dt) if flight.footing else after

    @cached_property
    def _afloat(self) -> Capsule:
        """The endless floor is there only to stop a fall."""
        return Capsule(self.settings, World(self.world.colliders, self.world.movers))

    def _landed(
        self, flown: MotorState, flight: Flight, footing: Footing, drive: MoveCommand, time: float, dt: float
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


def _is_at_rest(state: MotorState) -> bool:
    settled = state.spring is not None and state.spring.lag == state.spring.lag_speed == 0.0
    return settled and state.velocity == ZERO and state.touchdown is None and not state.blocker


def _along_walls(velocity: Pair, walls: Sequence[CapsuleContact]) -> Pair:
    planes = [(*unit((wall.normal[0], wall.normal[1], 0.0)), 0.0) for wall in walls]
    return (nearest_free((*velocity, 0.0), planes, 1e-9) or ZERO)[:2]


def _slope(walls: Sequence[CapsuleContact]) -> Pair | None:
    """The horizontal direction out of the wall that most faces up, if any does."""
    x, y, z = max((wall.normal for wall in walls), key=lambda normal: normal[2])
    return unit((x, y, 0.0))[:2] if z > 0.02 else None
