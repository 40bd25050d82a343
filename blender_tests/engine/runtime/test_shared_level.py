"""Several agents in one level. Each test opens a file, so none can share a module with `play`."""

from dataclasses import replace

import bpy
import pytest

from blender_tests.engine.runtime.plays import move
from blender_tests.support import paths, shots
from surefoot.engine.inputs.playback import make_agent
from surefoot.engine.jobs import finish
from surefoot.engine.model.path import Route, Waypoint
from surefoot.engine.model.take import Start, Take
from surefoot.engine.runtime.simulation import Simulation
from surefoot.scene.character.sessions import open_session


def test_agents_that_start_at_different_frames_share_one_moving_level():
    rig = shots.ready("sample")
    lift = shots.box("Lift", (-5, -5, -1), (5, 5, 0))
    for frame, height in ((1, 0.0), (97, 2.0)):
        lift.location.z = height
        lift.keyframe_insert("location", frame=frame)
    takes = Take(start=Start(1.0, (-2, 0, 0))), Take(start=Start(49.0, (2, 0, 1.0)))
    with (
        open_session(rig, bpy.context.scene, bpy.context.view_layer) as session,
        session.agent(takes[0]) as first,
    ):
        second = make_agent(first.character, takes[1], first.query)
        finish(Simulation([first, second]).run(3.0))
    assert second.state.time == pytest.approx(1.0)
    assert 1.3 < first.state.motor.soles[2] == pytest.approx(second.state.motor.soles[2], abs=2e-3)


@pytest.mark.parametrize("pinned", [False, True])
def test_a_blocked_path_is_a_status_and_the_others_go_on(pinned):
    rig = shots.ready("sample")
    shots.floor()
    shots.box("Wall", (-3, -4, 0), (3, -3, 3))
    paths.curve([(0, 0, 0), (0, -8, 0)])
    shots.empty("End", (0, -8, 0))
    route = Route("Way", marks=(Waypoint("End", pinned=pinned, frame=150),))
    with (
        open_session(rig, bpy.context.scene, bpy.context.view_layer) as session,
        session.agent(Take(path=route)) as stuck,
    ):
        take = replace(Take(keys=(move(0),)), start=Start(position=(10, 0, 0)))
        free = make_agent(stuck.character, take, stuck.query)
        finish(Simulation([stuck, free]).run(6.0))
    assert '"Wall" blocks the path' in stuck.blocked.text
    assert stuck.blocked.fatal == pinned
    assert stuck.blocked.position[1] == pytest.approx(-3.0, abs=0.5)
    assert free.blocked is None and free.state.motor.soles[1] < -5.0
