"""The actions that a bake leaves on other things than the armature: on shape keys, and on props."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

import bpy
from bpy.types import Action, Object

from ....engine.schema import Link, linked
from ... import nla
from ...actions.channels import write_values
from ...actions.partners import shaped_meshes
from ...actions.write import FINGERPRINT, fingerprint, is_edited
from ...data.store import SurefootRecord, read_controller, store_of
from ...nla import Animated, Made

TAKE, BEFORE = "surefoot_take", "surefoot_before"


def install(owner: Animated, action: Action, record: SurefootRecord) -> None:
    """Makes `action` play from the start of the record's take, above the owner's own animation."""
    before = nla.current_values(owner, action)
    action[TAKE], action[FINGERPRINT] = record.name, fingerprint(action)
    action[BEFORE] = json.dumps([[*channel, value] for channel, value in before.items()])
    action.name = f"{owner.name} {record.take.name}"
    nla.install(owner, nla.tag(action, Made.BAKE), None, record.take.start.frame, before)


@contextmanager
def replacing(rig: Object, take: str) -> Iterator[list[str]]:
    """Takes out those of the record `take`, and of takes whose bakes no longer play. Yields messages.

    They are freed only afterwards. If a new action got the address of the old, undo would take its owner
    for unchanged, and leave it pointing at freed memory.
    """
    playing = nla.playing_actions(rig)
    takes = {take, *(other.name for other in store_of(rig).takes if other.bake not in playing)}
    owners: list[Animated] = [*shaped_meshes(rig).values(), *_possible_props(rig, takes)]
    found = [
        (owner, action)
        for owner in owners
        for action in dict.fromkeys(reversed(nla.stacked_actions(owner)))
        if action.get(TAKE) in takes and nla.made_as(action) == Made.BAKE
    ]
    messages, spent = [], []
    for owner, action in found:
        nla.withdraw(owner, action)
        write_values(owner, json.loads(action[BEFORE]))
    for action in dict.fromkeys(action for _, action in found):
        if is_edited(action):
            messages += nla.retire(action, edited=True)
        elif not action.users:
            action.name = "Surefoot Replaced"
            spent.append(action)
    yield messages
    for action in spent:
        bpy.data.actions.remove(action)
    for owner, _ in found:
        nla.release(owner)


def withdraw(rig: Object, take: str) -> list[str]:
    """For a take that is gone. Returns messages."""
    with replacing(rig, take) as messages:
        return messages


def _possible_props(rig: Object, takes: set[str]) -> list[Object]:
    """A duplicate of the rig has takes of the same names, so its props are left out."""
    animated = [found for found in bpy.data.objects if found.animation_data and found.is_editable]
    twins = [found for found in animated if found != rig and takes & set(store_of(found).takes.keys())]
    theirs = {name for twin in twins for name in linked(read_controller(twin), Link.OBJECT)}
    theirs -= set(linked(read_controller(rig), Link.OBJECT)) if twins else set()
    return [found for found in animated if found.name_full not in theirs]
