"""Only the executable shows translations: window/scenarios/panels.py checks that they are in use."""

import ast
from collections import Counter
from pathlib import Path

import pytest

from surefoot import ui
from surefoot.ui import translations

from .support import interface

each_language = pytest.mark.parametrize("language", translations.languages())


def test_there_is_simplified_chinese():
    assert "zh_HANS" in translations.languages()


@each_language
def test_no_text_is_missing(language):
    missing = interface.texts() - {english for english, theirs in translations.rows(language) if theirs}
    lines = "".join(f"\n{text}\t" for text in sorted(missing))
    assert not missing, f"Translate these in a table in ui/translations/{language}:{lines}"


@each_language
def test_no_text_is_stale(language):
    stale = {english for english, _ in translations.rows(language)} - interface.texts()
    assert not stale, "\n".join([f"Remove these from ui/translations/{language}:", *sorted(stale)])


@each_language
def test_no_text_is_translated_twice(language):
    counts = Counter(english for english, _ in translations.rows(language))
    assert [english for english, count in counts.items() if count > 1] == []


def test_no_label_has_its_words_in_an_f_string():
    """Such a text is different each time, so no table can hold it."""
    found = [
        f"{path.name}:{call.lineno}"
        for path in Path(ui.__file__).parent.rglob("*.py")
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(call, ast.Call)
        for shown in interface.shown_arguments(call)
        if isinstance(shown, ast.JoinedStr)
        and any(isinstance(part, ast.Constant) and any(map(str.isalpha, part.value)) for part in shown.values)
    ]
    assert found == []


def test_texts_are_found_in_source():
    source = """
layout.operator("surefoot.play", text="On" if on else "Off", icon="PLAY")
paragraph(layout, context, "Words", "INFO")
def unavailable(cls, rig):
    return other(rig) or ("Reason" if rig.mode == "EDIT" else "")
"""
    assert set(interface.source_texts(source)) == {"On", "Off", "Words", "Reason", ""}
