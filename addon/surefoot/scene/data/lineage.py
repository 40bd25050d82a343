"""Tells a duplicate of a character from its original, whose stored data it has in full.

A character that has takes notes its own name and an identity. A duplicate has that identity under another
name, until `stamp` gives it its own: the original's, with a part added.
"""

import uuid
from typing import Any

import bpy

SEPARATOR = "/"


def new_name() -> str:
    return uuid.uuid4().hex[:8]


def identity_of(rig: Any) -> str:
    """In format 1, which has none, the name of its first take's record serves."""
    store = rig.surefoot
    return store.identity or (store.takes[0].name if store.takes else "")


def seniority(rig: Any) -> tuple[bool, int]:
    """Lowest for the one that still has its name, and then for the one that was in the file first."""
    return rig.surefoot.called != rig.name, rig.session_uid


def elders(rig: Any) -> list[Any]:
    """The characters that it was duplicated from, and their earlier duplicates. The oldest is first."""
    own = identity_of(rig), seniority(rig)
    family = own[0].partition(SEPARATOR)[0]
    if not family or (own[0] == family and _is_stamped(rig)):
        return []
    # A linked original is seen only through its overrides.
    rigs = (found for found in bpy.data.objects if found.type == "ARMATURE" and not found.library)
    ranks = {found: (identity_of(found), seniority(found)) for found in rigs if found.users}
    older = [found for found, rank in ranks.items() if rank[0].startswith(family) and rank < own]
    return sorted((found for found in older if found.users_collection), key=ranks.__getitem__)


def original_of(rig: Any) -> Any:
    """The character whose identity a duplicate still has; None for any other."""
    identity = identity_of(rig)
    if not identity or _is_stamped(rig):
        return None
    named = bpy.data.objects.get((rig.surefoot.called, None))
    if named and named.users and identity_of(named) == identity:
        return named
    return next((elder for elder in elders(rig) if identity_of(elder) == identity), None)


def stamp(rig: Any) -> str:
    """Notes who the character is, before anything is stored for it. Returns its identity."""
    store = rig.surefoot
    if not _is_stamped(rig):
        if original := original_of(rig):
            store.identity, store.markers = f"{stamp(original)}{SEPARATOR}{new_name()}", ""
        store.identity, store.called = identity_of(rig) or new_name(), rig.name
    return store.identity


def _is_stamped(rig: Any) -> bool:
    return rig.surefoot.called == rig.name
