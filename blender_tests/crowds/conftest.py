import pytest

from blender_tests.support import shots


@pytest.fixture
def rig():
    made = shots.ready("sample")
    shots.floor()
    return made


@pytest.fixture
def model(rig):
    """The sample character, out of everybody's way."""
    rig.location.x = 50.0
    return rig
