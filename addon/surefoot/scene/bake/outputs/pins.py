"""The rig's pins, applied again over a new bake."""

from dataclasses import dataclass

from bpy.types import Action

from ...character.sessions import Session
from ...data.store import SurefootRecord
from ...refine.pins import lifted
from .output import SimulatedTake


@dataclass(frozen=True, eq=False)
class PinsOutput:
    session: Session

    def commit(self, record: SurefootRecord) -> list[str]:
        messages: list[str] = []
        with lifted(self.session.rig, self.session.scene, self.session.view_layer, messages):
            return messages


def prepare(simulated: SimulatedTake, drafts: list[Action]) -> PinsOutput:
    """Pins are solved on what Blender plays, so all waits for the commit. One that fails is a warning."""
    return PinsOutput(simulated.session)
