"""Which actions and strips are Surefoot's to replace, and which have become the user's.

`sign` marks an action when it is made, and `strip_name` a strip. `users_claim` and `is_our_strip` are the one
rule for whether the user has taken them over since, and nothing of ours is removed without asking them.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum

import bpy
from bpy.types import Action, NlaStrip, NlaTrack

from ..data.store import SurefootRecord
from .slots import frame_span
from .write import fingerprint

TAG, FINGERPRINT, CALLED = "surefoot", "surefoot_fingerprint", "surefoot_called"
"""The custom properties in which an action keeps its kind, its `fingerprint` and the name that we gave it."""
PLACED = "surefoot_placed"
"""Set on an action of ours that has been found in a strip of the user's."""
WORKING_NAME = "Surefoot Replaced"
STRIP_PREFIX = "Surefoot "
"""A strip can hold no data, so ours are known by their names."""
SAME_FRAME = 0.01


class Made(StrEnum):
    """What an action of ours is. None of them is ever picked as a clip."""

    BAKE = "bake"
    EDITED = "edited"
    POLISH = "polish"
    BLEND = "blend"
    ARC = "arc"
    PINS = "pins"
    RAGDOLL = "ragdoll"
    SPRINGS = "springs"
    HOLD = "hold"


class Claim(StrEnum):
    """Why an action that we made is the user's now. Each ends the sentence "You had …"."""

    LINKED = "linked the last bake"
    PLACED = "placed the last bake in a strip"
    EDITED = "edited the last bake"
    RENAMED = "renamed or copied the last bake"
    """A copy has the signature of its original, and another name."""


def made_as(action: Action | None) -> str:
    return str(action.get(TAG, "")) if action else ""


def is_replaceable(action: Action | None) -> bool:
    """Whether it is of a kind that we make afresh. The other kinds are made for the user to keep."""
    return made_as(action) not in ("", Made.EDITED, Made.POLISH, Made.BLEND)


def tag(action: Action, made: Made) -> Action:
    action[TAG] = made.value
    return action


def sign(action: Action, name: str, just_written: bool = False) -> str:
    """Names a finished action, and notes how it is, so that later changes show. Returns its fingerprint."""
    action.name = name
    action[CALLED], action[FINGERPRINT] = action.name, fingerprint(action, just_written)
    return action[FINGERPRINT]


def is_signed(action: Action) -> bool:
    """Those of format 1 are not."""
    return action.get(CALLED) is not None


def accept_number(action: Action) -> None:
    """For an action that came with a duplicated or appended character, which Blender has numbered."""
    called = action.get(CALLED, action.name)
    if called != action.name and unnumbered(called) == unnumbered(action.name):
        action[CALLED] = action.name


def users_claim(action: Action, record: SurefootRecord | None = None) -> Claim | None:
    """None while the action is as we left it. `record` is that of the take whose bake it is, if any.

    A take's bake of format 1 has no signature: its record has the fingerprint, and it was named for the take.
    """
    if action.library:
        return Claim.LINKED
    if action.get(PLACED):
        return Claim.PLACED
    if _is_renamed(action, record):
        return Claim.RENAMED
    if known := (record and record.fingerprint) or action.get(FINGERPRINT):
        return Claim.EDITED if action.pose_markers or fingerprint(action) != known else None
    return Claim.RENAMED if made_as(action) == Made.BAKE else None


def strip_name(action: Action) -> str:
    """For a strip in which we play the action."""
    return STRIP_PREFIX + made_as(action).title() if is_replaceable(action) else action.name


def is_our_strip(track: NlaTrack, strip: NlaStrip) -> bool:
    """Whether we laid it, to play an action of ours, and the user has not changed it or its track since."""
    action = strip.action
    if not action or not is_replaceable(action) or action.library or not is_as_laid(track, strip):
        return False
    if strip.blend_type != "REPLACE" or strip.use_animated_influence:
        return False
    if made_as(action) == Made.BAKE and strip.extrapolation == "NOTHING":
        return False
    # Format 1 named a strip like its track.
    return strip.name.startswith(STRIP_PREFIX) or (
        not is_signed(action) and strip.name.startswith(track.name)
    )


def is_as_laid(track: NlaTrack, strip: NlaStrip) -> bool:
    """Whether it is alone on its track, and plays all of its action on the frames where the keys are."""
    if not strip.action or len(track.strips) > 1 or strip.modifiers:
        return False
    first, last = frame_span(strip.action)
    slid = abs(strip.frame_start - strip.action_frame_start)
    trimmed = max(strip.action_frame_start - first, last - strip.action_frame_end)
    stretched = abs(strip.frame_end - strip.action_frame_end)
    is_warped = strip.use_reverse or strip.use_animated_time or strip.blend_in or strip.blend_out
    return max(slid, trimmed, stretched, abs(strip.repeat - 1.0)) < SAME_FRAME and not is_warped


@contextmanager
def replacing(old: Iterable[Action], record: SurefootRecord | None = None) -> Iterator[list[str]]:
    """Around making the successors of actions that we no longer play. Yields messages, filled in afterwards.

    Their names are free meanwhile. Then those that the user has a claim to are handed over, those that are
    used elsewhere stay, and the rest are removed. If the work fails, all are as they were.

    They are freed last: if a new action got the address of the old, undo would take its owner for
    unchanged, and leave it pointing at freed memory.
    """
    claims = {action: users_claim(action, record) for action in dict.fromkeys(old)}
    spent = [action for action, claim in claims.items() if claim is None and not action.users]
    edited = [action for action, claim in claims.items() if claim is Claim.EDITED and not _is_shared(action)]
    names = {action: action.name for action in (*spent, *edited)}
    for action in names:
        action.name = WORKING_NAME
    messages: list[str] = []
    try:
        yield messages
    except BaseException:
        for action, name in names.items():
            action.name = name
        raise
    for action in edited:
        action.name = f"{names[action]} (edited)"
    for action, claim in claims.items():
        if action in spent:
            bpy.data.actions.remove(action)
        elif claim and claim is not Claim.LINKED:
            messages.append(hand_over(action, claim))


def retire(old: Iterable[Action], record: SurefootRecord | None = None) -> list[str]:
    """`replacing`, for actions that get no successors."""
    with replacing(old, record) as messages:
        return messages


def hand_over(action: Action, claim: Claim) -> str:
    """Has an action saved with the file, and returns the message that says so."""
    action.use_fake_user = True
    if not _is_shared(action, own=int(claim is Claim.PLACED)):
        tag(action, Made.EDITED)
    return f'You had {claim}, so it is kept as "{action.name}"'


@contextmanager
def drafting() -> Iterator[list[Action]]:
    """Yields a list for new actions that nothing uses yet. If the work fails or is cancelled, they go."""
    drafts: list[Action] = []
    try:
        yield drafts
    except BaseException:
        bpy.data.batch_remove(drafts)
        raise


def _is_renamed(action: Action, record: SurefootRecord | None) -> bool:
    """Blender numbers the copies that it makes along with a character: those are the new character's."""
    if record is None:
        return action.get(CALLED, action.name) != action.name
    if is_signed(action):
        return unnumbered(action[CALLED]) != unnumbered(action.name)
    return not unnumbered(action.name).endswith(f" {unnumbered(record.take.name)}")


def unnumbered(name: str) -> str:
    """Without the number that Blender gives to a namesake."""
    return re.sub(r"\.\d{3,}$", "", name)


def _is_shared(action: Action, own: int = 0) -> bool:
    """Whether more than `own` objects use it, as a duplicate and its original do."""
    if action.users <= action.use_fake_user:
        return False
    return len(bpy.data.user_map(subset=[action], value_types={"OBJECT", "KEY"})[action]) > own
