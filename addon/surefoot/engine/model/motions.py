"""The settings of blend spaces, and of blend trees that nest them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ..errors import SurefootError
from ..schema import Choice, Link, Unit, setting, stored_as

SPEED, RIGHT, FORWARD, VERTICAL = SIGNALS = "speed", "right", "forward", "vertical"
"""What the motor offers as coordinates, besides the inputs."""

Point = tuple[float, float]
Weights = tuple[tuple[str, float], ...]


class Space(Choice):
    LINE = 0, "1D", "Blends the two samples on either side of one value"
    PLANE = 1, "2D", "Blends the three samples of the triangle around a point"


@stored_as("Sample")
@dataclass(frozen=True)
class Sample:
    clip: str = setting("", "Clip", "The action at this point", link=Link.ACTION)
    motion: str = setting("", "Or Motion", "Another blend space, in place of a clip", link=Link.MOTION)
    x: float = setting(0.0, "X", "Where it plays alone, in the unit of what drives X")
    y: float = setting(0.0, "Y", "Where it plays alone, in the unit of what drives Y")


@stored_as("Motion")
@dataclass(frozen=True)
class Motion:
    KNOWN_BY = "name"

    name: str = setting("Motion", "Name", "What skills and other motions call it")
    space: Space = setting(Space.LINE, "Space", "How many values drive it")
    x: str = setting(SPEED, "X From", "An input, or speed, right, forward or vertical", link=Link.SIGNAL)
    y: str = setting(FORWARD, "Y From", "An input, or speed, right, forward or vertical", link=Link.SIGNAL)
    smoothing: float = setting(
        0.06, "Smoothing", "How long it takes to follow a change of X and Y", unit=Unit.TIME, low=0.0
    )
    samples: tuple[Sample, ...] = setting((), "Samples", "The clips, and where each plays alone")

    @property
    def signals(self) -> tuple[str, ...]:
        return (self.x,) if self.space is Space.LINE else (self.x, self.y)


def nested(motions: Mapping[str, Motion], name: str, above: tuple[str, ...] = ()) -> Iterator[Motion]:
    """A motion and all within it. Raises on one that is missing or holds itself."""
    if name in above:
        raise SurefootError(f"Motions hold each other in a circle ({' → '.join((*above, name))}): remove one")
    if name not in motions:
        raise SurefootError(f'There is no motion called "{name}". Known: {", ".join(motions) or "none"}')
    yield motions[name]
    for inner in dict.fromkeys(sample.motion for sample in motions[name].samples if sample.motion):
        yield from nested(motions, inner, (*above, name))
