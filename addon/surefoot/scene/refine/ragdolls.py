"""Ragdolls over whatever plays: those of the rig's own ranges, and those that its takes' skills ask for."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from bpy.types import Action, Object, Scene

from ...engine.clips.masks import bone_mask
from ...engine.collision.world import World
from ...engine.errors import SurefootError
from ...engine.maths.arrays import Array, triple
from ...engine.model.controller import Controller
from ...engine.model.physics import Physics, RagdollRange
from ...engine.model.skills import resolve_skills
from ...engine.physics.body import RagdollBody
from ...engine.physics.parts import SolidPart, part_settings, solid_parts
from ...engine.physics.ragdoll import tumbled
from ...engine.physics.recovery import lay_in
from ...engine.pose.poses import Poses
from ...engine.runtime.report import report_from_text
from ..character.sessions import Session
from ..data.store import store_of
from ..evaluation.rigid_bodies import solve_rigid
from ..nla import playing_actions
from ..rig.skin import read_skin
from ..rig.swivels import read_swivels
from ..timeline import frame_rate
from ..world.query import open_query
from .played import frames_between, overlay_action, played_poses

RECOVERY_SECONDS = 2.0
"""Kept free after a ragdoll's end, besides the get-up clip."""
SKIN_POINTS = 16_000
FLOOR_SAMPLES = 30
GLIMPSE = 11
"""Frames between looks at an animation that is hidden."""


def has_ragdolls(rig: Object) -> bool:
    controller = store_of(rig).controller
    return bool(controller.physics.ragdolls) or any(skill.ragdoll.enabled for skill in controller.skills)


def with_parts(session: Session, physics: Physics) -> Physics:
    """With the body's parts measured on its skin, unless they have been."""
    if physics.parts:
        return physics
    return replace(physics, parts=part_settings(session.bound.character.rig, _solid_parts(session, physics)))


def _solid_parts(session: Session, physics: Physics) -> list[SolidPart]:
    rig = session.bound.character.rig
    skin = read_skin(session.rig, rig.skeleton, SKIN_POINTS)
    return solid_parts(rig, physics.parts, skin)


def check_range(session: Session, span: RagdollRange) -> None:
    character = session.bound.character
    if span.end <= span.start:
        raise SurefootError(f"The ragdoll ends on frame {span.end}, and starts on {span.start}: end it later")
    if span.layer and span.layer not in (layer.name for layer in character.layers):
        raise SurefootError(f'There is no layer called "{span.layer}": choose another, or none')
    if not (character.rig.legs or character.rig.arms):
        raise SurefootError(f'No limbs were found on "{session.rig.name}": choose them under Body')
    frames_between(span.start, span.end)


def ragdoll_ranges(rig: Object, scene: Scene, controller: Controller) -> list[RagdollRange]:
    """In order. One that begins within another is left out."""
    ranges: list[RagdollRange] = []
    for span in sorted(
        [*controller.physics.ragdolls, *_skill_ranges(rig, scene, controller)], key=lambda one: one.start
    ):
        if not ranges or span.start > ranges[-1].end:
            ranges.append(span)
    return ranges


def _skill_ranges(rig: Object, scene: Scene, controller: Controller) -> Iterator[RagdollRange]:
    """Each begins a frame into its skill, so that it takes the speed of the blow along."""
    if not any(skill.ragdoll.enabled for skill in controller.skills):
        return
    skills, fps = resolve_skills(controller.skills), frame_rate(scene)
    for record in (one for one in store_of(rig).takes if one.report and one.bake in playing_actions(rig)):
        report, origin = report_from_text(record.report), record.take.start.frame
        for began, ended, name, *_ in report.runs:
            if name in skills and (own := skills[name].ragdoll).enabled and ended - began > own.delay:
                start = math.ceil(origin + (began + own.delay) * fps) + 1
                last = max(scene.frame_end, math.ceil(origin + report.duration * fps))
                end = last if skills[name].fatal else start + round(own.duration * fps)
                yield RagdollRange(own.strength, own.layer, start, max(end, start + 1))


def ragdoll_action(session: Session, messages: list[str]) -> Action | None:
    scene, character = session.scene, session.bound.character
    controller, fps = character.controller, session.fps
    if not (ranges := ragdoll_ranges(session.rig, scene, controller)):
        return None
    for span in ranges:
        check_range(session, span)
    get_up = (
        character.library.clip(controller.physics.get_up, cyclic=False) if controller.physics.get_up else None
    )
    recovered = ranges[-1].end + math.ceil((RECOVERY_SECONDS + (get_up.duration if get_up else 0.0)) * fps)
    frames = frames_between(
        ranges[0].start - 1,
        ranges[-1].end if ranges[-1].end >= scene.frame_end else max(scene.frame_end, recovered),
    )
    poses, played, spaces = _beneath(session, frames, ranges[-1])
    times = (frames - frames[0]) / fps
    parts = _solid_parts(session, controller.physics)
    with open_query(
        session.rig, scene, session.view_layer, controller.motor.colliders, frames[0], ()
    ) as query:
        gravity = query.gravity * controller.motor.gravity_scale
        swivels = read_swivels(session.rig, character.rig)
        body = RagdollBody(character.rig, parts, query.world, gravity, fps, swivels)
        body = replace(body, world=_with_floor(body, played))
        for span in ranges:
            start, end = span.start - int(frames[0]), span.end - int(frames[0])
            within = slice(start - 1, end + 1)
            fall = tumbled(
                body,
                poses[within],
                times[within],
                span.strength,
                _slack(session, parts, span),
                np.array(span.push),
                solve_rigid,
            )
            if (held := lay_in(body, poses, times, start, fall, get_up)) is not None:
                messages.append(
                    f"After the ragdoll it runs into a wall on frame {frames[held]:.0f}, since it goes on "
                    "from where it lay: start a new take there, or change the fall"
                )
    return overlay_action(session, "Ragdoll", frames[1:], poses[1:], played[1:], spaces[1:])


def _beneath(session: Session, frames: Array, last: RagdollRange) -> tuple[Poses, Poses, Array]:
    """The poses to work on, those that play, and the parent's space.

    A body that stays limp to the end never sees the rest of the animation. A few of its frames are enough
    to tell which channels the ragdoll has to override.
    """
    rows = np.arange(len(frames))
    is_hidden = last.end >= frames[-1] and not (last.strength or last.layer or session.rig.parent)
    shown = min(last.start - int(frames[0]), rows[-1]) if is_hidden else rows[-1]
    read = np.union1d(rows[: shown + 1], rows[::GLIMPSE])
    played, spaces = played_poses(session, frames[read])
    nearest = np.searchsorted(read, rows, "right") - 1
    return played[np.minimum(rows, shown)].copy(), played[nearest], spaces[nearest]


def _slack(session: Session, parts: list[SolidPart], span: RagdollRange) -> list[bool]:
    """Whether physics takes each part. It takes all that hangs from one that it has."""
    character = session.bound.character
    layer = next((one for one in character.layers if one.name == span.layer), None)
    mask, free = bone_mask(layer, character.rig) if layer else None, list[bool]()
    for part in parts:
        free.append(mask is None or mask[part.bone] > 0.5 or (part.parent >= 0 and free[part.parent]))
    return free


def _with_floor(body: RagdollBody, played: Poses) -> World:
    """With nothing under the character, there is an endless floor at the lowest that its soles get."""
    joints = body.joints(played[:: len(played) // FLOOR_SAMPLES + 1])
    points: Array = np.concatenate(
        [part.carried(body.rig, joints, part.outline) for part in body.parts], axis=1
    )
    if body.world.raycast(triple(points[0].mean(axis=0)), (0.0, 0.0, -1.0), math.inf):
        return body.world
    return body.world.view(floor=float(np.quantile(points[..., 2].min(axis=1), 0.1)))
