"""Finds the clips, bones and objects that a file names, whatever an importer has added to their names."""

import re
from collections.abc import Callable, Iterable
from itertools import filterfalse
from typing import Any, TypeVar

import bpy
from bpy.types import Action, Object

from ...engine.schema import Link, Setting, linked, mapped
from ..actions.slots import all_curves
from ..character.setup import fitting_actions
from ..data.store import read_controller
from ..rig.armature import pose_bones

T = TypeVar("T")

_COPY_OR_LIBRARY = re.compile(r"(\.\d{3})?( \[[^\[\]]*\])?$")
_FBX_FILLER = ("armature", "baselayer", "layer0")
PLURALS = {Link.ACTION: "Clips", Link.BONE: "Bones", Link.OBJECT: "Objects", Link.COLLECTION: "Collections"}


class Catalogue:
    """Names to choose from. A name that is spelt otherwise matches if no other does."""

    def __init__(self, names: Iterable[str], *spellings: Callable[[str], str]) -> None:
        self.names = set(names)
        self._spelt = [(spelt, _alone(self.names, spelt)) for spelt in spellings]

    def find(self, name: str) -> str:
        """Empty if there is none."""
        if not name or name in self.names:
            return name
        return next((found for spelt, known in self._spelt if (found := known.get(spelt(name)))), "")


class Binder:
    def __init__(self, rig: Object) -> None:
        self._rig_name = _plain(rig.name)
        actions = [*fitting_actions(rig, any_origin=True), *filterfalse(_moves_bones, bpy.data.actions)]
        clips = [*(action.name_full for action in actions), *linked(read_controller(rig), Link.ACTION)]
        self.catalogues = {
            Link.ACTION: Catalogue(clips, str.casefold, _plain, self._plain_clip),
            Link.BONE: Catalogue((bone.name for bone in pose_bones(rig)), str.casefold, _plain_bone),
            Link.OBJECT: Catalogue((found.name_full for found in bpy.data.objects), _plain),
            Link.COLLECTION: Catalogue((found.name_full for found in bpy.data.collections), _plain),
        }

    def bound(self, group: T, keep_missing: bool) -> T:
        """With this file's names. Those that are not found are kept, or else cleared."""

        def change(entry: Setting, value: Any) -> Any:
            if entry.spec.link is None or entry.spec.link not in self.catalogues:
                return value
            return self.catalogues[entry.spec.link].find(value) or (value if keep_missing else "")

        return mapped(group, change)

    def not_found(self, group: Any) -> list[str]:
        """A message for each kind of name."""
        missing = {
            PLURALS[link]: [name for name in linked(group, link) if not catalogue.find(name)]
            for link, catalogue in self.catalogues.items()
        }
        return [f"{kind} not found: {', '.join(names)}" for kind, names in missing.items() if names]

    def _plain_clip(self, name: str) -> str:
        """FBX makes `Rig|Run|BaseLayer` of `Run`, and glTF before Blender 4.4 `Run_Rig`."""
        parts = [part for part in map(_plain, name.split("|")) if part not in (self._rig_name, *_FBX_FILLER)]
        return (
            _letters(parts[-1].removesuffix(f"_{self._rig_name}").removesuffix("_armature")) if parts else ""
        )


def _alone(names: Iterable[str], spelt: Callable[[str], str]) -> dict[str, str]:
    """By spelling; empty where two names share one."""
    found = {"": ""}
    for name in names:
        found[spelt(name)] = "" if spelt(name) in found else name
    return found


def _moves_bones(action: Action) -> bool:
    return any(curve.data_path.startswith("pose.bones[") for curve in all_curves(action))


def _plain(name: str) -> str:
    return _COPY_OR_LIBRARY.sub("", name.strip()).casefold()


def _plain_bone(name: str) -> str:
    return _letters(re.sub(r"^(.*:|mixamorig\d*)", "", name.casefold()))


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name))
