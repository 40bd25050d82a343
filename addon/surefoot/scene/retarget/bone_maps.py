"""The bone maps that a rig keeps, one for each source, and their presets."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ...engine.anatomy.body import Body
from ...engine.anatomy.detection.stick_figure import figure_of
from ...engine.errors import SurefootError
from ...engine.model.retargeting import BoneMap, Pair
from ...engine.retarget.mapping.automatic import map_bones
from ...engine.retarget.mapping.parts import Parts
from ...engine.retarget.mapping.presets import fit_pairs
from ...formats.map_file import preset_path, read_map, write_map
from ..character.setup import check_rig
from ..data import properties
from ..data.store import readable_store, store_of
from ..rig.anatomy import read_wiring
from ..rig.armature import pose_bones
from ..rig.opening import body_of


def pairs_for(target: Object, source: Object, target_body: Body, source_body: Body) -> tuple[Pair, ...]:
    """The map kept for that source or its like, if the bones exist; else a fresh one. Stores nothing."""
    kept = kept_pairs(target, source) or _pairs_of_alike(target, source)
    ours, theirs = {"", *_names(target)}, {"", *_names(source)}
    if kept and all({p.target, p.control} <= ours and {p.source, p.toward} <= theirs for p in kept):
        return kept
    return map_bones(_parts(target, target_body), _parts(source, source_body))


def stored_map(target: Object, source: Object | None) -> Any:
    """The property group of the map for that source; None if there is none."""
    maps = store_of(target).retargeting.maps
    return next((stored for stored in maps if source and stored.source == source), None)


def kept_pairs(target: Object, source: Object) -> tuple[Pair, ...]:
    stored = stored_map(target, source)
    return properties.read(stored, BoneMap).pairs if stored else ()


def keep_map(target: Object, source: Object, pairs: tuple[Pair, ...]) -> None:
    """It takes the place of a map whose source has been deleted, if there is one."""
    maps = readable_store(target).retargeting.maps
    stored = stored_map(target, source) or next((dead for dead in maps if not dead.source), None)
    properties.write(stored or maps.add(), BoneMap(source.name_full, pairs))


def forget_map(target: Object, source: Object) -> None:
    maps = store_of(target).retargeting.maps
    if stored := stored_map(target, source):
        properties.remove_item(maps, list(maps).index(stored), "Maps")


def _pairs_of_alike(target: Object, source: Object) -> tuple[Pair, ...]:
    """The newest map that is kept for another source with the same bones, edits and all."""
    others = [stored.source for stored in store_of(target).retargeting.maps if stored.source]
    alike = next((other for other in reversed(others) if set(_names(other)) == set(_names(source))), None)
    return kept_pairs(target, alike) if alike else ()


def check_source(target: Object, source: Object | None) -> Object:
    check_rig(target)
    if source is None:
        raise SurefootError("Choose the armature to take the motion from as the Source")
    if source.type != "ARMATURE" or source == target:
        raise SurefootError(f'"{source.name}" cannot be the source: choose another armature')
    if source.mode == "EDIT" or not pose_bones(source):
        raise SurefootError(f'"{source.name}" has no bones to read, or is in Edit Mode')
    return source


def auto_map(target: Object, source: Object) -> tuple[Pair, ...]:
    """Replaces the map for that source with a fresh one."""
    pairs = map_bones(_parts(target, body_of(target)), _parts(source, body_of(source)))
    keep_map(target, source, pairs)
    return pairs


def preset_folder() -> Path:
    """Beside Blender's own presets, so that it outlives updates of the add-on. It may not exist yet."""
    return Path(bpy.utils.user_resource("SCRIPTS", path="presets/surefoot/bone_maps"))


def preset_names() -> list[str]:
    return sorted((path.stem for path in preset_folder().glob("*.json")), key=str.casefold)


def save_preset(target: Object, source: Object, name: str) -> Path:
    pairs = tuple(pair for pair in kept_pairs(target, source) if pair.target)
    if not pairs:
        raise SurefootError(f'There is no map for "{source.name}" to save: press Auto Map first')
    path = preset_path(preset_folder(), name)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SurefootError(f'Cannot make the folder "{path.parent}": {error.strerror}') from error
    write_map(path, pairs)
    return path


def load_preset(target: Object, source: Object, name: str) -> list[str]:
    """Replaces the map for that source. Returns the preset's bones that the two rigs lack."""
    folder = preset_folder()
    path = folder / f"{name}.json" if name in preset_names() else preset_path(folder, name)
    pairs, missing = fit_pairs(read_map(path), _names(target), _names(source))
    if not any(pair.source for pair in pairs):
        raise SurefootError(
            f'"{name}" has no pair of bones of "{target.name}" and "{source.name}": '
            "choose another preset, or press Auto Map"
        )
    keep_map(target, source, pairs)
    return missing


def _names(rig: Object) -> list[str]:
    return [bone.name for bone in pose_bones(rig)]


def _parts(rig: Object, body: Body) -> Parts:
    wiring = read_wiring(rig)
    return Parts(figure_of(wiring, np.array([bone.rest for bone in wiring.skeleton.bones])), wiring, body)
