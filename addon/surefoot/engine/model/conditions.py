"""Conditions are data picked from menus. Nothing in them is ever run as code."""

from dataclasses import dataclass

from ..schema import Choice, Link, setting, stored_as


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
    ALWAYS = 10, "Always", "Holds whatever happens, until you choose something to look at"


class Test(Choice):
    ON = 0, "Is On", "True, or not zero"
    OFF = 1, "Is Off", "False, or zero"
    ABOVE = 2, "Above", "Greater than the value"
    BELOW = 3, "Below", "Less than the value"


NAMED_SUBJECTS = (Subject.INPUT, Subject.PRESSED, Subject.EVENT, Subject.SKILL_RUNNING)
INPUT_SUBJECTS = (Subject.INPUT, Subject.PRESSED)
COMPARISONS = (Test.ABOVE, Test.BELOW)


@stored_as("Condition")
@dataclass(frozen=True)
class Condition:
    subject: Subject = setting(Subject.INPUT, "Subject", "What to look at")
    name: str = setting("", "Name", "The input, event or skill to look at", link=Link.SUBJECT)
    test: Test = setting(Test.ON, "Test", "What has to be true of it")
    value: float = setting(0.0, "Value", "The number to compare with, in the subject's own unit")

    @property
    def subject_link(self) -> Link | None:
        """What `name` names."""
        others = {Subject.EVENT: Link.EVENT, Subject.SKILL_RUNNING: Link.SKILL}
        return Link.INPUT if self.subject in INPUT_SUBJECTS else others.get(self.subject)

    def __str__(self) -> str:
        subject = self.subject.label.lower() + (f' "{self.name}"' if self.subject in NAMED_SUBJECTS else "")
        return f"{subject} {self.test.label.lower()}" + (
            f" {self.value:g}" if self.test in COMPARISONS else ""
        )
