"""Which actions are Surefoot's to replace, and which have become the user's.

`sign` marks an action when it is made. `users_claim` is the one rule for whether the user has taken it over
since, and nothing of ours is removed without asking it.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum

import bpy
from bpy.types import Action

from .write import fingerprint

TAG, FINGERPRINT, CALLED = "surefoot", "surefoot_fingerprint", "surefoot_called"
"""The custom properties in which an action keeps its kind, its `fingerprint` and the name that we gave it."""
WORKING_NAME = "Surefoot Replaced"


class Made(StrEnum):
    """What an action of ours is. None of them is ever picked as a clip."""

    BAKE = "bake"
    EDITED = "edited"
    POLISH = "polish"
    BLEND = "blend"
    PINS = "pins"
    HOLD = "hold"


class Claim(StrEnum):
    """Why an action that we made is the user's now."""

    LINKED = "linked"
    EDITED = "edited"
    RENAMED = "renamed or copied"
    """A copy has the signature of its original, and another name."""


def made_as(action: Action | None) -> str:
    return str(action.get(TAG, "")) if action else ""


def tag(action: Action, made: Made) -> Action:
    action[TAG] = made.value
    return action


def sign(action: Action, name: str, just_written: bool = False) -> str:
    """Names a finished action, and notes how it is, so that later changes show. Returns its fingerprint."""
    action.name = name
    action[CALLED], action[FINGERPRINT] = action.name, fingerprint(action, just_written)
    return action[FINGERPRINT]


def users_claim(action: Action, recorded: str = "") -> Claim | None:
    """None while the action is as we left it. `recorded` is the fingerprint that its take keeps, if any.

    Bakes of format 1 have no fingerprint but that one, and only its retargets know their name.
    """
    if action.library:
        return Claim.LINKED
    if action.get(CALLED, action.name) != action.name:
        return Claim.RENAMED
    if known := recorded or action.get(FINGERPRINT):
        return Claim.EDITED if fingerprint(action) != known else None
    return Claim.RENAMED if made_as(action) == Made.BAKE else None


def hand_over(action: Action, claim: Claim | None, name: str = "") -> list[str]:
    """Has an action that the user has a claim to saved with the file. `name` is its own, if it is aside."""
    if claim in (None, Claim.LINKED):
        return []
    tag(action, Made.EDITED).use_fake_user = True
    if claim is Claim.EDITED:
        action.name = f"{name or action.name} (edited)"
    return [f'You had {claim} the last bake, so it is kept as "{action.name}"']


@contextmanager
def replacing(old: Iterable[Action], recorded: str = "") -> Iterator[list[str]]:
    """Around making the successors of actions that no longer play. Yields messages, filled in afterwards.

    Their names are free meanwhile. Then those that the user has a claim to are handed over, those that are
    used elsewhere stay, and the rest are removed. If the work fails, all are as they were.

    They are freed last: if a new action got the address of the old, undo would take its owner for
    unchanged, and leave it pointing at freed memory.
    """
    claims = {action: users_claim(action, recorded) for action in dict.fromkeys(old)}
    spent = [action for action, claim in claims.items() if claim is None and not action.users]
    edited = [action for action, claim in claims.items() if claim is Claim.EDITED]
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
    for action, claim in claims.items():
        if action in spent:
            bpy.data.actions.remove(action)
        else:
            messages += hand_over(action, claim, names.get(action, ""))


def retire(old: Iterable[Action]) -> list[str]:
    """`replacing`, for actions that get no successors."""
    with replacing(old) as messages:
        return messages


@contextmanager
def drafting() -> Iterator[list[Action]]:
    """Yields a list for new actions that nothing uses yet. If the work fails or is cancelled, they go."""
    drafts: list[Action] = []
    try:
        yield drafts
    except BaseException:
        bpy.data.batch_remove(drafts)
        raise
