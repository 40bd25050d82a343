"""The actions that a bake leaves on other things than the armature: on shape keys, and on props."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import bpy
from bpy.types import Action, Key, Object

from ... import nla
from ...actions import ownership
from ...actions.channels import write_values
from ...actions.partners import shaped_meshes
from ...data import lineage
from ...data.store import SurefootRecord, store_of
from ...nla import Animated, Made

TAKE, BEFORE = "surefoot_take", "surefoot_before"


def install(owner: Animated, action: Action, record: SurefootRecord) -> list[str]:
    """Makes `action` play from the start of the record's take, above the owner's own animation.

    Returns messages.
    """
    before = nla.current_values(owner, action)
    action[TAKE] = record.name
    action[BEFORE] = json.dumps([[*channel, value] for channel, value in before.items()])
    ownership.sign(action, f"{owner.name} {record.take.name}")
    nla.tag(action, Made.BAKE)
    return ownership.retire(nla.install(owner, action, None, record.take.start.frame, before))


@contextmanager
def replacing(rig: Object, take: str, owners: Iterable[Animated]) -> Iterator[list[str]]:
    """Takes the companions of the record `take`, and of takes whose bakes no longer play, off the owners.

    Yields messages, filled in afterwards.
    """
    takes = _replaced_takes(rig, take)
    found = [
        (owner, action)
        for owner in owners
        if any(action.get(TAKE) in takes for action in nla.stacked_actions(owner))
        and not other_holder(rig, owner)
        for action, _, _, made in reversed(nla.players_of(owner, muted_too=True))
        if made == Made.BAKE and action.get(TAKE) in takes
    ]
    for owner, action in found:
        if lineage.elders(rig):
            ownership.accept_number(action)
        nla.withdraw(owner, action)
        write_values(owner, json.loads(action[BEFORE]))
    with ownership.replacing(action for _, action in found) as messages:
        yield messages
    for owner, _ in found:
        nla.release(owner)


def withdraw(rig: Object, take: str) -> list[str]:
    """Takes out the companions of a take that is gone. Returns messages."""
    with replacing(rig, take, [*shaped_meshes(rig).values(), *possible_props()]) as messages:
        return messages


def possible_props() -> list[Object]:
    return [found for found in bpy.data.objects if found.animation_data and found.is_editable]


def other_holder(rig: Object, owner: Animated) -> Object | None:
    """The character that has first call on a prop or on shape keys, if it is not this one.

    A duplicate has its original's takes, and may share its meshes and name its props.
    """
    elders, shares = lineage.elders(rig), _sharers(owner)
    if holder := next((elder for elder in elders if shares(elder)), None):
        return holder
    if not shares(rig):
        # A prop that was duplicated along with the character has companions of the same takes.
        return next((other for other in _rigs() if other != rig and shares(other)), None)
    if isinstance(owner, Key):
        foreign = {action.get(TAKE) for action in nla.playing_actions(owner)} - {
            None,
            *store_of(rig).takes.keys(),
        }
        others = (
            (other for other in _rigs() if foreign & set(store_of(other).takes.keys())) if foreign else ()
        )
        return next((other for other in others if shares(other)), None)
    return None


def _sharers(owner: Animated) -> Callable[[Object], bool]:
    if isinstance(owner, Key):
        return lambda rig: owner in shaped_meshes(rig).values()
    return lambda rig: any(
        event.prop == owner for skill in store_of(rig).controller.skills for event in skill.events
    )


def _rigs() -> Iterator[Object]:
    return (found for found in bpy.data.objects if found.type == "ARMATURE" and found.users)


def _replaced_takes(rig: Object, take: str) -> set[str]:
    playing = nla.playing_actions(rig)
    return {take, *(other.name for other in store_of(rig).takes if other.bake not in playing)}
