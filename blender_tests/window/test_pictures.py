from pathlib import Path

import pytest

from .harness import play

pytestmark = pytest.mark.window


def test_the_pictures_follow_scrubbing_and_take_clicks(tmp_path):
    play(Path(__file__).with_name("scenarios") / "pictures.py", tmp_path)
