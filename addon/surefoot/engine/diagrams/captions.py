"""What each arrow says of its conditions, and where."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..model.conditions import COMPARISONS, NAMED_SUBJECTS, Condition, Subject, Test
from ..model.machines import Transition
from ..model.motions import Point
from .grid import Cell, Rect

SHORT_NAMES = {
    Subject.SPEED: "speed",
    Subject.GROUNDED: "grounded",
    Subject.VERTICAL_SPEED: "rising",
    Subject.TIME_IN_STATE: "time",
    Subject.SKILL_FINISHED: "done",
    Subject.TIME_IN_AIR: "in air",
}
NOT = "not"
LETTER, LINE, LONGEST = 0.52, 1.15, 16
"""The width of a letter and the height of a line, in cells; and the most letters in a line."""
MOST_LINES = 3
ON_BOX, ON_ARROW, ON_TIP, FROM_TIP = 6.0, 1.0, 8.0, 0.03
"""What a place pays: for the area that it covers, for each cell of arrow, and for each cell from its tip."""

Box = tuple[float, float, float, float]


class Caption(NamedTuple):
    lines: tuple[str, ...]
    box: Box
    """Left, top, right and bottom."""


def caption_lines(way: Transition, word: Callable[[str], str] = str) -> tuple[str, ...]:
    """One for each condition. `word` translates those words that are not the user's."""
    lines = [
        _short(condition, word) for condition in way.conditions if condition.subject is not Subject.ALWAYS
    ]
    lines += [f"× {way.exit_time:g}"] if way.exit_time else []
    return (*lines[: MOST_LINES - 1], "…") if len(lines) > MOST_LINES else tuple(lines)


def _short(condition: Condition, word: Callable[[str], str]) -> str:
    subject = condition.subject
    text = (
        (condition.name or "?")
        if subject in NAMED_SUBJECTS
        else word(SHORT_NAMES.get(subject, subject.label))
    )
    text = f"↓{text}" if subject is Subject.PRESSED else text
    if condition.test in COMPARISONS:
        return f"{text} {'>' if condition.test is Test.ABOVE else '<'} {condition.value:g}"
    return f"{word(NOT)} {text}" if condition.test is Test.OFF else text


def place_captions(
    texts: Sequence[tuple[str, ...]], arrows: Sequence[Sequence[Cell]], solid: Sequence[Rect], size: Cell
) -> tuple[Caption | None, ...]:
    """Each sits on its own arrow, where it hides least. Short arrows have the least choice, and go first."""
    cells = [list(_cells(arrow)) for arrow in arrows]
    taken: list[Box] = [(rect.left, rect.top, rect.right, rect.bottom) for rect in solid]
    placed: dict[int, Caption] = {}
    for number in sorted((at for at, lines in enumerate(texts) if lines), key=lambda at: len(cells[at])):
        others = [cell for at, route in enumerate(cells) if at != number for cell in route]
        tips = [cell for route in cells for cell in (route[0], *route[-2:])]
        costs = {
            box: ON_BOX * sum(_overlap(box, other) for other in taken)
            + ON_ARROW * sum(covers(box, cell) for cell in others)
            + ON_TIP * sum(covers(box, cell) for cell in tips)
            + FROM_TIP * steps
            for steps, cell in enumerate(reversed(cells[number]))
            for box in _boxes_at(cell, texts[number], size)
        }
        placed[number] = Caption(texts[number], min(costs, key=costs.__getitem__))
        taken.append(placed[number].box)
    return tuple(placed.get(number) for number in range(len(texts)))


def _boxes_at(cell: Cell, lines: tuple[str, ...], size: Cell) -> Iterator[Box]:
    """Over the cell, and touching it from each side; never off the picture."""
    letters = max(sum(1 if letter.isascii() else 2 for letter in line) for line in lines)
    width, height = LETTER * min(letters, LONGEST) + 0.5, LINE * len(lines) + 0.1
    for across, down in ((0.5, 0.5), (0.5, 1.0), (0.5, 0.0), (0.0, 0.5), (1.0, 0.5)):
        left = max(min(cell[0] - across * width, size[0] - width), 0.0)
        top = max(min(cell[1] - down * height, size[1] - height), 0.0)
        yield left, top, left + width, top + height


def _cells(route: Sequence[Cell]) -> Iterator[Cell]:
    yield route[0]
    for (x, y), (to_x, to_y) in pairwise(route):
        steps = abs(to_x - x) + abs(to_y - y)
        yield from (
            (x + (to_x - x) * at // steps, y + (to_y - y) * at // steps) for at in range(1, steps + 1)
        )


def covers(box: Box, point: Point) -> bool:
    return box[0] <= point[0] <= box[2] and box[1] <= point[1] <= box[3]


def _overlap(one: Box, other: Box) -> float:
    width, height = (min(one[at + 2], other[at + 2]) - max(one[at], other[at]) for at in (0, 1))
    return max(width, 0.0) * max(height, 0.0)
