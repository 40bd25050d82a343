"""Bakes takes in three steps: simulate, prepare every output, and commit them all.

Only the last changes the file, and it cannot be refused. To bake many characters, prepare them all within
one `drafting()`, and give them to one `commit`.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from bpy.types import Action

from ...engine.animation.handovers import handovers
from ...engine.animation.pipeline import evaluate_poses
from ...engine.inputs.behaviour.source import behaviour_source
from ...engine.inputs.playback import STEPPING_SHARE, step_through, take_messages
from ...engine.inputs.together import PlayedTake
from ...engine.jobs import Job
from ...engine.model.take import Key, Take
from ...engine.pose.poses import Poses
from ...engine.runtime.agent import Agent
from ...engine.runtime.report import Report, make_report
from ...engine.schema import Link, linked
from .. import nla
from ..actions.ownership import drafting
from ..character import layer_weights
from ..character.cautions import cautions
from ..character.findings import take_findings
from ..character.sessions import Session
from ..character.starts import is_left_over, read_start
from ..data import properties
from ..data.store import SurefootRecord, add_record, pose_from_text, pose_to_text, store_of
from ..timeline import extend_to, refresh
from . import duplicates, takes
from .lead_in import led_in
from .outputs import armature, attachments, freshness, journal, pins, shape_keys
from .outputs.output import Output, SimulatedTake

OUTPUTS: tuple[Callable[[SimulatedTake, list[Action]], Output], ...] = (
    armature.prepare,
    pins.prepare,
    shape_keys.prepare,
    attachments.prepare,
    journal.prepare,
    freshness.prepare,
)
"""In the order of their commits: pins go over the armature's action, and props follow the pinned bones."""
SIMULATING_SHARE, PREPARING_SHARE = 0.9, 0.95
"""How far a bake has come once it is simulated, and once it is prepared."""
SAME_POSE, SAME_POSE_RELATIVE = 1e-4, 1e-5


class PreparedBake(NamedTuple):
    simulated: SimulatedTake
    outputs: list[Output]


def bake(
    session: Session, take: Take, record: SurefootRecord | None, new_key: Key | None = None
) -> Job[Report]:
    """Bakes `take`, and stores it in `record` or a new one.

    The take is lengthened to hold all of `new_key`. If that key fails, so does the bake.
    """
    simulated = yield from simulate(session, take, record, new_key)
    yield SIMULATING_SHARE
    with drafting() as drafts:
        prepared = prepare(simulated, drafts)
        yield PREPARING_SHARE
    commit([prepared])
    return simulated.report


def simulate(
    session: Session, take: Take, record: SurefootRecord | None, new_key: Key | None = None
) -> Job[SimulatedTake]:
    opening = opening_pose(session, take, record)
    with session.agent(led_in(session, take, record)) as agent:
        played = yield from step_through(agent, session.fps, lengthen=bool(new_key))
        yield STEPPING_SHARE
        return pose_take(session, agent, played, record, opening, new_key)


def pose_take(
    session: Session,
    agent: Agent,
    played: PlayedTake,
    record: SurefootRecord | None,
    opening: Poses | None,
    new_key: Key | None = None,
) -> SimulatedTake:
    """Poses an agent that has played its take through. Its level must still be open."""
    take, times = played
    messages = [*take_messages(agent, session.fps, new_key), *cautions(session, take, record)]
    weights = layer_weights.keyed_weights(session.rig, take.start.frame + times * session.fps)
    posed = evaluate_poses(agent, times, opening, layer_weights=weights)
    messages += take_findings(agent, posed, times, take.start.frame + times * session.fps)
    report = make_report(agent.trace, [*messages, *posed.messages], posed.slide, posed.weight)
    return SimulatedTake(
        session,
        take,
        record,
        times,
        opening,
        posed,
        handovers(agent.trace),
        report,
        behaviour=behaviour_source(agent),
    )


def prepare(simulated: SimulatedTake, drafts: list[Action]) -> PreparedBake:
    return PreparedBake(simulated, [prepare_output(simulated, drafts) for prepare_output in OUTPUTS])


def commit(bakes: Sequence[PreparedBake]) -> None:
    """Writes the bakes of different characters, and adds any warnings to their reports.

    Each kind of output is written for all before the next, since a pin may aim at another character.
    """
    records = [_store(simulated) for simulated, _ in bakes]
    for number in range(len(OUTPUTS)):
        for (simulated, outputs), record in zip(bakes, records, strict=True):
            simulated.report.messages.extend(outputs[number].commit(record))
    for (simulated, _), record in zip(bakes, records, strict=True):
        scene, record.report = simulated.session.scene, simulated.report.to_text()
        takes.show_markers(scene, simulated.session.rig)
        extend_to(scene, simulated.frames[-1])
    for scene in {simulated.session.scene for simulated, _ in bakes}:
        refresh(scene)


def _store(simulated: SimulatedTake) -> SurefootRecord:
    """Stores the character's set-up and its take."""
    session, take, opening = simulated.session, simulated.take, simulated.opening
    session.keep_set_up()
    _remember_extras(session)
    takes.apply_marker_moves(session.scene, session.rig)  # The markers may be another take's.
    record = simulated.record or add_record(session.rig)
    simulated.report.messages.extend(duplicates.place_takes(session.rig, record, take.start))
    properties.write(record.take, take)
    record.objects = "\n".join(sorted(linked(take, Link.OBJECT)))
    record.opening = pose_to_text(opening, session.bound.skeleton) if opening else ""
    return record


def _remember_extras(session: Session) -> None:
    """An extra that a clip has brought in since set-up would otherwise start from what this bake shows."""
    store, figure = store_of(session.rig), session.bound.character.rig
    if figure.skeleton.extras:
        pose = pose_from_text(store.pose, figure.skeleton, figure.reference)
        store.pose = pose_to_text(pose, figure.skeleton)


def opening_pose(session: Session, take: Take, record: SurefootRecord | None) -> Poses | None:
    """The pose to fade in from. One that is the same but for rounding stays, so that the keys do too."""
    bake = record.bake if record else None
    if not nla.actions_below(session.rig, bake, take.start.frame):
        return None
    _, pose = read_start(session.bound, session.scene, bake, take.start.frame)
    if pose and is_left_over(session.bound, session.scene, pose, take.start.frame):
        return None
    if pose and record and record.opening:
        stored = pose_from_text(record.opening, session.bound.skeleton, pose)
        if np.allclose(stored.packed(), pose.packed(), rtol=SAME_POSE_RELATIVE, atol=SAME_POSE):
            return stored
    return pose
