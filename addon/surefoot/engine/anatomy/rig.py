"""A rig as the engine knows it: its skeleton, its body map as bone numbers, and how it stands."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..errors import SurefootError
from ..maths import rotations
from ..maths.arrays import LEVEL, UP, Array, cross, length, transform
from ..maths.placement import FORWARD, yaw_of
from ..pose.kinematics import Joints, Kinematics, head, orientation
from ..pose.poses import Poses
from ..pose.skeleton import OBJECT, Skeleton
from .body import Body, Limb, Side
from .doubles import Doubles, find_doubles
from .skin import NO_SKIN, Skin
from .stand_ins import stand_in_names

LIFTED = 0.06
"""Legs; a foot this far above the other of its pair does not show how it stands."""
NO_TRUNK = 0.15
"""Legs; a head that starts this near the hips does not show which way the trunk goes."""
UPRIGHT = 0.75
"""The sine of the least slope from the hips to the head."""
SPREAD, STRAIGHT = 0.45, 0.9
"""Of an arm's length: how far to the side, and how far from its shoulder, the wrist of a spread arm is."""
LONG_LEGS = 0.36
"""Of the height; a body with shorter legs leans less."""
TOE_OF_INSTEP, TOE_OF_LEG = 0.4, 0.1
"""How far the toes reach past the ball: of the instep or, with no toe bone, of the leg."""
LONG_FOOT, STEEP_FOOT = 0.3, np.sin(np.radians(50.0))
"""The foot below a hock: its least share of thigh and shin, and the sine of its least slope."""


class LimbBones(NamedTuple):
    """A `Limb` as bone numbers. A joint that it lacks is a stand-in."""

    side: Side
    upper: int
    lower: int
    end: int
    ball: int
    """The end itself, where there are no toes."""
    controls: tuple[int, int, int]
    goal: int | None
    doubles: Doubles
    rigid_span: float = 0.0
    """The length at rest of a limb of one bone, which is squashed where another would bend."""

    @property
    def bones(self) -> list[int]:
        doubles = (bone for bones in self.doubles for bone in bones)
        return [self.upper, self.lower, self.end, self.ball, *self.controls, self.goal or OBJECT, *doubles]

    def length(self, joints: Joints) -> Array:
        if self.rigid_span:
            return self.rigid_span * length(joints[self.upper][:, :3, :3].swapaxes(1, 2)).max(axis=1)
        knee = head(joints, self.lower)
        return length(knee - head(joints, self.upper)) + length(head(joints, self.end) - knee)


@dataclass(frozen=True, eq=False)
class RigMap:
    """The parts of a body, before anything about its pose is known."""

    skeleton: Skeleton
    body: Body
    kinematics: Kinematics

    def number(self, *names: str) -> int:
        """The first of `names` that is set; the object if none is."""
        name = next((name for name in names if name), "")
        if name and name not in self.skeleton.index:
            raise SurefootError(
                f'The bone "{name}" is gone: choose another under Body, or press Set Up Character again'
            )
        return self.skeleton.index.get(name, OBJECT)

    @cached_property
    def hips(self) -> int:
        return self.number(self.body.hips)

    @cached_property
    def trunk_top(self) -> int:
        """The head, or the highest that the body has in its place."""
        return self.number(self.body.head, self.body.chest, self.body.hips)

    @cached_property
    def hips_mover(self) -> int:
        """The bone whose location moves the hips. A connected bone's does nothing."""
        lineage = self.skeleton.lineage(self.number(self.body.hips_control, self.body.hips))
        return next(bone for bone in lineage if not self.skeleton.bones[bone].connected)

    @cached_property
    def legs(self) -> list[LimbBones]:
        return [self._chain(limb) for limb in self.body.legs if limb.is_whole]

    @cached_property
    def arms(self) -> list[LimbBones]:
        return [self._chain(limb) for limb in self.body.arms if limb.is_whole]

    @property
    def limbs(self) -> list[LimbBones]:
        return [*self.legs, *self.arms]

    @property
    def limb_bones(self) -> list[int]:
        return [bone for limb in self.limbs for bone in limb.bones]

    @property
    def forelimbs(self) -> list[LimbBones]:
        """Those on the shoulders: a beast's front legs, or else the arms."""
        return self.legs[-2:] if len(self.legs) > 2 else self.arms

    def lower_joints(self, poses: Poses) -> Joints:
        """The joints of the hips and legs."""
        return self.kinematics(
            poses, [self.hips, self.hips_mover, *(b for leg in self.legs for b in leg.bones)]
        )

    def centre(self, joints: Joints) -> Array:
        """The point between the tops of the legs."""
        return np.mean(
            [head(joints, bone) for bone in [leg.upper for leg in self.legs] or [self.hips]], axis=0
        )

    def facing(self, joints: Joints) -> Array | None:
        """The yaw that the hips face; None without a pair of legs."""
        left, right = ([head(joints, bone) for bone in side] for side in self._flanks)
        if not left or not right:
            return None
        return yaw_of(cross(np.mean(left, axis=0) - np.mean(right, axis=0), UP))

    @cached_property
    def _flanks(self) -> list[list[int]]:
        """The tops of the left and of the right legs; or their knees, if all start at one point."""
        tops = {tuple(self.skeleton.bones[leg.upper].rest[:3, 3].round(4)) for leg in self.legs}
        joint = "upper" if len(tops) > 1 else "lower"
        return [[getattr(leg, joint) for leg in self.legs if leg.side is side] for side in _SIDES]

    def _chain(self, limb: Limb) -> LimbBones:
        bones = self.skeleton.bones
        upper, lower, end = (self.number(name) for name in (limb.upper, limb.lower, limb.end))
        stand_ins = {bone.name: number for number, bone in enumerate(bones) if bone.stands_in}
        middle_name, end_name = stand_in_names(limb)
        lower, end = lower or stand_ins[middle_name], end or stand_ins[end_name]
        controls = (
            self.number(limb.upper_control) or upper,
            self.number(limb.lower_control) or lower,
            self.number(limb.end_control) or end,
        )
        span = 0.0 if limb.lower else float(length((bones[end].rest - bones[upper].rest)[:3, 3]))
        goal = self.number(limb.goal) if limb.goal else None
        doubles = find_doubles(self.skeleton, self.body, limb)
        ball = self.number(limb.tip) or end
        return LimbBones(limb.side, upper, lower, end, ball, controls, goal, doubles, span)


_SIDES = (Side.LEFT, Side.RIGHT)


@dataclass(frozen=True, eq=False)
class Rig(RigMap):
    reference: Poses
    """In character space."""
    leg: float
    """Hip to knee plus knee to ankle; half the size of a body with no legs. Thresholds scale with it."""
    skin: Skin = NO_SKIN
    has_idle: bool = True
    """Whether the reference pose is from an idle clip, and so meant to be seen."""

    @cached_property
    def standing(self) -> Joints:
        """Every joint of the reference pose."""
        return self.kinematics(self.reference, range(len(self.skeleton)))

    @cached_property
    def standing_skin(self) -> Array:
        """[point, 3] in the reference pose. There has to be a skin."""
        return self.skin.posed(self.skeleton, self.standing)[0]

    @cached_property
    def skin_height(self) -> float:
        """There has to be a skin."""
        return float(np.ptp(self.standing_skin[:, 2]))

    @cached_property
    def litheness(self) -> float:
        """The share of a person's lean that suits the body: a big trunk on stubby legs would topple."""
        height = self.skin_height if len(self.skin) else 0.0
        return min(self.leg / (LONG_LEGS * height), 1.0) if height else 1.0

    def turn_from_standing(self, joints: Joints, bone: int) -> Array:
        return rotations.multiply(
            orientation(joints, bone), rotations.inverse(orientation(self.standing, bone))
        )

    def skin_below(self, bones: Iterable[int]) -> Array:
        """Flags the points of the skin that are on these bones, or on any that hang from them."""
        flags = np.zeros(len(self.skeleton), dtype=bool)
        flags[[member for bone in bones if bone != OBJECT for member in self.skeleton.branch(bone)]] = True
        return flags[self.skin.owners]

    @cached_property
    def is_upright(self) -> bool:
        """Whether it carries its head above one or two legs, unlike a beast, a bird or a raptor."""
        top = self.number(self.body.head, self.body.chest)
        rise = (head(self.standing, top) - self.centre(self.standing))[0]
        has_trunk = top not in (OBJECT, self.hips) and length(rise) >= NO_TRUNK * self.leg
        return len(self.legs) <= 2 and not (has_trunk and rise[2] < UPRIGHT * length(rise))

    def spreads_arms(self, joints: Joints) -> bool:
        """Whether the first frame has all arms straight out, as in a T-pose or an A-pose."""
        reaches = [
            (head(joints, arm.end) - head(joints, arm.upper))[0] / arm.length(joints)[0] for arm in self.arms
        ]
        outward = [abs(reach[0]) > SPREAD and length(reach) > STRAIGHT for reach in reaches]
        return self.is_upright and bool(outward) and all(outward)

    @cached_property
    def needs_relaxing(self) -> bool:
        """Whether the reference pose is only the one in which the rig was built, or a step of a run."""
        return self.is_mid_stride or (not self.has_idle and self.spreads_arms(self.standing))

    @cached_property
    def is_mid_stride(self) -> bool:
        """Whether a biped with no idle was left with one foot in the air."""
        return not self.has_idle and self.is_upright and self.flat_feet != self.legs

    @cached_property
    def flat_feet(self) -> list[LimbBones]:
        """For each leg, the one of its pair that shows how a foot stands: the pose may be mid-stride."""
        chosen = []
        for number, leg in enumerate(self.legs):
            pair = self.legs[number // 2 * 2 :][:2]
            lowest = min(pair, key=lambda other: head(self.standing, other.end)[0, 2])
            lifted = head(self.standing, leg.end)[0, 2] - head(self.standing, lowest.end)[0, 2]
            chosen.append(lowest if lifted > LIFTED * self.leg else leg)
        return chosen

    @cached_property
    def foot_heights(self) -> Array:
        """[leg, (ankle, ball)]: how high the joints of a standing foot are."""
        heights = [
            [head(self.standing, bone)[0, 2] for bone in (leg.end, leg.ball)] for leg in self.flat_feet
        ]
        return np.array(heights).reshape(-1, 2)

    @cached_property
    def insteps(self) -> list[Array]:
        """For each leg, the way from the ball of a standing foot to its ankle."""
        return [(head(self.standing, leg.end) - head(self.standing, leg.ball))[0] for leg in self.flat_feet]

    def feet(self, joints: Joints) -> Array:
        """[frame, leg, (ankle, ball), 3]"""
        points = np.array([[head(joints, leg.end), head(joints, leg.ball)] for leg in self.legs])
        return np.moveaxis(points.reshape(-1, 2, len(joints[OBJECT]), 3), 2, 0)

    def clearance(self, joints: Joints) -> Array:
        """[frame, leg]: how far the lower of ankle and ball is above its standing height."""
        return self.clearance_of(self.feet(joints))

    def clearance_of(self, feet: Array) -> Array:
        """The same from `feet`. A hock may dip as far as the ball stands before it touches the ground."""
        touching = np.where(self.hocks[:, None], self.foot_heights[:, 1:], self.foot_heights)
        return (feet[..., 2] - touching).min(axis=-1)

    @cached_property
    def hocks(self) -> Array:
        """Flags the legs whose foot is long, and stands on end."""
        flags = []
        for leg, flat, foot in zip(self.legs, self.flat_feet, self.insteps, strict=True):
            is_long = length(foot) > LONG_FOOT * flat.length(self.standing)[0]
            flags.append(leg.end != leg.goal and is_long and foot[2] > STEEP_FOOT * length(foot))
        return np.array(flags, dtype=bool)

    def toe_tips(self, joints: Joints) -> Array:
        """[frame, leg, 3]: a point of the sole ahead of the ball, which dips first when a foot hangs."""
        tips = [transform(joints[leg.ball], tip) for leg, tip in zip(self.legs, self._toe_tips, strict=True)]
        return np.stack(tips, axis=1)

    @cached_property
    def _toe_tips(self) -> list[Array]:
        tips = []
        for leg, flat, (_, height) in zip(self.legs, self.flat_feet, self.foot_heights, strict=True):
            ball = head(self.standing, leg.ball)[0]
            instep = (ball - head(self.standing, leg.end)[0]) * LEVEL
            ahead = TOE_OF_INSTEP * instep if leg.ball != leg.end else TOE_OF_LEG * self.leg * FORWARD
            # A lifted foot does not show where its sole is; its ball has to do.
            tip = ball + ahead - height * UP if flat == leg else ball
            tips.append(transform(np.linalg.inv(self.standing[leg.ball][0]), tip))
        return tips
