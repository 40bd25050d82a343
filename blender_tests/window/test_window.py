import re
from pathlib import Path

import pytest

from ..support import corpus
from .harness import play

pytestmark = pytest.mark.window

SCENARIOS = Path(__file__).with_name("scenarios")


def test_a_jump_is_previewed_clicked_adjusted_and_undone(tmp_path):
    play(SCENARIOS / "jump.py", tmp_path)


def test_every_panel_draws_with_nothing_cut_short(tmp_path):
    output = play(SCENARIOS / "panels.py", tmp_path, size=(640, 3500))
    # For an unknown property or operator Blender raises nothing, and prints the line that asked for it.
    assert not re.findall(r"^.*\.py:\d+$", output, re.MULTILINE)


def test_a_traceback_from_a_panel_fails_the_scenario(tmp_path):
    with pytest.raises(AssertionError, match="ZeroDivisionError"):
        play(SCENARIOS / "broken_panel.py", tmp_path)


def test_a_move_is_authored_with_the_mouse(tmp_path):
    corpus.path("fox")
    play(SCENARIOS / "authoring.py", tmp_path)


def test_a_behaviour_that_is_made_with_the_mouse_runs(tmp_path):
    play(SCENARIOS / "behaviour.py", tmp_path)


def test_the_body_is_shown_and_turned_round(tmp_path):
    play(SCENARIOS / "body.py", tmp_path)


def test_live_play(tmp_path):
    play(SCENARIOS / "play.py", tmp_path)


def test_a_route_is_shown_before_it_is_baked(tmp_path):
    play(SCENARIOS / "routes.py", tmp_path)
