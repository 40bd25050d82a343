"""What a behaviour decided, stored with its take."""

import json
from dataclasses import dataclass

from bpy.types import Action

from ....engine.inputs.behaviour.journal import journal_to_text
from ....formats.values import to_json
from ...data.store import SurefootRecord
from .output import SimulatedTake


@dataclass(frozen=True)
class JournalOutput:
    journal: str = ""
    keys: str = ""

    def commit(self, record: SurefootRecord) -> list[str]:
        if self.journal or record.journal:
            record.journal, record.decided = self.journal, self.keys
        return []


def prepare(simulated: SimulatedTake, drafts: list[Action]) -> JournalOutput:
    if (source := simulated.behaviour) is None:
        return JournalOutput()
    keys = [to_json(key, defaults=False) for key in source.mind.keys]
    return JournalOutput(journal_to_text(source.decisions, source.mind.agent.trace.path), json.dumps(keys))
