"""Finds the least haste with which a character meets the pinned frames of its path."""

from collections.abc import Callable

from ...errors import SurefootError
from ...model.take import LONGEST_TAKE, Take
from ...runtime.agent import Agent
from ...runtime.character import Character
from ...runtime.scene_query import SceneQuery
from ...runtime.simulation import Simulation
from ...runtime.trace import LogKind
from .agility import Haste
from .following import PATH
from .plan import PathPlan, lay_out
from .yielding import YieldingPath


def rehearsed(
    character: Character, take: Take, query: SceneQuery, make: Callable[[PathPlan], Agent]
) -> Agent:
    """The agent that `make` makes of the first plan that works.

    Hits and jumps that are keyed on the way cannot be foreseen, so each plan is tried out.
    """
    marks = take.path.marks
    promises = take.path.from_start or any(mark.pinned for mark in marks)
    if not character.is_natural or not promises:
        return make(lay_out(character, take, query, Haste.EASY if character.is_natural else Haste.SNAPPY))
    for haste in (Haste.EASY, Haste.HURRIED):
        try:
            plan = lay_out(character, take, query, haste)
            if _keeps_promises(make(plan), plan):
                return make(plan)
        except SurefootError:
            continue  # The last plan below raises for whatever no haste can mend.
    agent = make(lay_out(character, take, query, Haste.SNAPPY))
    text = (
        "It cannot get from where it stands to the path's start, or not in time, so it appears there: "
        "move the start, or allow more frames"
        if take.path.from_start
        else "It moves more abruptly than a body can, to meet its pinned frames: allow more frames"
    )
    agent.state.note(LogKind.WARNING, PATH, text)
    return agent


def _keeps_promises(agent: Agent, plan: PathPlan) -> bool:
    follower = next(source.follower for source in agent.sources if isinstance(source, YieldingPath))
    last = max((at for at, node in enumerate(plan.nodes) if node.due is not None), default=0)
    last, simulation = max(last, int(plan.leads_in)), Simulation([agent])
    while not (follower.has_reached(last) or follower.blocked or agent.is_lost):
        if not follower.is_busy(agent) or simulation.time > LONGEST_TAKE:
            break
        simulation.step()
    return not follower.blocked
