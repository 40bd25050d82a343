"""Tells a bird or a fish by its clips."""

import re
from collections.abc import Container, Sequence

from ..model.navigation import Medium, NavigationSettings
from .clip_names import Role

FLYING = re.compile(r"flap|\bfly|flight|飞|飛")
GLIDING = re.compile(r"glid|soar|滑翔|滑空")
SWIMMING = re.compile(r"swim|游|泳")
ASIDE = re.compile(r"idle|start|end|stop|land|take|attack|kick|hit|death|left|right|back")


def navigation_for(names: Sequence[str], roles: Container[Role]) -> NavigationSettings:
    """One that can also run, or walk and swim, keeps to the ground until it is told otherwise."""

    def clip(pattern: re.Pattern[str]) -> str:
        spaced = {name: re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).lower() for name in names}
        found = [name for name in names if pattern.search(spaced[name])]
        return min(found, key=lambda name: (bool(ASIDE.search(spaced[name])), len(name), name), default="")

    stroke, glide, swim = clip(FLYING), clip(GLIDING), clip(SWIMMING)
    if Role.RUN in roles or Role.SPRINT in roles:
        return NavigationSettings()
    if stroke or glide:
        return NavigationSettings(medium=Medium.FLY, stroke=stroke, glide=glide)
    if swim and Role.WALK not in roles:
        return NavigationSettings(medium=Medium.SWIM, stroke=swim)
    return NavigationSettings()
