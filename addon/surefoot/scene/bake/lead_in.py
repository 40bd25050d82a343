"""Starts a delayed path from where the character stands, so that it does not appear at the path's start."""

from dataclasses import replace

from ...engine.model.take import Take
from .. import nla
from ..character.sessions import Session
from ..character.starts import read_start
from ..data import properties
from ..data.store import SurefootRecord
from ..nla.tracks import strips_of
from ..timeline import frame_range


def led_in(session: Session, take: Take, record: SurefootRecord | None) -> Take:
    """With nothing in the NLA and nothing playing before it, the bake's own first frame shows until then."""
    if not take.path or not session.bound.character.is_natural:
        return take
    rig, bake, frame = session.rig, record.bake if record else None, take.start.frame
    is_seen_before = frame > frame_range(session.scene).first and bool(
        nla.actions_below(rig, bake, frame) or strips_of(rig)
    )
    start = read_start(session.bound, session.scene, bake, frame)[0] if is_seen_before else take.start
    return properties.as_stored(
        replace(take, start=start, path=replace(take.path, from_start=is_seen_before))
    )
