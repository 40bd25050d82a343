"""A rig's body as chains of bones, ready to be laid beside another's."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...anatomy.body import Body, Limb
from ...anatomy.bone_names import JointName, Region, is_neck, is_tail
from ...anatomy.detection.controls import joint_control
from ...anatomy.detection.digits import names_digit
from ...anatomy.detection.stick_figure import StickFigure
from ...anatomy.detection.wiring import Wiring
from ...anatomy.doubles import find_doubles
from ...maths.arrays import TINY, length, rejection, unit
from ...pose.skeleton import OBJECT

_ON_THE_LINE = 0.06
"""How far a twist bone may lie from its segment, of the segment's length."""
_CENTRAL = 0.1
"""A tail's distances to the two hips differ by less than this share of their sum."""
_AT_A_JOINT = 0.1
"""The share of a limb's part, at either end, in which a bone belongs to the joint."""


@dataclass(frozen=True, eq=False)
class Parts:
    """Bones are numbers, and chains run outward from the hips. A missing bone is the object."""

    figure: StickFigure
    wiring: Wiring
    body: Body

    def bone(self, name: str) -> int:
        return self.wiring.skeleton.index.get(name, OBJECT)

    @property
    def hips(self) -> int:
        return self.bone(self.body.hips)

    @property
    def head(self) -> int:
        return self.bone(self.body.head)

    @property
    def limbs(self) -> tuple[Limb, ...]:
        return self.body.legs + self.body.arms

    def between(self, top: int, bottom: int) -> list[int]:
        """Down to and including `bottom`, from below where its line parts from `top`'s."""
        shared = self.figure.tree.lineage(top)
        return [bone for bone in reversed(self.figure.tree.lineage(bottom)) if bone not in shared]

    @cached_property
    def spine(self) -> list[int]:
        """Up to and including the chest, unless the arms hang from the neck, as on a Biped."""
        bones = self.between(self.hips, self.bone(self.body.chest))
        return bones[:-1] if len(bones) > 1 and is_neck(self.body.chest) else bones

    @cached_property
    def neck(self) -> list[int]:
        """Without the head."""
        return self.between([self.hips, *self.spine][-1], self.head)[:-1]

    @cached_property
    def pelvis(self) -> list[int]:
        """What carries both hind legs below the hips, and not the upper body."""
        return [bone for bone in self.leg_carriers if bone not in self.spine]

    @cached_property
    def leg_carriers(self) -> list[int]:
        uppers = [self.bone(leg.upper) for leg in self.body.legs[:2]]
        return self.between(self.hips, self.figure.fork(uppers)) if len(uppers) == 2 else []

    @cached_property
    def doubles(self) -> dict[int, tuple[int, ...]]:
        """For each joint of a limb. They need no pair, since they turn with it."""
        return {
            self.bone(name): doubles
            for limb in self.limbs
            for name, doubles in zip(
                (limb.upper, limb.lower, limb.end),
                find_doubles(self.wiring.skeleton, self.body, limb),
                strict=True,
            )
        }

    @cached_property
    def trunk(self) -> set[int]:
        """With the bones above the hips."""
        return {*self.figure.tree.lineage(self.hips), *self.pelvis, *self.spine, *self.neck, self.head}

    @cached_property
    def tail(self) -> list[int]:
        """By name; else the longest nameless chain that leaves the hips, away from the chest."""
        figure = self.figure
        taken = self.trunk.union(*([*self.girdle(limb), self.bone(limb.upper)] for limb in self.limbs))
        rump = [self.hips, *self.pelvis, *self.spine[:1], figure.parent(self.hips)]
        starts = [child for bone in rump if bone > OBJECT for child in figure.children(bone)]
        chains = [self._outward(figure.path(start)) for start in starts if start not in taken]
        named = [chain for chain in chains if is_tail(figure.name(chain[0]))]
        return max(named or filter(self._could_be_tail, chains), key=len, default=[])

    def _outward(self, chain: list[int]) -> list[int]:
        """A control rig may parent a tail from its tip."""
        first, last = (self.figure.distance(bone, self.hips) for bone in (chain[0], chain[-1]))
        return chain[::-1] if self.figure.is_layered and last < first else chain

    def _could_be_tail(self, chain: list[int]) -> bool:
        figure, said = self.figure, self.figure.hint(chain[0])
        if len(chain) < 3 or len(self.body.legs) < 2 or said.region or said.side:
            return False
        left, right = (figure.distance(chain[1], self.bone(leg.upper)) for leg in self.body.legs[:2])
        chest = [self.hips, *self.spine][-1]
        leaves = figure.distance(chain[-1], chest) > figure.distance(chain[0], chest)
        return leaves and abs(left - right) < _CENTRAL * (left + right)

    def girdle(self, limb: Limb) -> list[int]:
        """Collar bones or hip stubs: what lies between the trunk and the limb."""
        return [
            bone for bone in self.between(self.hips, self.bone(limb.upper))[:-1] if bone not in self.trunk
        ]

    def extremity(self, limb: Limb) -> list[int]:
        """The foot up to its ball, or the hand with any second bone of that name."""
        end, tip = self.bone(limb.end), self.bone(limb.tip)
        if not end or tip:
            return [end, *self.between(end, tip)[:-1]] if end else []
        beyond = self.figure.path(end)[1:2]
        named = [bone for bone in beyond if self.figure.hint(bone).joint == JointName.END]
        return [end, *(bone for bone in named if not names_digit(self.figure.name(bone)))]

    def toes(self, limb: Limb) -> list[int]:
        """From the ball on, for as long as the foot does not split."""
        found = [self.bone(limb.tip)] if limb.tip else []
        while found and len(below := self.figure.children(found[-1])) == 1 and self.figure.children(below[0]):
            found += below
        return [bone for bone in found if self.figure.hint(bone).joint != JointName.MARKER]

    def twists(self, start: int, end: int) -> dict[int, float]:
        """The bones that split the segment between two joints or lie along it, and how far along, 0 to 1."""
        figure = self.figure
        way = figure.heads[end] - figure.heads[start]
        span = max(float(length(way)), TINY)
        beyond = {bone for top in (end, *self.doubles[end]) for bone in figure.tree.branch(top)}
        links, found = self.between(start, end), {}
        for bone in (bone for top in (start, *self.doubles[start]) for bone in figure.tree.branch(top)[1:]):
            offset, said = figure.heads[bone] - figure.heads[start], figure.hint(bone)
            along = float(offset @ way) / span**2
            between = _AT_A_JOINT < along < 1.0 - _AT_A_JOINT
            lies_on = between and length(rejection(offset, unit(way))) < _ON_THE_LINE * span
            is_plain = said.joint != JointName.MARKER and said.region not in (Region.HELPER, Region.ACCESSORY)
            if bone not in beyond and (
                said.joint == JointName.TWIST or (lies_on and (is_plain or bone in links))
            ):
                found[bone] = float(np.clip(along, 0.0, 1.0))
        return found

    def control(self, joint: int) -> int:
        """The bone to key in order to turn the joint: often itself; the object if there is none."""
        return self._known_controls.get(joint) or joint_control(
            self.figure, self.wiring, joint, self.only_twists(joint)
        )

    def only_twists(self, joint: int) -> bool:
        """Whether it is a vertebra that aims at the next, so that a tweak can twist it but no more."""
        return joint in (*self.spine, *self.neck) and not joint_control(self.figure, self.wiring, joint)

    @cached_property
    def _known_controls(self) -> dict[int, int]:
        body = self.body
        names = {body.hips: body.hips_control or body.hips, body.head: body.head_control}
        for limb in self.limbs:
            names |= {limb.upper: limb.upper_control, limb.lower: limb.lower_control}
            names[limb.end] = limb.end_control
        return {self.bone(joint): self.bone(control) for joint, control in names.items() if joint}
