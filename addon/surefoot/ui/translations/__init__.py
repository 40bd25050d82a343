"""The interface in other languages.

Each language is a folder, named as Blender names it, of tables: English, a tab, and the translation.
"""

from pathlib import Path

import bpy

from ...scene.data.properties import TEXT_CONTEXT

FOLDER = Path(__file__).parent
CONTEXTS = (TEXT_CONTEXT, "*", "Operator")
"""Ours; the one in which Blender looks up tooltips and plain labels; and the one for operators' labels."""


def translated(text: str) -> str:
    """Our own translation, even of a word that Blender uses in another sense."""
    return bpy.app.translations.pgettext_iface(text, TEXT_CONTEXT)


def marked(text: str) -> str:
    """Marks a text that is translated later, so that the test for missing translations finds it."""
    return text


def rows(language: str) -> list[tuple[str, str]]:
    tables = sorted((FOLDER / language).glob("*.tsv"))
    lines = [line for table in tables for line in table.read_text(encoding="utf-8").splitlines()]
    return [(english, theirs) for english, _, theirs in (line.partition("\t") for line in lines if line)]


def languages() -> list[str]:
    return sorted({table.parent.name for table in FOLDER.glob("*/*.tsv")})


def register() -> None:
    catalogue = {
        language: {(context, english): theirs for english, theirs in rows(language) for context in CONTEXTS}
        for language in languages()
    }
    bpy.app.translations.register(__name__, catalogue)


def unregister() -> None:
    bpy.app.translations.unregister(__name__)
