"""Bake Camera: keys a camera that follows the character through the current take."""

from ...engine.jobs import Job
from ..bake.outputs import camera
from ..bake.takes import apply_marker_moves, require_record, retimed_take
from ..character.sessions import Session
from ..timeline import refresh


def bake_camera(session: Session) -> Job[list[str]]:
    """Returns warnings."""
    rig, scene = session.rig, session.scene
    record = require_record(rig)
    output = yield from camera.prepare(session, retimed_take(scene, rig, record))
    session.keep_set_up()
    apply_marker_moves(scene, rig)
    messages = output.commit(record)
    refresh(scene)
    return messages
