"""Simulate Scene: bakes many characters on one clock, all or none."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import NamedTuple

from bpy.types import Object, Scene, ViewLayer

from ...engine.authoring.check import problems, raise_if_fatal
from ...engine.collision.world import World
from ...engine.errors import SurefootError
from ...engine.inputs.playback import has_orders, is_busy, make_agent
from ...engine.inputs.together import PlayedTake, any_busy, play_together
from ...engine.jobs import Job, scaled
from ...engine.model.take import Take
from ...engine.pose.poses import Poses
from ...engine.runtime.agent import Agent
from ...engine.runtime.trace import Trace
from ...engine.schema import Link, linked
from ..actions.ownership import drafting
from ..bake import baking
from ..behaviour.takes import deciding_take
from ..character.sessions import Session, open_session
from ..data.store import SurefootRecord
from ..timeline import frame_rate
from ..world.bystanders import read_bystanders
from ..world.collider_choice import may_have_faces
from ..world.colliders import read_world
from ..world.query import find_object, query_in
from .participants import Participant, participants, placed_take

STEPPING_SHARE = 0.4
"""Of the progress bar. Posing and keying are the rest."""
MOST_WARNINGS = 12


class Played(NamedTuple):
    """One character, simulated and not yet posed."""

    record: SurefootRecord | None
    session: Session
    agent: Agent
    take: PlayedTake
    opening: Poses | None


def simulate_scene(scene: Scene, view_layer: ViewLayer) -> Job[list[str]]:
    """Returns warnings."""
    return (yield from bake_together(participants(scene, view_layer), scene, view_layer))


def bake_together(
    parts: Sequence[Participant], scene: Scene, view_layer: ViewLayer, until_there: bool = False
) -> Job[list[str]]:
    """With `until_there`, all takes go on until the last order has been carried out."""
    with ExitStack() as characters:
        with drafting() as drafts, ExitStack() as level:
            playing = play_scene(parts, scene, view_layer, until_there, characters, level)
            played, prepared = (yield from scaled(playing, 0.0, STEPPING_SHARE)), []
            for record, session, agent, take, opening in played:
                with _naming(session.rig):
                    prepared.append(
                        baking.prepare(baking.pose_take(session, agent, take, record, opening), drafts)
                    )
                prepared[-1].simulated.drop_poses()
                agent.state.trace = Trace()  # The next member's poses can have its memory.
                yield STEPPING_SHARE + (1.0 - STEPPING_SHARE) * len(prepared) / len(parts)
        baking.commit(prepared)
    return named_warnings((one.session.rig, one.report.messages) for one, _ in prepared)


def play_scene(
    parts: Sequence[Participant],
    scene: Scene,
    view_layer: ViewLayer,
    until_there: bool,
    characters: ExitStack,
    level: ExitStack,
) -> Job[list[Played]]:
    """Leaves the characters and their level open, on those two stacks."""
    sessions: dict[Object, Session] = {}
    takes, openings = [], []
    for rig, take, record, like in parts:
        with _naming(rig):
            if twin := sessions.get(like or rig):
                session = sessions[rig] = replace(twin, rig=rig, bound=replace(twin.bound, rig=rig))
            else:
                session = sessions[rig] = characters.enter_context(open_session(rig, scene, view_layer))
            takes.append(take if like else deciding_take(session, placed_take(session, take, record), record))
            openings.append(baking.opening_pose(session, takes[-1], record))
        yield 0.0
    agents = level.enter_context(_agents(takes, list(sessions.values())))
    goes_on = any_busy(agents, has_orders) if until_there else is_busy
    played = yield from play_together(agents, frame_rate(scene), goes_on, lengthen=until_there)
    records = [part.record for part in parts]
    return [Played(*one) for one in zip(records, sessions.values(), agents, played, openings, strict=True)]


def named_warnings(messages: Iterable[tuple[Object, Sequence[str]]]) -> list[str]:
    warnings = [f'"{rig.name}": {text}' for rig, texts in messages for text in texts]
    if len(warnings) > MOST_WARNINGS:
        more = len(warnings) - MOST_WARNINGS
        warnings[MOST_WARNINGS:] = [f"{more} more warnings are in the characters' takes"]
    return warnings


@contextmanager
def _agents(takes: Sequence[Take], sessions: Sequence[Session]) -> Iterator[list[Agent]]:
    """Those that collide with the same things share one level."""
    scene, view_layer = sessions[0].scene, sessions[0].view_layer
    start = min(take.start.frame for take in takes)
    worlds: dict[tuple[str, frozenset[Object]], World] = {}
    with ExitStack() as opened:
        bystanders = opened.enter_context(read_bystanders(scene, view_layer, {one.rig for one in sessions}))
        agents = []
        for take, session in zip(takes, sessions, strict=True):
            rig, character, targets = session.rig, session.bound.character, linked(take, Link.OBJECT)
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
