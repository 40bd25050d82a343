"""Prepares each clip once, for all characters and bakes that would get the same result.

A clip is kept under a digest of all that it is made from. Nothing has to report an edit, an undo or a
rename, which Blender would not do for an action that is not playing, and no Blender data is held.
"""

import hashlib
import io
import math
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from bpy.types import Action, Object

from ...engine.anatomy.rig import Rig
from ...engine.clips.library import MADE, Library, Sampled
from ...engine.clips.masks import bone_mask
from ...engine.errors import SurefootError
from ...engine.maths.placement import Placement
from ...engine.model.clip_notes import ClipNote
from ...engine.model.controller import Controller
from ...engine.model.layers import Layer
from ...engine.pose.clip import Clip
from ...engine.pose.poses import Poses
from ...engine.recent import RecentCache
from ...engine.schema import Link
from ..actions.read import sample_action
from ..actions.slots import sampled_span
from ..data.properties import find
from ..handlers import Handlers
from ..rig.mount import Mount
from .clip_content import clip_content

SAMPLES_PER_SECOND = 120
"""At least; a multiple of 24, 30 and 60, so that the frames of all three are sampled exactly."""
LONGEST_CLIP = 1200.0
"""Seconds."""
MOST_BYTES = 128_000_000
"""Of poses, beyond which the least recently used go. A clip that has played holds as much again."""

Kept = TypeVar("Kept", Clip, Sampled)


def bytes_of(kept: Clip | Sampled) -> int:
    return sum(array.nbytes for array in kept.poses.arrays)


_kept = RecentCache(MOST_BYTES, bytes_of)
_handlers = Handlers()


def find_action(name: str) -> Action:
    action = find(Link.ACTION, name)
    if action is None:
        raise SurefootError(f'There is no action called "{name}": import it, or choose another clip')
    return action


@dataclass(frozen=True, eq=False)
class ClipReader:
    """Samples a character's actions into character space."""

    armature: Object
    rig: Rig
    mount: Mount
    home: Placement
    unkeyed: Poses
    """The values of the channels that an action does not key."""
    clip_rate: float

    def read(self, name: str) -> Sampled:
        action = find_action(name)
        first, last = sampled_span(action)
        if last - first > LONGEST_CLIP * self.clip_rate:
            raise SurefootError(
                f'"{name}" ends on frame {last:.0f}, and a clip may last {LONGEST_CLIP / 60:.0f} minutes: '
                "give the action a shorter manual frame range"
            )
        per_frame = math.ceil(SAMPLES_PER_SECOND / self.clip_rate - 1e-3)
        frames = np.linspace(first, last, round((last - first) * per_frame + 0.01) + 1)
        poses = sample_action(action, self.armature, self.rig.skeleton, frames, self.unkeyed)
        poses = self.home.inverse().place(self.mount.to_world(poses))
        return Sampled(poses, frames, round((last - first) / self.clip_rate, 6))

    def digest(self) -> bytes:
        """Of all that a clip depends on besides its action. It does not tell copies of a character apart."""
        skeleton = self.rig.skeleton
        owners = list(dict.fromkeys(extra.owner for extra in skeleton.extras))
        extras = [(bool(extra.owner), owners.index(extra.owner), *extra[1:]) for extra in skeleton.extras]
        placed = self.mount, self.home.position, self.home.yaw
        return _digest(skeleton.bones, extras, self.rig.body, placed, self.unkeyed.arrays, self.clip_rate)


class SharedLibrary(Library):
    """A library whose clips outlive it, and must not be changed."""

    def __init__(self, reader: ClipReader, controller: Controller, plain: bool) -> None:
        """Unless the rig is `plain`, constraints and drivers may read anything, so only samples are kept."""
        upper_body = [layer for layer in controller.layers[1:] if layer.whole_body] or [Layer()]
        mask = bone_mask(upper_body[0], reader.rig) > 0.0
        super().__init__(reader.rig, reader.read if plain else self._sampled, controller.clips, mask)
        self._reader, self._plain, self._setting = reader, plain, reader.digest()

    def _prepared(self, name: str, cyclic: bool) -> Clip:
        prepare = super()._prepared
        if not self._plain:
            return prepare(name, cyclic)
        note = self._notes.get(name, ClipNote())
        paired = (self._content(note.upper), self._upper_body) if note.upper else None
        key = _digest(self._setting, self._content(name), cyclic, note, paired)
        return _recall(key, lambda: prepare(name, cyclic))

    def _sampled(self, name: str) -> Sampled:
        sampled = _recall(_digest(self._setting, self._content(name)), lambda: self._reader.read(name))
        return sampled._replace(poses=sampled.poses.copy())

    def _content(self, name: str) -> object:
        if name in MADE:
            return name, self.rig.has_idle, self.rig.skin.points
        return clip_content(find_action(name), self._reader.armature, self._reader.rig.skeleton)


def _recall(key: bytes, make: Callable[[], Kept]) -> Kept:
    kept = _kept.get(key, make)
    for array in kept.poses.arrays:
        array.flags.writeable = False
    return kept


def _digest(*values: object) -> bytes:
    written = io.BytesIO()
    pickler = pickle.Pickler(written)
    pickler.fast = True  # Otherwise equal values differ by which of their parts are the same object.
    pickler.dump(values)
    return hashlib.sha1(written.getbuffer(), usedforsecurity=False).digest()


@_handlers.on("load_post")
def forget(*_: object) -> None:
    """Frees the memory."""
    _kept.clear()


def register() -> None:
    _handlers.register()


def unregister() -> None:
    _handlers.unregister()
    forget()
