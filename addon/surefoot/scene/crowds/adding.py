"""Add Crowd: makes the members, gives each a take, and bakes them together. It does all that or nothing."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ...engine.authoring.clip_names import Role, alternatives
from ...engine.errors import SurefootError
from ...engine.inputs.scattering import Member, Model, Scatterer, check_size
from ...engine.jobs import Job, scaled
from ...engine.model.crowds import Activity, Crowd
from ...engine.model.orders import Order
from ...engine.model.take import Key, KeyKind, Start, Take
from ...engine.schema import Link, linked
from ..character import setup
from ..character.members import adopt
from ..character.sessions import Session, open_session
from ..character.starts import read_start
from ..data import properties
from ..data.store import store_of
from ..rig.fitting import fitting_actions
from ..timeline import frame_range, frame_rate
from ..world.query import find_object
from .copies import blank_copy, copied, parts_of
from .participants import Participant
from .previews import preview_crowd
from .together import bake_together

SCATTERING_SHARE = 0.05
"""Of the progress bar."""
SAME_PACE = 0.3
"""Another walk may be faster or slower by this share."""


def add_crowd(rig: Object, scene: Any, view_layer: Any, crowd: Crowd) -> Job[list[str]]:
    """Returns warnings."""
    fps, frames = frame_rate(scene), frame_range(scene)
    seconds = crowd.duration or (frames.last - frames.first) / fps
    check_size(crowd, seconds, fps)
    blank = Take("Crowd", Start(float(frames.first)), seconds, background=True)
    selected = [one for one in view_layer.objects.selected if one.type == "ARMATURE" and one != rig]
    rigs = [rig, *sorted(selected, key=lambda one: one.name)] if crowd.mix_selected else [rig]
    goals = _goals(crowd.goal, scene)
    with ExitStack() as opened:
        sessions = [opened.enter_context(open_session(one, scene, view_layer)) for one in rigs]
        with ExitStack() as scouting:
            models = [scouting.enter_context(_model(one, crowd, goals, blank)) for one in sessions]
            members = yield from scaled(
                Scatterer(crowd, models, goals, blank).members(), 0.0, SCATTERING_SHARE
            )
    with _made(sessions, members) as parts:
        until_there = bool(goals) and not crowd.duration and crowd.activity is Activity.WANDER
        work = (preview_crowd if crowd.preview else bake_together)(parts, scene, view_layer, until_there)
        warnings = yield from scaled(work, SCATTERING_SHARE, 1.0)
    for session in sessions:
        session.keep_set_up()
    return warnings


def _goals(name: str, scene: Any) -> list[str]:
    collection = None if properties.find(Link.OBJECT, name) else properties.find(Link.COLLECTION, name)
    if collection is None:
        return [find_object(name, scene).name_full] if name else []
    if not collection.all_objects:
        raise SurefootError(f'The collection "{name}" is empty: put the goals in it')
    return sorted(one.name_full for one in collection.all_objects)


@contextmanager
def _model(session: Session, crowd: Crowd, goals: Sequence[str], blank: Take) -> Iterator[Model]:
    rig, scene = session.rig, session.scene
    if crowd.area and find_object(crowd.area, scene) in parts_of(rig)[1:]:
        raise SurefootError(f'"{crowd.area}" is part of the character: choose the ground as the Area')
    start = replace(
        read_start(session.bound, scene, None, blank.start.frame, frozen=True)[0], velocity=(0, 0, 0)
    )
    # The scout is never stepped. Its keys only make the scene's objects known to it.
    names = [name for name in (crowd.area, *goals) if name and name != rig.name_full]
    keys = tuple(Key(kind=KeyKind.ORDER, order=Order(target=name)) for name in names)
    with session.agent(Take(start=start, keys=keys)) as scout:
        scout.company = {rig.name_full: scout}
        yield Model(scout, _alternatives(session) if crowd.vary_clips else {})


def _alternatives(session: Session) -> dict[str, list[str]]:
    """For the idle and the walk, the clips that are named so and that move alike."""
    character, found = session.bound.character, {}
    names, used = (
        [one.name_full for one in fitting_actions(session.rig)],
        linked(character.controller, Link.ACTION),
    )

    def speed(name: str) -> float:
        return float(np.hypot(*character.library.clip(name, cyclic=True).velocity[:2]))

    for role in (Role.IDLE, Role.WALK):
        clips = alternatives(names, role)
        if own := next((name for name in clips if name in used), None):
            others = [
                name for name in clips if name not in used and character.library.clip(name, True).duration
            ]
            found[own] = [
                own,
                *(one for one in others if abs(speed(one) - speed(own)) <= SAME_PACE * speed(own)),
            ]
    return found


@contextmanager
def _made(sessions: Sequence[Session], members: Sequence[Member]) -> Iterator[list[Participant]]:
    """The members' objects, in a collection of their own. They are removed if the work fails."""
    scene, view_layer = sessions[0].scene, sessions[0].view_layer
    collection, blanks = bpy.data.collections.new("Crowd"), list[list[Object]]()
    try:
        originals = [parts_of(session.rig) for session in sessions]
        for session, parts in zip(sessions, originals, strict=True):
            blanks.append(blank_copy(parts))
            if session.pending:
                setup.keep(blanks[-1][0], *session.pending)
            adopt(blanks[-1][0], session.rig)
        made = []
        for number, member in enumerate(members, 1):
            name = f"{collection.name} {number:0{len(str(len(members)))}}"
            made.append(copied(blanks[member.model], name, collection))
            if "location" not in sessions[member.model].bound.keyed:
                _resize(made[-1][0], member.size)
        scene.collection.children.link(collection)
        view_layer.update()
        for part in collection.objects:
            part.select_set(False, view_layer=view_layer)  # A copy is selected if its original was.
        for member, copies in zip(members, made, strict=True):
            for part, copy in zip(originals[member.model][1:], copies[1:], strict=True):
                if not part.visible_get(view_layer=view_layer):
                    copy.hide_set(True, view_layer=view_layer)
        yield _participants(members, [copies[0] for copies in made], sessions)
    except BaseException:
        bpy.data.batch_remove([*collection.objects, collection])
        raise
    finally:
        bpy.data.batch_remove([part for parts in blanks for part in parts])


def _resize(rig: Any, size: float) -> None:
    """The capsule stays as it is, so that all members share one navmesh."""
    store = store_of(rig)
    rig.delta_scale *= size
    store.mount_size *= size
    store.controller.stance.sole_depth *= size


def _participants(
    members: Sequence[Member], rigs: Sequence[Object], models: Sequence[Session]
) -> list[Participant]:
    """Members of one model and size are read once, unless their skills move props of their own."""
    firsts: dict[tuple[int, float], Object] = {}
    alike = [
        not any(event.prop for skill in one.bound.character.skills.values() for event in skill.events)
        for one in models
    ]
    parts = []
    for (model, size, take, leader), rig in zip(members, rigs, strict=True):
        if leader is not None:
            order = replace(take.keys[0].order, target=rigs[leader].name)
            take = replace(take, keys=(replace(take.keys[0], order=order),))
        like = firsts.setdefault((model, size), rig) if alike[model] else rig
        parts.append(Participant(rig, properties.as_stored(take), None, like))
    return parts
