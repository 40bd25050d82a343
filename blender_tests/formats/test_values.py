import json
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from blender_tests.formats.strategies import groups
from surefoot.engine.errors import SurefootError
from surefoot.engine.model.controller import Controller
from surefoot.engine.model.skills import Repeat, Skill
from surefoot.formats.values import from_json, to_json


@settings(max_examples=25, suppress_health_check=[HealthCheck.too_slow])
@given(groups(Controller), st.booleans())
def test_any_controller_comes_back_the_same(controller, defaults):
    assert from_json(Controller, json.loads(json.dumps(to_json(controller, defaults)))) == controller


def test_defaults_can_be_left_out_and_choices_are_words():
    skill = Skill("sway", repeat=Repeat.PING_PONG)
    assert to_json(skill, defaults=False) == {"name": "sway", "repeat": "ping_pong"}
    assert to_json(skill)["jump"]["leap"]["impulse"] == [0.0, 0.0, 300.0]


@pytest.mark.parametrize(
    ("skill", "message"),
    [
        ({"speed": 0}, "skills[1].speed: it must be at least 0.01"),
        ({"priority": 1.5}, "skills[1].priority: expected a whole number"),
        ({"priority": True}, "skills[1].priority: expected a whole number"),
        ({"repeat": "twice"}, 'skills[1].repeat: unknown choice "twice"; known are: once, loop'),
        ({"types": "walk"}, "skills[1].types: expected a list"),
        ({"types": ["a, b"]}, 'skills[1].types[0]: "a, b" has a comma'),
        ({"jump": {"leap": {"impulse": [1, 2]}}}, "skills[1].jump.leap.impulse: expected 3 numbers"),
        ({"events": [{"when": 1}]}, 'skills[1].events[0]: unknown setting "when"; known are: name, at'),
    ],
)
def test_a_bad_value_is_named_by_its_place(skill, message):
    with pytest.raises(SurefootError, match=re.escape(message)):
        from_json(Controller, {"skills": [{}, skill]})
