"""Controller JSON and its schema."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from surefoot.engine.errors import SurefootError
from surefoot.engine.model.controller import FORMAT, Controller
from surefoot.engine.model.skills import Skill, as_child, resolve_skills
from surefoot.formats.controller_file import laid_out, read_controller_file, write_controller

from ..test_shipping import ROOT
from .json_schema import controller_schema
from .strategies import groups, json_values

SKILLS = groups(Skill, extends=st.just(""), own=st.just(()))


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("controllers") / "hero.json"


@settings(max_examples=10)
@given(groups(Controller, skills=st.lists(SKILLS, max_size=2).map(tuple)))
def test_any_controller_comes_back_equal(file, controller):
    write_controller(file, controller, 1.7)
    read = read_controller_file(file)
    assert (read.controller, read.size) == (controller, 1.7)


@settings(max_examples=15)
@given(SKILLS, SKILLS)
def test_a_child_resolves_to_the_skill_that_it_was_made_from(skill, parent):
    parent = Skill(**vars(parent) | {"name": f"{skill.name} parent"})
    resolved = resolve_skills([parent, as_child(skill, parent)])[skill.name]
    assert vars(resolved) | {"extends": "", "own": ()} == vars(skill)


@given(json_values(["format", "size", "skills", "motor", "name", "extends", "height", "export"]))
def test_any_json_gives_a_controller_or_a_message(file, data):
    file.write_text(json.dumps(data))
    try:
        assert read_controller_file(file).parts
    except SurefootError as error:
        assert "hero.json" in str(error)


def test_one_changed_setting_changes_one_line(file):
    texts = []
    for priority in (1, 2):
        write_controller(file, Controller(skills=(Skill("a"), Skill("b", priority=priority))))
        texts.append(file.read_text().splitlines())
    assert sum(before != after for before, after in zip(*texts, strict=True)) == 1


def test_what_export_for_game_adds_is_ignored(file):
    file.write_text(json.dumps({"format": FORMAT, "export": {"clips": [1]}, "idle": "wait"}))
    assert read_controller_file(file).controller == Controller(idle="wait")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f'{{"format": {FORMAT + 1}, "skills": []}}', "newer"),
        ('{"keys": []}', "is a take"),
        ('{"format": 1}', "choose a controller file"),
        ('{"size": 0, "skills": []}', "size"),
        ('{"skills": [{"fade": -1}]}', r"skills\[0\].fade"),
        ('{"skills": [{"name": "a", "extends": "a"}]}', "circle"),
    ],
)
def test_a_fault_is_named(file, text, cause):
    file.write_text(text)
    with pytest.raises(SurefootError, match=cause):
        read_controller_file(file)


def test_the_published_schema_is_current(tmp_path):
    current = tmp_path / "controller.schema.json"
    current.write_text(f"{laid_out(controller_schema())}\n", encoding="utf-8")
    published = json.loads((ROOT / "docs" / current.name).read_text(encoding="utf-8"))
    assert published == controller_schema(), f"Copy {current} into docs/"
