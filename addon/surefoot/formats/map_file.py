"""Bone map presets: JSON with one pair a line."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from ..engine.errors import SurefootError
from ..engine.model.controller import FORMAT
from ..engine.model.retargeting import BoneMap, Pair
from ..engine.model.upgrades import upgraded
from .text import BadValue, naming, read_json, write_text
from .values import from_json, split_format, to_json

_UNSAFE = re.compile(r"[^\w\- ]+")
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
"""Names that Windows keeps for itself."""
_LONGEST_NAME = 60


def preset_path(folder: Path, name: str) -> Path:
    """A file directly in `folder`, whatever the name holds."""
    stem = _UNSAFE.sub("_", name)[:_LONGEST_NAME].strip("_ ")
    if not stem:
        raise SurefootError("Give the preset a name with a letter or a digit in it")
    return folder / f"{stem}{'_' if _DEVICE.fullmatch(stem) else ''}.json"


def read_map(path: Path) -> tuple[Pair, ...]:
    """Raises SurefootError, naming the file and the place. Bones are not looked up."""
    data = read_json(path)
    with naming(path):
        version, rest = split_format(data)
        if not rest.get("pairs"):
            raise BadValue("", 'it has no "pairs"; choose a bone map')
        return upgraded(from_json(BoneMap, rest), version, rest).pairs


def write_map(path: Path, pairs: Sequence[Pair]) -> None:
    lines = ",".join(f"\n    {json.dumps(to_json(pair, False), ensure_ascii=False)}" for pair in pairs)
    write_text(path, f'{{\n  "format": {FORMAT},\n  "pairs": [{lines}\n  ]\n}}\n')
