"""Conditions are data picked from menus. Nothing in them is ever run as code."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..schema import Choice, Link, setting

if TYPE_CHECKING:
    from .progress import Place, Progress


class Subject(Choice):
    INPUT = 0, "Input", "The value of an input; for move, how far it is pushed"
    PRESSED = 1, "Input Pressed", "An input went on just now"
    SPEED = 2, "Speed", "Speed over the ground"
    GROUNDED = 3, "Grounded", "The character stands on something"
    VERTICAL_SPEED = 4, "Vertical Speed", "Upward speed; negative when falling"
    TIME_IN_STATE = 5, "Time in State", "Seconds since this state began"
    SKILL_FINISHED = 6, "Skill Finished", "This state's skill is no longer running"
    EVENT = 7, "Event", "A skill has just fired this event"
    TIME_IN_AIR = 8, "Time in Air", "Seconds since the character left the ground"
    SKILL_RUNNING = 9, "Skill Running", "A skill of this name or type is running"


class Test(Choice):
    ON = 0, "Is On", "True, or not zero"
    OFF = 1, "Is Off", "False, or zero"
    ABOVE = 2, "Above", "Greater than the value"
    BELOW = 3, "Below", "Less than the value"


NAMED_SUBJECTS = (Subject.INPUT, Subject.PRESSED, Subject.EVENT, Subject.SKILL_RUNNING)
INPUT_SUBJECTS = (Subject.INPUT, Subject.PRESSED)
COMPARISONS = (Test.ABOVE, Test.BELOW)


@dataclass(frozen=True)
class Condition:
    subject: Subject = setting(Subject.INPUT, "Subject", "What to look at")
    name: str = setting("", "Name", "The input, event or skill to look at", link=Link.SUBJECT)
    test: Test = setting(Test.ON, "Test", "What has to be true of it")
    value: float = setting(0.0, "Value", "The number to compare with, in the subject's own unit")

    def __str__(self) -> str:
        subject = self.subject.label.lower() + (f' "{self.name}"' if self.subject in NAMED_SUBJECTS else "")
        return f"{subject} {self.test.label.lower()}" + (
            f" {self.value:g}" if self.test in COMPARISONS else ""
        )


Check = Callable[["Progress", "Place | None"], bool]


def compiled(condition: Condition) -> Check:
    """A function that tells whether the condition holds. A skill's conditions have no state to look at."""
    read, value = _reader(condition.subject, condition.name), condition.value
    checks: dict[Test, Check] = {
        Test.ON: lambda now, place: read(now, place) != 0,
        Test.OFF: lambda now, place: read(now, place) == 0,
        Test.ABOVE: lambda now, place: read(now, place) > value,
        Test.BELOW: lambda now, place: read(now, place) < value,
    }
    return checks[condition.test]


def _reader(subject: Subject, name: str) -> Callable[["Progress", "Place | None"], float]:
    readers: dict[Subject, Callable[[Progress, Place | None], float]] = {
        Subject.INPUT: lambda now, _: now.inputs.get(name, 0.0),
        Subject.PRESSED: lambda now, _: name in now.pressed,
        Subject.SPEED: lambda now, _: math.hypot(*now.motor.velocity[:2]),
        Subject.GROUNDED: lambda now, _: now.motor.grounded,
        Subject.VERTICAL_SPEED: lambda now, _: now.motor.velocity[2],
        Subject.TIME_IN_STATE: lambda now, place: now.time - place.entered if place else now.time,
        Subject.SKILL_FINISHED: lambda _, place: not place or not place.run or place.run.end is not None,
        Subject.EVENT: lambda now, _: name in now.events,
        Subject.TIME_IN_AIR: lambda now, _: now.time - now.last_grounded,
        Subject.SKILL_RUNNING: lambda now, _: any(
            name == run.skill.name or name in run.skill.types for run in now.roster.running
        ),
    }
    return readers[subject]
