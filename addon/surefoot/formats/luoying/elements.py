"""Between XML text and a flat list of elements, and what each inherits."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat
from xml.sax.saxutils import escape

from ...engine.errors import SurefootError
from ..text import BadValue, naming, read_xml, write_text

NAMESPACE = "http://luoying.huliqing.name"
BASE, PLAIN, JUMP, DEAD, CHANNEL = TAGS = "skillBase", "skillWait", "skillJump", "skillDead", "channel"
"""A base can only be extended. The plain tag plays its animation and does nothing more."""
ATTRIBUTES = (
    *("id", "extends", "types", "prior", "overlapTypes", "interruptTypes", "cooldown", "useTime", "speed"),
    *("loop", "animation", "animSpeed", "channels", "channelLocks", "channelLockAll", "sounds", "effects"),
    *("animStart", "animInAir", "animEnd", "animInAirLoop", "useTimeInStart", "useTimeInAir", "useTimeInEnd"),
    *("forceApplyTime", "jumpForce", "timeout", "bindJumpIntensityAttribute", "walkForceIntensity"),
    *("bones", "fromRootBones", "toRootBones"),
)
"""Those that have a meaning here."""
LONGEST_TEXT = 4 * 2**20
MOST_ELEMENTS = 2000
DEEPEST = 8

_SPELLING = {name.lower(): name for name in (*TAGS, *ATTRIBUTES)}
_DECLARATION = re.compile(r"<\?xml\s[^<>]*\?>", re.IGNORECASE)
_EXPRESSION = re.compile(r'#\{[^{}"]*\}')
_IN_ATTRIBUTE = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")


class Element(NamedTuple):
    tag: str
    attributes: dict[str, str]

    @property
    def id(self) -> str:
        return self.attributes.get("id", "").strip()

    @property
    def parent(self) -> str:
        return self.attributes.get("extends", "").strip()

    @property
    def is_known(self) -> bool:
        return self.tag == CHANNEL or self.tag.lower().startswith("skill")

    def __str__(self) -> str:
        attributes = "".join(f' {key}="{_escaped(text)}"' for key, text in self.attributes.items())
        return f"<{self.tag}{attributes} />"


def read_elements(path: Path) -> list[Element]:
    text = read_xml(path)
    with naming(path):
        return parse(text)


def write_elements(path: Path, elements: Iterable[Element], notes: Iterable[str] = ()) -> None:
    comments = [f"<!-- {re.sub('-+', '-', note)} -->" for note in notes]
    lines = "".join(f"    {line}\n" for line in (*comments, *elements))
    write_text(path, f'<?xml version="1.0" encoding="UTF-8"?>\n<root xmlns="{NAMESPACE}">\n{lines}</root>\n')


def parse(text: str) -> list[Element]:
    """A document or a fragment with at least one skill or channel. Raises BadValue."""
    if len(text) > LONGEST_TEXT:
        raise BadValue("", f"it is larger than {LONGEST_TEXT // 2**20} MB; check that it is the right file")
    parser, depth = expat.ParserCreate(), 0
    found: list[Element] = []

    def begin(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth, place = depth + 1, f"line {parser.CurrentLineNumber}"
        if depth > DEEPEST:
            raise BadValue(place, f"tags are nested more than {DEEPEST} deep; close each with />")
        if len(found) >= MOST_ELEMENTS:
            raise BadValue(place, f"it has more than {MOST_ELEMENTS} tags; import only those you need")
        element = _element(tag, attributes, place)
        if element.is_known and not element.id:
            if any(other.id == element.tag for other in found):
                raise BadValue(place, f"a second <{tag}> has no id; give each its own")
            element.attributes["id"] = element.tag
        if element.tag.lower() != "root":
            found.append(element)

    def end(_: str) -> None:
        nonlocal depth
        depth -= 1

    parser.StartElementHandler, parser.EndElementHandler = begin, end
    try:
        # Inside a tag of our own a fragment is whole, and no entity can be declared.
        parser.Parse(f"<root>{_repaired(text)}</root>".encode(errors="replace"), True)
    except expat.ExpatError as error:
        declares = re.search("<!(DOCTYPE|ENTITY)", text, re.IGNORECASE)
        cause = "a DOCTYPE or entity declaration is not allowed; remove it"
        problem = cause if declares else f"this is not well-formed XML ({expat.ErrorString(error.code)})"
        raise BadValue(f"line {error.lineno}", problem) from error
    if not any(element.is_known for element in found):
        raise BadValue("", "it has no <skill…> or <channel> tag; choose LuoYing's skill or channel XML")
    return found


def parents_first(elements: Mapping[str, Element]) -> list[Element]:
    """Raises on a circle. A parent that is not there is passed over."""
    ordered: dict[str, Element] = {}
    for name in elements:
        line: dict[str, Element] = {}
        while name in elements and name not in ordered:
            if name in line:
                circle = " → ".join([*line, name][-8:])
                raise SurefootError(f'Tags extend each other in a circle ({circle}): remove one "extends"')
            line[name] = elements[name]
            name = line[name].parent
        ordered.update(reversed(line.items()))
    return list(ordered.values())


def inherit(elements: Mapping[str, Element]) -> dict[str, Element]:
    """Parents first, each with the attributes of its ancestors."""
    full: dict[str, Element] = {}
    for element in parents_first(elements):
        full[element.id] = extended(element, full.get(element.parent))
    return full


def extended(element: Element, parent: Element | None) -> Element:
    return Element(element.tag, parent.attributes | element.attributes) if parent else element


def _element(tag: str, attributes: dict[str, str], place: str) -> Element:
    tag = tag.rpartition(":")[2]
    plain = {key: text for key, text in attributes.items() if ":" not in key and key != "xmlns"}
    element = Element(
        _SPELLING.get(tag.lower(), tag),
        {_SPELLING.get(key.lower(), key): text for key, text in plain.items()},
    )
    if len(element.attributes) < len(plain):
        raise BadValue(place, f"<{tag}> has an attribute twice, in different letter case; keep one")
    return element


def _escaped(text: str) -> str:
    """LuoYing escapes what is inside #{…} itself before it parses a file, so that stays raw."""
    pieces = re.split(f"({_EXPRESSION.pattern})", text)
    return "".join(piece if n % 2 else escape(piece, _IN_ATTRIBUTE) for n, piece in enumerate(pieces))


def _repaired(text: str) -> str:
    """LuoYing's own files have a raw && or < inside #{…}."""
    return _EXPRESSION.sub(
        lambda found: _BARE_AMPERSAND.sub("&amp;", found[0]).replace("<", "&lt;"), _DECLARATION.sub("", text)
    )
