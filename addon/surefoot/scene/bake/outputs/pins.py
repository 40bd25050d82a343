"""The rig's overlays, such as pins and ragdolls, applied again over a new bake."""

from dataclasses import dataclass

from bpy.types import Action

from ...data.store import SurefootRecord
from ...refine.layering import lifted
from ...refine.ragdoll_ranges import has_ragdolls
from ...refine.springs import note_springs
from .output import SimulatedTake


@dataclass(frozen=True, eq=False)
class PinsOutput:
    simulated: SimulatedTake

    def commit(self, record: SurefootRecord) -> list[str]:
        session, messages = self.simulated.session, list[str]()
        if record.bake:
            note_springs(record.bake, session.bound.character.controller.physics.springs)
        if has_ragdolls(session.rig):
            record.report = self.simulated.report.to_text()  # It says when the skills played.
        with lifted(session.rig, session.scene, session.view_layer, messages):
            return messages


def prepare(simulated: SimulatedTake, drafts: list[Action]) -> PinsOutput:
    """Pins are solved on what Blender plays, so all waits for the commit. One that fails is a warning."""
    return PinsOutput(simulated)
