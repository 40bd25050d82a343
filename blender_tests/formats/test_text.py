import re

import pytest

from surefoot.engine.errors import SurefootError
from surefoot.formats.text import LARGEST_FILE, read_json, read_xml, write_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_json_is_the_same_however_it_was_saved(tmp_path, encoding, newline):
    (tmp_path / "a").write_bytes(f'[1,{newline}"跳"]{newline}'.encode(encoding))
    assert read_json(tmp_path / "a") == [1, "跳"]


def test_xml_is_read_as_it_declares_even_where_its_bytes_are_valid_utf_8(tmp_path):
    text = '<?xml version="1.0" encoding="GBK"?><a id="一"/>'
    assert text.encode("gbk").decode() != text
    (tmp_path / "a").write_bytes(text.encode("gbk"))
    assert read_xml(tmp_path / "a") == text


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'\n<a id="caf\xe9"/>', "line 2: this is not UTF-8"),
        (b'<?xml version="1.0" encoding="Klingon"?><a/>', 'no encoding called "Klingon"'),
        (b'<?xml version="1.0" encoding="UTF-16"?><a />', "declares UTF-16"),
        ('<?xml version="1.0" encoding="GBK"?><a id="斩"/>'.encode(), "this is not GBK"),
    ],
)
def test_xml_in_another_encoding_than_it_declares_is_refused(tmp_path, data, message):
    (tmp_path / "a").write_bytes(data)
    with pytest.raises(SurefootError, match=message):
        read_xml(tmp_path / "a")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b" \n", "it is empty"),
        (b'{\r\n  "a": 1\r\n  "b": 2}', "line 3, column 3: this is not JSON"),
        (b'{\n"a": "caf\xe9"}', "line 2: this is not UTF-8"),
        (b'{"a": [0, NaN]}', "a[1]: expected a number within ±1e+09, not NaN"),
        (b'{"a": -Infinity}', "a: expected a number"),
        (b'{"a": 1e999}', "a: expected a number"),
        (b'{"a": ' + b"9" * 5000 + b"}", "a: expected a number"),
        (b'{"a": [{"b": 1, "b": 2}]}', "a[0].b: it is given twice"),
        (b'{"a": "\\ud800"}', "a: the text has a broken character"),
        (b"[" * 40 + b"]" * 40, "nested more than"),
        (b"[" * 100_000, "nested more than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_broken_json_is_refused_with_its_place(tmp_path, data, message):
    (tmp_path / "a.json").write_bytes(data)
    with pytest.raises(SurefootError, match=f'"a.json".*{re.escape(message)}'):
        read_json(tmp_path / "a.json")


def test_what_is_no_text_file_is_refused(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(LARGEST_FILE + 1)
    for name, message in {"huge": "larger than", "gone": "no file", "": "folder", "x" * 300: "xxx"}.items():
        with pytest.raises(SurefootError, match=message):
            read_json(tmp_path / name)


def test_writing_replaces_a_file_and_leaves_nothing_else(tmp_path):
    write_text(tmp_path / "a", "old")
    write_text(tmp_path / "a", "new")
    for name, message in {"gone/a": "no folder", "": "is a folder", "x" * 300: "Cannot write"}.items():
        with pytest.raises(SurefootError, match=message):
            write_text(tmp_path / name, "lost")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"a": "new"}
