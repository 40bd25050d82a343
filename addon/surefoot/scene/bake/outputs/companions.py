"""The actions that a bake leaves on other things than the armature: on shape keys, and on props."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import bpy
from bpy.types import Action, Object

from ....engine.schema import Link, linked
from ... import nla
from ...actions import ownership
from ...actions.channels import write_values
from ...actions.partners import shaped_meshes
from ...data.store import SurefootRecord, read_controller, store_of
from ...nla import Animated, Made

TAKE, BEFORE = "surefoot_take", "surefoot_before"


def install(owner: Animated, action: Action, record: SurefootRecord) -> None:
    """Makes `action` play from the start of the record's take, above the owner's own animation."""
    before = nla.current_values(owner, action)
    action[TAKE] = record.name
    action[BEFORE] = json.dumps([[*channel, value] for channel, value in before.items()])
    ownership.sign(action, f"{owner.name} {record.take.name}")
    nla.install(owner, nla.tag(action, Made.BAKE), None, record.take.start.frame, before)


@contextmanager
def replacing(rig: Object, take: str, owners: Iterable[Animated]) -> Iterator[list[str]]:
    """Takes the companions of the record `take`, and of takes whose bakes no longer play, off the owners.

    Yields messages, filled in afterwards.
    """
    takes = _replaced_takes(rig, take)
    found = [
        (owner, action)
        for owner in owners
        for action in dict.fromkeys(reversed(nla.stacked_actions(owner)))
        if action.get(TAKE) in takes and nla.made_as(action) == Made.BAKE
    ]
    for owner, action in found:
        nla.withdraw(owner, action)
        write_values(owner, json.loads(action[BEFORE]))
    with ownership.replacing(action for _, action in found) as messages:
        yield messages
    for owner, _ in found:
        nla.release(owner)


def withdraw(rig: Object, take: str) -> list[str]:
    """Takes out the companions of a take that is gone. Returns messages."""
    with replacing(rig, take, [*shaped_meshes(rig).values(), *possible_props(rig, take)]) as messages:
        return messages


def _replaced_takes(rig: Object, take: str) -> set[str]:
    playing = nla.playing_actions(rig)
    return {take, *(other.name for other in store_of(rig).takes if other.bake not in playing)}


def possible_props(rig: Object, take: str) -> list[Object]:
    """The objects that may have companions of the rig. A duplicate has the same takes, so not its props."""
    takes = _replaced_takes(rig, take)
    animated = [found for found in bpy.data.objects if found.animation_data and found.is_editable]
    twins = [found for found in animated if found != rig and takes & set(store_of(found).takes.keys())]
    theirs = {name for twin in twins for name in linked(read_controller(twin), Link.OBJECT)}
    theirs -= set(linked(read_controller(rig), Link.OBJECT)) if twins else set()
    return [found for found in animated if found.name_full not in theirs]
