"""When a rig is a ragdoll: in its own ranges, and while its takes play the skills that ask for that."""

import math
from collections.abc import Iterator, Mapping

from bpy.types import Action, Object, Scene

from ...engine.model.controller import Controller
from ...engine.model.physics import RagdollRange
from ...engine.model.skills import resolve_skills
from ...engine.runtime.report import Report, report_from_text
from ..data.store import store_of
from ..nla import playing_actions
from ..timeline import frame_range, frame_rate


def has_ragdolls(rig: Object) -> bool:
    controller = store_of(rig).controller
    return bool(controller.physics.ragdolls) or any(skill.ragdoll.enabled for skill in controller.skills)


def ragdoll_ranges(
    rig: Object, scene: Scene, controller: Controller, instead: Mapping[Action, Report] | None = None
) -> list[RagdollRange]:
    """In order. One that begins within another is left out. `instead` replaces the reports of some bakes."""
    ranges: list[RagdollRange] = []
    found = [*controller.physics.ragdolls, *_skill_ranges(rig, scene, controller, instead or {})]
    for span in sorted(found, key=lambda one: one.start):
        if not ranges or span.start > ranges[-1].end:
            ranges.append(span)
    return ranges


def _skill_ranges(
    rig: Object, scene: Scene, controller: Controller, instead: Mapping[Action, Report]
) -> Iterator[RagdollRange]:
    """Each begins a frame into its skill, so that it takes the speed of the blow along."""
    if not any(skill.ragdoll.enabled for skill in controller.skills):
        return
    skills, fps = resolve_skills(controller.skills), frame_rate(scene)
    for record in store_of(rig).takes:
        if not (record.report and record.bake and record.bake in playing_actions(rig)):
            continue
        report, origin = instead.get(record.bake) or report_from_text(record.report), record.take.start.frame
        for began, ended, name, *_ in report.runs:
            if name in skills and (own := skills[name].ragdoll).enabled and ended - began > own.delay:
                start = math.ceil(origin + (began + own.delay) * fps) + 1
                last = max(frame_range(scene).last, math.ceil(origin + report.duration * fps))
                end = last if skills[name].fatal else start + round(own.duration * fps)
                yield RagdollRange(own.strength, own.layer, start, max(end, start + 1))
