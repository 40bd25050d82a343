"""One command on one file: what it reads, what it writes, and whether that is done already."""

import argparse
import hashlib
import json
import re
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ..engine.errors import SurefootError
from .backups import BACKUP
from .options import FORMATS

READABLE = (".blend", ".glb", ".gltf", ".fbx", ".bvh")
BATCH_FLAGS = ("command", "files", "output", "out_dir", "format", "force", "jobs", "json", "work")
FILE_FLAGS = ("take", "onto", "controller")

Report = dict[str, Any]


@dataclass(frozen=True)
class Work:
    command: str
    input: str
    output: str
    """Empty for a command that writes nothing."""
    options: dict[str, Any]

    @property
    def reads(self) -> list[Path]:
        return [Path(name) for name in (self.input, *(self.options.get(flag) for flag in FILE_FLAGS)) if name]

    @property
    def writes(self) -> list[Path]:
        """The output, and what an export puts beside it."""
        output = Path(self.output)
        beside = {".blend": [], ".gltf": [".controller.json", ".bin"]}.get(
            output.suffix.lower(), [".controller.json"]
        )
        return [output, *(output.with_name(output.stem + ending) for ending in beside)] if self.output else []

    def finished(self) -> Report | None:
        """The report of an earlier run with the same inputs and flags, if its output is still there."""
        receipt = self._read_receipt() if self.output and Path(self.output).is_file() else {}
        return receipt["report"] if receipt and receipt.get("made_from") == self._identity() else None

    def note_finished(self, report: Report) -> None:
        if self.output:
            wrote = {path.name: _digest(path) for path in self.writes if path.is_file()}
            receipt = {"made_from": self._identity(), "wrote": wrote, "report": report}
            self._receipt.write_text(json.dumps(receipt), encoding="utf-8")

    def in_the_way(self) -> list[Path]:
        """The files that it would write over, but for its own unchanged output for the same input."""
        receipt = self._read_receipt()
        ours = receipt.get("wrote", {}) if receipt.get("made_from", {}).get("input") == self.input else {}
        return [path for path in self.writes if path.is_file() and ours.get(path.name) != _digest(path)]

    def _read_receipt(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self._receipt.read_text(encoding="utf-8")))
        except (FileNotFoundError, ValueError):
            return {}  # Never written, or cut short by a crash, so the work is done again.

    @property
    def _receipt(self) -> Path:
        return Path(self.output).with_name(f".{Path(self.output).name}.surefoot")

    def _identity(self) -> dict[str, Any]:
        stats = [path.stat() if path.exists() else None for path in (*self.reads, Path(self.output))]
        return asdict(self) | {"files": [stat and [stat.st_size, stat.st_mtime_ns] for stat in stats]}


def planned(options: argparse.Namespace) -> list[Work]:
    """Raises, before anything is written, if an output would overwrite an input or another output."""
    files = list(dict.fromkeys(file.resolve() for given in options.files for file in _files_in(given)))
    if not files:
        raise SurefootError("Name at least one file to work on")
    if getattr(options, "output", None) and len(files) > 1:
        raise SurefootError("--output takes one input file: use --out-dir for several")
    flags = {
        name: str(value.resolve()) if isinstance(value, Path) else value
        for name, value in vars(options).items()
        if name not in BATCH_FLAGS
    }
    works = [Work(options.command, str(file), _output_for(file, options), flags) for file in files]
    read = {path for work in works for path in work.reads}
    inputs = {part for path in read for part in (path, *_buffers_of(path)) if part.exists()}
    for output, count in Counter(path for work in works for path in work.writes).items():
        if output.exists() and any(output.samefile(path) for path in inputs):
            raise SurefootError(f'"{output}" is an input, and is never overwritten: choose another output')
        if count > 1:
            raise SurefootError(
                f'{count} inputs would be written to "{output}": rename them, or run them apart'
            )
    return works


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _buffers_of(path: Path) -> list[Path]:
    """The files that a .gltf names. They are only looked for: reading it is the importer's job."""
    if path.suffix.lower() != ".gltf" or not path.is_file():
        return []
    names = re.findall(rb'"uri"\s*:\s*"([^":]{1,255})"', path.read_bytes())
    return [path.parent / unquote(name.decode(errors="replace")) for name in names]


def _files_in(given: Path) -> list[Path]:
    if not given.is_dir():
        return [given]
    # What an earlier run wrote into the same folder is no input.
    files = [
        file for file in sorted(given.iterdir()) if not file.with_name(f".{file.name}.surefoot").exists()
    ]
    files = [file for file in files if not re.search(rf"\.{BACKUP}\d+$", file.stem)]
    return [file for file in files if file.suffix.lower() in READABLE and not file.name.startswith(".")]


def _output_for(file: Path, options: argparse.Namespace) -> str:
    if not hasattr(options, "output"):
        return ""
    if options.output is None:
        return str((options.out_dir or Path()).resolve() / f"{file.stem}.{options.command}.{options.format}")
    allowed = FORMATS[options.command == "export" :]
    if options.output.suffix.lower()[1:] not in allowed:
        raise SurefootError(f'Cannot write "{options.output.name}": end its name in .{", .".join(allowed)}')
    return str(options.output.resolve())
