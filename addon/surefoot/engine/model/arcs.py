"""The settings of Fix Arc."""

from dataclasses import dataclass

from ..schema import setting, stored_as


@stored_as("ArcFix")
@dataclass(frozen=True)
class ArcFix:
    start: int = setting(1, "Start", "The first frame in which to look for a flight")
    end: int = setting(250, "End", "The last frame in which to look for a flight")
    angular_momentum: bool = setting(
        False, "Keep Spin", "Keep angular momentum too: the body turns faster when tucked, and steadily"
    )


@stored_as("ArcFixes")
@dataclass(frozen=True)
class ArcFixes:
    fixes: tuple[ArcFix, ...] = setting((), "Arcs", "The frame ranges whose flights are made ballistic")
