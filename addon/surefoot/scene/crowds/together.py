"""Simulate Scene: bakes many characters on one clock, all or none."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from bpy.types import Object, Scene, ViewLayer

from ...engine.authoring.check import problems, raise_if_fatal
from ...engine.collision.world import World
from ...engine.errors import SurefootError
from ...engine.inputs.playback import is_busy, make_agent
from ...engine.inputs.together import play_together
from ...engine.jobs import Job, scaled
from ...engine.runtime.agent import Agent
from ...engine.schema import Link, linked
from ..actions.ownership import drafting
from ..bake import baking
from ..behaviour.takes import deciding_take
from ..character.sessions import Session, open_session
from ..world.bystanders import read_bystanders
from ..world.collider_choice import may_have_faces
from ..world.colliders import read_world
from ..world.query import find_object, query_in
from .participants import Participant, participants

STEPPING_SHARE = 0.4
"""Of the progress bar. Posing and keying are the rest."""
MOST_WARNINGS = 12


def simulate_scene(scene: Scene, view_layer: ViewLayer) -> Job[list[str]]:
    """Returns warnings."""
    view_layer.update()
    parts = participants(scene, view_layer)
    if not parts:
        raise SurefootError("No character here has a take to simulate: give one a take, or unlock one")
    return (yield from bake_together(parts, scene, view_layer))


def bake_together(parts: Sequence[Participant], scene: Scene, view_layer: ViewLayer) -> Job[list[str]]:
    parts = list(parts)
    with ExitStack() as opened:
        sessions, openings, prepared = [], [], []
        for number, part in enumerate(parts):
            with _naming(part.rig):
                sessions.append(opened.enter_context(open_session(part.rig, scene, view_layer)))
                parts[number] = part = part._replace(take=deciding_take(sessions[-1], part.take, part.record))
                openings.append(baking.opening_pose(sessions[-1], part.take, part.record))
            yield 0.0
        with drafting() as drafts, _agents(parts, sessions) as agents:
            played = yield from scaled(play_together(agents, sessions[0].fps, is_busy), 0.0, STEPPING_SHARE)
            for number, (part, session, agent) in enumerate(zip(parts, sessions, agents, strict=True)):
                with _naming(part.rig):
                    posed = baking.pose_take(session, agent, played[number], part.record, openings[number])
                    prepared.append(baking.prepare(posed, drafts))
                yield STEPPING_SHARE + (1.0 - STEPPING_SHARE) * number / len(parts)
        baking.commit(prepared)
    warnings = [
        f'"{bake.simulated.session.rig.name}": {text}'
        for bake in prepared
        for text in bake.simulated.report.messages
    ]
    if len(warnings) > MOST_WARNINGS:
        more = len(warnings) - MOST_WARNINGS
        warnings[MOST_WARNINGS:] = [f"{more} more warnings are in the characters' takes"]
    return warnings


@contextmanager
def _agents(parts: Sequence[Participant], sessions: Sequence[Session]) -> Iterator[list[Agent]]:
    """Those that collide with the same things share one level."""
    scene, view_layer = sessions[0].scene, sessions[0].view_layer
    start = min(part.take.start.frame for part in parts)
    worlds: dict[tuple[str, frozenset[Object]], World] = {}
    with ExitStack() as opened:
        bystanders = opened.enter_context(read_bystanders(scene, view_layer, {part.rig for part in parts}))
        agents = []
        for (rig, take, _), session in zip(parts, sessions, strict=True):
            character, targets = session.bound.character, linked(take, Link.OBJECT)
            with _naming(rig):
                raise_if_fatal(problems(character.controller, session.bound.skeleton.index, take))
                colliders = character.controller.motor.colliders
                also = frozenset(
                    found
                    for found in (find_object(name, scene) for name in targets)
                    if may_have_faces(found) and (colliders or not found.visible_get(view_layer=view_layer))
                )
                if (colliders, also) not in worlds:
                    level = read_world(
                        scene, view_layer, colliders, start, sorted(also, key=lambda one: one.name)
                    )
                    worlds[colliders, also] = opened.enter_context(level)
                query = query_in(worlds[colliders, also], rig, scene, view_layer, start, targets)
                agents.append(make_agent(character, take, replace(query, bystanders=bystanders), rig.name))
        yield agents


@contextmanager
def _naming(rig: Object) -> Iterator[None]:
    """Says whose fault it is."""
    try:
        yield
    except SurefootError as error:
        if f'"{rig.name}"' in str(error):
            raise
        raise SurefootError(f'"{rig.name}": {error}') from error
