"""A character's clips, each prepared when it is first needed."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..anatomy.rig import Rig
from ..maths.arrays import Array, stretches
from ..model.clip_notes import ClipNote, Contact
from ..model.jump import Jump
from ..pose.clip import Clip
from ..pose.poses import Poses
from . import jump_clips, made_clips
from .in_place import make_clip
from .jump_clips import JumpClips
from .made_gaits import GAITS, made_gait

FRAME_ROUNDING = 0.01
PHASES = {
    "\0take-off": (made_clips.TAKE_OFF, True),
    "\0air": (made_clips.AIR, False),
    "\0landing": (made_clips.LANDING, True),
}
"""The key poses of a made jump, and whether they are on the ground. They are named as made gaits are."""
MADE = {"", *GAITS, *PHASES}
"""The names of the clips that come from no action."""


class Sampled(NamedTuple):
    poses: Poses
    """Evenly spaced, in character space."""
    frames: Array
    """The action's frame for each."""
    duration: float


class Library:
    def __init__(
        self, rig: Rig, load: Callable[[str], Sampled], notes: Iterable[ClipNote], upper_body: Array
    ) -> None:
        """`upper_body` flags the bones on which a clip's upper-body partner plays."""
        self.rig = rig
        self._load = load
        self._notes = {note.clip: note for note in notes}
        self._upper_body = upper_body
        self._clips: dict[tuple[str, bool], Clip] = {}
        self._jumps: dict[tuple[str, ...], JumpClips] = {}

    def clip(self, name: str, cyclic: bool) -> Clip:
        """The action of that name; with no name, the character just stands."""
        if (name, cyclic) not in self._clips:
            self._clips[name, cyclic] = self._prepared(name, cyclic)
        return self._clips[name, cyclic]

    def jump(self, jump: Jump) -> JumpClips:
        names = (jump.take_off, jump.air, jump.landing, jump.whole)
        if names not in self._jumps:
            self._jumps[names] = self._jump_clips(jump)
        return self._jumps[names]

    def found_contacts(self, name: str, cyclic: bool) -> tuple[Contact, ...]:
        """As they are without corrections, for the user to start from."""
        poses, frames, duration = self._load(name)
        contacts = make_clip(self.rig, poses, duration, cyclic).contacts
        return tuple(
            Contact(leg + 1, round(float(frames[first]), 2), round(float(frames[last - 1]), 2))
            for leg, flags in enumerate(contacts.T)
            for first, last in stretches(flags)
        )

    def _prepared(self, name: str, cyclic: bool) -> Clip:
        if name in PHASES:
            return made_clips.made_clip(self.rig, *PHASES[name])
        if name in GAITS and self.rig.legs:
            return made_gait(self.rig, GAITS[name])
        if not name and cyclic and not self.rig.has_idle:
            return made_clips.made_idle(self.rig)
        if not name or name in GAITS:
            return made_clips.made_clip(self.rig, (made_clips.STANDING,), grounded=True)
        poses, frames, duration = self._load(name)
        note = self._notes.get(name, ClipNote())
        if note.upper:
            self._pair(poses, duration, self._load(note.upper))
        clip = make_clip(self.rig, poses, duration, cyclic, cuts_padding=not note.own_contacts)
        if note.own_contacts:
            return replace(clip, contacts=_given_contacts(note.contacts, frames, len(self.rig.legs)))
        return clip

    def _pair(self, poses: Poses, duration: float, upper: Sampled) -> None:
        """The partner is stretched to go round a whole number of times, so that the two loop as one."""
        rounds = max(round(duration / upper.duration), 1) if upper.duration else 1
        fractions = np.linspace(0.0, rounds - 1e-9, len(poses)) % 1.0
        partner = Clip(upper.poses, upper.duration, np.empty(0)).posed(fractions * upper.duration)
        for mine, theirs in zip(poses.arrays[:3], partner.arrays[:3], strict=True):
            mine[:, self._upper_body] = theirs[:, self._upper_body]

    def _jump_clips(self, jump: Jump) -> JumpClips:
        rig = self.rig
        if jump.whole and not jump_clips.whole_flights(rig, self.clip(jump.whole, cyclic=False)):
            return self._jump_clips(replace(jump, air=jump.air or jump.whole, whole=""))
        if jump.whole and not (jump.take_off and jump.air and jump.landing):
            spare = jump_clips.split_whole(rig, self.clip(jump.whole, cyclic=False))
            take_off, air, landing = spare.take_off, spare.air, spare.landing
        else:
            names = zip((jump.take_off, jump.air, jump.landing), PHASES, strict=True)
            take_off, air, landing = (self.clip(name or made, cyclic=False) for name, made in names)
        lift, touch = take_off.duration, 0.0
        if jump.take_off:
            take_off, lift = jump_clips.as_take_off(rig, self.clip(jump.take_off, cyclic=False))
        if jump.air:
            air = jump_clips.as_air(rig, self.clip(jump.air, cyclic=False))
        if jump.landing:
            landing, touch = jump_clips.as_landing(rig, self.clip(jump.landing, cyclic=False))
        return JumpClips(take_off, lift, air, not jump.air, landing, touch)


def _given_contacts(contacts: Iterable[Contact], frames: Array, legs: int) -> Array:
    flags = np.zeros((len(frames), legs), dtype=bool)
    for contact in contacts:
        after, before = frames >= contact.start - FRAME_ROUNDING, frames <= contact.end + FRAME_ROUNDING
        flags[:, contact.leg - 1 : contact.leg] |= (
            after & before if contact.start <= contact.end else after | before
        )[:, None]
    return flags
