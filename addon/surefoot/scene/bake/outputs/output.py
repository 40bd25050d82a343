"""What all outputs of a bake have in common."""

from dataclasses import dataclass
from typing import Protocol

from ....engine.animation.handovers import Handover
from ....engine.animation.pipeline import PosedTake
from ....engine.inputs.behaviour.source import BehaviourSource
from ....engine.maths.arrays import Array
from ....engine.model.take import Take
from ....engine.pose.poses import Poses
from ....engine.runtime.report import Report
from ...character.sessions import Session
from ...data.store import SurefootRecord


@dataclass(eq=False)
class SimulatedTake:
    """One character's take, simulated and posed: what outputs are prepared from."""

    session: Session
    take: Take
    record: SurefootRecord | None
    """Where the take is stored; None for a new one."""
    times: Array
    """Of each frame, in seconds from the take's start."""
    opening: Poses | None
    """The pose that it fades in from."""
    posed: PosedTake
    handovers: dict[str, list[Handover]]
    report: Report
    behaviour: BehaviourSource | None = None

    @property
    def frames(self) -> Array:
        return self.take.start.frame + self.times * self.session.fps

    def drop_poses(self) -> None:
        """Once all outputs are prepared. A crowd's would take as much memory as its keys."""
        self.posed = self.posed._replace(poses=self.posed.poses[[0]])


class Output(Protocol):
    """Something that is ready to be written to the file.

    Each output's module has a `prepare`, which does all that may be refused or cancelled. That changes
    nothing, except that it may add actions which nothing uses to the list of `ownership.drafting`.
    """

    def commit(self, record: SurefootRecord) -> list[str]:
        """Replaces what the record's last bake left, and returns warnings. It is never refused."""
