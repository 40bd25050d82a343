"""The shot list: puts an order or a move on the current frame, and finds the jump that is there."""

from typing import Any

from bpy.types import Object, Scene

from ..data.markers import follow_key
from ..data.store import current_record
from ..nla import playing_actions
from ..timeline import frame_rate
from .requests import SAME_FRAME
from .takes import current_report


def frame_of(take: Any, key: Any, scene: Scene) -> float:
    return take.start.frame + key.time * frame_rate(scene)


def move_key(take: Any, key: Any, frame: float, scene: Scene) -> None:
    """Retimes a stored key of the current take, with its marker. The take grows to hold it."""
    key.time = (frame - take.start.frame) / frame_rate(scene)
    take.duration = max(take.duration, key.time)
    follow_key(scene, take.id_data, list(take.keys).index(key), round(frame_of(take, key, scene)))


def jump_here(rig: Object, scene: Scene) -> Any:
    """The stored key of the jump that starts on this frame or has yet to land, if it has its own settings."""
    record, report = current_record(rig), current_report(rig)
    if record is None or (record.bake and record.bake not in playing_actions(rig)):
        return None
    slack = SAME_FRAME / frame_rate(scene)
    now = (scene.frame_current - record.take.start.frame) / frame_rate(scene)
    asked = [key for key in record.take.keys if key.own and key.kind == "SKILL" and key.time < now + slack]
    key = max(asked, key=lambda key: key.time, default=None)
    if key is None or now < key.time + slack:
        return key
    runs = (
        run for run in (report.runs if report else ()) if run[2] == key.name and run[0] > key.time - slack
    )
    _, end, _, _, contact = next(runs, (0.0, 0.0, "", None, None))
    return key if now < (end if contact is None else contact) else None
