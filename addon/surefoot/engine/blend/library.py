"""A character's clips, each prepared when it is first needed."""

from collections.abc import Callable

from ..anatomy.figure import Figure
from ..control.jump import Jump
from ..pose.clip import Clip
from ..pose.poses import Poses
from . import jump_clips, made_clips
from .in_place import make_clip
from .jump_clips import JumpClips

Loader = Callable[[str], tuple[Poses, float]]
"""Gives an action's evenly spaced poses in character space, and its length in seconds."""


class Library:
    def __init__(self, figure: Figure, load: Loader) -> None:
        self.figure = figure
        self._load = load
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

    def _prepared(self, name: str, cyclic: bool) -> Clip:
        if not name:
            return made_clips.made_clip(self.figure, (made_clips.STANDING,), grounded=True)
        return make_clip(self.figure, *self._load(name), cyclic)

    def _jump_clips(self, jump: Jump) -> JumpClips:
        figure = self.figure
        spare = None
        if jump.whole and not (jump.take_off and jump.air and jump.landing):
            spare = jump_clips.split_whole(figure, self.clip(jump.whole, cyclic=False), jump.whole)

        if jump.take_off:
            take_off, lift = jump_clips.as_take_off(figure, self.clip(jump.take_off, cyclic=False))
        else:
            take_off = (
                spare.take_off if spare else made_clips.made_clip(figure, made_clips.TAKE_OFF, grounded=True)
            )
            lift = take_off.duration
        if jump.air:
            air = jump_clips.as_air(figure, self.clip(jump.air, cyclic=False))
        else:
            air = spare.air if spare else made_clips.made_clip(figure, made_clips.AIR, grounded=False)
        if jump.landing:
            landing, touch = jump_clips.as_landing(figure, self.clip(jump.landing, cyclic=False))
        else:
            landing = (
                spare.landing if spare else made_clips.made_clip(figure, made_clips.LANDING, grounded=True)
            )
            touch = 0.0
        return JumpClips(take_off, lift, air, not jump.air, landing, touch)
