"""Names for animations that every engine takes as they are meant."""

import re
from collections.abc import Iterable

from .bones import LONGEST_NAME

_STARTS_AS_LOOP = re.compile(r"loop|cycle", re.IGNORECASE)
_ENDS_AS_LOOP = re.compile(r"(loop|cycle|loop_mode)[\d_]*$", re.IGNORECASE)


def game_names(animations: Iterable[tuple[str, bool]]) -> tuple[list[str], list[str]]:
    """For each (name, whether it loops); and a note on each that had to say that it does not.

    Godot loops what starts or ends with "loop" or "cycle", and drops "-loop": names must differ without it.
    """
    names, notes, taken = [], [], set()
    for name, loops in animations:
        plain = (
            re.sub(r"[^\w-]+", "_", name).encode()[:LONGEST_NAME].decode(errors="ignore").strip("_") or "clip"
        )
        stem = plain
        if not loops:
            stem = f"{'once-' if _STARTS_AS_LOOP.match(plain) else ''}{plain}"
            stem += "-once" if _ENDS_AS_LOOP.search(plain) else ""
        unique, number = stem, 1
        while unique.casefold() in taken:
            number += 1
            unique = f"{stem}_{number}"
        taken.add(unique.casefold())
        names.append(f"{unique}-loop" if loops else unique)
        if stem != plain:
            notes.append(f'"{name}" is exported as "{unique}", since Godot would loop it by its name')
    return names, notes
