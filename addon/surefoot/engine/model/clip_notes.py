"""What a controller knows about an action besides its keys."""

from dataclasses import dataclass

from ..schema import Link, setting, stored_as


@stored_as("Contact")
@dataclass(frozen=True)
class Contact:
    leg: int = setting(1, "Leg", "Which leg, counted from 1 as under Body", low=1)
    start: float = setting(0.0, "From", "The action's frame on which the foot is put down")
    end: float = setting(
        0.0, "To", "The frame on which it lifts; before From, the contact runs over the loop's end"
    )


@stored_as("ClipNote")
@dataclass(frozen=True)
class ClipNote:
    KNOWN_BY = "clip"

    clip: str = setting("", "Clip", "The action that this is about", link=Link.ACTION)
    upper: str = setting(
        "", "Upper Body", "An action that plays on the upper body along with it", link=Link.ACTION
    )
    own_contacts: bool = setting(
        False, "Own Contacts", "Use the contacts below in place of those that are found"
    )
    contacts: tuple[Contact, ...] = setting((), "Contacts", "When each foot bears weight")
    footwork: bool = setting(
        False,
        "Start, Stop or Turn",
        "Play this clip whenever a Natural character starts, stops or turns on the spot as the clip does",
    )
