"""A controller together with the rig and clips that it drives, ready to simulate."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

from ..anatomy.rig import Rig
from ..clips.blend_space import BlendSpace
from ..clips.library import Library
from ..clips.steadying import steadied
from ..model.controller import Controller
from ..model.layers import Layer
from ..model.motions import nested
from ..model.navigation import Medium
from ..model.skills import Skill, resolve_skills
from ..model.take import Swap
from ..motor.handling import Handling, handling_of
from ..motor.settings import Feel
from ..pose.clip import Clip, Step
from ..pose.kinematics import head
from ..schema import Link, Names, Setting, mapped

GAIT_TYPES = ("walk", "run")


@dataclass(frozen=True, eq=False)
class Character:
    controller: Controller
    library: Library
    _variants: dict[tuple[Swap, ...], "Character"] = field(default_factory=dict, init=False, repr=False)
    _steadied: dict[str, Clip] = field(default_factory=dict, init=False, repr=False)

    def swapped(self, swaps: tuple[Swap, ...]) -> "Character":
        """With other clips in its skills and motions."""
        names = {swap.clip: swap.instead for swap in swaps if swap.clip and swap.instead}

        def change(entry: Setting, value: Any) -> Any:
            return names.get(value, value) if entry.spec.link is Link.ACTION else value

        if names and swaps not in self._variants:
            controller = replace(mapped(self.controller, change), clips=self.controller.clips)
            self._variants[swaps] = Character(controller, self.library)
        return self._variants.get(swaps, self)

    def clip(self, name: str, cyclic: bool) -> Clip:
        """As its skills play it, which for a walk or a run may be steadier than it was made."""
        if not (cyclic and name in self._gaits_to_steady):
            return self.library.clip(name, cyclic)
        if name not in self._steadied:
            idle = self.skills.get(self.controller.idle)
            gait, stance = (self.library.clip(one, cyclic) for one in (name, idle.clip if idle else ""))
            self._steadied[name] = steadied(self.rig, gait, stance)
        return self._steadied[name]

    @property
    def rig(self) -> Rig:
        return self.library.rig

    @cached_property
    def step_of(self) -> Callable[[str], Step | None]:
        """How the cycle of that name steps as it plays. It is asked on most ticks."""
        return cache(lambda name: self.clip(name, cyclic=True).step)

    @cached_property
    def is_natural(self) -> bool:
        return self.controller.motor.feel is Feel.NATURAL

    @cached_property
    def walks(self) -> bool:
        """Whether it gets about on foot, and so neither flies nor swims."""
        return self.controller.navigation.medium is Medium.WALK

    @cached_property
    def handling(self) -> Handling:
        rig = self.rig
        overhang = max((abs(float(head(rig.standing, leg.upper)[0, 1])) for leg in rig.legs), default=0.0)
        return handling_of(self.controller.motor, rig.leg, overhang * (len(rig.legs) > 2))

    @cached_property
    def skills(self) -> dict[str, Skill]:
        return resolve_skills(self.controller.skills)

    @cached_property
    def spaces(self) -> dict[str, BlendSpace]:
        return {motion.name: BlendSpace(motion) for motion in self.controller.motions}

    @cached_property
    def layers(self) -> tuple[Layer, ...]:
        return self.controller.layers or (Layer("Body"),)

    @cached_property
    def whole_body(self) -> Names:
        return tuple(layer.name for layer in self.layers if layer.whole_body or layer is self.layers[0])

    @cached_property
    def _gaits_to_steady(self) -> set[str]:
        if not (self.is_natural and self.walks and self.controller.motor.steady_gaits and self.rig.legs):
            return set()
        motions = {motion.name: motion for motion in self.controller.motions}
        gaits = [skill for skill in self.skills.values() if skill.is_in(GAIT_TYPES)]
        spaces = (motion for skill in gaits if skill.motion for motion in nested(motions, skill.motion))
        return {skill.clip for skill in gaits} | {one.clip for space in spaces for one in space.samples}
