"""What a user can set about the capsule and how it moves."""

from dataclasses import dataclass, replace
from math import radians

from ..schema import Choice, Link, Triple, Unit, setting, stored_as

STOPPING_SECONDS = 0.25
SMALLEST = 1e-4


class Feel(Choice):
    NATURAL = 0, "Natural", "Starts, stops, turns and jumps with the weight of a real body"
    SNAPPY = 1, "Snappy", "Answers at once, as in a platform game"


@stored_as("MotorSettings")
@dataclass(frozen=True)
class MotorSettings:
    """The defaults suit a human 1.8 m tall, with legs of 0.83 m."""

    feel: Feel = setting(
        Feel.NATURAL, "Feel", "How much weight the character moves with", since=2, before=Feel.SNAPPY
    )
    agility: float = setting(
        1.0, "Agility", "Multiplies how hard a Natural character speeds up, brakes and turns", low=0.1
    )
    steady_gaits: bool = setting(
        True,
        "Steady Gaits",
        "Calm a Natural character's walks and runs where they bounce or sway more than a heavy body would",
        since=4,
        before=False,
    )
    radius: float = setting(0.3, "Radius", "Radius of the capsule", unit=Unit.LENGTH, low=SMALLEST)
    height: float = setting(1.8, "Height", "Height of the whole capsule", unit=Unit.LENGTH, low=SMALLEST)
    centre: Triple = setting(
        (0.0, 0.0, 0.0),
        "Centre",
        "Offset of the capsule from the soles, for a character that faces -Y",
        unit=Unit.LENGTH,
    )
    skin_width: float = setting(
        0.018, "Skin Width", "Gap kept around the capsule. It never lifts the soles", unit=Unit.LENGTH, low=0
    )
    slope_limit: float = setting(
        radians(45), "Slope Limit", "Steepest ground to stand on", unit=Unit.ANGLE, low=0, high=radians(85)
    )
    step_height: float = setting(0.415, "Step Height", "Tallest step to walk up", unit=Unit.LENGTH, low=0)
    snap_distance: float = setting(
        0.45, "Snap Distance", "Deepest drop to walk down without falling", unit=Unit.LENGTH, low=0
    )
    ground_check_radius: float = setting(
        0.2,
        "Ground Check",
        "How far the character can stand out over a ledge before falling",
        unit=Unit.LENGTH,
        low=0,
    )
    minimum_move: float = setting(
        0.0, "Minimum Move", "Ground moves shorter than this in one tick are ignored", unit=Unit.LENGTH, low=0
    )
    colliders: str = setting(
        "", "Colliders", "Collide with this collection. Empty: all visible objects", link=Link.COLLECTION
    )
    walk_speed: float = setting(1.4, "Walk Speed", "Speed of a walk", unit=Unit.SPEED, low=0)
    run_speed: float = setting(4.5, "Run Speed", "Speed of a run", unit=Unit.SPEED, low=0)
    acceleration: float = setting(
        18.0, "Acceleration", "How quickly it speeds up and stops", unit=Unit.ACCELERATION, low=SMALLEST
    )
    turn_speed: float = setting(radians(540), "Turn Speed /s", "Turn in one second", unit=Unit.ANGLE, low=0)
    air_control: float = setting(
        0.3, "Air Control", "Share of the acceleration left in the air", unit=Unit.FACTOR, low=0, high=1
    )
    air_turn: float = setting(
        0.5, "Air Turn", "Share of the turn speed left in the air", unit=Unit.FACTOR, low=0, high=1
    )
    coyote_time: float = setting(
        0.1, "Coyote Time", "A jump still works for this long after leaving a ledge", unit=Unit.TIME, low=0
    )
    jump_buffer: float = setting(
        0.15, "Jump Buffer", "A jump pressed this long before landing still happens", unit=Unit.TIME, low=0
    )
    gravity_scale: float = setting(1.0, "Gravity Scale", "Multiplies the scene's gravity", low=0)
    variable_jump: bool = setting(False, "Variable Jump", "Releasing the button cuts the jump short")
    fall_gravity: float = setting(1.0, "Fall Gravity", "Multiplies gravity on the way down", low=0.01)
    terminal_speed: float = setting(
        0.0, "Terminal Speed", "Fastest fall. Zero: no limit", unit=Unit.SPEED, low=0
    )
    air_jumps: int = setting(0, "Air Jumps", "Extra jumps allowed before landing", low=0)
    strafe: bool = setting(False, "Strafe", "Keep facing one way while moving, and turn by the turn input")

    def is_run(self, speed: float) -> bool:
        """Whether a speed is nearer to the run's than to the walk's."""
        return 2.0 * speed > self.walk_speed + self.run_speed


def sized(height: float, radius: float, leg: float) -> MotorSettings:
    """Settings for a character of this size, in scene units. `leg` is hip to knee plus knee to ankle."""
    human = MotorSettings()
    radius = min(radius, height / 2)
    step_height = max(0.5 * leg, 0.2 * height)
    pace = leg / 0.83
    return replace(
        human,
        radius=radius,
        height=height,
        skin_width=radius * human.skin_width / human.radius,
        step_height=step_height,
        snap_distance=step_height * human.snap_distance / human.step_height,
        ground_check_radius=radius * human.ground_check_radius / human.radius,
        walk_speed=human.walk_speed * pace,
        run_speed=human.run_speed * pace,
        acceleration=human.run_speed * pace / STOPPING_SECONDS,
    )
