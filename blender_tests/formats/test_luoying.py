"""LuoYing XML, read into a controller and written out of one."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from surefoot.engine.errors import SurefootError
from surefoot.engine.model.controller import Controller
from surefoot.engine.model.jump import AirLoop
from surefoot.engine.model.skills import resolve_skills
from surefoot.formats.luoying.attributes import Host
from surefoot.formats.luoying.elements import ATTRIBUTES, Element, parse, read_elements
from surefoot.formats.luoying.exporting import channel_elements, skill_elements
from surefoot.formats.luoying.importing import joined

from ..support import corpus

HOST = Host(str, str, lambda bone: (bone, "root"), 9.81)
TEXT = """<?xml version="1.0" encoding="{}"?>
<!-- 技能 -->
<root xmlns="http://luoying.huliqing.name">
  <skillAttack id="斩" types="fight, attack" loop="true" checkEl="#{{a < 1 && b}}" />
</root>
"""


def imported(text, controller=None):
    return joined(controller or Controller(), parse(text), HOST)[0]


def skills(text):
    return resolve_skills(imported(text).skills)


@pytest.mark.parametrize(
    "data",
    [
        TEXT.format("UTF-8").encode("utf-8-sig"),
        TEXT.format("UTF-8").replace("\n", "\r\n").encode(),
        TEXT.format("UTF-16").encode("utf-16"),
        TEXT.format("GBK").encode("gbk"),
        TEXT.format("GBK").encode("utf-8-sig"),
        ("\n  " + TEXT.format("UTF-8").replace("types=", "TYPES = ").replace("true", " True ")).encode(),
    ],
    ids=["bom", "crlf", "utf-16", "gbk", "the mark outranks the declaration", "spaces and case"],
)
def test_a_file_reads_however_it_was_saved(tmp_path, data):
    (tmp_path / "skill.xml").write_bytes(data)
    (skill,) = joined(Controller(), read_elements(tmp_path / "skill.xml"), HOST)[0].skills
    assert (skill.name, skill.types, skill.loops) == ("斩", ("fight", "attack"), True)
    assert parse(skill.luoying)[0].attributes["checkEl"] == "#{a < 1 && b}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<skillBase id="a" extends="b"/><skillRun id="b" extends="a"/>', "circle"),
        ('<channel id="a" extends="a"/>', "circle"),
        ('<!DOCTYPE r [<!ENTITY a "aa">]><skillBase id="&a;"/>', "entity"),
        ("<a>" * 5000, "nested"),
        ("<a/>" * 5000, "more than 2000"),
        (" " * 5_000_000, "larger"),
        ('\n<skillBase id="a">', "line 2"),
        ("<html/>", "no <skill"),
        ("<skillRun/><skillRun/>", "no id"),
        ('<skillBase id="a" prior="high"/>', 'prior="high"'),
        ('<skillBase id="a" useTime="nan"/>', 'useTime="nan"'),
        ('<skillJump jumpForce="400"/>', "three numbers"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_is_named(text, cause):
    with pytest.raises(SurefootError, match=cause):
        imported(text)


def test_a_child_replaces_or_unsets_and_the_last_id_wins():
    child = skills("""
        <skillHurt id="b" prior="1" cooldown="9"/>
        <skillHurt id="b" extends="a" prior="0" types="hurt" sounds=""/>
        <skillBase id="a" prior="5" types="x,y" sounds="thud|0.5" cooldown="2"/>""")["b"]
    assert (child.priority, child.types, child.events, child.cooldown) == (0, ("hurt",), (), 2.0)


def test_a_jump_is_y_up_and_carries_ground_speed():
    jump = skills('<skillJump jumpForce="0,400,300" animInAirLoop="cycle"/>')["skillJump"].jump
    assert (jump.leap.impulse, jump.leap.momentum) == ((0.0, 300.0, 400.0), 2.5)
    assert (jump.air_loop, jump.launch_time, jump.launch_at_lift) == (AirLoop.PING_PONG, 0.3, False)


def test_a_channel_becomes_a_layer():
    (layer,) = imported('<channel id="c" bones="a" fromRootBones="b" toRootBones="c"/>').layers
    assert {e.bone: e.branch for e in layer.bones} == {"a": False, "b": True, "c": False, "root": False}


def test_an_edit_goes_out_and_the_rest_stays_as_it_came():
    controller = imported(
        '<skillBase id="a" prior="5" icon="a.png"/><skillRun id="b" extends="a" speed="1.0"/>'
    )
    controller = replace(controller, skills=(replace(controller.skills[0], priority=7), controller.skills[1]))
    assert [element.attributes for element in skill_elements(controller, HOST).values()] == [
        {"id": "a", "prior": "7", "icon": "a.png"},
        {"id": "b", "extends": "a", "speed": "1.0"},
    ]


def test_an_expression_goes_out_raw_and_the_rest_escaped():
    element = Element("skillRun", {"id": "a<b", "checkEl": "x & #{a >= 5 && b < 'c'}"})
    assert str(element) == """<skillRun id="a&lt;b" checkEl="x &amp; #{a >= 5 && b < 'c'}" />"""
    assert parse(str(element)) == [element]


def test_a_shipped_game_imports_in_any_order_and_goes_out_unchanged():
    files = [
        read_elements(file) for file in sorted(corpus.path("luoying-skills/skill.xml").parent.glob("*.xml"))
    ]
    elements = [element for file in files for element in file]
    at_once, notes = joined(Controller(), elements, HOST)
    assert (len(at_once.skills), len(at_once.layers)) == (194, 12)
    assert len(notes) == 1
    assert notes[0].count("hitValue") == 1
    by_file = Controller()
    for file in reversed(files):
        by_file = joined(by_file, file, HOST)[0]
    assert (set(by_file.skills), set(by_file.layers)) == (set(at_once.skills), set(at_once.layers))
    assert skill_elements(by_file, HOST) | channel_elements(by_file, HOST) == {e.id: e for e in elements}


VALUES = st.sampled_from(["", "a", "b", "0", "1", "-1", "0.3", "1e99", "0,400,0", "a|0.5,b", "|", "<&\"'\n"])
ELEMENTS = st.builds(
    Element,
    st.sampled_from(["skillBase", "skillJump", "skillDead", "channel"]),
    st.dictionaries(st.sampled_from([*ATTRIBUTES[1:], "icon"]), VALUES, max_size=3),
)


@given(ELEMENTS, ELEMENTS)
def test_any_elements_go_out_as_they_came_or_give_a_message(first, second):
    elements = {
        name: Element(e.tag, e.attributes | {"id": name}) for name, e in (("a", first), ("b", second))
    }
    try:
        controller = imported("".join(map(str, elements.values())))
    except SurefootError as error:
        assert "write" in str(error) or "circle" in str(error)
    else:
        assert channel_elements(controller, HOST) | skill_elements(controller, HOST) == elements
