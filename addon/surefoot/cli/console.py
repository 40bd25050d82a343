"""Results go to standard output and progress to standard error."""

import os
import sys
from pathlib import Path


class Console:
    """Blender's own chatter is dropped for the rest of the process, so that the output can be parsed."""

    def __init__(self) -> None:
        sys.stdout.flush()
        self._output = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="backslashreplace")
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 1)

    def result(self, text: str) -> None:
        print(text, file=self._output, flush=True)

    def progress(self, text: str) -> None:
        print(text, file=sys.stderr, flush=True)
