"""Reads the characters that keep their motion while others are simulated."""

import math
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from typing import Any

import numpy as np
from bpy.types import Object, Scene, ViewLayer

from ...engine.anatomy.body import Body
from ...engine.anatomy.stance import BLADED
from ...engine.maths import rotations
from ...engine.maths.arrays import UP, Array, length, triple
from ...engine.maths.placement import yaw_of
from ...engine.model.crowds import DEATH, HIT
from ...engine.model.skills import resolve_skills
from ...engine.motor.settings import MotorSettings
from ...engine.runtime.presence import Bystander, Bystanders
from ...engine.runtime.report import report_from_text
from ...engine.runtime.simulation.hits import hits_of
from ...engine.runtime.trace import LogKind
from ..data import properties
from ..data.store import current_record, read_controller, store_of
from ..evaluation.scratch import ScratchScene
from ..nla import playing_actions
from ..objects import ancestors
from ..rig.anatomy import find_body
from ..timeline import frame_rate, go_to

SAMPLES_A_SECOND = 12
STRAYED = (0.25, 0.45)
"""Heights from its object between which a body counts as carried off by its bones."""
HEIGHT_OVER_HIPS = 1.9


@contextmanager
def read_bystanders(
    scene: Scene, view_layer: ViewLayer, simulated: Collection[Object]
) -> Iterator[Bystanders]:
    """The other visible characters. They are evaluated when asked for, so only inside the `with`."""
    related = {*simulated, *(above for rig in simulated for above in ancestors(rig))}
    found = [
        (rig, body)
        for rig in visible_rigs(view_layer)
        if rig not in related and not any(above in simulated for above in ancestors(rig))
        if (body := _body_of(rig))
    ]
    if not found:
        yield Bystanders()
        return
    fps = frame_rate(scene)
    members = [_described(rig, body, fps) for rig, body in found]
    with ExitStack() as opened:
        tracks = [BodyTrack(rig, body, one.height) for (rig, body), one in zip(found, members, strict=True)]
        yield Bystanders(members, SampledPlaces(tracks, scene, opened), fps)


def visible_rigs(view_layer: ViewLayer) -> list[Object]:
    return [
        found
        for found in view_layer.objects
        if found and found.type == "ARMATURE" and found.visible_get(view_layer=view_layer)
    ]


class BodyTrack:
    """Finds where a character stands: on its object, unless its bones have carried it off."""

    def __init__(self, rig: Object, body: Body, height: float) -> None:
        self.rig, self._body, self._height = rig, body, height
        self._thighs = [leg.upper for leg in sorted(body.legs[:2], key=lambda leg: leg.side.number)]
        self._front: Array | None = None

    def place(self, shown: Any) -> tuple[float, ...]:
        """(x, y, z, yaw) of the evaluated object."""
        matrix, bones = shown.matrix_world, shown.pose.bones

        def head(name: str) -> Array:
            return np.array(matrix @ bones[name].head)

        origin, axes = np.array(matrix.translation), np.array(matrix.to_3x3())
        if len(self._thighs) < 2:
            return *origin, float(yaw_of(-axes[:, 1]))
        hips = np.mean([head(leg.upper) for leg in self._body.legs], axis=0)
        feet = min(head(leg.tip or leg.end)[2] for leg in self._body.legs)
        gap = np.array([*hips[:2], feet]) - origin
        across, down = np.interp(
            np.array([length(gap[:2]), abs(gap[2])]), np.multiply(STRAYED, self._height), (0, 1)
        )
        left, right = map(head, self._thighs)
        return *triple(origin + gap * (across, across, down)), self._yaw(np.cross(left - right, UP), axes)

    def _yaw(self, facing: Array, axes: Array) -> float:
        """That of the object's front, which does not sway, for as long as the hips agree with it."""
        if self._front is None:
            along = facing @ axes
            self._front = np.sign(along) * (np.arange(3) == np.abs(along).argmax())
        own, posed = float(yaw_of(axes @ self._front)), float(yaw_of(facing))
        return posed if abs(math.remainder(posed - own, math.tau)) > BLADED else own


class SampledPlaces:
    """Evaluates armatures without their meshes, in a scene of their own, as late and as seldom as it can."""

    def __init__(self, tracks: Sequence[BodyTrack], scene: Scene, opened: ExitStack) -> None:
        self._tracks, self._opened, self._fps = tracks, opened, frame_rate(scene)
        self._scratch: ScratchScene | None = None
        self._samples: dict[int, Array] = {}
        self._between = lru_cache(maxsize=8)(self._interpolated)

    def __call__(self, frame: float) -> Array:
        return self._between(round(frame / self._fps * SAMPLES_A_SECOND, 6))

    def _interpolated(self, samples: float) -> Array:
        before, after = self._sample(math.floor(samples)), self._sample(math.ceil(samples))
        change = after - before
        change[:, 3] = rotations.wrapped(change[:, 3])
        return before + change * (samples % 1.0)

    def _sample(self, index: int) -> Array:
        if index not in self._samples:
            if self._scratch is None:
                self._scratch = self._opened.enter_context(ScratchScene())
                for track in self._tracks:
                    self._scratch.scene.collection.objects.link(track.rig)
            go_to(self._scratch.scene, index / SAMPLES_A_SECOND * self._fps)
            self._samples[index] = np.array(
                [one.place(self._scratch.evaluated(one.rig)) for one in self._tracks]
            )
        return self._samples[index]


def _body_of(rig: Any) -> Body | None:
    """None for an armature that is no character: a door's, or a bare one that nothing moves."""
    if store_of(rig).format:
        body = properties.read(store_of(rig).controller.body, Body)
        if all(name in rig.pose.bones for leg in body.legs for name in (leg.upper, leg.tip or leg.end)):
            return body
    if not rig.pose or not rig.pose.bones or not (rig.children or playing_actions(rig)):
        return None
    body = find_body(rig)
    return body if len(body.legs) > 1 else None


def _described(rig: Any, body: Body, fps: float) -> Bystander:
    store, record = store_of(rig), current_record(rig)
    if not store.format:
        leg, human = body.legs[0], MotorSettings()
        joints = np.array(
            [rig.matrix_world @ rig.pose.bones[name].head for name in (leg.upper, leg.lower, leg.end)]
        )
        height = HEIGHT_OVER_HIPS * float(length(np.diff(joints, axis=0)).sum())
        return Bystander(rig.name, height * human.radius / human.height, height)
    motor = store.controller.motor
    plain = Bystander(rig.name, motor.radius, motor.height, store.controller.company.team)
    if not (record and record.report and record.bake in playing_actions(rig)):
        return plain
    start, entries = record.take.start.frame, report_from_text(record.report).entries(LogKind.EVENT)
    events = [(start + time * fps, subject, event) for time, subject, event in entries]
    skills = resolve_skills(read_controller(rig).skills) if events else {}
    return plain._replace(
        strikes=tuple(
            (frame, hit) for frame, skill, event in events for hit in hits_of(skills, skill, event)
        ),
        hit_on=tuple(frame for frame, _, event in events if event == HIT),
        death=next((frame for frame, _, event in events if event == DEATH), math.inf),
    )
