"""The one place that reads and writes a user's text files."""

import codecs
import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from ..engine.errors import SurefootError

LARGEST_FILE = 32 * 2**20
"""Bytes; an hour with a key on every tick takes half of it."""
LARGEST_NUMBER = 1e9
"""Blender stores 32 bits."""
DEEPEST = 32
TOO_DEEP = f"lists and objects are nested more than {DEEPEST} deep"
_XML_ENCODING = re.compile(rb"\s*<\?xml[^<>]*encoding\s*=\s*[\"']([\w-]+)", re.IGNORECASE)
_MARKS = {codecs.BOM_UTF8: "UTF-8", codecs.BOM_UTF16_LE: "UTF-16", codecs.BOM_UTF16_BE: "UTF-16"}


class BadValue(SurefootError):
    """A fault at a place in a file, such as `keys[3].height`. The empty place is the whole file."""

    def __init__(self, place: str, problem: str) -> None:
        super().__init__(f"{place}: {problem}" if place else problem)


class _Repeated(NamedTuple):
    """Stands for an object that has a key twice, until its place is known."""

    key: str


def within(place: str, part: str | int) -> str:
    if isinstance(part, int):
        return f"{place}[{part}]"
    part = part[:60].encode(errors="replace").decode()
    return f"{place}.{part}" if place else part


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Puts the file's name before any fault found in it."""
    try:
        yield
    except BadValue as error:
        raise SurefootError(f'Cannot read "{path.name}": {error}') from error


def check_file(path: Path) -> None:
    try:
        if path.is_dir():
            raise SurefootError(f'"{path}" is a folder: choose a file in it')
        if not path.is_file():
            raise SurefootError(f'There is no file "{path}": check its name and its folder')
    except OSError as error:
        raise SurefootError(f'Cannot read "{path}": {error.strerror}') from error


def read_xml(path: Path) -> str:
    """The text, in the encoding of its byte order mark, or else of its declaration, or else UTF-8."""
    data = _read_bytes(path)
    marked = next((name for mark, name in _MARKS.items() if data.startswith(mark)), "")
    declared = _XML_ENCODING.match(data)
    encoding = marked or (declared[1].decode() if declared else "UTF-8")
    with naming(path):
        try:
            text = data.decode(encoding)
        except LookupError as error:
            raise BadValue("line 1", f'there is no encoding called "{encoding}"; declare UTF-8') from error
        except UnicodeError as error:
            raise _not_text(data, error, encoding, "declare the encoding that it has") from error
        if declared and not text.lstrip().startswith("<?"):
            raise BadValue("line 1", f"it declares {encoding}, but is not; declare the encoding that it has")
    return text.removeprefix("\ufeff")


def read_json(path: Path) -> Any:
    """Plain values, with finite numbers of a sane size, no key twice and no deep nesting."""
    data = _read_bytes(path)
    with naming(path):
        if not data.strip():
            raise BadValue("", "it is empty")
        try:
            value = json.loads(data, object_pairs_hook=_object, parse_int=_integer)
        except json.JSONDecodeError as error:
            place = f"line {error.lineno}, column {error.colno}"
            raise BadValue(place, f"this is not JSON ({error.msg.removesuffix(' at')})") from error
        except UnicodeDecodeError as error:
            raise _not_text(data, error, error.encoding.upper(), "save the file as UTF-8") from error
        except RecursionError as error:
            raise BadValue("", TOO_DEEP) from error
        _check(value, "", 0)
    return value


def write_text(path: Path, text: str) -> None:
    """As UTF-8. If it fails, a file that was there stays as it was."""
    try:
        if path.is_dir():
            raise SurefootError(f'"{path}" is a folder: add a file name')
        if not path.parent.is_dir():
            raise SurefootError(f'There is no folder "{path.parent}": make it, or choose another')
        _swap_in(path.resolve(), text.encode())
    except OSError as error:
        raise SurefootError(f'Cannot write "{path}": {error.strerror}; choose another place') from error


def _swap_in(path: Path, data: bytes) -> None:
    draft = path.with_name(f".surefoot-{os.getpid()}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _read_bytes(path: Path) -> bytes:
    check_file(path)
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise SurefootError(f'Cannot read "{path}": {error.strerror}') from error
    if len(data) > LARGEST_FILE:
        raise SurefootError(
            f'Cannot read "{path.name}": it is larger than {LARGEST_FILE // 2**20} MB; '
            "check that it is the right file"
        )
    return data


def _not_text(data: bytes, error: UnicodeError, encoding: str, fix: str) -> BadValue:
    line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
    return BadValue(f"line {line}", f"this is not {encoding} text; {fix}")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any] | _Repeated:
    found = dict(pairs)
    if len(found) == len(pairs):
        return found
    return _Repeated(Counter(key for key, _ in pairs).most_common(1)[0][0])


def _integer(digits: str) -> float:
    """Python refuses to make an int of thousands of digits."""
    return int(digits) if len(digits) < 20 else float(digits)


def _check(value: Any, place: str, depth: int) -> None:
    if isinstance(value, int | float):
        if not abs(value) <= LARGEST_NUMBER:
            raise BadValue(place, f"expected a number within ±{LARGEST_NUMBER:g}, not {json.dumps(value)}")
    elif isinstance(value, str):
        if "\0" in value or value.encode(errors="replace").decode() != value:
            raise BadValue(place, "the text has a broken character; type it again")
    elif isinstance(value, _Repeated):
        raise BadValue(within(place, value.key), "it is given twice; keep one")
    elif value is not None:
        if depth >= DEEPEST:
            raise BadValue(place, TOO_DEEP)
        for part, item in value.items() if isinstance(value, dict) else enumerate(value):
            _check(item, within(place, part), depth + 1)
