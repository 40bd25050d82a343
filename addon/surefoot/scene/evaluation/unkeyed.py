"""Keeps moves that the user has made but not keyed, which every change of frame would undo."""

from collections.abc import Iterator
from contextlib import contextmanager

from bpy.types import Object, Scene

from ..actions.channels import read_transform, write_transform
from ..nla import playing_actions

_watched: set[int] = set()
"""The scenes for which an outer `with` keeps them already."""


@contextmanager
def moves_kept(scene: Scene) -> Iterator[None]:
    """Afterwards each armature stands as before, unless the frame or what it plays has changed."""
    number, frame = scene.session_uid, scene.frame_current_final
    if number in _watched:
        yield
        return
    before = {rig.session_uid: (_playing(rig), read_transform(rig)) for rig in _animated_rigs(scene)}
    _watched.add(number)
    try:
        yield
    finally:
        _watched.discard(number)
        for rig in _animated_rigs(scene) if scene.frame_current_final == frame else ():
            played, placement = before.get(rig.session_uid, (None, {}))
            if played == _playing(rig):
                write_transform(rig, placement)


def _animated_rigs(scene: Scene) -> Iterator[Object]:
    return (one for one in scene.objects if one.type == "ARMATURE" and one.animation_data and one.is_editable)


def _playing(rig: Object) -> list[int]:
    return [action.session_uid for action in playing_actions(rig)]
