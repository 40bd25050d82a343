import json
import re
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from blender_tests.formats.strategies import TEXT, groups, json_values
from surefoot.engine.authoring import defaults
from surefoot.engine.errors import SurefootError
from surefoot.engine.model.controller import FORMAT, Controller, Input, InputKind
from surefoot.engine.model.jump import Leap, Strength
from surefoot.engine.model.layers import Layer
from surefoot.engine.model.take import LONGEST_TAKE, Key, KeyKind, Take
from surefoot.formats.take_file import read_take, write_take
from surefoot.formats.take_keys import OF_LEAP, RESERVED

NUMBERS = ("aim", "time", "height")
CONTROLLER = Controller(
    inputs=(*defaults.INPUTS, *(Input(name, InputKind.NUMBER) for name in NUMBERS)),
    layers=(Layer("Legs"), Layer("Arms")),
    skills=defaults.default_skills({}, (), 1.0),
)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("takes") / "chase.json"


def read(file, **data):
    file.write_text(json.dumps({"format": 1, **data}))
    return read_take(file, CONTROLLER)


def test_a_line_becomes_keys_in_order_of_time(file):
    lines = [
        {"time": 4, "request": "jump", "height": 1.2, "target": "Ledge"},
        {"move": [3, 4], "run": True, "jump": 0, "aim": -2, "time": 0},
        {"time": 5, "clip": "Wave", "trim_end": 0.5, "layer": "Arms", "on_landing": True},
    ]
    take, has_start, _ = read(file, duration=6, keys=lines)
    assert (take.name, take.duration, take.fit_length, has_start) == ("chase", 6.0, False, False)
    assert take.keys == (
        Key(name="move", right=0.6, forward=0.8),
        Key(name="run", value=1.0),
        Key(name="jump"),
        Key(name="aim", value=-2.0),
        Key(
            4.0,
            KeyKind.SKILL,
            "jump",
            leap=Leap(height=1.2, target="Ledge"),
            own=("strength", "height", "target"),
        ),
        Key(5.0, KeyKind.CLIP, clip="Wave", trim_end=0.5, layer="Arms", on_landing=True),
    )


@pytest.mark.parametrize(
    ("name", "value"), [("height", 2), ("impulse", [0, 0, 9]), ("landing_frame", 30), ("flight_time", 2)]
)
def test_a_setting_implies_its_strength(file, name, value):
    (key,) = read(file, keys=[{"time": 0, "request": "jump", name: value}]).take.keys
    assert (key.leap.strength, key.own) == (Strength[name.upper()], ("strength", name))


def test_the_duration_and_parts_of_the_start_may_be_left_out(file):
    found = read(file, start={"frame": 10}, keys=[{"time": LONGEST_TAKE, "run": True}])
    assert (found.has_start, found.start_fields, found.take.start.frame) == (True, ("frame",), 10.0)
    assert (found.take.fit_length, found.take.duration) == (True, LONGEST_TAKE)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({}, 'it has no "keys"'),
        ({"format": FORMAT + 1, "new": 1}, f"format: {FORMAT + 1} is newer"),
        ({"duration": 3600.5}, "duration: it must be at most 3600"),
        ({"length": 3}, 'unknown setting "length"'),
        ({"start": {"position": [1, 2]}}, "start.position: expected 3 numbers"),
        ({"keys": {}}, "keys: expected a list"),
        ({"keys": [{"run": True}]}, 'keys[0]: it has no "time"'),
        ({"keys": [{"time": -1}]}, "keys[0].time: it must be at least 0"),
        ({"keys": [{"time": 3601}]}, "keys[0].time: it must be at most 3600"),
        ({"keys": [{"time": float("nan")}]}, "keys[0].time: expected a number"),
        ({"keys": [{"time": 0, "fly": True}]}, 'keys[0]: unknown input "fly"; known are: jump, attack'),
        ({"keys": [{"time": 0, "run": "false"}]}, "keys[0].run: expected true or false"),
        ({"keys": [{"time": 0, "run": 0.5}]}, "keys[0].run: expected true or false"),
        ({"keys": [{"time": 0, "aim": True}]}, "keys[0].aim: expected a number"),
        ({"keys": [{"time": 0, "move": [1]}]}, "keys[0].move: expected 2 numbers"),
        ({"keys": [{"time": 0, "request": "fly"}]}, 'keys[0].request: unknown skill "fly"; known are: idle'),
        ({"keys": [{"time": 0, "request": "jump", "height": 0}]}, "keys[0].height: it must be at least"),
        (
            {"keys": [{"time": 0, "request": "jump", "heigth": 1}]},
            'keys[0]: unknown setting or input "heigth"',
        ),
        ({"keys": [{"time": 0, "request": "hit", "height": 1}]}, "keys[0].height: only a jump"),
        (
            {"keys": [{"time": 0, "request": "jump", "impulse": [0, 0, 1], "target": "A"}]},
            "keys[0]: an impulse",
        ),
        ({"keys": [{"time": 0, "request": "hit", "clip": "Wave"}]}, "keys[0]: it has both"),
        ({"keys": [{"time": 0, "clip": "Wave", "layer": "Tail"}]}, 'keys[0].layer: unknown layer "Tail"'),
    ],
)
def test_a_bad_take_is_refused_with_its_place(file, data, message):
    with pytest.raises(SurefootError, match=re.escape(f'"chase.json": {message}')):
        read(file, **data)


def test_changes_at_the_same_time_share_a_line(file):
    keys = (Key(name="move", forward=1.0), Key(name="run", value=1.0), Key(2.0, KeyKind.SKILL, "jump"))
    write_take(file, Take(keys=keys), CONTROLLER)
    assert file.read_text().splitlines()[-4:-2] == [
        '    {"time": 0.0, "move": [0.0, 1.0], "run": true},',
        '    {"time": 2.0, "request": "jump"}',
    ]


def jump_key(time, leap, own, on_landing):
    own = tuple(name for name in OF_LEAP if name in own)
    leap = replace(Leap(), **{name: getattr(leap, name) for name in own})
    return Key(time, KeyKind.SKILL, "jump", leap=leap, own=own, on_landing=on_landing)


TIMES = st.sampled_from([0.0, 1 / 3]) | st.floats(0, LONGEST_TAKE)
AXIS, NAME = st.floats(-1, 1), TEXT.filter(bool)
KEYS = st.one_of(
    st.builds(Key, TIMES, name=st.just("move"), right=AXIS, forward=AXIS),
    st.builds(Key, TIMES, name=st.sampled_from(["run", "jump"]), value=st.sampled_from([0.0, 1.0])),
    st.builds(Key, TIMES, name=st.sampled_from(NUMBERS), value=st.floats(-9, 9)),
    st.builds(
        Key, TIMES, st.just(KeyKind.CLIP), clip=NAME, trim_end=TIMES, layer=st.sampled_from(["", "Arms"])
    ),
    st.builds(jump_key, TIMES, groups(Leap), st.sets(st.sampled_from(OF_LEAP)), st.booleans()),
)


@settings(suppress_health_check=[HealthCheck.too_slow])
@given(take=groups(Take, name=NAME, keys=st.just(())), keys=st.lists(KEYS, max_size=10))
def test_any_take_comes_back_the_same(file, take, keys):
    take = replace(take, keys=tuple(sorted(keys, key=lambda key: key.time)))
    write_take(file, take, CONTROLLER)
    assert read_take(file, CONTROLLER).take == take


WORDS = [*sorted(RESERVED), "move", "run", "jump", "Arms"]


@settings(suppress_health_check=[HealthCheck.too_slow])
@given(line=st.dictionaries(st.sampled_from(WORDS), json_values(WORDS), max_size=3))
def test_any_line_is_read_or_refused_with_its_place(file, line):
    try:
        take = read(file, keys=[{"time": 1, **line}]).take
    except SurefootError as error:
        assert "keys[0]" in str(error)
    else:
        write_take(file, take, CONTROLLER)
        assert read_take(file, CONTROLLER).take == take
