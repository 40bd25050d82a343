"""Holds feet during live play, one frame at a time, without knowing where they will go next.

It is a preview: the bake plants them with the whole take known.
"""

import math
from dataclasses import dataclass, field

from mathutils import Quaternion, Vector

from ....anatomy.rig import LimbBones, Rig
from ....collision.world import World
from ....ik.limbs import SOFTNESS
from ....maths.arrays import Array
from ....motor.state import MotorState
from ....pose.poses import Poses
from ....pose.skeleton import OBJECT
from ..contract import Lean
from ..live_body import LiveBody
from .foot_paths import FIRM_TWIST, SWIVEL
from .footprints import HIGHEST_STEP, REACH
from .heels import HIGHEST_HEEL
from .lunges import LUNGE, SAG
from .plants import STRAIN
from .reaching import DEEPEST_DROP

RELEASE_SECONDS = 0.08
MOST_TWIST = float(FIRM_TWIST + SWIVEL)


@dataclass
class _Foot:
    leg: LimbBones
    spot: Vector | None = None
    """The ball's place in the world, while it is planted."""
    level: float = 0.0
    yaw: float = 0.0
    """The body's, when the foot was put down."""
    lifted: bool = False
    """It has let go before its clip has."""
    twist: float = 0.0
    """How far the foot lags behind the body's turn."""
    offset: Vector = field(default_factory=Vector)


class LiveFeet:
    def __init__(self, rig: Rig, world: World, step_height: float, natural: bool) -> None:
        self._rig, self._world, self._drop = rig, world, 0.0
        self._natural = natural
        self._highest = HIGHEST_STEP * step_height
        self._body = LiveBody(rig, [rig.hips_mover])
        self._feet = [_Foot(leg) for leg in rig.legs if self._body.is_plain]

    def hold(
        self, pose: Poses, contacts: Array, motor: MotorState, lean: Lean | None, time: float, dt: float
    ) -> None:
        """Changes the one world-space `pose`, which stands where the `motor` is."""
        if not self._feet:
            return
        self._body.read(pose)
        joints, keep = self._body.joints, math.exp(-dt / RELEASE_SECONDS)
        targets, turns, needed = [], [], 0.0
        upright = Quaternion(lean.turn[0].tolist()).inverted() if lean else Quaternion()
        pivot = Vector(lean.pivot[0].tolist()) if lean else None
        for foot, bears in zip(self._feet, contacts.tolist(), strict=True):
            hip, knee, ankle, ball = (joints[bone].translation for bone in foot.leg.bones[:4])
            foot.lifted = foot.lifted and bears
            down = bears and not foot.lifted
            instep, ball = ankle - ball, ball if pivot is None else pivot + upright @ (ball - pivot)
            self._follow(foot, ball, down, motor, time, keep)
            turns.append(Quaternion((0.0, 0.0, 1.0), foot.twist) @ upright)
            target = ball + foot.offset + turns[-1] @ instep
            trails = (ball - hip).xy.dot(motor.velocity[:2]) < 0.0
            if self._natural and trails:
                lift, roll = self._body.heel_lift(foot.leg, target, 1.0 - SOFTNESS, HIGHEST_HEEL)
                target, turns[-1] = target + lift, roll @ turns[-1]
            reach = max(
                (1.0 - SOFTNESS) * ((knee - hip).length + (ankle - knee).length), (ankle - hip).length
            )
            short = ((target - hip).length - reach) * down
            borne = sum(other.spot is not None for other in self._feet) > 1
            sag = (SAG if borne and trails else LUNGE) * self._rig.leg
            if self._natural and short > sag and foot.offset.xy.length > abs(foot.offset.z):
                # The foot gives way sooner than the hips do.
                foot.spot, foot.lifted, short = None, True, 0.0
            needed = max(needed, short)
            targets.append(target)
        self._drop = min(max(needed, self._drop * keep), DEEPEST_DROP * self._rig.leg)
        moves = self._drop + sum(foot.offset.length for foot in self._feet)
        if lean or moves > 1e-3 * self._rig.leg:
            self._reach(targets, turns)

    def _follow(
        self, foot: _Foot, ball: Vector, down: bool, motor: MotorState, time: float, keep: float
    ) -> None:
        leg, floor = self._rig.leg, motor.soles[2]
        if down and foot.spot is None:
            foot.spot, foot.yaw = ball + foot.offset, motor.yaw + foot.twist
            above = (foot.spot.x, foot.spot.y, floor + self._highest)
            hit = self._world.raycast(above, (0.0, 0.0, -1.0), self._highest + REACH * leg, time)
            foot.level = hit.point[2] if hit else floor
        if not down or foot.spot is None:
            foot.spot, foot.offset, foot.twist = None, foot.offset * keep, foot.twist * keep
            return
        if self._natural:
            foot.twist = min(max(foot.yaw - motor.yaw, -MOST_TWIST), MOST_TWIST)
        away = (foot.spot - ball).xy
        if away.length > STRAIN * leg:
            foot.spot.xy = ball.xy + away * (STRAIN * leg / away.length)
        height = foot.level - floor
        foot.offset = Vector(
            (foot.spot.x - ball.x, foot.spot.y - ball.y, height + (foot.offset.z - height) * keep**3)
        )

    def _reach(self, targets: list[Vector], turns: list[Quaternion]) -> None:
        drop = Vector((0.0, 0.0, self._drop * (self._rig.hips_mover != OBJECT)))
        if drop.z:
            self._body.move(self._rig.hips_mover, -drop)
        for foot, target, turn in zip(self._feet, targets, turns, strict=True):
            self._body.reach(foot.leg, target + drop, turn, SOFTNESS)
