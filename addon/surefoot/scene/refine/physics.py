"""Adds, changes and removes a character's ragdolls and springs, and applies them at once."""

from dataclasses import replace
from typing import Any

from bpy.types import Object

from ...engine.authoring.spring_chains import find_spring_chains, spring_preset_for
from ...engine.errors import SurefootError
from ...engine.model.controller import Controller
from ...engine.model.physics import SPRING_PRESETS, Physics, RagdollRange, SpringPreset
from ...engine.physics.springs import Springs
from ...engine.pose.skeleton import Skeleton
from ...engine.runtime.character import Character
from ..character.sessions import Session
from ..data import properties
from ..data.store import store_of
from ..evaluation.frames import at_frame
from ..nla import Made
from ..rig.armature import read_skeleton
from .layering import remake
from .ragdolls import check_range, with_parts


def add_ragdoll(session: Session, span: RagdollRange) -> list[str]:
    """In place of any that it overlaps. Returns warnings."""
    check_range(session, span)
    with at_frame(session.scene, span.start - 1):  # Or the fall would vary with the playhead.
        physics = with_parts(session, _physics(session))
    others = [one for one in physics.ragdolls if one.end < span.start or one.start > span.end]
    return set_physics(session, replace(physics, ragdolls=(*others, span)), Made.RAGDOLL)


def add_springs(session: Session, bones: list[str], preset: SpringPreset | None) -> list[str]:
    """With no `preset`, each bone's name chooses one. Returns warnings."""
    rig, physics = session.bound.character.rig, with_parts(session, _physics(session))
    carriers = rig.skeleton.with_ancestors([rig.hips, *(leg.end for leg in rig.legs)])
    for bone in bones:
        if bone not in rig.skeleton.index:
            cause = f'"{session.rig.name}" has no bone called "{bone}"' if bone else "No bone is active"
            raise SurefootError(f"{cause}: choose the first bone of the tail, hair or cape")
        if rig.legs and rig.skeleton.index[bone] in carriers:
            raise SurefootError(
                f'"{bone}" carries the body, so it cannot swing: choose a bone of a loose part'
            )
    chains = [replace(SPRING_PRESETS[preset or spring_preset_for(bone)], bone=bone) for bone in bones]
    springs = (*(one for one in physics.springs if one.bone not in bones), *chains)
    held = [
        one.bone
        for one in Springs(rig, springs, physics.parts).bones
        if rig.skeleton.bones[one.bone].constrained
    ]
    warnings = [
        f'Constraints hold "{rig.skeleton.bones[bone].name}", so it may not swing: choose its control'
        for bone in held[:1]
    ]
    return warnings + set_physics(session, replace(physics, springs=springs), Made.SPRINGS)


def spring_offer(rig: Object, controller: Controller) -> str:
    """What Set Up Character says of the chains that could swing; nothing if there are none."""
    if not (bones := _loose_chains(read_skeleton(rig), controller)):
        return ""
    more = f" and {len(bones) - 1} more" if len(bones) > 1 else ""
    return f'"{bones[0]}"{more} can swing: press Tools > Springs > Find Springs'


def _loose_chains(skeleton: Skeleton, controller: Controller) -> list[str]:
    have = {chain.bone for chain in controller.physics.springs}
    return [bone for bone in find_spring_chains(skeleton, controller.body) if bone not in have]


def add_found_springs(session: Session) -> list[str]:
    if not (bones := _loose_chains(session.bound.skeleton, session.bound.character.controller)):
        raise SurefootError(
            "No more chains were found: make the first bone of one active, and press Add Spring"
        )
    return add_springs(session, bones, None)


def remove_physics(session: Session, name: str, index: int) -> list[str]:
    """Removes an item of "ragdolls" or "springs"."""
    physics = _physics(session)
    items = getattr(physics, name)
    if not 0 <= index < len(items):
        raise SurefootError(f'"{session.rig.name}" has no such item to remove: it has {len(items)}')
    changes: Any = {name: (*items[:index], *items[index + 1 :])}
    left = replace(physics, **changes)
    return set_physics(session, left, Made.RAGDOLL if name == "ragdolls" else Made.SPRINGS)


def update_physics(session: Session) -> list[str]:
    return set_physics(session, _physics(session), Made.RAGDOLL)


def set_physics(session: Session, physics: Physics, lowest: Made) -> list[str]:
    """Stores the settings, and remakes the overlays from `lowest` up. If that fails, nothing changes."""
    character, physics = session.bound.character, properties.as_stored(physics)
    changed = Character(replace(character.controller, physics=physics), character.library)
    session = replace(session, bound=replace(session.bound, character=changed))

    def store() -> None:
        session.keep_set_up()
        properties.write(store_of(session.rig).controller.physics, physics)

    return remake(session, lowest, store)


def _physics(session: Session) -> Physics:
    return session.bound.character.controller.physics
