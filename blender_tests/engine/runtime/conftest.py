from dataclasses import replace

import bpy
import pytest

from blender_tests.engine.runtime.plays import Play
from blender_tests.support import shots
from surefoot.engine.inputs.playback import make_agent
from surefoot.engine.model.take import Start, Take
from surefoot.engine.runtime.character import Character
from surefoot.scene.character.sessions import open_session


@pytest.fixture(scope="module")
def play():
    """Runs keys on the sample character, with some of its controller's settings replaced.

    It starts at the origin and faces -Y. A wall is at x = 20, y = -1, and a ledge 1 high at x = 40, y = -2.
    """
    rig = shots.ready("sample")
    shots.floor(100.0)
    shots.box("Wall", (15, -2, 0), (25, -1, 5))
    shots.box("Ledge", (35, -2, 0), (45, 2, 1))
    with (
        open_session(rig, bpy.context.scene, bpy.context.view_layer) as session,
        session.agent(Take()) as first,
    ):
        own = first.character.controller

        def run(keys, seconds, at=(0.0, 0.0, 0.0), motor=None, edits=None, **settings):
            skills = tuple(replace(skill, **(edits or {}).get(skill.name, {})) for skill in own.skills)
            changes = {"motor": replace(own.motor, **motor or {}), "skills": skills, **settings}
            character = Character(replace(own, **changes), first.character.library)
            take = Take(start=Start(position=at), keys=tuple(keys))
            return Play(make_agent(character, take, first.query)).until(seconds)

        run.controller, run.character, run.query = own, first.character, first.query
        yield run
