"""The take in which a behaviour steers its character."""

from dataclasses import replace

from ...engine.model.take import LONGEST_TAKE, Take
from ..bake.takes import new_take_name
from ..character.sessions import Session
from ..character.starts import accept_hand_move, read_start
from ..data import properties
from ..data.store import SurefootRecord
from ..timeline import frame_range


def deciding_take(session: Session, take: Take, record: SurefootRecord | None) -> Take:
    """Up to the scene's last frame, and for a character with no take, from its first.

    A take is left as it is if its character has no behaviour, or it has a path.
    """
    if not session.bound.character.controller.behaviour or take.path:
        return take
    if record is None and not take.keys:
        frame = float(frame_range(session.scene).first)
        accept_hand_move(session.bound, session.scene, None, frame)
        start = read_start(session.bound, session.scene, None, frame)[0]
        take = Take(new_take_name(session.rig), start)
    seconds = max(
        (frame_range(session.scene).last - take.start.frame) / session.fps,
        *(key.time for key in take.keys),
        0.0,
    )
    return properties.as_stored(
        replace(take, decides=True, fit_length=False, duration=min(seconds, LONGEST_TAKE))
    )
