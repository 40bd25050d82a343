"""Keeps numbered copies of the files that a command would write over."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

BACKUP = "backup"


@contextmanager
def backed_up(paths: list[Path]) -> Iterator[list[str]]:
    """Gives a message for each copy. If the writing fails, the copies go back in place."""
    copies = {path: Path(shutil.copy2(path, _free_name(path))) for path in paths}
    try:
        yield [f'Kept what was in "{path.name}" as "{copy.name}"' for path, copy in copies.items()]
    except BaseException:
        for path, copy in copies.items():
            copy.replace(path)
        raise


def _free_name(path: Path) -> Path:
    names = (path.with_name(f"{path.stem}.{BACKUP}{number}{path.suffix}") for number in count(1))
    return next(name for name in names if not name.exists())
