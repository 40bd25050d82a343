"""Looks at a character's skin in a few frames of some motion, and says what is plainly wrong with it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..maths.arrays import GOLDEN, Array, length, transform
from ..maths.placement import FORWARD, Placement
from ..pose.kinematics import head
from ..pose.poses import Poses
from ..pose.skeleton import OBJECT
from .loose import loose_bones
from .rig import Rig

LOOKS, SLOW_LOOKS = 24, 8
"""Frames that are looked at: on a plain rig, and on one that only Blender can pose."""

# Shares of the skin's height.
OFF_FLOOR = 0.05
PARTED = 0.15
SOLES = 0.06

STRIDING = 0.5
"""Legs a second, from which the legs have to move."""
FEWEST_STRIDING = 5
FROZEN = 0.06
"""Legs; a foot that strays less from its place under the body does not step."""
CLEARLY_BEHIND = 0.06
"""Legs by which toes, or the head of a beast, have to be on the wrong side to count."""

GroundUnder = Callable[[Array, Array], Array]
"""From points [n, 3] and the numbers of their frames to the ground's height there; nan over a drop."""


class Performance(NamedTuple):
    """Some motion of a rig, and what it was meant to be."""

    poses: Poses
    frames: Array
    """The number by which the user knows each."""
    path: Placement
    """Where the soles should be in each, and the way that the body should face."""
    grounded: Array
    speeds: Array
    """How fast it goes forward over the ground."""
    ground: GroundUnder | None = None
    """Without it, the ground is at the height of the path."""


def inspect(rig: Rig, shown: Performance, only_lasting: bool = False) -> list[str]:
    """A message for each fault that is seen; none for a rig with no skin, where nothing is measured.

    With `only_lasting`, skin that is in the floor on just some frames is let pass.
    """
    if not len(rig.skin) or not len(shown.poses):
        return []
    is_plain = not any(bone.constrained for bone in rig.skeleton.bones)
    looks = np.unique(
        (np.arange(LOOKS if is_plain else SLOW_LOOKS) * GOLDEN % 1.0 * len(shown.poses)).astype(int)
    )
    sight = _Sight(rig, shown, looks)
    return [*sight.floor(only_lasting), *sight.front(), *sight.legs(), *sight.parts()]


class _Sight:
    def __init__(self, rig: Rig, shown: Performance, looks: Array) -> None:
        self._rig, self._shown, self._looks, skin = rig, shown, looks, rig.skin
        joints = rig.kinematics(shown.poses[looks], [rig.hips, *skin.bones])
        self._points, self._hips = skin.posed(rig.skeleton, joints), joints[rig.hips]
        self._standing = rig.standing_skin
        self._height = rig.skin_height
        self._grounded = shown.grounded[looks]
        self._striding = self._grounded & (shown.speeds[looks] > STRIDING * rig.leg)

    def floor(self, only_lasting: bool) -> Iterator[str]:
        """Hands and what they hold may go where they like."""
        rig, shown, looks = self._rig, self._shown, self._looks[self._grounded]
        body = np.flatnonzero(~rig.skin_below([arm.end for arm in rig.arms]))
        if not len(looks) or not len(body):
            return
        points = self._points[self._grounded][:, body]
        lowest = points[..., 2].argmin(axis=1)
        feet = points[np.arange(len(looks)), lowest]
        ground = shown.ground(feet, looks) if shown.ground else shown.path.position[looks, 2]
        gaps = (feet[:, 2] - ground) / self._height
        if np.isnan(gaps).all():
            return
        deepest = int(np.nanargmin(gaps))
        if (np.nanmax(gaps) if only_lasting else gaps[deepest]) < -OFF_FLOOR:
            yield (
                f'The skin of "{self._name(body[lowest[deepest]])}" sinks {-gaps[deepest]:.0%} of the height '
                f"into the floor on frame {shown.frames[looks[deepest]]:.0f}: under Body, raise Sole Depth "
                "or turn on Keep Above Floor"
            )
        elif gaps[deepest] > OFF_FLOOR and len(looks) >= min(FEWEST_STRIDING, len(shown.poses)):
            yield (
                f"It floats {gaps[deepest]:.0%} of its height above the floor, as on frame "
                f"{shown.frames[looks[deepest]]:.0f}: lower Sole Depth under Body"
            )

    def front(self) -> Iterator[str]:
        behind = self._lead() < -CLEARLY_BEHIND * self._rig.leg
        if self._striding.any() and behind and not self._knees_lead():
            frame = self._frame(self._striding)
            yield f"It seems to walk backwards, as on frame {frame}: press Turn Round under Body"

    def legs(self) -> Iterator[str]:
        rig, looks = self._rig, self._looks[self._striding]
        if len(looks) < FEWEST_STRIDING:
            return
        frame = self._frame(self._striding)
        if not rig.legs:
            yield f"It glides, as on frame {frame}, since no legs were found: use Set Legs under Body"
            return
        back = rig.standing[rig.hips] @ np.linalg.pinv(self._hips[self._striding])
        for leg in rig.legs:
            own = np.flatnonzero(rig.skin_below([leg.upper, leg.end]))
            if len(own):
                sole = transform(back, self._points[self._striding, own[self._standing[own, 2].argmin()]])
                if length(np.ptp(sole[:, :2], axis=0)) < FROZEN * rig.leg:
                    yield (
                        f'The leg "{rig.skeleton.bones[leg.upper].name}" does not step, as on frame {frame}: '
                        "choose another walk, or use Set Legs under Body"
                    )
                    return

    def parts(self) -> Iterator[str]:
        """Only a bone that neither hangs from the hips nor is placed with a limb can be left behind."""
        rig, bones = self._rig, self._rig.skeleton.bones
        on_body = rig.skin_below([rig.hips_mover])
        for top in loose_bones(rig):
            own = rig.skin_below([top])
            middle, before = self._points[:, own].mean(axis=1), self._standing[own].mean(axis=0)
            gaps = length(self._points[:, on_body] - middle[:, None]).min(axis=1)
            gaps = (gaps - length(self._standing[on_body] - before).min()) / self._height
            if gaps.max() > PARTED:
                yield (
                    f'"{bones[top].name}" is left {gaps.max():.0%} of the height behind on frame '
                    f"{self._frame(gaps == gaps.max())}: parent it to the body, or make it the IK Goal of "
                    "its limb under Body"
                )

    def _lead(self) -> float:
        """How far ahead the parts are that should be: the head of a beast, and otherwise the toes."""
        rig = self._rig
        if not rig.is_upright and (face := rig.skin_below([rig.number(rig.body.head)])).any():
            return float((self._standing[face].mean(axis=0) - rig.centre(rig.standing)[0]) @ FORWARD)
        soles = self._standing[:, 2] < self._standing[:, 2].min() + SOLES * self._height
        feet = [(self._standing[soles & rig.skin_below([leg.upper, leg.end])], leg) for leg in rig.legs[:2]]
        leads = [(skin - head(rig.standing, leg.end)) @ FORWARD for skin, leg in feet if len(skin)]
        return max((0.5 * float(lead.min() + lead.max()) for lead in leads), default=0.0)

    def _knees_lead(self) -> bool:
        """Whether an upright body's knees are clearly bent forward, which outweighs its feet's shape."""
        rig = self._rig
        joints = (
            [head(rig.standing, bone)[0] for bone in (leg.upper, leg.lower, leg.end)] for leg in rig.legs
        )
        leads = [(knee - 0.5 * (hip + ankle)) @ FORWARD for hip, knee, ankle in joints]
        return rig.is_upright and min(leads, default=0.0) > CLEARLY_BEHIND * rig.leg

    def _name(self, point: int) -> str:
        bone = int(self._rig.skin.owners[point])
        return self._rig.skeleton.bones[bone].name if bone != OBJECT else "the object"

    def _frame(self, flags: Array) -> str:
        return f"{self._shown.frames[self._looks[flags][0]]:.0f}"
