"""Lets the user correct a clip's foot contacts."""

from dataclasses import replace

from ...engine.errors import SurefootError
from ...engine.model.clip_notes import ClipNote
from ...engine.model.skills import Repeat
from ...engine.schema import Link, linked
from ..data import properties
from ..data.store import active_item, store_of
from .sessions import Session


def fill_in_contacts(session: Session) -> int:
    """Writes the contacts that are found into the selected clip note. Returns how many there are."""
    stored = active_item(store_of(session.rig).controller, "clips")
    if stored is None or stored.clip is None:
        raise SurefootError("Choose the clip in a clip note first")
    note, character = properties.read(stored, ClipNote), session.bound.character
    cycles = [skill.clip for skill in character.skills.values() if skill.repeat is Repeat.LOOP]
    cycles += [clip for motion in character.controller.motions for clip in linked(motion, Link.ACTION)]
    contacts = character.library.found_contacts(note.clip, cyclic=note.clip in cycles)
    properties.write(stored, replace(note, own_contacts=True, contacts=contacts))
    return len(contacts)
