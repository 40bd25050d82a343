"""The bone maps that a rig keeps, one for each source."""

from typing import Any

import numpy as np
from bpy.types import Object

from ..engine.anatomy.body import Body
from ..engine.anatomy.detection.stick_figure import figure_of
from ..engine.retarget.mapping.automatic import map_bones
from ..engine.retarget.mapping.parts import Parts
from ..engine.retarget.settings import BoneMap, Pair
from . import properties
from .anatomy import read_wiring
from .armature import pose_bones
from .store import readable_store, store_of


def pairs_for(target: Object, source: Object, target_body: Body, source_body: Body) -> tuple[Pair, ...]:
    """The map kept for that source if its bones still exist, or else a fresh one. Stores nothing."""
    kept = kept_pairs(target, source)
    ours, theirs = ({"", *(bone.name for bone in pose_bones(rig))} for rig in (target, source))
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
    maps = readable_store(target).retargeting.maps
    properties.write(stored_map(target, source) or maps.add(), BoneMap(source.name_full, pairs))


def _parts(rig: Object, body: Body) -> Parts:
    wiring = read_wiring(rig)
    return Parts(figure_of(wiring, np.array([bone.rest for bone in wiring.skeleton.bones])), wiring, body)
