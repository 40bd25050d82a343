"""Our timeline markers. A marker can hold no data, so a rig keeps a ledger of those that it has placed."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from bpy.types import Scene

from . import lineage


class PlacedMarker(NamedTuple):
    name: str
    frame: int
    take: str = ""
    key: int = -1
    """The key that it stands for, and that moves when it is dragged. Such a marker's name is unique."""


def ledger(scene: Scene, rig: Any) -> list[PlacedMarker]:
    """The rig's own. A duplicated or appended character comes with a list of markers that are another's."""
    entries = [PlacedMarker(*row) for row in json.loads(rig.surefoot.markers or "[]")]
    if not entries or lineage.original_of(rig):
        return []
    rank = lineage.seniority(rig)
    senior = [other for other in _others(scene, rig) if lineage.seniority(other) < rank]
    return [entry for entry in entries if not any(_lists(other, entry.name) for other in senior)]


def place_markers(scene: Scene, rig: Any, wanted: Iterable[PlacedMarker]) -> None:
    """Replaces the rig's markers.

    One that the user has renamed, bound to a camera, or moved and is no key's, is theirs now.
    """
    old = ledger(scene, rig)
    lineage.stamp(rig)
    keys, events = {entry.name for entry in old if entry.take}, [entry[:2] for entry in old if not entry.take]
    for marker in reversed(list(scene.timeline_markers) if old else ()):
        if (marker.name, marker.frame) in events:
            events.remove((marker.name, marker.frame))
        elif marker.name not in keys:
            continue
        if not marker.camera:
            scene.timeline_markers.remove(marker)

    taken, placed = set(scene.timeline_markers.keys()), []
    for entry in wanted:
        clashes = entry.name in taken and (
            entry.take or any(_lists(other, entry.name) for other in _others(scene, rig))
        )
        marker = scene.timeline_markers.new(
            f"{rig.name} {entry.name}" if clashes else entry.name, frame=entry.frame
        )
        marker.select = False
        placed.append(entry._replace(name=marker.name))
    rig.surefoot.markers = json.dumps(placed, ensure_ascii=False)


def moved_keys(scene: Scene, rig: Any) -> dict[PlacedMarker, list[int]]:
    """For each key's marker that was dragged or duplicated, the frames on which it and its copies are now."""
    frames: dict[str, list[int]] = {}
    for marker in scene.timeline_markers:
        frames.setdefault(marker.name, []).append(marker.frame)
    keys = (entry for entry in ledger(scene, rig) if entry.take and entry.name in frames)
    return {entry: frames[entry.name] for entry in keys if frames[entry.name] != [entry.frame]}


def follow_key(scene: Scene, rig: Any, key: int, frame: int) -> None:
    """Moves a key's marker after the key was retimed in the sidebar."""
    entries = [entry._replace(frame=frame) if entry.key == key else entry for entry in ledger(scene, rig)]
    if not entries:
        return
    for entry in entries:
        if entry.key == key and (marker := scene.timeline_markers.get(entry.name)):
            marker.frame = frame
    rig.surefoot.markers = json.dumps(entries, ensure_ascii=False)


def _others(scene: Scene, rig: Any) -> Iterator[Any]:
    return (other for other in scene.objects if other.type == "ARMATURE" and other != rig)


def _lists(rig: Any, name: str) -> bool:
    """Whether the rig's ledger has a marker of that name."""
    return f"[{json.dumps(name, ensure_ascii=False)}," in rig.surefoot.markers
