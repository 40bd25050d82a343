"""How a rig's constraints make some bones follow others."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Flag, auto
from functools import cached_property

from ...pose.skeleton import OBJECT, Skeleton


class Pull(Flag):
    """What a constraint takes from its target."""

    OTHER = 0
    TURN = auto()
    PLACE = auto()
    AIM = auto()
    REACH = auto()
    POLE = auto()


@dataclass(frozen=True)
class Tie:
    """One constraint between two bones of a rig."""

    owner: int
    target: int
    pull: Pull
    carries: bool = False
    """The owner goes wherever the target goes, as if it were its child."""
    chain: int = 1
    """How many bones it turns, counting up from the owner; 0 for all."""


@dataclass(frozen=True, eq=False)
class Wiring:
    skeleton: Skeleton
    ties: tuple[Tie, ...] = ()

    @cached_property
    def ties_of(self) -> tuple[list[Tie], ...]:
        """Each bone's own constraints, in order."""
        found: tuple[list[Tie], ...] = tuple([] for _ in self.skeleton.bones)
        for tie in self.ties:
            found[tie.owner].append(tie)
        return found

    @cached_property
    def _inputs(self) -> list[set[int]]:
        found = [{max(bone.parent, OBJECT)} for bone in self.skeleton.bones]
        for tie in self.ties:
            for bone in self.skeleton.lineage(tie.owner)[:-1][: tie.chain or None]:
                found[bone].add(tie.target)
        return found

    def sources(self, bones: Iterable[int]) -> set[int]:
        """The bones, and all that can move them, through parents and constraints."""
        found = set(bones)
        waiting = list(found)
        while waiting:
            new = self._inputs[waiting.pop()] - found
            found |= new
            waiting.extend(new)
        return found - {OBJECT}

    def is_free(self, bone: int) -> bool:
        """Whether the bone's own channels place and turn it, IK aside."""
        return not any(tie.pull & (Pull.TURN | Pull.PLACE | Pull.AIM) for tie in self.ties_of[bone])

    def carriers(self, bone: int) -> list[int]:
        """The bone, what carries it by constraint or else as its parent, and so on to the top."""
        found: list[int] = []
        while bone != OBJECT and bone not in found:
            found.append(bone)
            carrying = (tie.target for tie in self.ties_of[bone] if tie.carries)
            bone = next(carrying, self.skeleton.bones[bone].parent)
        return found

    def leader(self, bone: int) -> int:
        """The last of the bones that this one copies its rotation from; itself if it copies none."""
        seen = set()
        while bone not in seen:
            seen.add(bone)
            bone = next((tie.target for tie in self.ties_of[bone] if Pull.TURN in tie.pull), bone)
        return bone
