"""Timeline markers for what a take did. The user's own markers are never touched."""

import math

from bpy.types import Object, Scene, TimelineMarker

from ..engine.control.jumping import APEX, LANDING, LAUNCH
from ..engine.control.progress import Happening
from ..engine.control.report import Report
from .timeline import frame_rate

OWNER = "surefoot"


def own_markers(scene: Scene, rig: Object) -> list[TimelineMarker]:
    """Those left by a rig that has since been renamed or deleted count too, so that they get cleared."""
    owners = [(marker, marker.get(OWNER)) for marker in scene.timeline_markers]
    return [marker for marker, owner in owners if owner and (owner == rig.name or owner not in scene.objects)]


def show_report(scene: Scene, rig: Object, report: Report, start: float) -> None:
    for marker in own_markers(scene, rig):
        scene.timeline_markers.remove(marker)
    for time, _, event in report.entries(Happening.EVENT):
        if event in (LAUNCH, APEX, LANDING):
            frame = start + time * frame_rate(scene)
            # The landing is marked on the first frame that shows the feet down.
            add_marker(
                scene, rig, event.title(), math.ceil(frame - 0.01) if event == LANDING else round(frame)
            )


def add_marker(scene: Scene, rig: Object, name: str, frame: int) -> TimelineMarker:
    marker = scene.timeline_markers.new(name, frame=frame)
    marker.select = False
    marker[OWNER] = rig.name
    return marker
